"""A task's part of the full actor, as a small dense network.

The masks are fixed within a task, so training the gathered weights and scattering them back gives what
training the masked full network would, for about a ninth of the arithmetic.
"""

from itertools import pairwise

import numpy as np

from ssde.nn.actor import Layer, Layers


def _places(full: Layers, units: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """For each layer, the task's rows and columns. `units` is booleans of shape (layers, width)."""
    inputs, outputs = full[0].weight.shape[0], full[-1].weight.shape[1]
    return list(pairwise([np.arange(inputs), *map(np.flatnonzero, units), np.arange(outputs)]))


def gather(full: Layers, units: np.ndarray) -> Layers:
    """The weights between a task's units."""
    return tuple(
        Layer(layer.weight[np.ix_(rows, columns)], layer.bias[columns])
        for layer, (rows, columns) in zip(full, _places(full, units), strict=True)
    )


def scatter(full: Layers, units: np.ndarray, gathered: Layers) -> Layers:
    """A copy of `full` with a task's weights put back. Padding is ignored."""
    result = tuple(Layer(layer.weight.copy(), layer.bias.copy()) for layer in full)
    for layer, part, (rows, columns) in zip(result, gathered, _places(full, units), strict=True):
        layer.weight[np.ix_(rows, columns)] = np.asarray(part.weight)[: len(rows), : len(columns)]
        layer.bias[columns] = np.asarray(part.bias)[: len(columns)]
    return result


def padded_width(units: np.ndarray) -> int:
    """One width that holds every layer of every task, so that a run compiles its update once."""
    return -(-int(units.sum(axis=-1).max()) // 8) * 8
