"""Carrying out one run in its folder: starting or resuming, checkpoints, signals and failures."""

import math
import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import jax
from threadpoolctl import threadpool_limits

from ssde.config.plan import Plan
from ssde.config.request import Config
from ssde.errors import Interrupted, RunError, UserError, unknown
from ssde.records.policy import PolicyStore
from ssde.records.provenance import provenance
from ssde.records.run import Run, load_run
from ssde.records.writer import RecordWriter, earlier_run, sole_writer
from ssde.tasks.envs import sizes
from ssde.training import checkpoint
from ssde.training.loop import Trainer
from ssde.training.watchers import ProgressBar, TensorBoard

CHECKPOINT = "checkpoint.npz"
DEVICES = ("auto", "cpu", "gpu")


def run(
    config: Config,
    out: str | Path,
    *,
    progress: bool = False,
    tensorboard: bool = False,
    checkpoint_seconds: float = 60.0,
    device: str = "auto",
) -> Run:
    """Train in the folder `out`, going on from its checkpoint if it has one. A finished run is only opened.

    SIGTERM and Ctrl-C write a checkpoint, then raise `Interrupted`. The keyword arguments change no setting.
    """
    plan, folder = check_plan(config.resolve()), Path(out)
    if not (math.isfinite(checkpoint_seconds) and checkpoint_seconds >= 0):
        raise UserError(f"The time between checkpoints must be 0 seconds or more, not {checkpoint_seconds}.")
    if tensorboard:
        TensorBoard.require()
    chosen = find_device(device)
    if (earlier := earlier_run(folder, plan.record())) and earlier.finished:
        return earlier

    with ExitStack() as stack:
        stack.enter_context(sole_writer(folder))
        if (earlier := earlier_run(folder, plan.record())) and earlier.finished:
            return earlier  # another writer finished it a moment ago
        stack.enter_context(jax.default_device(chosen))
        stack.enter_context(threadpool_limits(1))  # acting multiplies one row at a time: threads only cost
        signals = stack.enter_context(deferred_signals())
        writer = RecordWriter(folder, plan.record(), provenance(chosen.device_kind), earlier)
        saved = checkpoint.load(folder / CHECKPOINT) if (folder / CHECKPOINT).exists() else None
        trainer = Trainer(plan, PolicyStore(folder), saved)
        del saved
        watchers: list[Any] = [ProgressBar(trainer)] if progress else []
        watchers += [TensorBoard(trainer, folder)] if tensorboard else []
        for watcher in watchers:
            stack.enter_context(closing(watcher))
        try:
            _train(trainer, writer, watchers, signals, checkpoint_seconds)
        except BaseException as error:
            with suppress(RunError):  # a full disk may not even take the status
                if isinstance(error, KeyboardInterrupt):
                    writer.write("interrupted")
                else:
                    writer.write("failed", error=str(error) or type(error).__name__)
            raise
    return load_run(folder)


def check_plan(plan: Plan) -> Plan:
    """The plan, once everything that can be checked without training has been."""
    sizes(plan.sequence)
    plan.method_class.check(plan)
    return plan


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


def _train(trainer: Trainer, writer: RecordWriter, watchers: list[Any], signals: list[int], period: float) -> None:
    writer.write("running")
    _publish(trainer, writer)
    last_save = time.monotonic()
    while not trainer.finished:
        trainer.advance()
        stop = bool(signals) and not trainer.finished
        if stop or trainer.clock.step == 0 or time.monotonic() - last_save >= period:
            checkpoint.save(writer.folder / CHECKPOINT, trainer.state())
            if trainer.clock.step == 0:
                writer.note_cost(trainer.clock.task)
            _publish(trainer, writer)
            last_save = time.monotonic()
        for watcher in watchers:
            watcher.update()
        if stop:
            message = f"Stopped at step {trainer.clock.total} with a checkpoint. The same command goes on from there."
            raise Interrupted(message, signals[0])
    writer.write("finished")


def _publish(trainer: Trainer, writer: RecordWriter) -> None:
    """The tables are a view of the checkpoint, written whole. That is why a resume repeats no row."""
    for name, rows in trainer.rows.items():
        writer.write_table(name, rows)
    writer.write("running", steps=trainer.clock.total, tasks_finished=trainer.clock.task)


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
