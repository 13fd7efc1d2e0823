"""SSDE's settings. The defaults are the paper as printed."""

from typing import Literal

from pydantic import Field

from ssde.allocation.masks import AllocationOptions


class SsdeOptions(AllocationOptions):
    beta: float = Field(0.3, ge=0, le=1)
    """Factor on frozen weights. 1 is Table 4's "w/o beta"."""
    resets: bool = True
    """Reset dormant units. False is Table 4's "w/o dormant"."""
    score: Literal["sensitivity", "redo", "pre-activation"] = "sensitivity"
    """How units are scored. redo is Table 4's "w/ ReDo"; pre-activation is the release's."""
    tau: float = Field(0.6, ge=0, le=10)
    """A unit that scores at most this is dormant."""
    reset_every: float = Field(0.08, gt=0, le=1)
    """Share of a task's steps between resets."""
    reset_until: float = Field(0.65, gt=0, le=1)
    """Share of a task after which nothing is reset, so that the policy can recover."""
    reset_rule: Literal["paper", "released"] = "paper"
    """Which weights a reset restores."""
    own_biases: bool = True
    """Each task has its own hidden biases. Otherwise they are shared, and frozen with their unit."""
    shared_std: bool = False
    """All tasks share the standard deviation's head, which is restored when a task begins."""
    distil: float = Field(0.0, ge=0, le=1)
    """Share of a task's updates spent first on distilling to N(0, 1)."""
    explore_with_earlier: bool = False
    """Warm up with a random earlier sub-network at each decision, not with uniform actions."""
    overlap_in_warm_up: bool = False
    """Those sub-networks have beta where the new task has it, so they are not quite the earlier policies."""
    guidance: float = Field(0.0, ge=0, le=1e6)
    """Ours: try the earlier policies on a new task, then imitate the best with this weight, times the temperature."""
    guide_until: float = Field(0.3, gt=0, le=1)
    """Share of a task over which that weight falls to 0."""
    guide_if_behind: bool = False
    """Imitate only while the task's own latest episodes earn less than the guide's did."""
    reuse_until: float = Field(0.0, ge=0, le=1)
    """Ours: share of a task in which an earlier policy makes half the decisions of some episodes, fewer and fewer."""

    @property
    def implemented_by(self) -> str | None:
        """Our own options are in `ssde-plus`, and the release's in `ssde-released`. Both work on any subclass."""
        if self.guidance or self.reuse_until:
            return "ssde-plus"
        switches = self.shared_std, self.distil, self.explore_with_earlier, self.overlap_in_warm_up, not self.own_biases
        rules = self.score == "pre-activation", self.reset_rule == "released"
        return "ssde-released" if any((*switches, *rules)) else None


RELEASED = {
    "ssde.lambda_shared": 1e-2,
    "ssde.lambda_task": 1e-2,
    "ssde.lambda_task_last": 1e-4,
    "ssde.unit_atoms": True,
    "ssde.own_biases": False,
    "ssde.shared_std": True,
    "ssde.distil": 0.02,
    "ssde.explore_with_earlier": True,
    "ssde.overlap_in_warm_up": True,
    "ssde.score": "pre-activation",
    "ssde.reset_rule": "released",
}

PLUS: dict[str, object] = {"ssde.explore_with_earlier": True, "ssde.resets": False}
"""The variant with the highest AUC in `experiments/plus_tuning.yaml`."""
