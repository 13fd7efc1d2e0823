# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Like descriptions, like masks
#
# *Figures 5 and 13. Claim 9.*
#
# The paper says that tasks with similar descriptions get similar sub-networks, which is how a task comes to borrow from
# its relatives. We compare the cosine similarity of two descriptions' embeddings with that of their unit masks:
#
# $$
# S_{jk}^{(l)} = \frac{\phi_j^{(l)} \cdot \phi_k^{(l)}}{\lVert \phi_j^{(l)} \rVert \, \lVert \phi_k^{(l)} \rVert} .
# $$
#
# ```{literalinclude} /../ssde/allocation/capacity.py
# :pyobject: mask_similarity
# ```

# %% tags=["parameters"]
seed = 0  # of the dictionaries
sequence = "cw10"
layers = 4
width = 1024

# %% tags=["hide-input"]
from ssde import book
from ssde.allocation.capacity import mask_similarity
from ssde.analysis.plots.masks import similarities
from ssde.book.live_masks import Masks

masks = Masks.solve(book.check_parameters(globals()))
by_layer = mask_similarity(masks.units)

# %% [markdown]
# ## Descriptions against masks
#
# The masks are solved here, live, at the paper's size.

# %% tags=["hide-input"]
both = {"descriptions": masks.description_similarity(), "masks, mean of the layers": by_layer.mean(axis=0)}
book.picture(similarities(both, masks.tasks), "similarity", "Similarity of the descriptions beside that of the masks")

# %% [markdown]
# ## Layer by layer

# %% tags=["hide-input"]
layers = {f"layer {layer}": matrix for layer, matrix in enumerate(by_layer, 1)}
book.picture(similarities(layers, masks.tasks), "similarity-layers", "Similarity of the masks in each layer")
rows = [[name, f"{masks.rank_correlation(matrix):.2f}"] for name, matrix in layers.items()]
book.Table([["masks", "rank correlation with the descriptions"], *rows], f"{masks.scale}, one draw of the dictionaries")

# %% [markdown]
# ## How we differ
#
# The paper shows the matrices and gives no number. The rank correlation over all pairs of tasks is our measure. Every
# layer's dictionaries are drawn in the same way, so the differences between layers here are chance.
#
# ## Verdict

# %% tags=["hide-input"]
book.verdicts(masks.findings(), 9)

# %% [markdown]
# To draw other dictionaries, in well under a minute:
#
# ```sh
# papermill notebooks/similarity.ipynb out.ipynb -p seed 1
# ```
