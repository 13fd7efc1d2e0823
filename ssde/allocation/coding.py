"""Sparse codes of a task's embedding (Eq. 3 and 4)."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import lars_path

_PADDING = 8


def draw_dictionary(rng: np.random.Generator, length: int, units: int, unit_atoms: bool) -> np.ndarray:
    """One standard normal atom (a column) for each unit, scaled to length 1 if `unit_atoms`."""
    atoms = rng.standard_normal((units, length)).T
    return atoms / np.linalg.norm(atoms, axis=0) if unit_atoms else atoms


def sparse_code(embedding: np.ndarray, dictionary: np.ndarray, sparsity: float) -> np.ndarray:
    """The `a` that minimises `0.5 |e - D a|^2 + lambda |a|_1`, by LARS."""
    # scikit-learn divides the squared error by the embedding's length, and stops within an absolute
    # 1e-7 of its alpha. Scaling the problem to alpha = 1 undoes the first and makes the second harmless.
    scale = len(embedding) / sparsity
    # The solver copies a square matrix with a row for each atom, column by column. With 1,024 atoms, all rows
    # compete for the same cache lines. A few zero atoms, which are never picked, avoid that.
    atoms = np.asfortranarray(np.pad(dictionary, [(0, 0), (0, _PADDING)]))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        *_, code = lars_path(
            atoms, embedding * scale, alpha_min=1.0, method="lasso", max_iter=10_000, return_path=False
        )
    code[np.abs(code) < 1e-12 * np.abs(code).max()] = 0  # an atom that LARS dropped keeps a speck of rounding
    return code[:-_PADDING] / scale
