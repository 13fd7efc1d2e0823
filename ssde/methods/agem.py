"""Averaged gradient episodic memory (Chaudhry et al., 2019)."""

from collections.abc import Callable
from typing import Self

import jax
import jax.numpy as jnp
import optax
from pydantic import Field

from ssde.config.schema import Section
from ssde.methods.base import Context, Method
from ssde.methods.memory import Memory
from ssde.nn.actor import Array
from ssde.sac.agent import Agent
from ssde.sac.hooks import Tree
from ssde.sac.replay import Batch


class AGemOptions(Section):
    memory: int = Field(10_000, ge=1, le=1_000_000)
    """Transitions kept of each task."""


def project(gradient: Tree, reference: Tree) -> Tree:
    """g - (g.r / r.r) r if g.r < 0, and otherwise g."""
    overlap = jnp.minimum(optax.tree.vdot(gradient, reference), 0)
    return optax.tree.add_scale(
        gradient, -overlap / jnp.maximum(optax.tree.vdot(reference, reference), 1e-30), reference
    )


class AGem(Method):
    """No update may point against the SAC gradient on a sample of the earlier tasks."""

    memory: Memory = Memory((), 0)

    Options = AGemOptions
    section = "agem"
    defaults = {"protocol.reset_critic": False}
    uses = ("task identity", "old data")
    critic_heads = True

    def adjust_gradient(self, gradient: Tree, gradient_on: Callable[[Batch], Tree], key: Array) -> Tree:
        def projected() -> Tree:
            return project(gradient, gradient_on(self.memory.sample(key, self.spec.sac.batch_size)))

        return jax.lax.cond(self.memory.filled > 0, projected, lambda: gradient)

    def begin_task(self, agent: Agent, context: Context) -> tuple[Self, Agent]:
        if context.task > 0:
            return self, agent
        return self.replace(memory=Memory.empty(context.buffer.latest(0), self.spec.tasks * self.options.memory)), agent

    def end_task(self, agent: Agent, context: Context) -> tuple[Self, Agent]:
        kept = context.buffer.subset(context.rng, self.options.memory, context.task)
        return self.replace(memory=self.memory.with_rows(kept)), agent

    def stored_transitions(self) -> int:
        return self.memory.filled
