"""Permutations that can be learned (SoftSort; Prillo and Eisenschlos, 2020)."""

import jax
import jax.numpy as jnp
import numpy as np

from ssde.nn.actor import Array


def order_of(scores: np.ndarray) -> np.ndarray:
    """The permutation that scores stand for: their indices from the lowest up."""
    return np.argsort(scores, axis=-1, kind="stable")


def scores_of(order: np.ndarray) -> np.ndarray:
    """Scores, 1 apart, that stand for a permutation."""
    return np.argsort(order, axis=-1).astype(np.float32)


def soft_permutation(scores: Array, temperature: float) -> Array:
    """Each column is a distribution over places, which sharpens to `permutation`'s as the scores draw apart."""
    return jax.nn.softmax(-jnp.abs(scores[:, None] - scores[jnp.argsort(scores)]) / temperature, axis=0)


def permutation(scores: Array, temperature: float) -> Array:
    """A matrix P with `x @ P == x[..., order_of(scores)]`, and the gradient of a soft sort."""
    soft = soft_permutation(scores, temperature)
    return jax.nn.one_hot(jnp.argsort(scores), len(scores), axis=0) + (soft - jax.lax.stop_gradient(soft))
