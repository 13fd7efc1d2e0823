"""Training a model on one task, and evaluating it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from flax import linen as nn

from ssde.errors import RunError
from ssde.grapa.augment import DRAWS, prepare
from ssde.grapa.data.images import Images
from ssde.grapa.data.loading import TrainingData
from ssde.grapa.data.sources import Preparation
from ssde.grapa.journal import Journal
from ssde.grapa.networks import Arrays, Model, Weights, forward
from ssde.grapa.settings import TrainingOptions
from ssde.nn.actor import Array
from ssde.sac.agent import TrainState

CHUNK = 120
"""Images classified at once."""
CALIBRATION = 240
"""Images that set the batch norms' statistics."""
_ABSENT = -1e9


class Teacher(NamedTuple):
    """A model whose outputs are to be kept."""

    model: Model
    classes: Array
    """Booleans of shape (heads, classes): which outputs."""
    coefficient: Array
    temperature: Array


class _Job(NamedTuple):
    """What stays the same through a phase of training."""

    statistics: Arrays
    trainable: Arrays
    head: Array
    classes: Array
    shift_and_scale: Array
    teacher: Teacher | None


def distillation(logits: Array, targets: Array, teacher: Teacher) -> Array:
    """The sum over old tasks of T^2 KL(old || new), between probabilities softened by T."""
    new, old = (
        jax.nn.log_softmax(jnp.where(teacher.classes[:, None], each / teacher.temperature, _ABSENT))
        for each in (logits, targets)
    )
    return teacher.coefficient * teacher.temperature**2 * (jnp.exp(old) * (old - new)).sum((0, 2)).mean()


@partial(jax.jit, static_argnums=(0, 1))
def _update(
    backbone: nn.Module,
    preparation: Preparation,
    job: _Job,
    now: TrainState,
    sums: tuple[Arrays, Array],
    batch: Images,
    draws: Array,
    rate: Array,
) -> tuple[TrainState, tuple[Arrays, Array]]:
    """One step of Adam. It adds to `sums` the gradient of every kernel, frozen or not, and the loss."""
    x = prepare(batch.pixels, preparation, job.shift_and_scale, draws)

    def loss_of(weights: Weights) -> Array:
        logits = forward(backbone, Model(weights, job.statistics), x, train=True)[0]
        own = jnp.where(jnp.arange(logits.shape[-1]) < job.classes, logits[job.head], _ABSENT)
        loss = optax.softmax_cross_entropy_with_integer_labels(own, batch.labels).mean()
        if job.teacher is None:
            return loss
        return loss + distillation(logits, forward(backbone, job.teacher.model, x, train=False)[0], job.teacher)

    loss, gradient = jax.value_and_grad(loss_of)(now.params)
    trainable = jax.tree.map(lambda _: True, now.params)._replace(kernels=job.trainable)
    return now.step(gradient, rate, trainable), jax.tree.map(jnp.add, sums, (gradient.kernels, loss))


@partial(jax.jit, static_argnums=(0, 1, 2))
def _apply(
    backbone: nn.Module, preparation: Preparation, train: bool, model: Model, pixels: Array, shift_and_scale: Array
) -> tuple[Array, Arrays]:
    return forward(backbone, model, prepare(pixels, preparation, shift_and_scale), train)


def logits_of(backbone: nn.Module, model: Model, data: TrainingData, pixels: np.ndarray, head: int = 0) -> np.ndarray:
    """Of shape (images, the task's classes). The last chunk is filled up, so that nothing compiles anew."""
    index = np.resize(np.arange(len(pixels)), (math.ceil(len(pixels) / CHUNK), CHUNK))
    apply = partial(_apply, backbone, data.preparation, False, jax.device_put(model))
    chunks = [np.asarray(apply(pixels[rows], data.shift_and_scale)[0])[head] for rows in index]
    return np.concatenate(chunks)[: len(pixels), : data.classes]


@dataclass(frozen=True)
class Fitter:
    """Trains models on one task. It has no test image, so nothing that it guides can depend on one."""

    backbone: nn.Module
    options: TrainingOptions
    data: TrainingData
    journal: Journal
    save_point: Callable[[], None] = lambda: None
    """Called at each update. It may save the journal, and raise to stop the run."""
    head: int = 0

    @property
    def rng(self) -> np.random.Generator:
        return self.journal.rng

    def epochs(
        self, model: Model, trainable: Arrays | None, count: int, rate: float, teacher: Teacher | None = None
    ) -> tuple[Model, list[Arrays]]:
        """The trained model, and each epoch's mean gradient for its kernels. None means that all train."""
        return self._train(model, trainable, count, rate, teacher, keep_gradients=True)

    def fit(self, model: Model, trainable: Arrays | None, epochs: int, teacher: Teacher | None = None) -> Model:
        trained, _ = self._train(model, trainable, epochs, self.options.learning_rate, teacher, keep_gradients=False)
        return self.calibrated(trained)

    def gradient(self, model: Model) -> Arrays:
        """The mean over one epoch, with nothing trained."""
        return self.epochs(model, None, 1, rate=0.0)[1][0]

    def _train(
        self,
        model: Model,
        trainable: Arrays | None,
        count: int,
        rate: float,
        teacher: Teacher | None,
        keep_gradients: bool,
    ) -> tuple[Model, list[Arrays]]:
        """Nothing is copied from the device until an epoch ends."""
        data, size = self.data, self.options.batch_size
        if trainable is None:
            trainable = {name: np.ones(kernel.shape, bool) for name, kernel in model.weights.kernels.items()}
        job = _Job(model.statistics, trainable, self.head, data.classes, data.shift_and_scale, teacher)
        update = partial(_update, self.backbone, data.preparation, jax.device_put(job))
        done, now, gradients = self.journal.latest_epoch((0, TrainState.fresh(model.weights), list[Arrays]()))
        batches = math.ceil(len(data.train.labels) / size)
        for epoch in range(done, count):
            sums = {name: np.zeros(mask.shape, np.float32) for name, mask in trainable.items()}, np.float32(0)
            order = np.resize(self.rng.permutation(len(data.train.labels)), (batches, size))
            for number, rows in enumerate(order, epoch * batches):
                self.save_point()
                step = np.float32(rate * (1 + math.cos(math.pi * number / (count * batches))) / 2)
                now, sums = update(now, sums, data.train.rows(rows), self.rng.random((size, DRAWS), np.float32), step)
            if not math.isfinite(sums[1]):
                raise RunError("The loss became NaN or infinite. Try a lower training.learning_rate.")
            if keep_gradients:
                gradients = [*gradients, {name: np.asarray(total) / batches for name, total in sums[0].items()}]
            self.journal.note_epoch((epoch + 1, now, gradients))
        self.journal.epoch = None
        return model._replace(weights=jax.device_get(now.params)), gradients

    def calibrated(self, model: Model) -> Model:
        """With statistics from its final weights. A running mean would lag behind in a retraining of a few steps."""
        data = self.data
        pixels = data.train.pixels[np.linspace(0, len(data.train.pixels) - 1, CALIBRATION).astype(int)]
        statistics = _apply(self.backbone, data.preparation, True, model, pixels, data.shift_and_scale)[1]
        return model._replace(statistics=jax.device_get(statistics))

    def accuracy(self, model: Model) -> float:
        """On the validation images."""
        pixels, labels = self.data.validation
        return float(np.mean(logits_of(self.backbone, model, self.data, pixels, self.head).argmax(-1) == labels))
