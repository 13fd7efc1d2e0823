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
from dataclasses import replace
from errno import ENOLCK, ENOSYS
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ssde.errors import UserError
from ssde.files import write_text
from ssde.records.identity import Origin, differences
from ssde.records.migrate import with_todays_digests
from ssde.records.run import FORMAT_VERSION, RECORD, Run, load_run, trace_of_run
from ssde.records.sources import SOURCES
from ssde.records.tables import TABLES

LOCK = ".lock"


@contextmanager
def sole_writer(folder: Path) -> Iterator[None]:
    """Hold the folder's lock, which the system releases however the process ends."""
    lock = FileLock(folder / LOCK, fallback_to_soft=False)  # a soft lock would outlive a killed job
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire(timeout=1)  # long enough to outlast a look by `ssde status`
    except Timeout:
        raise UserError(f"Another process is writing to {folder}. Wait for it, or choose another folder.") from None
    except OSError as error:
        reason = "its file system has no file locks" if error.errno in (ENOSYS, ENOLCK) else error.strerror
        raise UserError(f"Cannot use {folder} as a run's folder: {reason}.") from None
    try:
        yield
    finally:
        lock.release()


def is_being_written(folder: Path) -> bool:
    if not (folder / LOCK).exists():
        return False
    try:
        with FileLock(folder / LOCK, timeout=0, fallback_to_soft=False):
            return False
    except Timeout:
        return True
    except OSError:  # a folder that we may only read
        return False


def earlier_run(folder: Path, config: dict[str, Any], origin: Origin | None = None) -> Run | None:
    """The run already in `folder`, if any. One with another config is refused, and so is one of another `origin`."""
    if not (folder / RECORD).exists():
        if trace := trace_of_run(folder) or (folder / SOURCES).exists() * SOURCES:
            raise UserError(f"{folder} holds {trace} but no {RECORD}. Restore that, or choose another folder.")
        return None
    run = load_run(folder)
    if origin:
        run = replace(run, record=with_todays_digests(run.record, origin.paths))
    if found := differences(run.config, config):
        listing = "; ".join(f"{key} is {old!r} there and {new!r} here" for key, old, new in found[:4])
        raise UserError(f"{folder} holds a run with other settings: {listing}. Choose another folder.")
    then = Origin.of(run.record)
    if origin and not (then.revisions or run.finished):  # it was begun before any revision had gone up
        then = replace(then, revisions=dict.fromkeys(origin.revisions, 1))
    if origin and (found := then.differences(origin)):
        listing = "; ".join(f"the {key} is {old} there and {new} here" for key, old, new in found[:4])
        made_with = "other images" if found[0].name.endswith("the images") else "other code"
        raise UserError(f"{folder} was begun with {made_with}: {listing}. Go back to that, or choose another folder.")
    return run


def relabel(folder: Path, label: str | None) -> Run:
    """Open a finished run, giving it `label` if there is one."""
    run = load_run(folder)
    if label and run.record.get("label") != label:
        with sole_writer(folder):
            write_text(folder / RECORD, json.dumps(run.record | {"label": label}, indent=1) + "\n")
    return load_run(folder)


class RecordWriter:
    """Keeps `run.json` and the two tables up to date. The caller holds the lock."""

    def __init__(
        self,
        folder: Path,
        config: dict[str, Any],
        provenance: dict[str, Any],
        earlier: Run | None,
        origin: Origin | None = None,
    ) -> None:
        self.folder, self.begun, origin = folder, False, origin or Origin()
        provenance = provenance | {"packages": provenance["packages"] | origin.simulator}
        self.record: dict[str, Any] = {
            "format_version": FORMAT_VERSION,
            "status": "running",
            "config": config,
            **origin.record(),
            "provenance": provenance,
            "cpu_seconds": 0.0,
            "steps": 0,
            "tasks_finished": 0,
            "rows": dict.fromkeys(TABLES, 0),
            "costs": {},
        }
        if earlier is not None:
            # An older record gains today's digests, so that a later edit is noticed. Its revisions stay unknown.
            self.record = earlier.record | {"format_version": FORMAT_VERSION}
            self.record.pop("error", None)
            for key in origin.record().keys() & {"plugin", "environment", "images"}:
                self.record.setdefault(key, origin.record()[key])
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
        self.record["last_rows"] = self.record.get("last_rows", {}) | {name: text.getvalue().splitlines()[-1]}
