"""How much of the network a set of unit masks takes.

`units` is always booleans of shape (tasks, layers, width).
"""

import numpy as np

from ssde.allocation.ownership import weights_in_use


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
