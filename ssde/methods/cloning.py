"""States that are stored with a policy's outputs, so that a network can be held to them later."""

from typing import NamedTuple

import jax.numpy as jnp
import numpy as np

from ssde.methods.base import Context
from ssde.methods.memory import Memory
from ssde.nn.actor import ActorConfig, AnyNetwork, Array, gaussian
from ssde.sac.hooks import Spec


class Demonstration(NamedTuple):
    observation: Array
    task: Array
    mean: Array
    std: Array


def empty_memory(spec: Spec, per_task: int) -> Memory:
    observation, outputs = (np.zeros((0, size), np.float32) for size in (spec.inputs, spec.actions))
    return Memory.empty(Demonstration(observation, np.zeros(0, np.int32), outputs, outputs), spec.tasks * per_task)


def labelled(network: AnyNetwork, context: Context, count: int) -> Demonstration:
    """Up to `count` different states of the current task, in a random order, with the network's outputs."""
    kept = context.buffer.subset(context.rng, count, context.task)
    outputs = gaussian(network, ActorConfig.of(context.plan.sac), kept.observation)
    return Demonstration(kept.observation, kept.task, *outputs)


def recalled(memory: Memory, key: Array, count: int) -> Demonstration:
    """A sample, inside `jit`. That of an empty memory gives a finite divergence, which the caller must ignore."""
    rows = memory.sample(key, count)
    return rows._replace(std=jnp.where(memory.filled > 0, rows.std, 1))


def divergence(p: tuple[Array, Array], q: tuple[Array, Array]) -> Array:
    """KL(p || q) for each value of the action, between normal distributions given as (mean, std)."""
    (p_mean, p_std), (q_mean, q_std) = p, q
    return jnp.log(q_std / p_std) + (p_std**2 + (p_mean - q_mean) ** 2) / (2 * q_std**2) - 0.5
