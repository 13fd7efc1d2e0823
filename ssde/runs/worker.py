"""One run of a sweep in a process of its own, so that its crash is its alone."""

import os
import shlex
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ssde.errors import WARNING, RunError
from ssde.files import write_text
from ssde.records.status import FAILURE
from ssde.runs.experiments import KINDS, Job

LOG = "log.txt"
_STOPPED = (128 + signal.SIGINT, 128 + signal.SIGTERM, -signal.SIGINT, -signal.SIGTERM)


@dataclass(frozen=True)
class Worker:
    """The arguments of an `ssde` command, and its run's folder."""

    arguments: tuple[str, ...]
    folder: Path
    search_path: tuple[str, ...] = ()
    """Where its sweep finds modules. The worker must find the same, and not those of its working folder."""

    @classmethod
    def of(cls, job: Job, root: Path, flags: Sequence[str] = ()) -> "Worker":
        config, folder = job.config, (root / job.folder).absolute()
        command = [config.command] if config.command in KINDS else ["run", f"--kind={config.command}"]
        named = [f"--{key}={getattr(config, key)}" for key in ("method", "sequence", "preset", "seed")]
        options = [f"--set={key}={value}" for key, value in job.record["changes"].items()]
        named += [f"--label={config.label}"] if config.label else []
        arguments = *command, *named, *options, *config.extra_flags(), f"--out={folder}", *flags
        return cls(arguments, folder, tuple(map(os.path.abspath, sys.path)))

    def start(self, gpu: str | None = None) -> subprocess.Popen:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            (self.folder / FAILURE).unlink(missing_ok=True)
            with (self.folder / LOG).open("a") as log:
                print("$ ssde", shlex.join(self.arguments), file=log, flush=True)
                command = [sys.executable, "-P", "-m", "ssde", *self.arguments]
                environment = os.environ | {"PYTHONPATH": os.pathsep.join(self.search_path)}
                environment |= {"CUDA_VISIBLE_DEVICES": gpu} if gpu else {}
                return subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=environment)
        except OSError as error:
            raise RunError(f"Cannot start the run in {self.folder}: {error.strerror}.") from None

    def warnings(self) -> list[str]:
        """Ours, among all that the run has logged."""
        with suppress(OSError):
            lines = (self.folder / LOG).read_text(errors="replace").splitlines()
            return [line.removeprefix(WARNING) for line in lines if line.startswith(WARNING)]
        return []

    def note_exit(self, code: int) -> None:
        """Leave word of a failure for `ssde status`. Being told to stop is none."""
        if code == 0 or code in _STOPPED:
            return
        with suppress(RunError, OSError, IndexError):
            last = (self.folder / LOG).read_text(errors="replace").strip().splitlines()[-1]
            write_text(self.folder / FAILURE, f"Killed by signal {-code}.\n" if code < 0 else f"{last}\n")
