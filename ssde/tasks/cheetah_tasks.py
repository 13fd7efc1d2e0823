"""The Brax benchmark: the HalfCheetah tasks of Gaya et al. (2023). Importing this file needs no Brax."""

import re
from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any, NamedTuple

from ssde.config.presets import PRESETS, Values
from ssde.config.settings import Protocol, Sac
from ssde.errors import UserError, unknown
from ssde.tasks.benchmark import Benchmark, Sizes
from ssde.tasks.collectors import Collector

PREFIX = "halfcheetah:"
BACKEND = "spring"
"""Brax's fastest physics on a CPU, by several times."""
OBSERVATIONS, ACTIONS = 17, 6
EPISODE_STEPS = 1000
STEP_SECONDS = 0.05


class Changes(NamedTuple):
    """Factors on the ordinary cheetah and its world."""

    feet: float = 1.0
    """On the mass and the radius of both feet."""
    torso: float = 1.0
    """On its mass and its radius."""
    gravity: float = 1.0
    friction: float = 1.0
    actions: float = 1.0
    sensors: float = 1.0
    """On the observation values in `DEFECTIVE`."""


DEFECTIVE = (0, 1, 4, 5, 9, 12, 13, 14)
"""The published scenario's half of its 18 values, as the places of the same quantities among our 17."""

CHANGES = {
    "normal": {},
    "tinyfoot": {"feet": 0.5},
    "hugefoot": {"feet": 1.5},
    "carry_stuff": {"torso": 4.0},
    "moon": {"gravity": 0.15},
    "hugegravity": {"gravity": 1.5},
    "rainfall": {"friction": 0.4},
    "inverted_actions": {"actions": -1.0},
    "defective_module": {"sensors": 0.0},
}

SCENARIOS = {
    "compositionality": ("tinyfoot", "moon", "carry_stuff_hugegravity", "tinyfoot_moon"),
    "forgetting": ("hugefoot", "moon", "carry_stuff", "rainfall"),
    "transfer": ("carry_stuff_hugegravity", "moon", "defective_module", "hugefoot_rainfall"),
    "robustness": ("normal", "inverted_actions", "normal", "inverted_actions"),
}


def changes_of(name: str) -> Changes:
    """What a task such as `halfcheetah:tinyfoot_moon` changes. A name joins any of `CHANGES` with underscores."""
    bare = name.removeprefix(PREFIX)
    parts = re.findall("|".join(CHANGES), bare)
    if not parts or "_".join(parts) != bare:
        raise unknown("cheetah", bare, CHANGES, "Join several with underscores, as in tinyfoot_moon.")
    factors: dict[str, float] = {}
    for part in parts:
        if twice := factors.keys() & CHANGES[part].keys():
            raise UserError(f"{name} changes the {twice.pop()} twice. Keep one of the two.")
        factors |= CHANGES[part]
    return Changes(**factors)


_EVERY_PRESET: Values = {"protocol.action_repeat": 1, "evaluation.all_tasks": True}
_SMALL: Values = {
    "sac.updates_per_decision": 0.2,
    "sac.discount": 0.98,
    "sac.n_step": 5,
    "sac.entropy_per_action": -1.0,
    "sac.reward_scale": 0.2,
    "protocol.features": "scaled",
}
_SIXTEEN: Values = {"protocol.envs": 16, "evaluation.episodes": 16, "evaluation.final_episodes": 16}
_PRESETS: dict[str, Values] = {
    "smoke": _SMALL | {"eval_every": 1_000, "protocol.envs": 2},
    "quick": _SMALL | _SIXTEEN | {"steps_per_task": 60_000, "eval_every": 30_000},
    "laptop": _SMALL | _SIXTEEN | {"steps_per_task": 200_000, "eval_every": 50_000},
    "full": _SMALL | _SIXTEEN | {"eval_every": 250_000},
    "paper": {
        "sac.entropy_per_action": -1 / 3,
        "sac.reward_scale": 1.0,
        "protocol.warmup": 0.0128,
        "evaluation.episodes": 128,
        "evaluation.final_episodes": 128,
    },
}


class Brax(Benchmark):
    name = f"brax-{BACKEND}"
    prefix = PREFIX
    sequences = {f"halfcheetah-{key}": tuple(PREFIX + name for name in names) for key, names in SCENARIOS.items()}
    simulator = ("brax", "mujoco", "mujoco-mjx")
    features = ("raw", "scaled")
    own_options = ("protocol.envs", "protocol.stretch")
    always_reports = ("mean_return",)
    batched = True
    evaluates_random_policy = True

    def make_env(self, task: str, action_repeat: int) -> Any:
        self.require()
        from ssde.tasks.cheetah_env import CheetahEnv

        return CheetahEnv(task, action_repeat)

    def task_name(self, name: str) -> str:
        key = PREFIX + name.strip().lower().removeprefix(PREFIX).strip().replace("-", "_")
        changes_of(key)
        return key

    def preset_values(self, preset: str) -> Values:
        preset = "laptop" if preset == "matched" else preset  # `matched` is calibrated on Meta-World alone
        return PRESETS[preset] | _EVERY_PRESET | _PRESETS[preset]

    def require(self) -> None:
        if find_spec("brax") is None:
            raise UserError(
                "The HalfCheetah tasks need Brax. In a checkout run: pip install '.[brax]'. "
                "Elsewhere: pip install brax==0.14.2 mujoco-mjx==3.3.0"
            )

    def sizes(self, tasks: Sequence[str]) -> Sizes:
        return Sizes(OBSERVATIONS, ACTIONS)

    def collector(self, tasks: Sequence[str], protocol: Protocol, sac: Sac, at_once: int = 1) -> Collector:
        self.require()
        from ssde.tasks.cheetah_collector import CheetahCollector

        return CheetahCollector(tasks, protocol, sac)
