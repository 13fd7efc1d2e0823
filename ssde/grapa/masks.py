"""Which earlier weights a task reuses, and which of its own it gives back."""

import math
from collections.abc import Sequence

import numpy as np

from ssde.allocation.ownership import UNUSED, largest
from ssde.grapa.networks import Arrays


def cosines(owners: np.ndarray, stored: np.ndarray, gradient: np.ndarray, tasks: int) -> np.ndarray:
    """For each earlier task: the cosine of its stored gradient and the new one, over its weights in one layer."""
    owned = owners != UNUSED
    old, new = stored[owned].astype(float), gradient[owned].astype(float)
    dot, first, second = (np.bincount(owners[owned], each, tasks) for each in (old * new, old**2, new**2))
    return dot / np.maximum(np.sqrt(first * second), 1e-30)


def reused(owners: Arrays, stored: Arrays, gradients: Sequence[Arrays], tasks: int) -> Arrays:
    """By layer, the earlier tasks whose cosine was positive in more than half of the epochs' `gradients`."""
    return {
        name: np.mean([cosines(owners[name], stored[name], each[name], tasks) > 0 for each in gradients], axis=0) > 0.5
        for name in owners
    }


def survivors(kernels: Arrays, among: Arrays, rate: float) -> Arrays:
    """The weights that are left of `among` once its smallest share `rate` is pruned, layer by layer."""
    return {
        name: largest(kernel, among[name], math.ceil(round((1 - rate) * int(among[name].sum()), 6)))
        for name, kernel in kernels.items()
    }


def zeroed(kernels: Arrays, keep: Arrays) -> Arrays:
    return {name: np.where(keep[name], kernel, np.float32(0)) for name, kernel in kernels.items()}


def count(masks: Arrays) -> int:
    return sum(int(mask.sum()) for mask in masks.values())
