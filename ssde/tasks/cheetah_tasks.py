"""The HalfCheetah tasks of Gaya et al. (2023): their names, and what each changes. It needs no Brax."""

import re
from importlib.util import find_spec
from typing import NamedTuple

from ssde.errors import UserError, unknown

PREFIX = "halfcheetah:"
BACKEND = "spring"
"""Brax's fastest physics on a CPU, by several times."""
BENCHMARK = f"brax-{BACKEND}"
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


def require_brax() -> None:
    if find_spec("brax") is None:
        raise UserError("The cheetah tasks need Brax. In the project's folder run: pip install '.[brax]'")
