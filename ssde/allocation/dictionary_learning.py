"""CoTASP's online dictionary learning (after Mairal et al., 2009)."""

import numpy as np

UNUSED = 1e-6


def refit(dictionary: np.ndarray, embeddings: np.ndarray, codes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """One block-coordinate pass on `sum |e - D a|^2` over the tasks so far, with atoms no longer than 1.

    An atom that no code uses is replaced by the latest embedding plus noise.
    """
    dictionary = dictionary.copy()
    residuals = embeddings - codes @ dictionary.T
    for atom, usage in zip(dictionary.T, codes.T, strict=True):
        if usage @ usage > UNUSED:
            new = atom + usage @ residuals / (usage @ usage)
        else:
            new = embeddings[-1] + embeddings[-1].std() * rng.standard_normal(len(atom))
        new /= max(1.0, float(np.linalg.norm(new)))
        residuals -= np.outer(usage, new - atom)
        atom[:] = new
    return dictionary
