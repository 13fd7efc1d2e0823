"""Solved codes are kept on disk, for `ssde allocate` and the notebooks. The folder can be deleted at any time."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from ssde.errors import UserError
from ssde.files import cache_folder, read_arrays

Solver = Callable[..., tuple[np.ndarray, float]]


def remembered(solve: Solver) -> Solver:
    """`solve(embedding, *settings)`, which returns codes and its time, looked up first."""

    def look_up(embedding: np.ndarray, *settings: Any) -> tuple[np.ndarray, float]:
        key = hashlib.sha256(_solver_version() + embedding.tobytes() + repr(settings).encode()).hexdigest()
        path = cache_folder() / "masks" / f"{key}.npz"
        with suppress(UserError):  # missing, or caught half written: the checksums tell
            arrays = read_arrays(path, "")
            return arrays["codes"], float(arrays["seconds"])
        codes, seconds = solve(embedding, *settings)
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            np.savez_compressed(path, codes=codes, seconds=seconds)
        return codes, seconds

    return look_up


@cache
def _solver_version() -> bytes:
    """It changes with any code that decides a mask."""
    here = Path(__file__).parent
    sources = here / "coding.py", here / "masks.py", here.parent / "seeds.py"
    return b"".join(path.read_bytes() for path in sources) + f"{version('scikit-learn')} {np.__version__}".encode()
