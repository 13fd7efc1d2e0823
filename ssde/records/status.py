"""Where each run of a sweep stands."""

import json
from pathlib import Path
from typing import NamedTuple

from ssde.errors import UserError
from ssde.files import damaged, write_text
from ssde.records.run import RECORD, load_run, search
from ssde.records.writer import is_being_written

STATES = ("done", "running", "interrupted", "failed", "missing")
FAILURE = "failure.txt"
"""Left by a sweep whose worker ended badly, since a killed worker cannot say so itself."""


class Status(NamedTuple):
    state: str
    detail: str = ""


def run_status(folder: Path) -> Status:
    try:
        run = load_run(folder) if (folder / RECORD).exists() else None
    except UserError as error:
        return Status("failed", str(error))
    if run and run.finished:
        return Status("done")
    done = f"{run.record['steps']:,} of {sum(task['steps'] for task in run.config['tasks']):,} steps" if run else ""
    if is_being_written(folder):
        return Status("running", done)
    if run and run.status == "failed":
        return Status("failed", run.record["error"])
    if (folder / FAILURE).exists():
        return Status("failed", (folder / FAILURE).read_text().strip())
    return Status("interrupted", done) if run else Status("missing")


def announce(root: Path, name: str, folders: list[Path]) -> None:
    """Note which runs an experiment needs, so that those not yet begun show as missing."""
    announced(root)  # it refuses a file there that no sweep wrote
    write_text(root / "sweeps" / f"{name}.json", json.dumps([folder.as_posix() for folder in folders], indent=1) + "\n")


def announced(root: Path) -> list[Path]:
    """The folders of the runs that sweeps in `root` have asked for."""
    folders = []
    for path in sorted(root.glob("sweeps/*.json")):
        try:
            if not isinstance(names := json.loads(path.read_bytes()), list):
                raise TypeError("it is no list of runs")
            folders += [root / name for name in names]
        except (ValueError, TypeError) as error:
            raise damaged(path, str(error), "Move it away, and the next sweep writes its own.") from None
    return folders


def statuses(root: Path) -> dict[Path, Status]:
    """Every run that is in `root`, or that a sweep there has asked for. What cannot be read counts as failed."""
    folders, passed_over = search([root])
    unique = {folder.resolve(): folder for folder in (*folders, *announced(root))}
    found = {folder: run_status(folder) for folder in unique.values()}
    return dict(sorted((found | {folder: Status("failed", why) for folder, why in passed_over.items()}).items()))
