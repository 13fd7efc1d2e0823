"""The backbones, and a model as the part that tasks share and the parts that each task owns."""

from functools import cache
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from flax import linen as nn
from flax.traverse_util import flatten_dict, unflatten_dict

from ssde.grapa.settings import NetworkOptions
from ssde.nn.actor import Array, Layer
from ssde.nn.initial import new_layer

Arrays = dict[str, Array]


def _unit(x: Array, channels: int, stride: int, train: bool, size: int = 3) -> Array:
    """With momentum 0, one pass in training mode sets the statistics; see `fitting.calibrated`."""
    x = nn.Conv(channels, (size, size), stride, padding=size // 2, use_bias=False)(x)
    return nn.BatchNorm(use_running_average=not train, momentum=0.0)(x)


class Light(nn.Module):
    """Four convolutions and a mean over the image, so that it takes images of any size."""

    width: int

    @nn.compact
    def __call__(self, x: Array, train: bool) -> Array:
        for factor, stride in ((1, 2), (2, 2), (4, 2), (4, 1)):
            x = nn.relu(_unit(x, factor * self.width, stride, train))
        return x.mean((1, 2))


class ResNet18(nn.Module):
    """In its usual form for small images: a 3 x 3 stem, and no pooling after it."""

    width: int

    @nn.compact
    def __call__(self, x: Array, train: bool) -> Array:
        x = nn.relu(_unit(x, self.width, 1, train))
        for factor, stride in ((1, 1), (1, 1), (2, 2), (2, 1), (4, 2), (4, 1), (8, 2), (8, 1)):
            channels = factor * self.width
            y = _unit(nn.relu(_unit(x, channels, stride, train)), channels, 1, train)
            x = nn.relu(y + (x if stride == 1 else _unit(x, channels, stride, train, size=1)))
        return x.mean((1, 2))


def backbone_of(options: NetworkOptions) -> nn.Module:
    return (Light if options.backbone == "light" else ResNet18)(options.width)


class Weights(NamedTuple):
    """What is trained."""

    kernels: Arrays
    """The convolutions, by layer. These are what tasks share."""
    norms: Arrays
    heads: Layer
    """Of shape (heads, features, classes), padded to the most classes that a task has."""


class Model(NamedTuple):
    weights: Weights
    statistics: Arrays
    """Of the batch norms."""

    def with_kernels(self, kernels: Arrays) -> "Model":
        return self._replace(weights=self.weights._replace(kernels=kernels))


@cache
def _shapes(backbone: nn.Module) -> tuple[Any, Any]:
    def build() -> Any:
        return backbone.init_with_output(jax.random.key(0), jnp.zeros((1, 8, 8, 3)), False)

    return jax.eval_shape(build)


def new_model(backbone: nn.Module, rng: np.random.Generator, classes: int, heads: int = 1) -> Model:
    """He's initialisation, drawn in NumPy, which needs no compilation."""
    output, variables = _shapes(backbone)
    kernels, norms, statistics = {}, {}, {}
    for name, leaf in flatten_dict(variables["params"], sep="/").items():
        if name.endswith("kernel"):
            kernels[name] = new_layer(rng, leaf.size // leaf.shape[-1], leaf.shape[-1]).weight.reshape(leaf.shape)
        else:
            norms[name] = np.full(leaf.shape, name.endswith("scale"), np.float32)
    for name, leaf in flatten_dict(variables["batch_stats"], sep="/").items():
        statistics[name] = np.full(leaf.shape, name.endswith("var"), np.float32)
    return Model(Weights(kernels, norms, new_layer(rng, heads, output.shape[-1], classes, variance=0.1)), statistics)


def forward(backbone: nn.Module, model: Model, x: Array, train: bool) -> tuple[Array, Arrays]:
    """Every head's logits, of shape (heads, images, classes), and the statistics that were used."""
    weights = model.weights
    variables = {
        "params": unflatten_dict(weights.kernels | weights.norms, sep="/"),
        "batch_stats": unflatten_dict(model.statistics, sep="/"),
    }
    features, updated = backbone.apply(variables, x, train, mutable="batch_stats")
    return features @ weights.heads.weight + weights.heads.bias[:, None], flatten_dict(updated["batch_stats"], sep="/")
