"""Two workers against one, and a report on many runs. Both are timed by the clock, as a user waits for them."""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from ssde.errors import RunError
from ssde.records.run import RECORD, find_runs
from ssde.records.status import run_status
from ssde.runs.experiments import expand
from ssde.runs.sweep import choose_cores, run_locally

RUNS = 200
EXPERIMENT = {
    "methods": ["single-task"],
    "sequences": ["easy10"],
    "preset": "quick",
    "set": {"steps_per_task": 4000, "evaluation.episodes": 1, "evaluation.final_episodes": 1},
}
"""Short runs whose records are as long as real ones."""


def measure_sweeps() -> dict[str, Any]:
    cores, seconds = choose_cores(2), {}
    with tempfile.TemporaryDirectory() as name:
        for workers in (1, 2):
            jobs, root = expand([EXPERIMENT | {"seeds": list(range(workers))}]), Path(name, str(workers))
            start = time.perf_counter()
            run_locally(jobs, root, cores[:workers], say=lambda line: None)
            seconds[workers] = time.perf_counter() - start
            if failed := [status for job in jobs if (status := run_status(root / job.folder)).state != "done"]:
                raise RunError(f"A run of the benchmark failed: {failed[0].detail}")
        report_seconds = _time_report(Path(name, "1"), Path(name, "many"))
    return {
        "two_workers_over_one": 2 * seconds[1] / seconds[2],
        "sweep_seconds": {"one run on one worker": seconds[1], "two runs on two": seconds[2]},
        "report_seconds": report_seconds,
        "report_runs": RUNS,
    }


def _time_report(source: Path, root: Path) -> float:
    """Copies of one record stand for five seeds of forty methods."""
    (run,) = find_runs(source)
    for index in range(RUNS):
        shutil.copytree(run.folder, root / str(index), ignore=shutil.ignore_patterns("policies", "*.npz"))
        config = run.config | {"method": f"copy{index // 5}" if index >= 5 else "single-task", "seed": index % 5}
        (root / str(index) / RECORD).write_text(json.dumps(run.record | {"config": config}))
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "ssde", "report", root], check=True, capture_output=True)
    return time.perf_counter() - start
