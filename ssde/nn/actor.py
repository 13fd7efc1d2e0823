"""The policy network. The same code learns in JAX and acts in NumPy: `xp` is either module."""

from typing import Any, NamedTuple, Protocol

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
    """An ordinary dense network. Under most methods, a task's policy comes down to one of these."""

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


class Composite(Protocol):
    """A policy made of several networks. `ssde.nn.composite` has the kinds that can be stored."""

    def hidden_layers(self, form: ActorConfig, x: Array, xp: Any) -> list[tuple[Array, Array]]:
        """Those of the task's own network."""

    def head_output(self, form: ActorConfig, x: Array, xp: Any) -> Array: ...


AnyNetwork = Network | Composite


def normalise(z: Array, active: Array | None = None, xp: Any = np) -> Array:
    """Layer norm over the active units, with no learned scale or shift."""
    count = z.shape[-1] if active is None else active.sum()
    shares = xp.ones(z.shape[-1], z.dtype) / count  # as a product, a row's mean is several times as quick
    z = z if active is None else z * active
    z = z - (z @ shares)[..., None]
    z = z if active is None else z * active
    return z * (1 / xp.sqrt((z * z) @ shares + NORM_EPSILON))[..., None]  # one division a row


def leaky_relu(z: Array, xp: Any = np) -> Array:
    return xp.where(z > 0, z, LEAKY_SLOPE * z)


def affine(layer: Layer, x: Array) -> Array:
    """`x W + b`. A weight with three axes holds a matrix for each row of `x`."""
    if isinstance(layer.weight, Mixture):
        shares, weights = layer.weight
        return sum(shares[:, index, None] * (x @ weight) for index, weight in enumerate(weights)) + layer.bias
    product = x @ layer.weight if layer.weight.ndim == 2 else (x[..., None] * layer.weight).sum(-2)
    return product + layer.bias


def activation(z: Array, index: int, form: ActorConfig, active: Array | None = None, xp: Any = np) -> Array:
    """The output of hidden layer `index`."""
    return xp.tanh(normalise(z, active, xp)) if index == 0 and form.actor_norm else leaky_relu(z, xp)


def hidden_layers(network: AnyNetwork, form: ActorConfig, x: Array, xp: Any = np) -> list[tuple[Array, Array]]:
    """Each hidden layer's pre-activation and output."""
    if not isinstance(network, Network):
        return network.hidden_layers(form, x, xp)
    values = []
    for index, layer in enumerate(network.layers[:-1]):
        z = affine(layer, x)
        x = activation(z, index, form, network.active, xp)
        values.append((z, x))
    return values


def head_output(network: AnyNetwork, form: ActorConfig, x: Array, xp: Any = np) -> Array:
    """The means' columns, then the standard deviations', before either is squashed."""
    if not isinstance(network, Network):
        return network.head_output(form, x, xp)
    head = network.layers[-1]
    actions = head.bias.shape[-1] // 2
    if not form.mean_bias:
        head = head._replace(bias=head.bias * (xp.arange(2 * actions) >= actions))
    return affine(head, hidden_layers(network, form, x, xp)[-1][1])


def gaussian(network: AnyNetwork, form: ActorConfig, x: Array, xp: Any = np) -> tuple[Array, Array]:
    """The mean and standard deviation of the action before its tanh."""
    out = head_output(network, form, x, xp)
    actions = out.shape[-1] // 2
    mean, raw = out[..., :actions], xp.tanh(out[..., actions:])
    std = xp.log1p(xp.exp(2 * raw)) if form.std_range == "narrow" else xp.exp(2.5 * raw - 1.5)
    return xp.tanh(mean) if form.double_tanh else mean, std
