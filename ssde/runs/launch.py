"""Carrying out one run of any kind in its folder: starting or resuming, checkpoints, signals and failures."""

import math
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import jax
from threadpoolctl import threadpool_limits

from ssde.errors import Interrupted, RunError, UserError
from ssde.plan import BaseConfig, BaseTrainer, Plan
from ssde.records import checkpoint
from ssde.records.freshness import note_paths
from ssde.records.identity import Origin
from ssde.records.provenance import provenance
from ssde.records.run import CHECKPOINT, Run, load_run
from ssde.records.writer import RecordWriter, earlier_run, relabel, sole_writer
from ssde.runs.process import deferred_signals, find_device
from ssde.runs.watchers import ProgressBar, TensorBoard


def run(
    config: BaseConfig,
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
    plan, folder = config.resolve(), Path(out)
    if not (math.isfinite(checkpoint_seconds) and checkpoint_seconds >= 0):
        raise UserError(f"The time between checkpoints must be 0 seconds or more, not {checkpoint_seconds}.")
    if tensorboard:
        TensorBoard.require()
    chosen, settings = find_device(device), plan.record()
    earlier = earlier_run(folder, settings)
    origin = plan.origin(not (earlier and earlier.finished), {})
    if (earlier := earlier_run(folder, settings, origin)) and earlier.finished:
        return relabel(folder, config.label)
    plan.check()

    with _recording(folder, settings, chosen, origin) as (writer, signals), ExitStack() as stack:
        if writer.record["status"] != "finished":
            trainer = _start(plan, folder)
            writer.record |= {"label": config.label} if config.label else {}
            writer.write("running")
            note_paths(folder, origin)
            watchers: list[Any] = [ProgressBar(trainer, settings["tasks"])] if progress else []
            watchers += [TensorBoard(trainer, folder)] if tensorboard else []
            for watcher in watchers:
                stack.enter_context(closing(watcher))
            _train(trainer, writer, watchers, signals, checkpoint_seconds)
    return load_run(folder)


def _start(plan: Plan, folder: Path) -> BaseTrainer:
    state = checkpoint.load_if_there(folder / CHECKPOINT)
    try:
        return plan.start(folder, state)
    except (KeyError, TypeError) as error:
        if state is None:
            raise
        raise UserError(
            f"{folder / CHECKPOINT} is not a checkpoint of this run ({type(error).__name__}: {error}). "
            "Restore the right one, or delete it to start from the first step."
        ) from None


def _train(trainer: BaseTrainer, writer: RecordWriter, watchers: list[Any], signals: list[int], period: float) -> None:
    last_save, tasks = time.monotonic(), len(writer.record["config"]["tasks"])

    def save_point(task_ended: bool = False) -> None:
        nonlocal last_save
        stop = bool(signals) and trainer.tasks_finished < tasks
        if task_ended or stop or time.monotonic() - last_save >= period:
            checkpoint.save(writer.folder / CHECKPOINT, trainer.state())
            if task_ended:
                writer.note_cost(trainer.tasks_finished)
            writer.publish(trainer.rows, trainer.steps, trainer.tasks_finished)
            last_save = time.monotonic()
        for watcher in watchers:
            watcher.update()
        if stop:
            message = (
                f"Stopped in task {trainer.tasks_finished + 1} with a checkpoint. The same command goes on from there."
            )
            raise Interrupted(message, signals[0])

    writer.publish(trainer.rows, trainer.steps, trainer.tasks_finished)
    while (finished := trainer.tasks_finished) < tasks:
        trainer.advance(save_point)
        save_point(task_ended=trainer.tasks_finished > finished)
    writer.write("finished")


@contextmanager
def _recording(
    folder: Path, config: dict[str, Any], device: Any, origin: Origin
) -> Iterator[tuple[RecordWriter, list[int]]]:
    """The folder's writer, and the signals received. Another writer may have finished the run a moment ago.

    An error is noted in the record, once this writer has begun to write.
    """
    with (
        sole_writer(folder),
        jax.default_device(device),
        jax.default_matmul_precision("float32"),  # or a GPU would take TF32
        threadpool_limits(1),  # NumPy multiplies one row at a time when acting, so its threads would only cost
        deferred_signals() as signals,
    ):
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
