"""The method seam. A method is an immutable pytree whose fields are its memory."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from typing import Any, ClassVar, Self

import numpy as np
from flax import struct

from ssde.config.run_settings import RunSettings
from ssde.config.schema import Section
from ssde.nn.actor import AnyNetwork
from ssde.sac.agent import Agent, size
from ssde.sac.hooks import CLASS_FIELD, Hooks, Spec, Tree
from ssde.sac.replay import Buffer

NO_KEY = np.zeros(2, np.uint32)
"""The key for a call that must not be random."""


@dataclass(frozen=True)
class Context:
    """Where the run stands when a host hook is called."""

    plan: RunSettings
    task: int
    """The task being trained, from 0."""
    step: int
    """Steps of this task so far."""
    previous_step: int
    """The same before the latest episode."""
    episode_return: float
    """The latest episode's return."""
    buffer: Buffer
    """In `begin_task` it still holds the previous task."""
    rng: np.random.Generator
    """Draw from this alone, so that a run repeats and resumes."""
    log: Callable[[str, float], None]
    """Adds a row to `diagnostics.csv`."""
    try_out: Callable[[AnyNetwork], float]
    """The summed reward of a short trial of a network on this task. For `end_task`; see `Method.trial_count`."""

    @property
    def budget(self) -> int:
        return self.plan.budget(self.task)

    def passed(self, share: float) -> bool:
        """Whether the latest episode reached a multiple of `share` of the task's budget."""
        period = max(1, round(share * self.budget))
        return self.step // period > self.previous_step // period

    def updates(self, share: float) -> int:
        """`share` of the updates that the task's budget allows, and at least one unless `share` is 0."""
        decisions = self.budget / self.plan.protocol.action_repeat
        return int(np.ceil(share * decisions * self.plan.sac.updates_per_decision))


class Method(Hooks):
    """Plain SAC with a head for each task. Override the hooks that you need.

    The traced hooks are in `ssde.sac.hooks.Hooks`. The host hooks here run rarely, in Python. Fields are
    checkpointed, and may hold arrays, numbers, and tuples, named tuples, lists or dicts of them.
    """

    options: Any = struct.field(pytree_node=False)

    Options: ClassVar[type[Section]] = Section
    """The method's own settings."""
    section: ClassVar[str] = "method"
    """Their prefix, as in `--set ssde.beta=0.5`."""
    defaults: ClassVar[dict[str, Any]] = {}
    """Settings that the method's own paper changes, by their dotted names."""
    uses: ClassVar[tuple[str, ...]] = ("task identity",)
    """What it relies on, of "task identity", "descriptions" and "old data"."""
    never_forgets: ClassVar[bool] = False
    """It promises that a finished task's action means never change."""
    interleaved: ClassVar[bool] = False
    """The tasks take turns by episode for the whole run, and nothing is reset between positions."""
    random_weights: ClassVar[bool] = False
    """While collecting, `network` is called with a new key at each decision, and not once an episode."""

    @classmethod
    def check(cls, plan: RunSettings) -> None:
        """Raise a `UserError`, before any work, if the method cannot run this plan."""

    @classmethod
    def trial_count(cls, plan: RunSettings, task: int) -> int:
        """How often `end_task` may call `context.try_out`. Those steps are taken from the task's budget."""
        return 0

    @classmethod
    def create(cls, spec: Spec, plan: RunSettings, rng: np.random.Generator) -> Self:
        """The method before its first task."""
        return cls(spec=spec, options=plan.options)

    def for_updates(self) -> Self:
        """The method as the traced hooks need it. Drop memory that grows, or each task compiles anew."""
        return self

    def begin_task(self, agent: Agent, context: Context) -> tuple[Self, Agent]:
        """Called once the protocol has reset the critics, the optimisers and the temperature."""
        return self, agent

    def still_exploring(self) -> bool:
        """Whether `explorers` go on acting once the warm-up is over. Learning begins all the same."""
        return False

    def explorers(self, params: Tree, context: Context) -> Sequence[AnyNetwork]:
        """The networks of a warm-up episode. One is drawn at each decision; empty means uniform actions."""
        return ()

    def after_episode(self, agent: Agent, context: Context) -> tuple[Self, Agent]:
        """Periodic work; see `Context.passed`. It comes after the episode's updates and any evaluation."""
        return self, agent

    def end_task(self, agent: Agent, context: Context) -> tuple[Self, Agent]:
        """Called before the task's closing evaluation. It may retrain or roll back."""
        return self, agent

    def policy(self, params: Tree, task: int) -> AnyNetwork:
        """The network that is evaluated on `task` and stored, whether that task is past, current or to come."""
        return self.network(params, task, NO_KEY)

    def unit_masks(self, params: Tree) -> np.ndarray | None:
        """Each task's units, as booleans of shape (tasks, layers, width), for `run.masks`. None if it has none."""
        return None

    def parameter_count(self, params: Tree) -> int:
        """The numbers needed for every task's policy."""
        return size(params)

    def stored_transitions(self) -> int:
        """Old data in the method's own memory."""
        return 0


def stored_fields(method: type[Method]) -> list[str]:
    """The fields that a checkpoint holds. The others follow from the plan."""
    return [field.name for field in fields(method) if field.name not in ("spec", "options", CLASS_FIELD)]
