"""What things cost: times and memory from run records."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ssde.analysis.groups import Group
from ssde.records.run import Run


def allocation_seconds(group: Group) -> np.ndarray:
    """For each seed, the median over tasks of the time that choosing a sub-network took.

    CoTASP's includes the updates that train its prompts, as the paper's does. The median leaves out their compilation.
    It is NaN for a record of format 1, which lacks that share, and in which SSDE's times may come from a cache.
    """
    updates = group.logged("update_seconds")
    if np.isnan(updates).all():
        return np.full(len(group.runs), np.nan)
    seconds = group.logged("allocation_seconds")
    if group.config["method"] == "cotasp":
        prompts = group.option("cotasp.prompt_share") * updates
        seconds = group.logged("coding_seconds") + group.logged("dictionary_seconds") + prompts
    return np.nanmedian(seconds, axis=1)


def hardware(record: dict[str, Any]) -> str:
    """The machine in a run's or a benchmark's record, and any other that resumed it."""
    return ", then ".join(_machines(record))


def _machines(record: dict[str, Any]) -> list[str]:
    stages = record["provenance"], *record.get("resumed_with", [])
    return list(dict.fromkeys(_machine(stage["hardware"]) for stage in stages))


def _machine(about: dict[str, Any]) -> str:
    cores = f"{about['cores']} core{'s' * (about['cores'] > 1)} of {about['cpu']}"
    return cores if about["device"] == "cpu" else f"{about['device']} and {cores}"


def same_machine(groups: Iterable[Group]) -> bool:
    return len({machine for group in groups for run in group.runs for machine in _machines(run.record)}) == 1


def task_costs(run: Run) -> tuple[np.ndarray, np.ndarray]:
    """Each task's CPU seconds, and the peak memory in megabytes at its end."""
    ends = [run.record["costs"].get(str(position + 1), {}) for position in range(len(run.config["tasks"]))]
    seconds, memory = (np.array([end.get(key, np.nan) for end in ends]) for key in ("cpu_seconds", "peak_megabytes"))
    return np.diff(seconds, prepend=0), memory
