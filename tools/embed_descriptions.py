"""Write the embeddings that the package ships. Needs the `text` extra."""

import numpy as np

from ssde.allocation.embeddings import MODEL, SHIPPED, embed_live
from ssde.tasks.descriptions import DESCRIPTIONS

if __name__ == "__main__":
    texts = list(DESCRIPTIONS.values())
    np.savez_compressed(SHIPPED, model=MODEL, texts=texts, vectors=embed_live(texts))
