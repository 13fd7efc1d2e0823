"""From unit masks to weight masks (Eq. 5), and how much of the network they take.

`units` is always booleans of shape (tasks, layers, width).
"""

from itertools import pairwise

import numpy as np


def weights_in_use(units: np.ndarray, inputs: int, outputs: int) -> list[np.ndarray]:
    """For each matrix of the actor, the weights that any of these tasks uses.

    A task uses a weight if it has the units at both ends. All inputs and outputs count as active.
    """
    tasks = len(units)
    ends = [np.ones((tasks, inputs)), *np.moveaxis(units, 1, 0), np.ones((tasks, outputs))]
    return [before.T.astype(np.float32) @ after.astype(np.float32) > 0 for before, after in pairwise(ends)]


def utilization(units: np.ndarray, inputs: int, outputs: int) -> float:
    """The share of the actor's weights that these tasks use."""
    used = weights_in_use(units, inputs, outputs)
    return sum(int(matrix.sum()) for matrix in used) / sum(matrix.size for matrix in used)


def trained_share(units: np.ndarray, inputs: int, outputs: int) -> float:
    """The same as the paper defines it for Figure 4: trained parameters over all, biases included."""
    used = [*weights_in_use(units, inputs, outputs), units.any(axis=0), np.ones(outputs, bool)]
    return sum(int(part.sum()) for part in used) / sum(part.size for part in used)


def trainable_shares(units: np.ndarray, task: int) -> list[float]:
    """For each matrix, the share of `task`'s weights that no earlier task has frozen."""
    own, frozen = weights_in_use(units[task : task + 1], 1, 1), weights_in_use(units[:task], 1, 1)
    return [float((mine & ~taken).sum() / mine.sum()) for mine, taken in zip(own, frozen, strict=True)]


def mask_similarity(units: np.ndarray) -> np.ndarray:
    """Cosine similarity of every two tasks' masks in each layer, of shape (layers, tasks, tasks)."""
    masks = np.moveaxis(units, 1, 0).astype(float)
    masks /= np.linalg.norm(masks, axis=-1, keepdims=True)
    return masks @ masks.transpose(0, 2, 1)
