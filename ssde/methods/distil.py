"""Distilling a new sub-network to N(0, 1), as the releases of CoTASP and SSDE do before each task."""

import jax
import jax.numpy as jnp
import numpy as np

from ssde.methods.base import NO_KEY, Context, Method
from ssde.nn.actor import Array
from ssde.sac.agent import TrainState
from ssde.sac.hooks import Tree

_CHUNK = 10


def distil(method: Method, params: Tree, context: Context, share: float) -> Tree:
    """Train on the previous task's states for `share` of a task's updates. Only trainable weights move."""
    if not len(context.buffer):
        return params
    actor, sac = TrainState.fresh(params), method.spec.sac
    for _ in range(-(-context.updates(share) // _CHUNK)):
        observations = context.buffer.sample(context.rng, _CHUNK, sac.batch_size).observation
        actor = _steps(actor, method.for_updates(), observations, np.int32(context.task))
    return jax.device_get(actor.params)


@jax.jit
def _steps(actor: TrainState, method: Method, observations: Array, task: Array) -> TrainState:
    def divergence(params: Tree, x: Array) -> Array:
        mean, std = method.distribution(params, x, task, NO_KEY)
        return ((mean**2 + std**2 - 1) / 2 - jnp.log(std)).mean()

    def step(actor: TrainState, x: Array) -> tuple[TrainState, None]:
        gradient = jax.grad(divergence)(actor.params, x)
        return actor.step(gradient, method.spec.sac.learning_rate, method.trainable(jnp.int32(0))), None

    return jax.lax.scan(step, actor, observations)[0]
