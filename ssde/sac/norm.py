"""Layer norm for the critics, with its gradient written out. It is `actor.normalise`, made faster on a CPU."""

import jax
import jax.numpy as jnp

from ssde.sac.actor import NORM_EPSILON, Array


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
    """Each row with mean 0 and variance 1."""
    return _forward(z)[0]


layer_norm.defvjp(_forward, _backward)
