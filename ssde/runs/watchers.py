"""Watching a run as it goes: the progress bar and TensorBoard."""

import math
import sys
from importlib.util import find_spec
from pathlib import Path

from tqdm import tqdm

from ssde.errors import UserError
from ssde.plan import BaseTrainer


class ProgressBar:
    """The task, its latest success rate and the time left."""

    def __init__(self, trainer: BaseTrainer, tasks: list[dict]) -> None:
        """`tasks` are those of the run's record."""
        self._trainer, self._tasks = trainer, tasks
        self._bar = tqdm(
            total=sum(task["steps"] for task in tasks),
            initial=trainer.steps,
            desc=self._describe(),
            bar_format="{desc} {percentage:3.0f}%|{bar}| {elapsed} gone, {remaining} left",
            smoothing=0,
            miniters=1,
            mininterval=0.2 if sys.stderr.isatty() else 10,
            maxinterval=math.inf,
            dynamic_ncols=True,
        )

    def update(self) -> None:
        self._bar.set_description_str(self._describe(), refresh=False)
        self._bar.update(min(self._trainer.steps, self._bar.total) - self._bar.n)

    def close(self) -> None:
        self._bar.close()

    def _describe(self) -> str:
        tasks = self._tasks
        position = min(self._trainer.tasks_finished + 1, len(tasks))
        latest = ""
        for _, _, scored, _, _, success, _, mean_return in self._trainer.rows["evaluations"][-len(tasks) :]:
            if scored == position:
                latest = f", return {mean_return:.1f}" if math.isnan(success) else f", success {success:.2f}"
        return f"task {position}/{len(tasks)} {tasks[position - 1]['env']}{latest}"


class TensorBoard:
    """Every row of the run's two tables as a scalar."""

    @staticmethod
    def require() -> None:
        if find_spec("tensorboardX") is None:
            raise UserError("TensorBoard logs need tensorboardX. Run: pip install tensorboardX")

    def __init__(self, trainer: BaseTrainer, folder: Path) -> None:
        from tensorboardX import SummaryWriter

        self._rows = trainer.rows
        # All rows are written again on a resume, so the events since the checkpoint are replaced.
        self._writer = SummaryWriter(str(folder / "tensorboard"), purge_step=0, flush_secs=10)
        self._seen = dict.fromkeys(self._rows, 0)

    def update(self) -> None:
        for step, _, position, task, _, success, _, mean_return in self._new("evaluations"):
            self._writer.add_scalar(f"return/{position}-{task}", mean_return, step)
            if not math.isnan(success):
                self._writer.add_scalar(f"success/{position}-{task}", success, step)
        for step, position, name, value in self._new("diagnostics"):
            self._writer.add_scalar(f"{name}/{position}" if name.endswith("_drift") else name, value, step)

    def close(self) -> None:
        self._writer.close()

    def _new(self, table: str) -> list[list]:
        start, self._seen[table] = self._seen[table], len(self._rows[table])
        return self._rows[table][start:]
