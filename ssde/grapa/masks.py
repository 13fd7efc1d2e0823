"""Who owns each weight, which earlier weights a task reuses, and which of its own it gives back."""

import math
from collections.abc import Sequence

import numpy as np

from ssde.grapa.networks import Arrays

FREE = -1
"""The owner of a weight that no task has frozen."""


def cosines(owners: np.ndarray, stored: np.ndarray, gradient: np.ndarray, tasks: int) -> np.ndarray:
    """For each earlier task: the cosine of its stored gradient and the new one, over its weights in one layer."""
    owned = owners != FREE
    old, new = stored[owned].astype(float), gradient[owned].astype(float)
    dot, first, second = (np.bincount(owners[owned], each, tasks) for each in (old * new, old**2, new**2))
    return dot / np.maximum(np.sqrt(first * second), 1e-30)


def reused(owners: Arrays, stored: Arrays, gradients: Sequence[Arrays], tasks: int) -> Arrays:
    """By layer, the earlier tasks whose cosine was positive in more than half of the epochs' `gradients`."""
    return {
        name: np.mean([cosines(owners[name], stored[name], each[name], tasks) > 0 for each in gradients], axis=0) > 0.5
        for name in owners
    }


def owned_by(owners: np.ndarray, tasks: np.ndarray) -> np.ndarray:
    """Which weights belong to one of the tasks marked true."""
    return np.isin(owners, np.flatnonzero(tasks))


def survivors(kernels: Arrays, free: Arrays, rate: float) -> Arrays:
    """The free weights that are left once the smallest share `rate` of them is pruned, layer by layer."""
    kept = {}
    for name, kernel in kernels.items():
        places = np.flatnonzero(free[name])
        largest = np.argsort(-np.abs(kernel.ravel()[places]), kind="stable")
        mask = np.zeros(kernel.size, bool)
        mask[places[largest[: math.ceil(round((1 - rate) * len(places), 6))]]] = True
        kept[name] = mask.reshape(kernel.shape)
    return kept


def zeroed(kernels: Arrays, keep: Arrays) -> Arrays:
    return {name: np.where(keep[name], kernel, np.float32(0)) for name, kernel in kernels.items()}


def count(masks: Arrays) -> int:
    return sum(int(mask.sum()) for mask in masks.values())
