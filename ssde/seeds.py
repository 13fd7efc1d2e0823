"""Random streams named by their purpose.

Every stream is derived from the run's seed and from counters, so none has a state to checkpoint, and
drawing more from one (a further evaluation, say) never shifts another.
"""

import zlib

import numpy as np


def stream(seed: int, purpose: str, *counters: int) -> np.random.Generator:
    """An independent generator for each distinct list of arguments."""
    key = (zlib.crc32(purpose.encode()), *counters)
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=key))
