"""The ten tasks, in the order of CW10. Lengths are in metres.

An episode's draw is two points, u and v, each uniform in a box. A task that needs only u leaves v at 0.
"""

from collections.abc import Callable, Mapping
from functools import partial
from math import hypot, inf
from typing import NamedTuple

from ssde.envs.rewards import XY, XYZ, Hammer, Lift, Point, StickPull, Touch, X, Z

Box = tuple[tuple[float, float] | float, ...]
"""For each of x, y and z, a range or a fixed value."""


class Place(NamedTuple):
    """An offset from the point u or v, or from the origin."""

    point: int | None
    offset: Point = (0, 0, 0)


U, V = Place(0), Place(1)


class Task(NamedTuple):
    u: Box
    v: Box
    bodies: Mapping[str, Place]
    goal: Place
    reward: Callable[[Point, Point], Touch | Lift]
    apart: float = 0
    """A draw is repeated while u and v are nearer than this."""
    slides: tuple[float, ...] = ()
    """Where the scene's last joints start, if not at 0."""
    lowest_target: Point = (-0.5, 0.4, 0.05)
    left_finger_only: bool = False
    """Reaching is measured from the left fingertip, and not from between the two."""
    shows_second: bool = False
    """The observation holds a second object."""


def _u(*offset: float) -> Place:
    return Place(0, offset)


def _pushing(u: Box, v: Box, rest: float, apart: float = 0, hover: float | None = None) -> Task:
    return Task((*u, rest), (*v, rest), {"object": U}, V, partial(Touch, axes=XY, radius=0.07, hover=hover), apart)


_NONE = 0, 0, 0
TASKS = {
    "hammer": Task(
        u=((-0.1, 0.1), (0.5, 0.6), 0.0199999996),  # 0.02 in single precision, at which it touches the table
        v=_NONE,
        bodies={"hammer": U},
        goal=Place(None, (0.24, 0.74, 0.11)),
        reward=Hammer,
    ),
    "push-wall": _pushing(((-0.05, 0.05), (0.6, 0.65)), ((-0.05, 0.05), (0.85, 0.9)), rest=0.014994962),
    "faucet-close": Task(
        u=((-0.1, 0.1), (0.8, 0.85), 0.05),
        v=_NONE,
        bodies={"block": U, "faucet": _u(0, 0, -1e-9)},  # so that rounding does not decide whether the two touch
        goal=_u(-0.1, -0.015, 0.065),
        reward=partial(Touch, axes=XYZ, radius=0.05, span=hypot(0.1, 0.015, 0.065)),
        lowest_target=(-0.5, 0.4, -0.15),
    ),
    "push-back": _pushing(((-0.1, 0.1), (0.8, 0.85)), ((-0.1, 0.1), (0.6, 0.7)), 0.019995876, apart=0.15, hover=0.2),
    "stick-pull": Task(
        u=((-0.1, 0), (0.55, 0.65), 0.02),
        v=((0.3, 0.4), (0.4, 0.5), 0.02),
        bodies={"stick": U},
        goal=V,
        reward=StickPull,
        slides=(0, 0.09),
        lowest_target=(-0.5, 0.35, 0.05),
        shows_second=True,
    ),
    "handle-press-side": Task(
        u=((-0.35, -0.25), (0.65, 0.75), 0.05),
        v=_NONE,
        bodies={"box": U, "lever": _u(0.1, 0, 0.09)},
        goal=_u(-0.05, 0, -0.01),
        reward=partial(Touch, axes=Z, radius=0.04, span=0.12),
        left_finger_only=True,
    ),
    "push": _pushing(((-0.1, 0.1), (0.6, 0.7)), ((-0.1, 0.1), (0.8, 0.9)), rest=0.014928133, apart=0.15),
    "shelf-place": Task(
        u=((-0.1, 0.1), (0.5, 0.6), Lift.rest),
        v=((-0.1, 0.1), (0.75, 0.85), 0.001),
        bodies={"object": U, "shelf": V},
        goal=Place(1, (0, 0, 0.3)),
        reward=Lift,
    ),
    "window-close": Task(
        u=(0, (0.75, 0.9), 0.15),
        v=_NONE,
        bodies={"pane": U, "fixed_pane": _u(0, 0.03, 0), "wall": _u(-0.1, 0, -0.12)},
        goal=_u(-0.18, 0, 0),
        reward=partial(Touch, axes=X, radius=0.05, span=0.2, least=-inf),
    ),
    "peg-unplug-side": Task(
        u=((-0.25, -0.15), (0.6, 0.8), 0.05),
        v=_NONE,
        bodies={"box": U, "peg": _u(0.02, 0, -0.03)},
        goal=_u(0.22, 0, -0.03),
        reward=partial(Touch, axes=XY, radius=0.07, span=0.2, hover=0.2),
    ),
}
