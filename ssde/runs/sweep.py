"""Running many jobs on this machine's cores."""

import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from itertools import cycle
from pathlib import Path

from filelock import FileLock

from ssde.errors import Interrupted, UserError, warn
from ssde.plan import Memo
from ssde.records.provenance import usable_cores, usable_gpus
from ssde.records.status import run_status
from ssde.records.writer import earlier_run, is_being_written
from ssde.runs.experiments import Job
from ssde.runs.process import deferred_signals
from ssde.runs.worker import Worker

Say = Callable[[str], None]
REPORT_SECONDS = 30


def outstanding(jobs: Sequence[Job], root: Path) -> list[Job]:
    """The jobs that have not finished in `root`. Whatever would refuse one of them is raised now."""
    if root.exists() and not root.is_dir():
        raise UserError(f"{root} is a file, and a sweep needs a folder.")
    left = [job for job in jobs if not ((run := earlier_run(root / job.folder, job.record)) and run.finished)]
    to_train = {job.folder.parent for job in left}
    variants = {job.folder.parent: job for job in jobs}  # the seeds of one share their code and their data
    memo: Memo = {}
    origins = {name: job.plan.origin(name in to_train, memo) for name, job in variants.items()}
    for job in jobs:
        earlier_run(root / job.folder, job.record, origins[job.folder.parent])
    return left


def choose_cores(workers: int | None) -> list[int]:
    """A core for each worker; by default, all. A worker moves to another if a second sweep has taken its own."""
    cores = usable_cores()
    if workers is not None and not 1 <= workers <= len(cores):
        raise UserError(
            f"Each worker needs a core of its own, so choose from 1 to {len(cores)} workers, not {workers}."
        )
    return cores[:workers]


def run_locally(
    jobs: Sequence[Job], root: Path, cores: Sequence[int], flags: Sequence[str] = (), say: Say = print
) -> None:
    """Run each job in a process pinned to a core. The cores take the GPUs in turn, so several may share one.

    A run that someone else is writing is waited for.
    """
    waiting = [Worker.of(job, root, flags) for job in jobs]
    busy: dict[int, tuple[Worker, subprocess.Popen]] = {}
    ended, last_report = 0, time.monotonic()
    gpus, claims = dict(zip(cores, cycle(usable_gpus()))), ExitStack()

    def describe(worker: Worker) -> str:
        state, detail = run_status(worker.folder)
        state = "starting" if state == "missing" else state
        return f"{state} {worker.folder.relative_to(root.absolute())}{': ' if detail else ''}{detail}"

    with deferred_signals() as signals, claims:
        places = dict(zip(cores, _claim(cores, min(len(cores), len(jobs)), claims), strict=False))
        try:
            while (waiting or busy) and not signals:
                for core in places:
                    if core in busy and (code := busy[core][1].poll()) is not None:
                        worker, ended = busy.pop(core)[0], ended + 1
                        worker.note_exit(code)
                        for message in worker.warnings():
                            warn(message)
                        say(f"[{ended}/{len(jobs)}] {describe(worker)}")
                    if core not in busy and (
                        ready := next((w for w in waiting if not is_being_written(w.folder)), None)
                    ):
                        waiting.remove(ready)
                        busy[core] = ready, _start_on(places[core], gpus.get(core), ready)
                if time.monotonic() - last_report > REPORT_SECONDS:
                    last_report = time.monotonic()
                    for worker in [worker for worker, _ in busy.values()] or waiting:
                        say(f"[{ended}/{len(jobs)}] {describe(worker)}")
                time.sleep(0.1)
        finally:
            for _, process in busy.values():
                process.send_signal(signal.SIGTERM)
            for _, process in busy.values():
                process.wait()
    if signals:
        raise Interrupted(
            "The sweep stopped with a checkpoint of each run. The same command goes on from there.", signals[0]
        )


def _claim(wanted: Sequence[int], count: int, claims: ExitStack) -> list[int]:
    """`count` cores that no other sweep on this machine holds, as far as there are any. Then shared ones."""
    free: list[int] = []
    for core in dict.fromkeys([*wanted, *usable_cores()]):
        if len(free) < count:
            path = Path(tempfile.gettempdir(), f"ssde-core-{core}.lock")
            with suppress(OSError):  # a lock that is held is a TimeoutError
                claims.enter_context(FileLock(path, timeout=0, mode=0o666, fallback_to_soft=False))
                free.append(core)
    return list(dict.fromkeys([*free, *wanted]))[:count]


def _start_on(core: int, gpu: str | None, worker: Worker) -> subprocess.Popen:
    """Affinity is the one thing that limits XLA's threads. The process is still far from starting any."""
    process = worker.start(gpu)
    if hasattr(os, "sched_setaffinity"):
        with suppress(ProcessLookupError):
            os.sched_setaffinity(process.pid, {core})
    return process
