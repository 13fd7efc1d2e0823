"""What surrounds any run: its device, its folder's lock, signals, and the status that it ends with."""

import os
import re
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import jax
from threadpoolctl import threadpool_limits

from ssde.errors import RunError, UserError, unknown
from ssde.records.files import cache_folder
from ssde.records.identity import Origin
from ssde.records.provenance import cpu_name, provenance
from ssde.records.writer import RecordWriter, earlier_run, sole_writer

CHECKPOINT = "checkpoint.npz"
DEVICES = ("auto", "cpu", "gpu")


@contextmanager
def recording(
    folder: Path, config: dict[str, Any], device: Any, origin: Origin | None = None
) -> Iterator[tuple[RecordWriter, list[int]]]:
    """The folder's writer, and the signals received. Another writer may have finished the run a moment ago.

    An error is noted in the record, once this writer has begun to write.
    """
    # NumPy multiplies one row at a time when acting, so its threads would only cost.
    with sole_writer(folder), jax.default_device(device), threadpool_limits(1), deferred_signals() as signals:
        earlier = earlier_run(folder, config, origin)
        writer = RecordWriter(folder, config, provenance(device.device_kind), earlier, origin)
        try:
            yield writer, signals
        except BaseException as error:
            with suppress(RunError):  # a full disk may not even take the status
                if writer.begun and isinstance(error, KeyboardInterrupt):
                    writer.write("interrupted")
                elif writer.begun:
                    writer.write("failed", error=str(error) or type(error).__name__)
            raise


def keep_compiled_programs() -> None:
    """Turn on JAX's persistent compilation cache, unless the user has chosen one. It changes no result.

    Each kind of CPU gets a folder, since a cluster's nodes share a home but not their instructions.
    """
    if jax.config.values["jax_compilation_cache_dir"] is None:
        with suppress(OSError):
            (folder := cache_folder() / "jax" / re.sub(r"\W+", "-", cpu_name())).mkdir(parents=True, exist_ok=True)
            jax.config.update("jax_compilation_cache_dir", str(folder))
            jax.config.update("jax_compilation_cache_max_size", 500 * 10**6)


def find_device(name: str) -> Any:
    """JAX's first device of this kind. Asking for a GPU never quietly gives a CPU."""
    if name not in DEVICES:
        raise unknown("device", name, DEVICES)
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")  # or one run takes 75% of a GPU
    try:
        return jax.devices(None if name == "auto" else name)[0]
    except RuntimeError:
        raise UserError(
            f"JAX finds no {name.upper()}. Install its GPU build (pip install 'jax[cuda12]'), or use --device cpu."
        ) from None


@contextmanager
def deferred_signals() -> Iterator[list[int]]:
    """Collect SIGTERM and Ctrl-C, so that the run can stop between episodes. A second Ctrl-C stops at once."""
    received: list[int] = []

    def note(number: int, frame: object) -> None:
        if number == signal.SIGINT and signal.SIGINT in received:
            raise KeyboardInterrupt
        received.append(number)

    numbers = (signal.SIGTERM, signal.SIGINT) if threading.current_thread() is threading.main_thread() else ()
    before = {number: signal.signal(number, note) for number in numbers}
    try:
        yield received
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
