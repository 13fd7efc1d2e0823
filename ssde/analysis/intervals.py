"""Means, differences and ratios with 90% intervals. A run is one observation, and seeds are never paired."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

LEVEL = 0.9
FEWEST_SEEDS, MOST_SEEDS = 3, 1000
POWER = 0.8


class Estimate(NamedTuple):
    value: float
    low: float | None
    """None with fewer than three seeds, and where the seeds are all equal, since no variance can then be measured."""
    high: float | None
    n: int

    @property
    def all_equal(self) -> bool:
        return self.low is None and self.n >= FEWEST_SEEDS

    @property
    def side(self) -> int:
        """1 if it is clearly above 0, -1 if clearly below, and otherwise 0. Equal seeds count by their sign."""
        if self.low is None or self.high is None:
            return int(np.sign(round(self.value, 9))) if self.all_equal else 0
        return (self.low > 0) - (self.high < 0)

    def within(self, least: float, most: float) -> "Estimate":
        """With its interval cut off at the bounds of its quantity."""
        if self.low is None or self.high is None:
            return self
        return self._replace(low=max(self.low, least), high=min(self.high, most))

    def text(self, digits: int = 2) -> str:
        value, low, high = (None if x is None else f"{round(x, digits) + 0:.{digits}f}" for x in self[:3])
        if self.all_equal:
            return f"{value} (all {self.n} equal)"
        return f"{value}" if low is None else f"{value} [{low}, {high}]"


class Inference(NamedTuple):
    estimate: Estimate
    p: float
    """Two-sided, against a true value of 0. It is 1 with fewer than three seeds."""
    variances: tuple[float, ...] = (math.nan,)
    """What each sample would add to the statistic's variance if it had one seed."""

    def within(self, least: float, most: float) -> "Inference":
        return self._replace(estimate=self.estimate.within(least, most))

    def seeds_needed(self) -> int | None:
        """Seeds a side with which a true gap of this size would clear 0 four times in five. None past 1,000."""
        n, parts = np.arange(FEWEST_SEEDS, MOST_SEEDS + 1), np.array(self.variances)
        freedom = (n - 1) * parts.sum() ** 2 / (parts**2).sum()  # as few as n - 1, if one side hardly varies
        shift = abs(self.estimate.value) * np.sqrt(n / parts.sum())
        misses = special.nctdtr(freedom, shift.clip(max=30), special.stdtrit(freedom, (1 + LEVEL) / 2))
        enough = n[misses <= 1 - POWER]
        return int(enough[0]) if len(enough) else None


def infer(statistic: Callable[..., np.ndarray], *samples: np.ndarray) -> Inference:
    """`statistic` of the samples' means, by the jackknife over seeds with Student's quantile.

    Each sample has a row a seed, and is independent of the others. For a mean this is exactly Student's interval,
    and for a difference Welch's. `statistic` must accept a leading axis on any one of its arguments.
    """
    samples = tuple(np.asarray(sample, float) for sample in samples)
    means, sizes = [sample.mean(axis=0) for sample in samples], np.array([len(sample) for sample in samples])
    value, n = float(statistic(*means)), int(sizes.min())
    if n < FEWEST_SEEDS:
        return Inference(Estimate(value, None, None, n), 1.0)
    variances = np.empty(len(samples))
    for index, (sample, size) in enumerate(zip(samples, sizes, strict=True)):
        without_each = (sample.sum(axis=0) - sample) / (size - 1)
        variances[index] = (size - 1) * np.var(statistic(*means[:index], without_each, *means[index + 1 :]))
    error = float(np.sqrt(variances.sum()))
    if error <= (rounding := 1e-12 * max(1, abs(value))):  # all that is left is a test of signs, or of permutations
        ways = 2**n if len(sizes) == 1 else math.comb(sizes[-2:].sum(), sizes[-1])
        return Inference(Estimate(value, None, None, n), 2 / ways if abs(value) > rounding else 1.0)
    freedom = variances.sum() ** 2 / (variances**2 / (sizes - 1)).sum()  # Welch and Satterthwaite's degrees
    half = error * float(special.stdtrit(freedom, (1 + LEVEL) / 2))
    p = 2 * float(special.stdtr(freedom, -abs(value) / error))
    return Inference(Estimate(value, value - half, value + half, n), p, tuple(variances * sizes))


def estimate(statistic: Callable[..., np.ndarray], *samples: np.ndarray) -> Estimate:
    return infer(statistic, *samples).estimate


def mean(per_seed: np.ndarray) -> Estimate:
    """Student's interval."""
    return estimate(np.asarray, per_seed)


def rate(per_seed: np.ndarray) -> Estimate:
    """The same for a share, which lies from 0 to 1."""
    return mean(per_seed).within(0, 1)


def difference(ours: np.ndarray, theirs: np.ndarray) -> Estimate:
    """Welch's interval."""
    return estimate(np.subtract, ours, theirs)


def two_factors(*cells: np.ndarray) -> tuple[Estimate, Estimate, Estimate]:
    """The main effects of two changes and their interaction, from runs with neither, the first, the second and both."""
    return (
        estimate(lambda neither, first, second, both: (first - neither + both - second) / 2, *cells),
        estimate(lambda neither, first, second, both: (second - neither + both - first) / 2, *cells),
        estimate(lambda neither, first, second, both: (both - second) - (first - neither), *cells),
    )


def holm(p_values: Sequence[float]) -> np.ndarray:
    """Holm's adjusted p-values, in the same order."""
    order, adjusted = np.argsort(p_values), np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate(np.sort(p_values) * np.arange(len(p_values), 0, -1))
    return np.minimum(adjusted, 1)
