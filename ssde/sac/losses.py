"""Soft actor-critic's equations (Haarnoja et al., 2018), one function each."""

import math
from typing import NamedTuple

import jax
import jax.numpy as jnp
from jax.scipy.special import log_ndtr

from ssde.nn.actor import Array
from ssde.sac.hooks import Hooks, Tree
from ssde.sac.replay import Batch

_TAIL = 0.001


class Noise(NamedTuple):
    """An update's randomness, drawn on the host: JAX's generator is slow on a CPU."""

    noise: Array
    """Standard normal, shaped like the batch's actions."""
    key: Array


def squash(mean: Array, std: Array, noise: Array, average_tails: bool) -> tuple[Array, Array]:
    """The action `tanh(mean + std * noise)` and its log density."""
    u = mean + std * noise
    log_slope = 2 * (math.log(2) - u - jax.nn.softplus(-2 * u))  # log(1 - tanh(u)^2), without overflow
    log_density = -0.5 * noise**2 - jnp.log(std) - 0.5 * math.log(2 * math.pi) - log_slope
    if average_tails:
        edge = math.atanh(1 - _TAIL)
        in_tail = log_ndtr((jnp.sign(u) * mean - edge) / std) - math.log(_TAIL)
        log_density = jnp.where(jnp.abs(u) > edge, in_tail, log_density)
    return jnp.tanh(u), log_density.sum(-1)


def _act_and_value(
    hooks: Hooks, actor: Tree, critics: Tree, observation: Array, task: Array, noise: Noise
) -> tuple[Array, Array]:
    """Q(s, a) and log pi(a | s) for a fresh action a."""
    sac = hooks.spec.sac
    mean, std = hooks.distribution(actor, observation, task, noise.key)
    action, log_density = squash(mean, std, noise.noise, sac.average_tails)
    values = hooks.q_values(critics, observation, action, task)
    return values.min(0) if sac.critic_reduce == "min" else values.mean(0), log_density


def critic_targets(
    hooks: Hooks, actor: Tree, target_critics: Tree, temperatures: Array, batch: Batch, noise: Noise
) -> Array:
    """y = r + gamma (Q'(s', a') - alpha log pi(a' | s'))."""
    value, log_density = _act_and_value(hooks, actor, target_critics, batch.next_observation, batch.task, noise)
    entropy_bonus = -temperatures[batch.task] * log_density * hooks.value_scale(target_critics, batch.task)
    return batch.reward + batch.discount * (value + entropy_bonus)


def critic_loss(critics: Tree, hooks: Hooks, batch: Batch, targets: Array) -> Array:
    """The sum over critics of E (Q(s, a) - y)^2."""
    errors = hooks.q_values(critics, batch.observation, batch.action, batch.task) - targets
    each = (errors / hooks.value_scale(critics, batch.task)) ** 2
    return (hooks.row_weights(batch.task, for_temperature=False) * each).mean(-1).sum()


def actor_loss(
    actor: Tree, hooks: Hooks, critics: Tree, temperatures: Array, batch: Batch, noise: Noise
) -> tuple[Array, Array]:
    """E (alpha log pi(a | s) - Q(s, a)) plus the method's penalty, and the log densities."""
    value, log_density = _act_and_value(hooks, actor, critics, batch.observation, batch.task, noise)
    each = temperatures[batch.task] * log_density - value / hooks.value_scale(critics, batch.task)
    loss = (hooks.row_weights(batch.task, for_temperature=False) * each).mean()
    penalty = hooks.penalty(actor, batch.task, noise.key) + hooks.penalty_on(actor, batch, noise.key)
    return loss + penalty, log_density


def temperature_loss(
    log_temperatures: Array, task: Array, log_density: Array, target_entropy: float, weights: Array = 1.0
) -> Array:
    """alpha (entropy - target): alpha rises while the policy is less random than it should be."""
    return (weights * (jnp.exp(log_temperatures[task]) * (-log_density - target_entropy))).mean()
