"""Copy the book's finished runs from a sweep's folder to `results/`, with only what the book reads.

python -m tools.keep_runs runs
"""

import json
import shutil
import sys
from pathlib import Path

import numpy as np

from ssde.book import stick_pull
from ssde.records.policy import PolicyStore
from ssde.records.run import RECORD, TABLES, Run
from ssde.records.writer import earlier_run
from ssde.training.experiments import read_experiment

ROOT = Path(__file__).parents[1]


def keep(run: Run, folder: Path, with_policy: bool) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if with_policy:
        position = [task["env"] for task in run.config["tasks"]].index(stick_pull.TASK) + 1
        PolicyStore(folder).save(position, {position: run.policy(position, position)})
        np.savez_compressed(folder / stick_pull.STATES, observations=stick_pull.visited_states(run, position))
    for name in (*(f"{table}.csv" for table in TABLES), RECORD):
        shutil.copyfile(run.folder / name, folder / name)


def main(source: Path) -> None:
    experiments = {path.stem: read_experiment(path) for path in sorted((ROOT / "experiments").glob("*.yaml"))}
    replayed = {job.folder for job in experiments["dormancy"]}
    for name, job in {job.folder: job for jobs in experiments.values() for job in jobs}.items():
        run, kept = earlier_run(source / name, job.plan.record()), ROOT / "results" / name
        if not (run and run.finished):
            continue
        if not (kept / RECORD).exists():
            keep(run, kept, name in replayed)
            print("kept", name)
        elif json.loads((kept / RECORD).read_bytes()) != run.record:
            print("left alone, since results/ has another run of", name)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
