"""Multi-task learning with PopArt (Hessel et al., 2019)."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from pydantic import Field

from ssde.config.schema import Section
from ssde.methods.mtl import MultiTask
from ssde.nn.actor import Array, Layer
from ssde.sac.critic import Critic


class PopArtOptions(Section):
    rate: float = Field(3e-4, gt=0, le=1)
    """How fast each task's moments follow its targets."""


class Normalised(NamedTuple):
    """Critics that predict standardised values, with each task's first and second moment."""

    critics: tuple[Critic, ...]
    mean: Array
    second: Array

    def shift_and_scale(self) -> tuple[Array, Array]:
        std = jnp.sqrt(jnp.clip(self.second - self.mean**2, 1e-8, 1e12))
        return jax.lax.stop_gradient((self.mean, std))


class MultiTaskPopArt(MultiTask):
    """Multi-task learning in which each task's values are standardised, so that none dominates."""

    Options = PopArtOptions
    section = "popart"

    def new_critics(self, rng: np.random.Generator) -> Normalised:
        ones = np.ones(self.spec.tasks, np.float32)
        return Normalised(super().new_critics(rng), 0 * ones, ones)

    def q_values(self, critics: Normalised, observation: Array, action: Array, task: Array) -> Array:
        shift, scale = critics.shift_and_scale()
        return super().q_values(critics.critics, observation, action, task) * scale[task] + shift[task]

    def value_scale(self, critics: Normalised, task: Array) -> Array:
        return critics.shift_and_scale()[1][task]

    def see_targets(self, critics: Normalised, targets: Array, task: Array) -> Normalised:
        """Move the moments of the tasks in the batch, and rescale the heads so that no value changes."""
        member = jax.nn.one_hot(task, self.spec.tasks)
        weights = self.options.rate * member / jnp.maximum(member.sum(0), 1)
        kept = 1 - weights.sum(0)
        new = critics._replace(
            mean=kept * critics.mean + targets @ weights, second=kept * critics.second + targets**2 @ weights
        )
        (old_shift, old_scale), (shift, scale) = critics.shift_and_scale(), new.shift_and_scale()
        factor, offset = (old_scale / scale)[:, None], ((old_shift - shift) / scale)[:, None]

        def rescaled(critic: Critic) -> Critic:
            return critic._replace(
                heads=Layer(critic.heads.weight * factor[..., None], critic.heads.bias * factor + offset)
            )

        return new._replace(critics=tuple(map(rescaled, critics.critics)))
