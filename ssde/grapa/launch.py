"""Carrying out one run on images in its folder. It is checkpointed, and resumes, task by task."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import log_softmax
from tqdm import tqdm

from ssde.errors import Interrupted
from ssde.grapa.baselines import Lwf, Separate
from ssde.grapa.config import Config, Plan
from ssde.grapa.data.loading import TaskData, load
from ssde.grapa.fitting import Coach, logits_of
from ssde.grapa.learner import Learner
from ssde.grapa.method import Grapa
from ssde.grapa.networks import backbone_of, new_model
from ssde.grapa.origin import digest_of, images_digest, origin_of
from ssde.records.run import Run, load_run
from ssde.records.tables import TABLES
from ssde.records.writer import RecordWriter, earlier_run
from ssde.seeds import stream
from ssde.training import checkpoint
from ssde.training.recording import CHECKPOINT, find_device, recording

_LEARNERS: dict[str, Any] = {"lwf": Lwf, "separate": Separate}
PROBES = 32
"""Test images of each task whose logits are kept, to see whether they ever move."""


def run(
    config: Config, out: str | Path, *, download: bool = False, progress: bool = False, device: str = "auto"
) -> Run:
    """Train in the folder `out`, going on after its last finished task. A finished run is only opened."""
    plan, folder, chosen = config.resolve(), Path(out), find_device(device)
    if (earlier := earlier_run(folder, plan.record(), origin_of(plan))) and earlier.finished:
        earlier_run(folder, plan.record(), origin_of(plan, images_digest(plan, config.folder, required=False)))
        return earlier
    tasks = load(plan.sequence, plan.data, config.folder, download)
    with recording(folder, plan.record(), chosen, origin_of(plan, digest_of(tasks))) as (writer, signals):
        if writer.record["status"] != "finished":
            course = Course(plan, tasks, checkpoint.load_if_there(folder / CHECKPOINT))
            writer.write("running")
            _train(course, writer, signals, progress)
    return load_run(folder)


class Course:
    """A method's way through the tasks. `state` holds all there is to it."""

    def __init__(self, plan: Plan, tasks: list[TaskData], state: dict[str, Any] | None = None) -> None:
        state = state or {"learner": {}, "rows": {name: [] for name in TABLES}, "probes": []}
        self.plan, self.tasks, self.backbone = plan, tasks, backbone_of(plan.network)
        self.learner: Learner = _LEARNERS.get(plan.method, Grapa)(plan, **state["learner"])
        self.rows, self.probes = state["rows"], state["probes"]

    @property
    def done(self) -> int:
        return len(self.probes)

    def state(self) -> dict[str, Any]:
        memory = {name: value for name, value in vars(self.learner).items() if name != "plan"}
        return {"learner": memory, "rows": self.rows, "probes": self.probes}

    def logits(self, task: int) -> np.ndarray:
        """For a learned task's test images."""
        (model, head), (lessons, test) = self.learner.model(task), self.tasks[task]
        return logits_of(self.backbone, model, lessons, test.pixels, head)

    def advance(self, pulse: Callable[[], None] = lambda: None) -> None:
        """Learn the next task, then test every task so far."""
        plan, task = self.plan, self.done

        def log(name: str, value: float, about: int = task) -> None:
            self.rows["diagnostics"].append([task + 1, about + 1, name, float(value)])

        classes = max(each.lessons.classes for each in self.tasks)
        fresh = partial(new_model, self.backbone, stream(plan.seed, "weights", task), classes)
        coach = Coach(
            self.backbone, plan.training, self.tasks[task].lessons, stream(plan.seed, "training", task), pulse
        )
        self.learner.learn(task, fresh, coach, log)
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


def _train(course: Course, writer: RecordWriter, signals: list[int], progress: bool) -> None:
    tasks = course.plan.sequence.tasks

    def pulse() -> None:
        if signals:
            raise Interrupted(
                f"Stopped in task {course.done + 1}. The same command begins that task again.", signals[0]
            )

    writer.publish(course.rows, course.done, course.done)
    with tqdm(total=len(tasks), initial=course.done, unit="task", disable=not progress, smoothing=0) as bar:
        while course.done < len(tasks):
            bar.set_description_str(tasks[course.done].name)
            course.advance(pulse)
            checkpoint.save(writer.folder / CHECKPOINT, course.state())
            writer.note_cost(course.done)
            writer.publish(course.rows, course.done, course.done)
            bar.update()
    writer.write("finished")
