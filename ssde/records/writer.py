"""Writing a run's folder: one writer, one config, and every file replaced whole."""

import csv
import io
import json
import math
import resource
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import zip_longest
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ssde.errors import UserError
from ssde.records.files import write_text
from ssde.records.run import FORMAT_VERSION, RECORD, TABLES, Run, load_run

LOCK = ".lock"


def simulators(benchmark: str) -> tuple[str, ...]:
    """The packages whose versions decide what a benchmark's tasks are."""
    known = {"metaworld": ("metaworld", "mujoco"), "brax": ("brax", "mujoco"), "gym": ("gymnasium",)}
    return known.get(benchmark.partition("-")[0], ())


@contextmanager
def sole_writer(folder: Path) -> Iterator[None]:
    """Hold the folder's lock, which the system releases however the process ends."""
    lock = FileLock(folder / LOCK)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire(timeout=1)  # long enough to outlast a look by `ssde status`
    except Timeout:
        raise UserError(f"Another process is writing to {folder}. Wait for it, or choose another folder.") from None
    except OSError as error:
        raise UserError(f"Cannot use {folder} as a run's folder: {error.strerror}.") from None
    try:
        yield
    finally:
        lock.release()


def is_being_written(folder: Path) -> bool:
    if not (folder / LOCK).exists():
        return False
    try:
        with FileLock(folder / LOCK, timeout=0):
            return False
    except Timeout:
        return True
    except OSError:  # a folder that we may only read
        return False


def earlier_run(folder: Path, config: dict[str, Any]) -> Run | None:
    """The run already in `folder`, if any. One with another config is refused."""
    if not (folder / RECORD).exists():
        ours = [f"{name}.csv" for name in TABLES] + ["checkpoint.npz", "policies"]
        if taken := [name for name in ours if (folder / name).exists()]:
            raise UserError(f"{folder} holds {taken[0]} but no {RECORD}. Restore that, or choose another folder.")
        return None
    run = load_run(folder)
    if found := differences(run.config, config):
        listing = "; ".join(f"{key} is {old!r} there and {new!r} here" for key, old, new in found[:4])
        raise UserError(f"{folder} holds a run with other settings: {listing}. Choose another folder.")
    return run


def differences(old: dict[str, Any], new: dict[str, Any]) -> list[tuple[str, Any, Any]]:
    """Each setting in which two configs differ, as (name, old, new), the user's own keys first.

    A record may be older than a setting. It then has that setting as the preset does, so only a change counts.
    """
    settings = [{key: value for key, value in config.items() if key != "changes"} for config in (old, new)]
    changed = [(key, old["changes"].get(key), new["changes"].get(key)) for key in old["changes"] | new["changes"]]
    return _differences(settings[0], settings[1], "") or [each for each in changed if each[1] != each[2]]


def _differences(old: Any, new: Any, key: str) -> list[tuple[str, Any, Any]]:
    if isinstance(old, list) and isinstance(new, list):
        pairs = enumerate(zip_longest(old, new), 1)
        return [found for index, (a, b) in pairs for found in _differences(a, b, f"{key}.{index}")]
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return [] if old == new else [(key, old, new)]
    names = sorted((name for name in old if name in new), key=lambda name: name == "tasks")
    return [found for name in names for found in _differences(old[name], new[name], f"{key}.{name}".lstrip("."))]


class RecordWriter:
    """Keeps `run.json` and the two tables up to date. The caller holds the lock."""

    def __init__(self, folder: Path, config: dict[str, Any], provenance: dict[str, Any], earlier: Run | None) -> None:
        self.folder, self.begun = folder, False
        self.record: dict[str, Any] = {
            "format_version": FORMAT_VERSION,
            "status": "running",
            "config": config,
            "provenance": provenance,
            "cpu_seconds": 0.0,
            "steps": 0,
            "tasks_finished": 0,
            "rows": dict.fromkeys(TABLES, 0),
            "costs": {},
        }
        if earlier is not None:
            for name in simulators(config["benchmark"]):
                old, new = (earlier.record["provenance"]["packages"].get(name), provenance["packages"].get(name))
                if old != new:
                    raise UserError(f"{folder} was begun with {name} {old}, and this is {new}. Install {old} to go on.")
            self.record = {key: value for key, value in earlier.record.items() if key != "error"}
            if provenance not in (self.record["provenance"], *self.record.get("resumed_with", [])):
                self.record["resumed_with"] = [*self.record.get("resumed_with", []), provenance]
        self._cpu_origin = time.process_time() - self.record["cpu_seconds"]

    def write(self, status: str, **fields: Any) -> None:
        self.record |= {"status": status, "cpu_seconds": self._cpu_seconds(), **fields}
        self.begun = True
        write_text(self.folder / RECORD, json.dumps(self.record, indent=1) + "\n")

    def publish(self, tables: dict[str, list[list[Any]]], steps: int, tasks_finished: int) -> None:
        """The tables are a view of the checkpoint, written whole. That is why a resume repeats no row."""
        for name, rows in tables.items():
            self.write_table(name, rows)
        self.write("running", steps=steps, tasks_finished=tasks_finished)

    def note_cost(self, position: int) -> None:
        """The run's CPU time and the process's peak memory, now that `position` has ended."""
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        self.record["costs"][str(position)] = {"cpu_seconds": self._cpu_seconds(), "peak_megabytes": peak // 10**6}

    def _cpu_seconds(self) -> float:
        return round(time.process_time() - self._cpu_origin, 2)

    def write_table(self, name: str, rows: Sequence[Sequence[Any]]) -> None:
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(TABLES[name])
        writer.writerows(["" if isinstance(cell, float) and math.isnan(cell) else cell for cell in row] for row in rows)
        write_text(self.folder / f"{name}.csv", text.getvalue())
        self.record["rows"] = self.record["rows"] | {name: len(rows)}
