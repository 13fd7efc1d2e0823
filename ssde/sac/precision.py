"""Matrix products in bfloat16, with float32 sums and weights.

Only the products between two hidden layers are lowered. bfloat16 would space a position's values 4 mm apart.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import jax
import jax.numpy as jnp

from ssde.nn.actor import Array, Layer


def _rounded(x: Array) -> Array:
    """To the nearest bfloat16, which is a float32's upper half. XLA's own cast is several times as slow on a CPU."""
    bits = (x.view(jnp.uint32) + 0x8000) >> 16
    return bits.astype(jnp.uint16).view(jnp.bfloat16)


def _times(rows: Array, matrix: Array, axis: int) -> Array:
    """XLA takes its bfloat16 kernels on a CPU only if the left side is contracted on its last axis."""
    axes = ((1,), (axis,)), ((), ())
    return jax.lax.dot_general(rows, matrix, axes, jax.lax.Precision.DEFAULT, preferred_element_type=jnp.float32)


def _forward(x: Array, weight: Array) -> tuple[Array, tuple[Array, Array]]:
    x, weight = _rounded(x), _rounded(weight)
    return _times(x, weight, 0), (x, weight)


def _backward(saved: tuple[Array, Array], g: Array) -> tuple[Array, Array]:
    (x, weight), g = saved, _rounded(g)
    # The barrier makes XLA really transpose. Otherwise it folds that into the product, which it then widens.
    transposed = jax.lax.optimization_barrier(x.T.ravel()).reshape(x.shape[::-1])
    return _times(g, weight, 1), _times(transposed, g, 0)


@jax.custom_vjp
def product(x: Array, weight: Array) -> Array:
    """`x @ weight`. Left to itself, JAX would take both products of the gradient in float32."""
    return _forward(x, weight)[0]


product.defvjp(_forward, _backward)


@dataclass(frozen=True)
class _Lowered:
    weight: Array
    ndim = 2

    def __rmatmul__(self, x: Array) -> Array:
        return product(x, self.weight)


def lowered(layers: Iterable[Layer]) -> tuple[Layer, ...]:
    """The layers, with products in bfloat16 wherever all rows share one matrix."""
    return tuple(
        layer._replace(weight=_Lowered(layer.weight)) if getattr(layer.weight, "ndim", 0) == 2 else layer
        for layer in layers
    )
