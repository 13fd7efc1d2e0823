"""Carrying out one run in its folder: starting or resuming, checkpoints, signals and failures."""

import math
import time
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from ssde.config.plan import Plan
from ssde.config.request import Config
from ssde.errors import Interrupted, UserError
from ssde.records.freshness import note_paths
from ssde.records.policy import PolicyStore
from ssde.records.run import Run, load_run
from ssde.records.writer import RecordWriter, earlier_run
from ssde.tasks import cheetah_tasks
from ssde.tasks.envs import sizes
from ssde.training import checkpoint
from ssde.training.loop import Trainer
from ssde.training.origin import origin_of
from ssde.training.recording import CHECKPOINT, find_device, recording
from ssde.training.watchers import ProgressBar, TensorBoard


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
    chosen, origin = find_device(device), origin_of(plan)
    if (earlier := earlier_run(folder, plan.record(), origin)) and earlier.finished:
        return earlier

    with recording(folder, plan.record(), chosen, origin) as (writer, signals), ExitStack() as stack:
        if writer.record["status"] != "finished":
            trainer = Trainer(plan, PolicyStore(folder), checkpoint.load_if_there(folder / CHECKPOINT))
            note_paths(folder, origin)
            watchers: list[Any] = [ProgressBar(trainer)] if progress else []
            watchers += [TensorBoard(trainer, folder)] if tensorboard else []
            for watcher in watchers:
                stack.enter_context(closing(watcher))
            _train(trainer, writer, watchers, signals, checkpoint_seconds)
    return load_run(folder)


def check_plan(plan: Plan) -> Plan:
    """The plan, once everything that can be checked without training has been."""
    if plan.sequence.benchmark == cheetah_tasks.BENCHMARK:
        cheetah_tasks.require_brax()
    sizes(plan.sequence)
    plan.method_class.check(plan)
    return plan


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
    writer.publish(trainer.rows, trainer.clock.total, trainer.clock.task)
