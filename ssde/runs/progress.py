"""How much of an experiment is done."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from ssde.records.freshness import FRESH, freshness
from ssde.records.identity import differences
from ssde.records.run import RECORD, Run, load_run
from ssde.runs.experiments import Block, Job


def fresh_run(job: Job, root: Path) -> Run | None:
    """The job's finished run below `root`, if today's code would give it again."""
    if not (root / job.folder / RECORD).exists():
        return None
    run = load_run(root / job.folder)
    same = run.finished and not differences(run.config, job.record)
    return run if same and freshness(run).state == FRESH else None


def progress_rows(blocks: Mapping[int, Block], out: Path, stored: Path | None) -> list[list[str]]:
    """A row for each block, by its number. A run that several blocks need counts in the first.

    The hours assume that a step costs what it did in the finished runs on the same benchmark.
    """
    seen: set[Path] = set()
    work: dict[str, list[tuple[Job, Run | None]]] = {}
    for number, block in blocks.items():
        new = [job for job in block.jobs if job.folder not in seen]
        seen |= {job.folder for job in new}
        work[f"{number}. {block.name}"] = [
            (job, (stored and fresh_run(job, stored)) or fresh_run(job, out)) for job in new
        ]
    work["all"] = [pair for pairs in work.values() for pair in pairs]

    rates: dict[tuple, list[float]] = {}
    for job, run in work["all"]:
        if run:
            rates.setdefault(_kind(job), []).append(run.record["cpu_seconds"] / _steps(job))
    rows = [["block", "runs", "done", "left", "core-hours left"]]
    for name, pairs in work.items():
        left = [job for job, run in pairs if not run]
        seconds = [np.mean(rates[_kind(job)]) * _steps(job) for job in left if _kind(job) in rates]
        hours = f"{sum(seconds) / 3600:.1f}"
        if untimed := len(left) - len(seconds):
            hours = f"{hours}, and {untimed} runs with none like them to go by" if seconds else "-"
        rows.append([name, *map(str, (len(pairs), len(pairs) - len(left), len(left))), hours])
    return rows


def _kind(job: Job) -> tuple:
    """Runs of one kind cost about the same for each step. `matched` and `full` have the learner of `laptop`."""
    preset = job.record["preset"]
    return job.record["benchmark"].partition("-")[0], "laptop" if preset in ("matched", "full") else preset


def _steps(job: Job) -> int:
    return sum(task["steps"] for task in job.record["tasks"])
