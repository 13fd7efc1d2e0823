"""The Q-networks."""

from typing import NamedTuple

import jax.numpy as jnp
import numpy as np

from ssde.config.settings import Sac
from ssde.sac.actor import Array, Layer, affine, leaky_relu
from ssde.sac.initial import new_layer, new_trunk
from ssde.sac.norm import layer_norm


class Critic(NamedTuple):
    trunk: tuple[Layer, ...]
    norms: tuple[Layer, ...]
    """Each layer norm's scale and shift."""
    heads: Layer
    """Of shape (heads, width, 1): one head, or one for each task."""


def new_critics(rng: np.random.Generator, sac: Sac, inputs: int, heads: int) -> tuple[Critic, ...]:
    """The critics are kept apart, not stacked: on a CPU separate products beat a batched one."""
    width, layers = sac.critic_width, sac.critic_layers
    norms = (Layer(np.ones(width, np.float32), np.zeros(width, np.float32)),) * layers
    return tuple(
        Critic(new_trunk(rng, inputs, width, layers), norms, new_layer(rng, heads, width, 1))
        for _ in range(sac.critics)
    )


def q_value(critic: Critic, x: Array, task: Array) -> Array:
    """Q for each row of `x`, which holds an observation and an action."""
    for layer, norm in zip(critic.trunk, critic.norms, strict=True):
        x = leaky_relu(layer_norm(affine(layer, x)) * norm.weight + norm.bias, jnp)
    head = task if len(critic.heads.weight) > 1 else 0
    return affine(Layer(critic.heads.weight[head], critic.heads.bias[head]), x)[..., 0]
