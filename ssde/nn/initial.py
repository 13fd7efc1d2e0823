"""New weights. They are drawn in NumPy, which needs no compilation."""

from itertools import pairwise

import numpy as np
from scipy.special import ndtr, ndtri

from ssde.nn.actor import Layer

HEAD_VARIANCE = 1e-4
_STD_WITHIN_TWO = 0.87962566  # of a standard normal cut off at +-2


def new_layer(rng: np.random.Generator, *shape: int, variance: float = 2.0) -> Layer:
    """Truncated normal weights of `variance` over the fan-in, and zero biases. `shape` ends in (in, out)."""
    draws = ndtri(rng.uniform(ndtr(-2), ndtr(2), shape)) / _STD_WITHIN_TWO
    weight = (draws * np.sqrt(variance / shape[-2])).astype(np.float32)
    return Layer(weight, np.zeros((*shape[:-2], shape[-1]), np.float32))


def new_trunk(rng: np.random.Generator, inputs: int, width: int, layers: int) -> tuple[Layer, ...]:
    """`layers` hidden layers of `width` units."""
    return tuple(new_layer(rng, *shape) for shape in pairwise([inputs] + [width] * layers))


def new_actor_layers(rng: np.random.Generator, inputs: int, width: int, layers: int, actions: int) -> tuple[Layer, ...]:
    """A trunk and one head."""
    return *new_trunk(rng, inputs, width, layers), new_layer(rng, width, 2 * actions, variance=HEAD_VARIANCE)
