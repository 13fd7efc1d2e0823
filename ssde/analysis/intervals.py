"""Means with 90% intervals, by resampling whole seeds."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

RESAMPLES = 4000
LEVEL = 0.9
FEWEST_SEEDS = 3


class Estimate(NamedTuple):
    value: float
    low: float | None
    """None with fewer than three seeds."""
    high: float | None
    n: int

    def text(self, digits: int = 2) -> str:
        value, low, high = (None if x is None else f"{round(x, digits) + 0:.{digits}f}" for x in self[:3])
        return f"{value}" if low is None else f"{value} [{low}, {high}]"


def estimate(statistic: Callable[..., np.ndarray], *samples: np.ndarray) -> Estimate:
    """`statistic` of the samples' means. Each sample has a row a seed, and is resampled by itself.

    `statistic` must accept a leading axis of resamples.
    """
    samples = tuple(np.asarray(sample, float) for sample in samples)
    value, n = float(statistic(*(sample.mean(axis=0) for sample in samples))), min(map(len, samples))
    if n < FEWEST_SEEDS:
        return Estimate(value, None, None, n)
    rng = np.random.default_rng(0)
    means = (sample[rng.integers(len(sample), size=(RESAMPLES, len(sample)))].mean(axis=1) for sample in samples)
    low, high = np.quantile(statistic(*means), [(1 - LEVEL) / 2, (1 + LEVEL) / 2])
    return Estimate(value, float(low), float(high), n)


def mean(per_seed: np.ndarray) -> Estimate:
    return estimate(np.asarray, per_seed)


def difference(ours: np.ndarray, theirs: np.ndarray) -> Estimate:
    return estimate(np.subtract, ours, theirs)
