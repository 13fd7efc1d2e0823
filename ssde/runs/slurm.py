"""Running many jobs as a SLURM job array, through submitit."""

import os
import shutil
import signal
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import submitit

from ssde.errors import UserError
from ssde.runs.worker import Worker

MAX_ARRAY = 1000
"""SLURM's default limit on one array."""
WARNING_SECONDS = 90
FEWEST_MINUTES = 5
POLL_SECONDS = 5


class ArrayTask:
    """What a node runs. Warned of pre-emption or of the time limit, it stops its worker and is requeued."""

    def __init__(self, worker: Worker) -> None:
        self.worker = worker
        self.pid: int | None = None

    def __call__(self) -> None:
        # SLURM warns every process of the job. The worker inherits deafness, and hears it from `checkpoint`.
        handler = signal.signal(signal.SIGUSR2, signal.SIG_IGN)
        process = self.worker.start()
        self.pid = process.pid
        signal.signal(signal.SIGUSR2, handler)
        code = process.wait()
        self.worker.note_exit(code)
        if code == 128 + signal.SIGTERM:
            time.sleep(POLL_SECONDS)  # on pre-emption the warning may come just after SIGTERM
        if code:
            raise RuntimeError(f"The run in {self.worker.folder} ended with code {code}.")

    def checkpoint(self) -> submitit.helpers.DelayedSubmission:
        if self.pid is not None:
            with suppress(ProcessLookupError, ChildProcessError):
                if os.waitpid(self.pid, os.WNOHANG) == (0, 0):  # still ours, and still running
                    os.kill(self.pid, signal.SIGTERM)
                    os.waitpid(self.pid, 0)
        return submitit.helpers.DelayedSubmission(ArrayTask(self.worker))


def require_slurm() -> None:
    if not (shutil.which("sbatch") and shutil.which("srun")):
        raise UserError("SLURM's sbatch is not on this machine. Use the cluster's login node, or --workers.")


def submit(
    workers: Sequence[Worker], root: Path, partition: str, minutes: int, options: Mapping[str, Any]
) -> list[str]:
    """Submit the workers, and return the ids of the arrays. `options` are further flags of sbatch."""
    executor = submitit.SlurmExecutor(str(root.absolute() / "slurm"), max_num_timeout=10_000)
    executor.update_parameters(
        job_name="ssde",
        partition=partition,
        time=minutes,
        signal_delay_s=WARNING_SECONDS,
        array_parallelism=MAX_ARRAY,
        additional_parameters={"requeue": True, "cpus_per_task": 1, **options},
    )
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
        queue = subprocess.run(["squeue", "--noheader", "--name=ssde", "--format=%F"], capture_output=True, text=True)
        if queue.returncode == 0 and not set(queue.stdout.split()) & set(arrays):
            return
        time.sleep(POLL_SECONDS)
