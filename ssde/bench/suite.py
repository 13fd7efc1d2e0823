"""`ssde bench`: each set of measurements, as one record."""

import os
from importlib.metadata import version
from pathlib import Path
from typing import Any

import jax
from threadpoolctl import threadpool_limits

from ssde.allocation.masks import AllocationOptions, allocate
from ssde.bench.cheetahs import measure_cheetahs
from ssde.bench.continual_world import measure_tasks
from ssde.bench.device_check import check_device
from ssde.bench.learner import measure_updates
from ssde.bench.peer import measure_peer
from ssde.bench.simulator import measure_steps
from ssde.bench.study import measure_study
from ssde.bench.sweeps import measure_sweeps
from ssde.bench.timing import turns_on
from ssde.bench.whole_run import measure_whole_run
from ssde.config.settings import Sac
from ssde.records.provenance import provenance, usable_cores
from ssde.runs.process import find_device
from ssde.runs.sweep import Say
from ssde.tasks.descriptions import CW10


def bench(say: Say, what: str = "core", device: str = "cpu", against: Path | None = None) -> dict[str, Any]:
    """On a CPU all but `sweep` pin this process to one core, so call it before JAX has started its threads.

    A GPU keeps all cores, to compile its programs and to feed it.
    """
    if what == "sweep":
        say("Timing one worker, then two, then a report")
        return measure_sweeps() | {"provenance": provenance("cpu")}
    if hasattr(os, "sched_setaffinity") and (device == "cpu" or what in ("run", "tasks", "envpool")):
        os.sched_setaffinity(0, {usable_cores()[-1]})
    if what == "run":
        say("Timing two whole runs side by side, for about four minutes")
        return measure_whole_run(against) | {"provenance": provenance("cpu")}
    if what == "tasks":
        say("Timing the steps of Continual World's tasks")
        return measure_tasks() | {"provenance": provenance("cpu")}
    if what == "envpool":
        say("Timing the ten tasks' steps")
        steps = measure_steps(list(CW10), with_envpool=True)
        return steps | {"envpool_version": version("envpool"), "provenance": provenance("cpu")}
    chosen = find_device(device)
    with threadpool_limits(1), jax.default_device(chosen):
        if what == "peer":
            say("Timing our SAC and SBX's, for about two minutes")
        if what == "brax":
            say("Timing Brax")
        others = {"peer": measure_peer, "brax": measure_cheetahs, "device": lambda: check_device(device, say)}
        result = others[what]() if what in others else _core(say, device)
    return result | {"provenance": provenance(chosen.device_kind)}


def _core(say: Say, device: str) -> dict[str, Any]:
    say("Timing allocation at the paper's size")
    paper, texts = Sac(), list(CW10.values())[:3]
    tasks = allocate(texts, paper.actor_layers, paper.sparse_width, 0, AllocationOptions(), cached=False)
    result = {"allocation_seconds": sum(task.seconds for task in tasks) / len(texts)}
    say("Timing updates at the paper's size")
    result |= measure_updates(turns=turns_on(device))
    say("Timing the study's learner")
    result |= measure_study()
    say("Timing the ten tasks' steps")
    return result | measure_steps(list(CW10))
