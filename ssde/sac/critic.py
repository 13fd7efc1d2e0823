"""The Q-networks."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from ssde.config.settings import Sac
from ssde.nn.actor import LEAKY_SLOPE, NORM_EPSILON, Array, Layer, affine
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
        x = normalised_units(x @ layer.weight, layer.bias, norm)
    head = task if len(critic.heads.weight) > 1 else 0
    return affine(Layer(critic.heads.weight[head], critic.heads.bias[head]), x)[..., 0]


def _row_means(z: Array) -> Array:
    """XLA sums along rows several times as fast when it is a product."""
    return (z @ jnp.full(z.shape[-1], 1 / z.shape[-1], z.dtype))[..., None]


def _forward(product: Array, bias: Array, norm: Layer) -> tuple[Array, tuple]:
    centred = product + bias - (_row_means(product) + bias.mean())
    scale = jax.lax.rsqrt(_row_means(centred**2) + NORM_EPSILON)
    z = centred * scale * norm.weight + norm.bias
    output = jnp.maximum(z, LEAKY_SLOPE * z)
    return output, (centred, scale, norm.weight, output)


def _backward(saved: tuple, g: Array) -> tuple[Array, Array, Layer]:
    centred, scale, weight, output = saved
    y, g = centred * scale, jnp.where(output > 0, g, LEAKY_SLOPE * g)
    shares, rows = weight / len(weight), jnp.ones(len(g))
    to_product = (g * weight - (g @ shares)[:, None] - y * ((g * y) @ shares)[:, None]) * scale
    return to_product, rows @ to_product, Layer(rows @ (g * y), rows @ g)


@jax.custom_vjp
def normalised_units(product: Array, bias: Array, norm: Layer) -> Array:
    """Leaky ReLU of the layer norm of `product + bias`. Its gradient is written out, which is faster on a CPU."""
    return _forward(product, bias, norm)[0]


normalised_units.defvjp(_forward, _backward)
