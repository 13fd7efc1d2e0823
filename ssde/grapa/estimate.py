"""What a run on images will cost, from a few updates on this machine."""

import math
import time

import numpy as np

from ssde.grapa.baselines import epochs_of_a_baseline
from ssde.grapa.data.loading import TaskData, TrainingData
from ssde.grapa.fitting import Fitter, Teacher
from ssde.grapa.journal import Journal
from ssde.grapa.networks import backbone_of, new_model
from ssde.grapa.search import BISECTIONS
from ssde.grapa.settings import ImageSettings
from ssde.plan import Cost, Memo
from ssde.sac.agent import size

PROCESS_BYTES = 650e6
USUAL_TRIALS = 14
"""The mean length of A2C's search in the book's runs."""
TIMED_BATCHES = 4


def estimate(plan: ImageSettings, tasks: list[TaskData], memo: Memo) -> Cost:
    options, training = plan.grapa, plan.training
    trials = min(options.steps, {"a2c": USUAL_TRIALS, "binary": BISECTIONS, "fixed": 0}[options.search])
    epochs, checks = epochs_of_a_baseline(plan), 0
    if plan.method not in ("lwf", "separate"):
        epochs, checks = epochs + trials * options.search_epochs + 1, trials + 1
    seconds, distils = 0.0, plan.method == "lwf"
    for index, (data, test) in enumerate(tasks):
        key = "update", plan.network, training.batch_size, data.train.pixels.shape[1:], data.preparation, distils
        if key not in memo:
            memo[key] = _measure(plan, data, distils)
        update, classify, compiling = memo[key]
        seconds += epochs * math.ceil(len(data.train.labels) / training.batch_size) * update
        seconds += classify * (checks * (len(data.validation.labels) + 240) + (len(tasks) - index) * len(test.labels))
        seconds += compiling * (
            index == 0 or data.train.pixels.shape[1:] != tasks[index - 1].data.train.pixels.shape[1:]
        )
    model = 4 * size(new_model(backbone_of(plan.network), np.random.default_rng(0), 2))
    kept = model * (len(tasks) if plan.method == "separate" else 3)
    pixels = sum(part.pixels.nbytes for data, test in tasks for part in (data.train, data.validation, test))
    # A convolution's outputs are kept for its gradient: about 7 values a pixel and channel of width in the light
    # network, and 60 in ResNet-18.
    area = max(math.prod(data.train.pixels.shape[1:3]) for data, _ in tasks)
    activations = 4 * training.batch_size * area * plan.network.width * (7 if plan.network.backbone == "light" else 60)
    return Cost(seconds, kept, 10 * model, PROCESS_BYTES + 3 * pixels + kept + 20 * model + activations)


def _measure(plan: ImageSettings, data: TrainingData, distils: bool) -> tuple[float, float, float]:
    """CPU seconds for an update, for classifying one image, and for compiling."""
    rng, rows = np.random.default_rng(0), np.arange(TIMED_BATCHES * plan.training.batch_size) % len(data.train.labels)
    few = data.train.rows(rows)
    fitter = Fitter(backbone_of(plan.network), plan.training, data._replace(train=few, validation=few), Journal(rng))
    model = new_model(fitter.backbone, rng, data.classes)
    teacher = Teacher(model, np.ones((1, data.classes), bool), 1.0, 2.0) if distils else None
    marks = [time.process_time()]
    for work in (
        lambda: fitter.accuracy(fitter.fit(model, None, 1, teacher)),
        lambda: fitter.epochs(model, None, 2, 0.0, teacher),
        lambda: fitter.accuracy(model),
    ):
        work()
        marks.append(time.process_time())
    compiling, training, classifying = np.diff(marks)
    return training / 2 / TIMED_BATCHES, classifying / len(rows), compiling
