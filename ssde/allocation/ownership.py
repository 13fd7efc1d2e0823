"""Who owns which weight. A method records it in one of two ways.

- By unit: `units` is booleans of shape (tasks, layers, width), and a task has the weights between its units.
- By weight: `owners` has the shape of a weight matrix, and holds a task's number or `UNUSED`.
"""

from itertools import pairwise

import numpy as np

from ssde.nn.actor import Array, Layer, Layers

UNUSED = -1
"""The owner of a weight that no task has."""


def weights_in_use(units: np.ndarray, inputs: int, outputs: int) -> list[np.ndarray]:
    """For each matrix of the actor, the weights that any of these tasks uses.

    A task uses a weight if it has the units at both ends. All inputs and outputs count as active.
    """
    tasks = len(units)
    ends = [np.ones((tasks, inputs)), *np.moveaxis(units, 1, 0), np.ones((tasks, outputs))]
    return [before.T.astype(np.float32) @ after.astype(np.float32) > 0 for before, after in pairwise(ends)]


def trainable_by_unit(used: Array, inputs: int) -> Layers:
    """The trunk's trainable weights, where the `used` units of all earlier tasks freeze as if they were one task's."""
    frozen = weights_in_use(used[None], inputs, 0)[:-1]
    return tuple(Layer(~weights, ~units) for weights, units in zip(frozen, used, strict=True))


def owned_by(owners: np.ndarray, tasks: np.ndarray) -> np.ndarray:
    """Which weights belong to one of the tasks marked true."""
    return np.isin(owners, np.flatnonzero(tasks))


def largest(weights: np.ndarray, among: np.ndarray, count: int) -> np.ndarray:
    """Magnitude pruning: which `count` of the weights marked in `among` survive."""
    places = np.flatnonzero(among)
    kept = np.zeros(weights.shape, bool)
    kept.flat[places[np.argsort(-np.abs(weights.flat[places]), kind="stable")[:count]]] = True
    return kept
