"""Variational continual learning (Nguyen et al., 2018)."""

from typing import NamedTuple, Self

import jax
import jax.numpy as jnp
import numpy as np
from jax.flatten_util import ravel_pytree
from pydantic import Field

from ssde.config.schema import Section
from ssde.methods.base import Context, Method
from ssde.nn.actor import Array, Network
from ssde.sac.agent import Agent
from ssde.sac.hooks import Actor

FIRST_LOG_VARIANCE = -6.0


class VclOptions(Section):
    coefficient: float = Field(1e-3, ge=0, le=1e9)
    """Weight of the divergence from the previous posterior."""


class Posterior(NamedTuple):
    mean: Actor
    log_variance: Actor


class Vcl(Method):
    """A Gaussian over each weight, kept close to the previous task's posterior."""

    prior: Posterior | None = None
    has_prior: bool = False

    Options = VclOptions
    section = "vcl"
    random_weights = True

    def new_actor(self, rng: np.random.Generator) -> Posterior:
        mean = super().new_actor(rng)
        return Posterior(mean, jax.tree.map(lambda leaf: np.full_like(leaf, FIRST_LOG_VARIANCE), mean))

    @jax.jit
    def network(self, params: Posterior, task: Array, key: Array) -> Network:
        """One draw of the weights."""
        mean, unravel = ravel_pytree(super().network(params.mean, task, key))
        log_variance, _ = ravel_pytree(super().network(params.log_variance, task, key))
        return unravel(mean + jnp.exp(log_variance / 2) * jax.random.normal(key, mean.shape))

    def penalty(self, params: Posterior, task: Array, key: Array) -> Array:
        """KL(posterior || prior), summed over the trunk. The first task has none."""
        assert self.prior is not None

        def divergence(mean: Array, log_var: Array, prior_mean: Array, prior_log_var: Array) -> Array:
            ratio = (jnp.exp(log_var) + (mean - prior_mean) ** 2) * jnp.exp(-prior_log_var)
            return (prior_log_var - log_var + ratio - 1).sum() / 2

        terms = jax.tree.map(divergence, *(part.trunk for part in (*params, *self.prior)))
        return self.has_prior * self.options.coefficient * sum(jax.tree.leaves(terms))

    def begin_task(self, agent: Agent, context: Context) -> tuple[Self, Agent]:
        return self.replace(prior=agent.actor.params, has_prior=context.task > 0), agent

    def policy(self, params: Posterior, task: int) -> Network:
        """The mean weights, as evaluation takes the mean action."""
        return params.mean.network(task)
