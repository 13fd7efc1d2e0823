"""The process that a run lives in: its device, its compilation cache and its signals."""

import re
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import jax

from ssde.errors import UserError, unknown
from ssde.files import cache_folder
from ssde.records.provenance import cpu_name

DEVICES = ("auto", "cpu", "gpu")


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
