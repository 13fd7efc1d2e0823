# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Like descriptions, like masks

# %% tags=["parameters", "remove-cell"]
seed = 0  # of the dictionaries
sequence = "cw10"
layers = 4
width = 1024

# %% tags=["remove-input"]
import numpy as np

from ssde import book
from ssde.allocation.capacity import mask_similarity
from ssde.analysis.plots.masks import similarities
from ssde.book import sentences
from ssde.book.live_masks import Masks

masks = Masks.solve(book.check_parameters(globals()))
by_layer, found = mask_similarity(masks.units), masks.findings()
statement = "tasks with like descriptions get like parts of the network"
book.answer(
    sentences.claim(sentences.deciding(found, "9"), statement, "Over all pairs of tasks, the rank correlation is")
)

# %% [markdown]
# This is how the paper means a task to borrow from its relatives. We compare the cosine similarity of two descriptions'
# embeddings with that of their masks. With $\phi_j$ and $\phi_k$ the [masks](method.ipynb) of tasks $j$ and $k$ in one
# layer, which hold a 1 for each active unit:
#
# $$
# S_{jk} = \frac{\phi_j \cdot \phi_k}{\lVert \phi_j \rVert \, \lVert \phi_k \rVert} .
# $$
#
# ## Figure 5: descriptions against masks

# %% tags=["remove-input"]
both = {"descriptions": masks.description_similarity(), "masks, mean of the layers": by_layer.mean(axis=0)}
book.picture(
    similarities(both, masks.tasks),
    "similarity",
    "Two task-by-task matrices: the similarity of the descriptions, and that of the masks",
    caption=f"A bright cell is a like pair of tasks ({masks.scale}). Each matrix has its own colour scale.",
)

# %% [markdown]
# ## Figure 13: layer by layer

# %% tags=["remove-input"]
layers = {f"layer {layer}": matrix for layer, matrix in enumerate(by_layer, 1)}
book.picture(
    similarities(layers, masks.tasks),
    "similarity-layers",
    "A task-by-task matrix of the masks' similarity for each layer",
    caption="The same for each layer. All draw their dictionaries alike, so their differences are chance.",
)
rows = [[name, f"{masks.rank_correlation(matrix):.2f}"] for name, matrix in layers.items()]
book.Table([["masks", "rank correlation with the descriptions"], *rows], f"{masks.scale}, one draw of the dictionaries")

# %% [markdown]
# ## Verdict

# %% tags=["remove-input"]
book.verdicts(found, 9)

# %% [markdown]
# ## Why it comes out so

# %% tags=["remove-input"]
shared, own = (
    masks.rank_correlation(mask_similarity(np.array([getattr(task, name) for task in masks.allocations])).mean(axis=0))
    for name in ("shared", "own")
)
book.conclusion(
    shared > own + 0.3,
    "The shared dictionary does it: near embeddings are written with many of the same columns. Its units alone give a "
    f"rank correlation of {shared:.2f}. Those from each task's own dictionary, which is drawn at random, give {own:.2f}.",
)

# %% [markdown]
# ## Limits
#
# The paper shows the matrices and gives no number, so the rank correlation is our measure. It shows that the masks
# follow the words. It does not show that this helps learning: see [forward transfer](transfer.ipynb).
#
# ## Rerun this chapter
#
# This draws other dictionaries, in well under a minute:
#
# ```sh
# papermill notebooks/similarity.ipynb out.ipynb -p seed 1
# ```
