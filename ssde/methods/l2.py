"""L2, and the quadratic pull towards the previous weights that EWC and MAS share with it."""

from collections.abc import Callable
from typing import ClassVar, Self

import jax
import jax.numpy as jnp
import numpy as np
from pydantic import Field

from ssde.config.schema import Section
from ssde.methods.base import Context, Method
from ssde.nn.actor import Array
from ssde.sac.agent import Agent
from ssde.sac.hooks import Actor, Tree

IMPORTANCE_BATCHES = 10


class L2Options(Section):
    coefficient: float = Field(10.0, ge=0, le=1e9)
    """Weight of the pull."""


class L2(Method):
    """Every trunk weight is pulled towards its value at the latest task switch, more so with each task."""

    anchor: Tree = None
    importance: Tree = None

    Options: ClassVar[type[Section]] = L2Options
    section = "l2"

    def begin_task(self, agent: Agent, context: Context) -> tuple[Self, Agent]:
        trunk = agent.actor.params.trunk
        return self.replace(anchor=trunk, importance=self.importance or jax.tree.map(np.zeros_like, trunk)), agent

    def penalty(self, params: Actor, task: Array, key: Array) -> Array:
        """lambda * sum(importance * (theta - anchor)^2)."""
        terms = jax.tree.map(lambda w, a, i: (i * (w - a) ** 2).sum(), params.trunk, self.anchor, self.importance)
        return self.options.coefficient * sum(jax.tree.leaves(terms))

    def end_task(self, agent: Agent, context: Context) -> tuple[Self, Agent]:
        states = context.buffer.sample(context.rng, IMPORTANCE_BATCHES, self.spec.sac.batch_size).observation
        added = self.task_importance(agent.actor.params, states, context.task)
        return self.replace(importance=jax.tree.map(np.add, self.importance, added)), agent

    def task_importance(self, params: Actor, states: Array, task: int) -> Tree:
        """What the finished task adds. `states` has the shape (batches, batch, inputs)."""
        return jax.tree.map(np.ones_like, params.trunk)


def mean_over_states(of_state: Callable[[Array], Tree], states: Array) -> Tree:
    """The mean of a per-state quantity, one batch at a time so that the gradients fit in memory."""

    def of_batch(batch: Array) -> Tree:
        return jax.tree.map(lambda each: each.mean(0), jax.vmap(of_state)(batch))

    return jax.tree.map(lambda each: jnp.mean(each, 0), jax.lax.map(of_batch, states))
