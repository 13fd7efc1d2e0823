"""What the networks see of an observation.

These are fixed functions, the same for all tasks: running statistics would let an old task drift.
Stored policies name their function, so an existing one must never change.
"""

import numpy as np

_TABLE_CENTRE = np.array([0.0, 0.65, 0.1], np.float32)
_HAND_TO_FINGERTIPS = np.array([0.0, 0.0, -0.045], np.float32)
V1_SIZE = 12
_CHEETAH_SCALE = np.array([4, 1.5, *[2] * 6, 0.4, 1, 0.5, *[0.15] * 6], np.float32)


def features(kind: str, observations: np.ndarray) -> np.ndarray:
    """The networks' input for one observation or a batch."""
    observations = np.asarray(observations, np.float32)
    if kind == "scaled":
        return observations * _CHEETAH_SCALE
    return observations if kind == "raw" else _relative(observations)


def _relative(x: np.ndarray) -> np.ndarray:
    """Meta-World's positions and their differences, each of about unit size.

    A grasp turns on millimetres within a metre of table, which a network is slow to resolve by itself.
    """
    if x.shape[-1] == V1_SIZE:
        hand, first, second, goal = x[..., 0:3], x[..., 3:6], x[..., 6:9], x[..., 9:12]
        rest = []
    else:
        hand, first, second, goal = x[..., 0:3], x[..., 4:7], x[..., 11:14], x[..., 36:39]
        motion = x[..., 0:7] - x[..., 18:25]
        motion[..., 3] *= 0.1  # the gripper's opening is given in decimetres
        rest = [x[..., 3:4] * 4 - 2.4, x[..., 7:11], np.tanh(motion * 40)]
    reach = first - hand - _HAND_TO_FINGERTIPS
    present = second[..., 1:2] != 0  # a task with one object pads with zeros
    parts = [
        *((place - _TABLE_CENTRE) * 6 for place in (hand, first, goal)),
        reach * 10,
        np.tanh(reach * 40),
        (goal - first) * 8,
        (second - first) * 8 * present,
        (goal - second) * 6 * present,
    ]
    return np.concatenate(parts + rest, axis=-1)
