"""Copy the book's finished runs from a sweep's folder to `results/`, with only what the book reads.

Only fresh runs are copied. They replace stale and unknown ones, and never a fresh one. The package's own copy of
`results/` is then written anew, which is all that happens if no folder is named.

python -m tools.keep_runs runs
"""

import shutil
import sys
from pathlib import Path

import numpy as np

from ssde.book import stick_pull
from ssde.records.book_runs import archive_contents, write_archive
from ssde.records.policy import PolicyStore
from ssde.records.run import RECORD, TABLES, Run, find_runs
from ssde.runs.experiments import read_experiments
from ssde.runs.progress import fresh_run

ROOT = Path(__file__).parents[1]


def keep(run: Run, folder: Path, task: str | None) -> None:
    """The record, and the policy for `task` as its training left it."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    if task:
        position = [task["env"] for task in run.config["tasks"]].index(task) + 1
        PolicyStore(folder).save(position, {position: run.policy(position, position)})
    if task and task.endswith(stick_pull.TASK):
        np.savez_compressed(folder / stick_pull.STATES, observations=stick_pull.visited_states(run, position))
    for name in (*(f"{table}.csv" for table in TABLES), RECORD):
        shutil.copyfile(run.folder / name, folder / name)


def main(source: Path, results: Path = ROOT / "results", experiments: Path = ROOT / "experiments") -> None:
    for job in read_experiments(experiments):
        if not (run := fresh_run(job, source)):
            continue
        if not (kept := fresh_run(job, results)):
            keep(run, results / job.folder, job.keep_policy)
            print("kept", job.folder)
        elif kept.record != run.record:
            print("left alone, since results/ has another fresh run of", job.folder)


if __name__ == "__main__":
    if sys.argv[1:]:
        main(Path(sys.argv[1]))
    write_archive(archive_contents(find_runs(ROOT / "results"), ROOT / "results"))
