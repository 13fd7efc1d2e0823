"""Running many jobs as a SLURM job array, through submitit."""

import hashlib
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
import submitit
from submitit.slurm.slurm import _make_sbatch_string

from ssde.errors import UserError
from ssde.files import write_text
from ssde.records.run import CHECKPOINT
from ssde.records.status import FAILURE
from ssde.runs.worker import Worker

MAX_ARRAY = 1000
"""SLURM's default limit on one array."""
WARNING_SECONDS = 90
FEWEST_MINUTES = 5
POLL_SECONDS = 5
MOST_STALLS = 3
"""Pre-emption may end one job before it has done anything, but hardly this many in a row."""


class ArrayTask:
    """What a node runs. Warned of pre-emption or of the time limit, it stops its worker and is requeued."""

    def __init__(self, worker: Worker, stalls: int = 0) -> None:
        self.worker, self.stalls, self.began_at = worker, stalls, b""
        self.pid: int | None = None

    def __call__(self) -> None:
        self.began_at = self._progress()
        # SLURM warns every process of the job. The worker inherits deafness, and hears it from `checkpoint`.
        handler = signal.signal(signal.SIGUSR2, signal.SIG_IGN)
        process = self.worker.start()
        self.pid = process.pid
        signal.signal(signal.SIGUSR2, handler)
        code = process.wait()
        self.worker.note_exit(code)
        if code in (128 + signal.SIGTERM, -signal.SIGTERM):
            time.sleep(POLL_SECONDS)  # the warning may come just after SIGTERM
            if _is_preempted():
                signal.raise_signal(signal.SIGUSR2)  # submitit then calls `checkpoint`, and requeues the job
        if code:
            raise RuntimeError(f"The run in {self.worker.folder} ended with code {code}.")

    def checkpoint(self) -> submitit.helpers.DelayedSubmission | None:
        if self.pid is not None:
            with suppress(ProcessLookupError, ChildProcessError):
                if os.waitpid(self.pid, os.WNOHANG) == (0, 0):  # still ours, and still running
                    os.kill(self.pid, signal.SIGTERM)
                    os.waitpid(self.pid, 0)
        stalls = self.stalls + 1 if self._progress() == self.began_at else 0
        if stalls < MOST_STALLS:
            return submitit.helpers.DelayedSubmission(ArrayTask(self.worker, stalls))
        reason = f"{stalls} jobs in a row ended with no progress, so it was not requeued. Raise --slurm-minutes."
        write_text(self.worker.folder / FAILURE, f"{reason}\n")
        return None

    def _progress(self) -> bytes:
        """The checkpoint without its arrays: its counters, and the states of its random streams."""
        with suppress(OSError, ValueError, BadZipFile), np.load(self.worker.folder / CHECKPOINT) as arrays:
            return arrays["structure"].tobytes()
        return b""


def _is_preempted() -> bool:
    """By default, pre-emption and `scancel` both send SIGTERM and nothing else."""
    job = subprocess.run(["scontrol", "show", "job", os.environ["SLURM_JOB_ID"]], capture_output=True, text=True).stdout
    return bool(re.search(r"\bPreemptTime=\d", job) and re.search(r"\bJobState=RUNNING", job))


def _log_folder(root: Path) -> Path:
    """`slurm/`, or a stand-in above any folder with a `%`, which sbatch and submitit both read as a pattern."""
    folder = root.absolute() / "slurm"
    if "%" not in str(folder):
        return folder
    above = next(parent for parent in folder.parents if "%" not in str(parent))
    return above / f".slurm-{hashlib.sha256(bytes(folder)).hexdigest()[:8]}"


def require_slurm() -> None:
    if not (shutil.which("sbatch") and shutil.which("srun")):
        raise UserError("SLURM's sbatch is not on this machine. Use the cluster's login node, or --workers.")


def _parameters(partition: str, minutes: int, options: Mapping[str, Any]) -> dict[str, Any]:
    further = {"requeue": True, "cpus_per_task": 1, **options}
    wckey = further.pop("wckey", "submitit")  # submitit's own, which some clusters reject
    return {
        "job_name": "ssde",
        "partition": partition,
        "time": minutes,
        "signal_delay_s": WARNING_SECONDS,
        "array_parallelism": MAX_ARRAY,
        "wckey": None if str(wckey).lower() in ("", "none") else wckey,
        "additional_parameters": further,
    }


def script(runs: int, root: Path, partition: str, minutes: int, options: Mapping[str, Any]) -> str:
    """What `submit` would give to sbatch for the first array. It needs no SLURM."""
    folder = _log_folder(root)
    command = shlex.join([sys.executable, "-u", "-m", "submitit.core._submit", str(folder)])
    return _make_sbatch_string(
        command, folder, map_count=min(runs, MAX_ARRAY), **_parameters(partition, minutes, options)
    )


def submit(
    workers: Sequence[Worker], root: Path, partition: str, minutes: int, options: Mapping[str, Any]
) -> list[str]:
    """Submit the workers, and return the ids of the arrays. `options` are further flags of sbatch."""
    (folder := _log_folder(root)).mkdir(parents=True, exist_ok=True)
    if not (root / "slurm").exists():
        (root / "slurm").symlink_to(os.path.relpath(folder, root))
    executor = submitit.SlurmExecutor(str(folder), max_num_timeout=10_000)
    executor.update_parameters(**_parameters(partition, minutes, options))
    arrays = []
    for start in range(0, len(workers), MAX_ARRAY):
        try:
            jobs = executor.submit_array([ArrayTask(worker) for worker in workers[start : start + MAX_ARRAY]])
        except submitit.core.utils.FailedJobError as error:
            raise UserError(f"SLURM refused the jobs: {' '.join(str(error).split())}") from None
        arrays.append(jobs[0].job_id.partition("_")[0])
    return arrays


def wait_for(arrays: Sequence[str]) -> None:
    """Return once no job of these arrays is queued or running. It needs no accounting database."""
    while True:
        queue = subprocess.run(["squeue", "--noheader", "--all", "--me", "--format=%F"], capture_output=True, text=True)
        if queue.returncode == 0 and not set(queue.stdout.split()) & set(arrays):
            return
        time.sleep(POLL_SECONDS)
