"""The loop over image tasks. It advances a task at a time, and within one its journal can be saved."""

from collections.abc import Callable
from functools import partial
from typing import Any

import jax
import numpy as np
from scipy.special import log_softmax

from ssde.grapa.baselines import Lwf, Separate
from ssde.grapa.data.loading import TaskData
from ssde.grapa.fitting import Fitter, logits_of
from ssde.grapa.journal import Journal
from ssde.grapa.learner import Learner
from ssde.grapa.method import Grapa
from ssde.grapa.networks import backbone_of, new_model
from ssde.grapa.settings import ImageSettings
from ssde.plan import BaseTrainer
from ssde.records.tables import TABLES
from ssde.seeds import stream

_LEARNERS: dict[str, Any] = {"lwf": Lwf, "separate": Separate}
PROBES = 32
"""Test images of each task whose logits are kept, to see whether they ever move."""


class ImageTrainer(BaseTrainer):
    def __init__(self, plan: ImageSettings, tasks: list[TaskData], state: dict[str, Any] | None = None) -> None:
        state = state or {"learner": {}, "rows": {name: [] for name in TABLES}, "probes": []}
        self.plan, self.tasks, self.backbone = plan, tasks, backbone_of(plan.network)
        self.learner: Learner = _LEARNERS.get(plan.method, Grapa)(plan, **state["learner"])
        self.rows, self.probes = state["rows"], state["probes"]
        self._resumed, self._journal = state.get("journal", {}), Journal(stream(plan.seed, "training", 0))
        self._at_task_start: dict[str, Any] | None = None

    @property
    def tasks_finished(self) -> int:
        return len(self.probes)

    @property
    def steps(self) -> int:
        return self.tasks_finished

    def state(self) -> dict[str, Any]:
        if self._at_task_start:
            return self._at_task_start | {"journal": self._journal.state()}
        memory = {name: value for name, value in vars(self.learner).items() if name != "plan"}
        return {"learner": memory, "rows": self.rows, "probes": self.probes}

    def logits(self, task: int) -> np.ndarray:
        """For a learned task's test images."""
        (model, head), (data, test) = self.learner.model(task), self.tasks[task]
        return logits_of(self.backbone, model, data, test.pixels, head)

    def advance(self, save_point: Callable[[], None] = lambda: None) -> None:
        """Learn the next task, then test every task so far."""
        plan, task = self.plan, self.tasks_finished

        def log(name: str, value: float, about: int = task) -> None:
            self.rows["diagnostics"].append([task + 1, about + 1, name, float(value)])

        classes = max(each.data.classes for each in self.tasks)
        fresh = partial(new_model, self.backbone, stream(plan.seed, "weights", task), classes)
        self._at_task_start = jax.tree.map(lambda leaf: leaf, self.state())  # new containers around the same arrays
        self._journal, self._resumed = Journal(stream(plan.seed, "training", task), **self._resumed), {}
        self.learner.learn(
            task, fresh, Fitter(self.backbone, plan.training, self.tasks[task].data, self._journal, save_point), log
        )
        self._at_task_start = None
        log("parameter_count", self.learner.parameter_count())
        for earlier in range(task + 1):
            logits, labels = self.logits(earlier), self.tasks[earlier].test.labels
            accuracy = float(np.mean(logits.argmax(-1) == labels))
            likelihood = float(log_softmax(logits, axis=-1)[np.arange(len(labels)), labels].mean())
            where = task + 1, task + 1, earlier + 1, plan.sequence.tasks[earlier].name
            self.rows["evaluations"].append([*where, len(labels), accuracy, accuracy, round(likelihood, 5)])
            if earlier == task:
                self.probes.append(logits[:PROBES])
            else:
                log("logit_drift", np.abs(logits[:PROBES] - self.probes[earlier]).max(), earlier)
