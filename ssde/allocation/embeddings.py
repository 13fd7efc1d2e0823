"""Task descriptions as Sentence-BERT vectors."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ssde.errors import UserError
from ssde.seeds import stream

MODEL = "sentence-transformers/all-MiniLM-L12-v2"
SHIPPED = Path(__file__).with_name("embeddings.npz")
VALUES_PER_UNIT = 384 / 1024
"""The paper's ratio of embedding length to layer width."""


@cache
def embed(description: str) -> np.ndarray:
    """384 values of unit length. The built-in descriptions are shipped, so they need no model."""
    with np.load(SHIPPED) as shipped:
        texts = shipped["texts"].tolist()
        if shipped["model"] == MODEL and description in texts:
            return shipped["vectors"][texts.index(description)].astype(float)
    return embed_live([description])[0].astype(float)


def embed_live(descriptions: Sequence[str]) -> np.ndarray:
    """Run the model itself, which is downloaded on first use."""
    try:
        model = _model()
    except ImportError:
        raise UserError(
            f"The description {descriptions[0]!r} is new, and embedding it needs sentence-transformers. "
            "Run: pip install sentence-transformers (in a checkout: pip install '.[text]'). "
            "On Linux that brings 6 GB of CUDA unless "
            "PyTorch's CPU build is there first; 'uv pip install --torch-backend=cpu sentence-transformers' takes that."
        ) from None
    except OSError as error:
        raise UserError(f"Cannot load {MODEL}, which needs a connection the first time: {error}") from None
    return model.encode(list(descriptions), normalize_embeddings=True, show_progress_bar=False)


@cache
def _model() -> Any:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(MODEL, device="cpu")


def shorten(embedding: np.ndarray, width: int) -> np.ndarray:
    """Project to the length that suits a layer of `width` units, by one fixed random matrix.

    A code has about as many non-zeros as the embedding has values, whatever lambda is. Without this, a
    narrow actor would give three quarters of its units to each task.
    """
    length = round(VALUES_PER_UNIT * width)
    if length >= len(embedding):
        return embedding
    projected = stream(0, "projection").standard_normal((length, len(embedding))) @ embedding
    return projected / np.linalg.norm(projected)
