"""Elastic weight consolidation (Kirkpatrick et al., 2017)."""

import jax
import jax.numpy as jnp
from pydantic import Field

from ssde.config.schema import Section
from ssde.methods.base import NO_KEY
from ssde.methods.l2 import L2, mean_over_states
from ssde.nn.actor import Array
from ssde.sac.hooks import Actor, Tree

FLOOR = 1e-5


class EwcOptions(Section):
    coefficient: float = Field(100.0, ge=0, le=1e9)
    """Weight of the pull."""


class Ewc(L2):
    """The pull on each weight is its Fisher information for the earlier tasks' policies."""

    Options = EwcOptions
    section = "ewc"

    @jax.jit
    def task_importance(self, params: Actor, states: Array, task: int) -> Tree:
        """The mean over states of sum((d mean)^2 + 2 (d std)^2) / std^2, with the mean taken after tanh."""

        def outputs(trunk: Tree, state: Array) -> tuple[tuple[Array, Array], Array]:
            mean, std = self.distribution(params._replace(trunk=trunk), state, task, NO_KEY)
            return (jnp.tanh(mean), std), std

        def fisher(state: Array) -> Tree:
            slopes, std = jax.jacrev(outputs, has_aux=True)(params.trunk, state)

            def combine(of_mean: Array, of_std: Array) -> Array:
                return jnp.maximum(jnp.tensordot(1 / (std**2 + 1e-6), of_mean**2 + 2 * of_std**2, 1), FLOOR)

            return jax.tree.map(combine, *slopes)

        return mean_over_states(fisher, states)
