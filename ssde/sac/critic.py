"""The Q-networks."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from ssde.config.settings import Sac
from ssde.nn.actor import NORM_EPSILON, Array, Layer, affine, leaky_relu
from ssde.nn.initial import new_layer, new_trunk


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


def _row_means(z: Array) -> Array:
    """XLA sums along rows several times as fast when it is a product."""
    return (z @ jnp.full(z.shape[-1], 1 / z.shape[-1], z.dtype))[..., None]


def _forward(z: Array) -> tuple[Array, tuple[Array, Array]]:
    mean = _row_means(z)
    scale = jax.lax.rsqrt(_row_means((z - mean) ** 2) + NORM_EPSILON)
    y = (z - mean) * scale
    return y, (y, scale)


def _backward(saved: tuple[Array, Array], g: Array) -> tuple[Array]:
    y, scale = saved
    return ((g - _row_means(g) - y * _row_means(g * y)) * scale,)


@jax.custom_vjp
def layer_norm(z: Array) -> Array:
    """Each row with mean 0 and variance 1. Its gradient is written out, which is faster on a CPU."""
    return _forward(z)[0]


layer_norm.defvjp(_forward, _backward)
