"""`ssde bench`: every measurement, as one record."""

import os
from collections.abc import Callable
from typing import Any

import jax
from threadpoolctl import threadpool_limits

from ssde.allocation.masks import AllocationOptions, allocate
from ssde.bench.learner import measure_updates
from ssde.bench.simulator import measure_steps
from ssde.config.settings import Sac
from ssde.records.provenance import provenance, usable_cores
from ssde.tasks.descriptions import CW10
from ssde.training.launch import find_device


def bench(say: Callable[[str], None]) -> dict[str, Any]:
    """Pins this process to one core, so call it before JAX has started its threads."""
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {usable_cores()[-1]})
    chosen, paper = find_device("cpu"), Sac()
    with threadpool_limits(1), jax.default_device(chosen):
        say("Timing allocation at the paper's size")
        texts = list(CW10.values())[:3]
        tasks = allocate(texts, paper.actor_layers, paper.sparse_width, 0, AllocationOptions(), cached=False)
        result: dict[str, Any] = {"allocation_seconds": sum(task.seconds for task in tasks) / len(texts)}
        say("Timing updates at the paper's size")
        result |= measure_updates()
        say("Timing the ten tasks' steps")
        result |= measure_steps(list(CW10))
    return result | {"provenance": provenance(chosen.device_kind)}
