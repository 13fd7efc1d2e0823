"""The Meta-World benchmarks, one for each version of the rewards. Importing this file loads no simulator."""

from collections.abc import Sequence
from typing import Any

from ssde.config.presets import PRESETS, Values
from ssde.errors import unknown
from ssde.tasks.benchmark import Benchmark, Sizes
from ssde.tasks.continual_world import ORDERS
from ssde.tasks.descriptions import CW10, DESCRIPTIONS

CW3 = ("faucet-close", "handle-press-side", "window-close")
EASY10 = (
    *CW3,
    *("plate-slide", "door-unlock", "peg-unplug-side", "button-press-topdown"),
    *("plate-slide-back", "faucet-open", "window-open"),
)
HARD = (
    *("faucet-open", "push", "sweep", "button-press-topdown"),
    *("window-open", "sweep-into", "button-press-wall", "push-wall"),
)
"""Built for negative transfer by the authors of Reset & Distill (arXiv 2403.05066)."""


class MetaWorld(Benchmark):
    name = "metaworld-v2"
    sequences = {"cw3": CW3, "easy10": EASY10, "cw10": (*CW10,), "cw20": (*CW10, *CW10), "reset-distill-hard": HARD}
    simulator = ("metaworld", "mujoco")
    features = ("raw", "relative")
    always_reports = ("success_any", "success_last", "mean_return")
    reward_version, observation_size = "v2", 39

    def make_env(self, task: str, action_repeat: int) -> Any:
        from ssde.tasks.metaworld import ContinualWorldEnv

        return ContinualWorldEnv(task, self.reward_version, action_repeat)

    def task_name(self, name: str) -> str:
        key = name.strip().lower().replace("_", "-").removesuffix("-v3")
        if key not in DESCRIPTIONS:
            hint = "For Brax write halfcheetah:NAME, and for a Gymnasium environment gym:ID."
            raise unknown("task", name, sorted(DESCRIPTIONS), hint)
        return key

    def preset_values(self, preset: str) -> Values:
        return dict(PRESETS[preset])

    def sizes(self, tasks: Sequence[str]) -> Sizes:
        return Sizes(self.observation_size, 4)


class MetaWorldV1(MetaWorld):
    """Today's scenes under the rewards and observations of 2020. They are not Continual World's tasks."""

    name = "metaworld-v1"
    sequences = {f"{name}-mw3": tasks for name, tasks in ORDERS.items()}
    reward_version, observation_size = "v1", 12

    def preset_values(self, preset: str) -> Values:
        # These rewards run from about -1 far from the object to thousands at the goal.
        return PRESETS[preset] | ({} if preset == "paper" else {"sac.log_rewards": True, "sac.reward_scale": 1.0})
