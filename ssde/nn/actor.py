"""The policy network. The same code learns in JAX and acts in NumPy: `xp` is either module."""

from typing import Any, NamedTuple

import numpy as np

Array = Any
"""A NumPy or a JAX array."""

LEAKY_SLOPE = 0.01
NORM_EPSILON = 1e-6


class Layer(NamedTuple):
    weight: Array
    bias: Array


Layers = tuple[Layer, ...]


class Mixture(NamedTuple):
    """A weight matrix for each row of a batch, held as shares of a few matrices. It is never written out."""

    shares: Array
    """Of shape (rows, matrices)."""
    matrices: tuple[Array, ...]


class Network(NamedTuple):
    """An ordinary dense network. Whatever a method does, a task's policy comes down to one of these."""

    layers: tuple[Layer, ...]
    """The hidden layers, then the head: the means' columns, then the standard deviations'."""
    active: Array | None = None
    """1 for each unit of the first layer that counts in its normalisation. None means all."""


class ActorConfig(NamedTuple):
    """The actor's fixed choices; `ssde.config.settings.Sac` describes each."""

    actor_norm: bool
    double_tanh: bool
    mean_bias: bool
    std_range: str

    @classmethod
    def of(cls, sac: Any) -> "ActorConfig":
        return cls(*(getattr(sac, name) for name in cls._fields))


def normalise(z: Array, active: Array | None = None, xp: Any = np) -> Array:
    """Layer norm over the active units, with no learned scale or shift."""
    count = z.shape[-1] if active is None else active.sum(-1, keepdims=True)
    z = z if active is None else z * active
    z = z - z.sum(-1, keepdims=True) / count
    z = z if active is None else z * active
    return z * (1 / xp.sqrt((z * z).sum(-1, keepdims=True) / count + NORM_EPSILON))  # one division a row


def leaky_relu(z: Array, xp: Any = np) -> Array:
    return xp.where(z > 0, z, LEAKY_SLOPE * z)


def affine(layer: Layer, x: Array) -> Array:
    """`x W + b`. A weight with three axes holds a matrix for each row of `x`."""
    if isinstance(layer.weight, Mixture):
        shares, weights = layer.weight
        return sum(shares[:, index, None] * (x @ weight) for index, weight in enumerate(weights)) + layer.bias
    product = x @ layer.weight if layer.weight.ndim == 2 else (x[..., None] * layer.weight).sum(-2)
    return product + layer.bias


def hidden_layers(network: Network, form: ActorConfig, x: Array, xp: Any = np) -> list[tuple[Array, Array]]:
    """Each hidden layer's pre-activation and output."""
    values = []
    for index, layer in enumerate(network.layers[:-1]):
        z = affine(layer, x)
        x = xp.tanh(normalise(z, network.active, xp)) if index == 0 and form.actor_norm else leaky_relu(z, xp)
        values.append((z, x))
    return values


def gaussian(network: Network, form: ActorConfig, x: Array, xp: Any = np) -> tuple[Array, Array]:
    """The mean and standard deviation of the action before its tanh."""
    head = network.layers[-1]
    actions = head.bias.shape[-1] // 2
    if not form.mean_bias:
        head = head._replace(bias=head.bias * (xp.arange(2 * actions) >= actions))
    out = affine(head, hidden_layers(network, form, x, xp)[-1][1])
    mean, raw = out[..., :actions], xp.tanh(out[..., actions:])
    std = xp.log1p(xp.exp(2 * raw)) if form.std_range == "narrow" else xp.exp(2.5 * raw - 1.5)
    return xp.tanh(mean) if form.double_tanh else mean, std
