"""The agent that proposes pruning rates: an advantage actor-critic of about 7,000 parameters.

Its policy is a Beta distribution. It learns from every step, and lives on from task to task.
"""

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.scipy.stats import beta

from ssde.nn.actor import Array, Layer, affine
from ssde.nn.initial import new_layer, new_trunk
from ssde.sac.agent import TrainState

Networks = list[tuple[Layer, ...]]
STATE, WIDTH = 5, 56
DISCOUNT = 0.5
LEARNING_RATE = 1e-3
EDGE = 0.01
"""Rates stay this far from 0 and 1."""


def new_agent(rng: np.random.Generator) -> TrainState:
    """The actor and the critic share no layer: the critic's errors are large, and would drown the actor's signal."""
    return TrainState.fresh(
        [(*new_trunk(rng, STATE, WIDTH, 2), new_layer(rng, WIDTH, n, variance=1e-2)) for n in (2, 1)]
    )


def _apply(layers: tuple[Layer, ...], x: Array, xp: Any) -> Array:
    for layer in layers[:-1]:
        x = xp.tanh(affine(layer, x))
    return affine(layers[-1], x)


def outputs(networks: Networks, state: Array, xp: Any = np) -> tuple[Array, Array, Array]:
    """The Beta distribution's two parameters, each above 1, and the state's value."""
    (first, second), (value,) = (_apply(layers, state, xp) for layers in networks)
    return 1 + xp.exp(xp.clip(first, -5, 4)), 1 + xp.exp(xp.clip(second, -5, 4)), value


def propose(agent: TrainState, state: np.ndarray, exploration: float, rng: np.random.Generator) -> float:
    rate = rng.uniform() if rng.uniform() < exploration else rng.beta(*outputs(agent.params, state)[:2])
    return float(np.clip(rate, EDGE, 1 - EDGE))


@jax.jit
def update(
    agent: TrainState, state: Array, rate: Array, reward: Array, next_state: Array, exploration: Array
) -> TrainState:
    """One step on the advantage r + gamma V(s') - V(s).

    The uniform draws count as part of the policy, so that learning from them is still on-policy.
    """
    target = reward + DISCOUNT * outputs(agent.params, next_state, jnp)[2]

    def loss(networks: Networks) -> Array:
        first, second, value = outputs(networks, state, jnp)
        density = exploration + (1 - exploration) * beta.pdf(rate, first, second)
        return -jnp.log(density + 1e-12) * jax.lax.stop_gradient(target - value) + 0.5 * (target - value) ** 2

    return agent.step(jax.grad(loss)(agent.params), LEARNING_RATE)
