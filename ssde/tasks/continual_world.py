"""The paper's own benchmark, whose environments are in `ssde.envs`. Importing this file loads no simulator."""

from collections.abc import Sequence
from typing import Any

from ssde.config.presets import PRESETS, Values
from ssde.errors import unknown
from ssde.tasks.benchmark import Benchmark, Sizes
from ssde.tasks.descriptions import CW10

PREFIX = "cw:"
_ORDERS = {
    "cw10-order2": "handle-press-side faucet-close shelf-place stick-pull peg-unplug-side "
    "hammer push-back push-wall push window-close",
    "cw10-order3": "stick-pull push-wall shelf-place window-close hammer "
    "peg-unplug-side push-back faucet-close push handle-press-side",
    "triplet1": "push window-close hammer",
    "triplet2": "hammer window-close faucet-close",
    "triplet3": "stick-pull push-back push-wall",
    "triplet4": "push-wall shelf-place push-back",
    "triplet5": "faucet-close shelf-place push-back",
    "triplet6": "stick-pull peg-unplug-side stick-pull",
    "triplet7": "window-close handle-press-side peg-unplug-side",
    "triplet8": "faucet-close shelf-place peg-unplug-side",
}
ORDERS = {"cw10": (*CW10,), "cw20": (*CW10, *CW10)} | {name: tuple(tasks.split()) for name, tasks in _ORDERS.items()}
"""Continual World's sequences. In a triplet, the first task should help the third."""

_LEARNER: Values = {
    "protocol.features": "raw",
    "sac.actor_layers": 4,
    "sac.critic_layers": 3,
    "sac.discount": 0.95,
    "sac.learning_rate": 1e-3,
    "sac.target_rate": 0.01,
    "sac.entropy_per_action": -0.25,
    "sac.reward_scale": 0.005,
    "sac.initial_temperature": 0.005,
}
_STEPS = {"quick": 80_000, "matched": 260_000, "laptop": 500_000, "full": 1_000_000}
"""These presets differ in nothing else. `experiments/calibration.yaml` chose `matched`'s."""
COEFFICIENTS: Values = {}
"""The winners of `experiments/coefficients_cw.yaml`, for every budget from `matched`'s up."""


class ContinualWorld(Benchmark):
    name = "continual-world"
    prefix = PREFIX
    sequences = {f"{name}-v1": tuple(PREFIX + task for task in tasks) for name, tasks in ORDERS.items()}
    simulator = ("metaworld", "mujoco")
    features = ("raw", "relative")
    always_reports = ("success_any", "success_last", "mean_return")

    def make_env(self, task: str, action_repeat: int) -> Any:
        from ssde.envs import continual_world

        return continual_world.ContinualWorld(task.removeprefix(PREFIX), action_repeat)

    def task_name(self, name: str) -> str:
        key = PREFIX + name.strip().lower().removeprefix(PREFIX).strip().replace("_", "-").removesuffix("-v1")
        if key not in (known := self.sequences["cw10-v1"]):
            raise unknown("task", name, known, "Meta-World 3's fifty tasks have no prefix.")
        return key

    def preset_values(self, preset: str) -> Values:
        if steps := _STEPS.get(preset):
            return PRESETS["matched"] | _LEARNER | {"steps_per_task": steps, "eval_every": steps // 20}
        return PRESETS[preset] | (_LEARNER | {"sac.critic_layers": 1} if preset == "smoke" else {})

    def method_options(self, preset: str) -> Values:
        return COEFFICIENTS if preset in ("matched", "laptop", "full") else {}

    def sizes(self, tasks: Sequence[str]) -> Sizes:
        return Sizes(12, 4)
