"""Widening a network with zeros, so that networks of different sizes share one compiled program."""

from itertools import pairwise

import numpy as np

from ssde.nn.actor import Array, Layer, Layers, Network


def pad(layers: Layers, width: int | None) -> Layers:
    """Widen every hidden layer to `width` units, if that is given, with zeros, which change no output."""
    if width is None:
        return layers
    sizes = [layers[0].weight.shape[0], *[width] * (len(layers) - 1), layers[-1].weight.shape[1]]
    return tuple(
        Layer(pad_to(layer.weight, shape), pad_to(layer.bias, shape[1:]))
        for layer, shape in zip(layers, pairwise(sizes), strict=True)
    )


def padded_network(layers: Layers, width: int | None) -> Network:
    """Likewise, with the padding left out of the first layer's normalisation."""
    active = None if width is None else (np.arange(width) < len(layers[0].bias)).astype(np.float32)
    return Network(pad(layers, width), active)


def pad_to(array: Array, shape: tuple[int, ...]) -> np.ndarray:
    """`array` with zeros after it along every axis. This is several times as quick as `np.pad`."""
    result = np.zeros(shape, array.dtype)
    result[tuple(map(slice, array.shape))] = array
    return result
