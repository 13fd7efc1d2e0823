"""Write the embeddings that the package ships. Needs the `text` extra."""

import numpy as np

from ssde.allocation.embeddings import MODEL, SHIPPED, embed_live
from ssde.tasks.descriptions import BUILT_IN, EXAMPLES

if __name__ == "__main__":
    texts = [*BUILT_IN.values(), *EXAMPLES]
    with np.load(SHIPPED) as shipped:  # stored runs depend on the last bit of these
        kept = dict(zip(shipped["texts"], shipped["vectors"], strict=True)) if shipped["model"] == MODEL else {}
    vectors = [kept.get(text, live) for text, live in zip(texts, embed_live(texts), strict=True)]
    np.savez_compressed(SHIPPED, model=MODEL, texts=texts, vectors=vectors)
