"""Hard attention to the task (Serra et al., 2018)."""

from typing import NamedTuple, Self

import jax
import jax.numpy as jnp
import numpy as np
from pydantic import Field

from ssde.allocation.capacity import utilization
from ssde.allocation.ownership import trainable_by_unit
from ssde.allocation.subnetwork import gather
from ssde.config.schema import Section
from ssde.methods.base import Context, Method
from ssde.methods.gates import gated
from ssde.nn.actor import Array, Layer, Network
from ssde.sac.agent import Agent
from ssde.sac.hooks import Actor

CLIP = 6.0
COSH_CLIP = 50.0
EMBEDDING_STD = 0.1
"""Small enough for the gates to go on learning while their slope grows."""


class HatOptions(Section):
    coefficient: float = Field(0.001, ge=0, le=1e9)
    """Weight of the penalty on taking unused units."""
    max_slope: float = Field(200.0, ge=1, le=10_000)
    """The gates' slope at a task's end. It starts at the inverse."""


class Gated(NamedTuple):
    actor: Actor
    embeddings: Array
    """Of shape (tasks, layers, width)."""


def _gate(e: Array, slope: Array, max_slope: float) -> Array:
    """sigmoid(s e), with the paper's compensation of its gradient, which annealing s would all but remove.

    The gradient is multiplied by s_max (cosh(s e) + 1) / (s (cosh(e) + 1)), with s e clipped to 50.
    """
    fixed = jax.lax.stop_gradient(e)
    annealed = jnp.cosh(jnp.clip(slope * fixed, -COSH_CLIP, COSH_CLIP))
    factor = max_slope * (annealed + 1) / (slope * (jnp.cosh(fixed) + 1))
    return jax.nn.sigmoid(slope * (fixed + factor * (e - fixed)))


class Hat(Method):
    """Each task learns a gate for every unit. Weights between units that were used are frozen."""

    free: Gated | None = None
    """The current task's trainable weights."""
    used: np.ndarray | None = None
    slope: float = 1.0

    Options = HatOptions
    section = "hat"
    sparse = True
    never_forgets = True

    def new_actor(self, rng: np.random.Generator) -> Gated:
        shape = self.spec.tasks, self.spec.sac.actor_layers, self.width
        return Gated(super().new_actor(rng), EMBEDDING_STD * rng.standard_normal(shape, np.float32))

    def gates(self, params: Gated, task: Array) -> Array:
        return _gate(jnp.clip(params.embeddings[task], -CLIP, CLIP), self.slope, self.options.max_slope)

    def network(self, params: Gated, task: Array, key: Array) -> Network:
        return gated(params.actor.network(task).layers, self.gates(params, task))

    def penalty(self, params: Gated, task: Array, key: Array) -> Array:
        """The mean gate of the units that no earlier task uses."""
        unused = ~jnp.asarray(self.used)
        return self.options.coefficient * (self.gates(params, task) * unused).sum() / jnp.maximum(unused.sum(), 1)

    def trainable(self, updates: Array) -> Gated | None:
        return self.free

    def begin_task(self, agent: Agent, context: Context) -> tuple[Self, Agent]:
        used = (agent.actor.params.embeddings[: context.task] > 0).any(axis=0)
        mine = np.arange(self.spec.tasks) == context.task
        actor = Actor(trainable_by_unit(used, self.spec.inputs), Layer(mine[:, None, None], mine[:, None]))
        return self.replace(free=Gated(actor, mine[:, None, None]), used=used, slope=1 / self.options.max_slope), agent

    def after_episode(self, agent: Agent, context: Context) -> tuple[Self, Agent]:
        span, most = (context.plan.warmup(context.task), context.budget), self.options.max_slope
        return self.replace(slope=float(np.interp(context.step, span, (1 / most, most)))), agent

    def end_task(self, agent: Agent, context: Context) -> tuple[Self, Agent]:
        units = agent.actor.params.embeddings[: context.task + 1] > 0
        context.log("utilization", utilization(units, self.spec.inputs, 2 * self.spec.actions))
        return self, agent

    def unit_masks(self, params: Gated) -> np.ndarray:
        return params.embeddings > 0

    def policy(self, params: Gated, task: int) -> Network:
        """With the gates fully hard, which is what makes freezing exact."""
        return Network(gather(params.actor.network(task).layers, params.embeddings[task] > 0))
