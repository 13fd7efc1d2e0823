"""Memory aware synapses (Aljundi et al., 2018)."""

import jax
import jax.numpy as jnp
from pydantic import Field

from ssde.config.schema import Section
from ssde.methods.base import NO_KEY
from ssde.methods.l2 import L2, mean_over_states
from ssde.nn.actor import Array
from ssde.sac.hooks import Actor, Tree


class MasOptions(Section):
    coefficient: float = Field(1.0, ge=0, le=1e9)
    """Weight of the pull."""


class Mas(L2):
    """The pull on each weight is how strongly it moves the size of the policy's output."""

    Options = MasOptions
    section = "mas"

    @jax.jit
    def task_importance(self, params: Actor, states: Array, task: int) -> Tree:
        """The mean over states of |d (|tanh mean|^2 + |log std|^2)|."""

        def size(trunk: Tree, state: Array) -> Array:
            mean, std = self.distribution(params._replace(trunk=trunk), state, task, NO_KEY)
            return (jnp.tanh(mean) ** 2 + jnp.log(std) ** 2).sum()

        return mean_over_states(lambda state: jax.tree.map(jnp.abs, jax.grad(size)(params.trunk, state)), states)
