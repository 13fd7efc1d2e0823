"""How strongly a Meta-World policy responds to each group of its inputs (Figure 9)."""

import numpy as np

from ssde.nn.features import V1_SIZE
from ssde.nn.policy import Policy

SHIFT = 0.01
"""Metres."""
GROUPS = ("gripper", "stick", "cup", "goal")
_FRAME = 18


def _columns(size: int) -> list[list[int]]:
    """Where each group's x starts: in both frames, so that a shift does not look like a movement."""
    return [[0], [3], [6], [9]] if size == V1_SIZE else [[0, _FRAME], [4, 4 + _FRAME], [11, 11 + _FRAME], [36]]


def input_sensitivity(policy: Policy, observations: np.ndarray) -> np.ndarray:
    """For each of `GROUPS`, the mean absolute change of the action when its position is moved along one axis."""
    actions, changes = policy.act(observations), np.zeros((len(GROUPS), 3))
    for group, starts in enumerate(_columns(observations.shape[-1])):
        for axis in range(3):
            moved = observations.copy()
            moved[:, np.add(starts, axis)] += SHIFT
            changes[group, axis] = np.abs(policy.act(moved) - actions).mean()
    return changes.mean(axis=1)
