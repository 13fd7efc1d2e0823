"""Timing on a machine whose speed wanders."""

import statistics
import time
from collections.abc import Callable, Mapping

CPU_TURNS = 9


def in_turns(work: Mapping[str, Callable[[], object]], turns: int) -> dict[str, float]:
    """Each function's median seconds by the clock, which a GPU's work counts in too.

    They take turns, so that a slow spell falls on all alike.
    """
    times: dict[str, list[float]] = {name: [] for name in work}
    for _ in range(turns):
        for name, function in work.items():
            start = time.perf_counter()
            function()
            times[name].append(time.perf_counter() - start)
    return {name: statistics.median(each) for name, each in times.items()}


def turns_on(device: str) -> int:
    """A GPU's calls can take a fraction of a millisecond, so their median needs many turns."""
    return CPU_TURNS if device == "cpu" else 301
