# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # How SSDE works
#
# SSDE stands for **S**tructured **S**parsity and **D**ormant-guided **E**xploration. It gives each task its own part of
# one network, chosen from a sentence about the task, and freezes that part when the task ends. While a task is learned,
# it resets the units that have stopped responding.
#
# ## The problem
#
# A robot learns tasks one after another, and cannot go back to practise the old ones. If one network simply goes on
# training, each new task overwrites the last: it *forgets*. A separate network for each task forgets nothing, but grows
# without end, and no task gains from another. Continual learning looks for one network that keeps its old skills
# (*stability*) and still learns new ones quickly (*plasticity*).
#
# The learner here is soft actor-critic (SAC). Its *actor* is a network from an observation to an action. Its *critics*
# score actions while it learns, and are replaced for each task. SSDE is about the actor alone.
#
# ## Figure 3: the idea in one picture

# %% tags=["parameters", "remove-cell"]
seed = 0  # of the dictionaries
sequence = "cw3"
layers = 2
width = 48

# %% tags=["remove-input"]
from ssde import book
from ssde.allocation.ownership import weights_in_use
from ssde.analysis.plots import diagrams
from ssde.analysis.plots import masks as plots
from ssde.book.live_masks import Masks
from ssde.methods.ssde import Ssde, effective_weight, sensitivity_scores

given = book.check_parameters(globals())
masks = Masks.solve(given)
book.picture(
    diagrams.sharing(),
    "method-diagram",
    "A small network three times: task 1 trains some weights, task 2 borrows one and trains others, a unit is reset",
    caption="A sketch. A task gets some hidden units, and trains the weights between them. The next task borrows the "
    "weights that are already trained, and trains the rest. A reset touches only the weights that it may train.",
)

# %% [markdown]
# ## Figure 2: from a description to a mask
#
# A task's *mask* says which units of a layer it gets. We follow one real description to its mask, in a narrow layer
# where single units can be seen. First a language model, Sentence-BERT, turns the sentence into a vector $e$ of length
# 1, its *embedding*. Like sentences get near vectors.

# %%
from ssde.allocation.embeddings import embed, shorten

description = masks.sequence.tasks[0].description
e = shorten(embed(description), given.width)  # a narrow layer takes a shorter vector
print(description)

# %% [markdown]
# A *dictionary* $D$ is a random matrix with one column for each unit. The Lasso writes $e$ as a sum of few of those
# columns. The *code* $\alpha$ holds a coefficient for each, and $\lambda$ is the price of using one (Equation 3):
#
# $$
# \alpha = \arg\min_\alpha \tfrac12 \lVert e - D\alpha \rVert_2^2 + \lambda \lVert \alpha \rVert_1 .
# $$
#
# This is solved twice. All tasks share the dictionary $\Gamma$, so like descriptions pick like units. The dictionary
# $\Lambda$ is drawn afresh for each task, and brings in new ones. The mask $\phi$ has a unit if either code is positive
# there (Equation 4):
#
# $$
# \phi = [\alpha_\Gamma > 0] \lor [\alpha_\Lambda > 0] .
# $$

# %%
from ssde.allocation.coding import draw_dictionary, sparse_code
from ssde.seeds import stream

Gamma, Lambda = (  # the package's own dictionaries for this layer
    draw_dictionary(stream(given.seed, "dictionary", k, 0), len(e), given.width, False) for k in (0, 1)
)
alpha_shared = sparse_code(e, Gamma, 1e-3)  # Equation 3
alpha_own = sparse_code(e, Lambda, 1e-3)
phi = (alpha_shared > 0) | (alpha_own > 0)  # Equation 4

print("The same mask as the package's:", (phi == masks.units[0, 0]).all())

# %% tags=["remove-input"]
import numpy as np

book.picture(
    diagrams.description_to_mask(description, e, alpha_shared, alpha_own),
    "method-mask",
    "Four rows: the embedding's values, the two sparse codes, and the units that the mask holds",
    caption=f"One description becomes the mask of a layer, which holds {phi.sum()} of its {len(phi)} units. Each hidden "
    "layer has its own dictionaries.",
)
shared, own = (np.array([getattr(task, name)[0] for task in masks.allocations]) for name in ("shared", "own"))
book.picture(
    plots.co_allocation(shared, own, masks.tasks),
    "method-units",
    "A row of units for each task, coloured by the dictionary that picked them",
    caption="The same layer for each task of the sequence. No training goes into these masks.",
)

# %% [markdown]
# ## From units to weights
#
# Task $k$ uses a weight if it has the units at both ends. So with $\phi_k^{(l)}$ its mask for layer $l$, its weights
# into that layer are $\Psi_k^{(l)}$. The frozen weights $\Omega_k^{(l)}$ are those that any earlier task $j$ uses
# (Equation 5):
#
# $$
# \Psi_k^{(l)} = \phi_k^{(l)} \, \phi_k^{(l-1)\top}, \qquad \Omega_k^{(l)} = \bigvee_{j<k} \Psi_j^{(l)} .
# $$

# %% tags=["remove-input"]
book.source(weights_in_use)

# %% [markdown]
# Freezing goes weight by weight. Two units that earlier tasks have used, but never together, still have a trainable
# weight between them. CoTASP, the method that SSDE builds on, would freeze it.

# %% tags=["remove-input"]
book.picture(
    plots.weight_roles(masks.units[:3], masks.tasks[:3]),
    "method-weights",
    "One weight matrix for each of three tasks, coloured by whether the task trains, borrows or ignores each weight",
    caption="The weights between the first two hidden layers, as each task finds them.",
)

# %% [markdown]
# ## Acting
#
# Of the task's weights, $\Psi \odot (1 - \Omega)$ are trainable and $\Psi \odot \Omega$ are borrowed, where $\odot$
# multiplies entry by entry. Borrowed weights count only $\beta = 0.3$ times, so that they help without drowning the new
# ones. With $W$ a layer's weights, $b$ the task's own biases, $h$ the activation function and $y^{(l)}$ the layer's
# output (Equation 6):
#
# $$
# \begin{aligned}
# \tilde W &= W \odot \big( \Psi \odot (1 - \Omega) + \beta \, \Psi \odot \Omega \big) \\
# y^{(l)} &= h\big( \tilde W y^{(l-1)} + \phi \odot b \big) .
# \end{aligned}
# $$

# %% tags=["remove-input"]
book.source(effective_weight)

# %% [markdown]
# A task keeps for ever the frozen set that it began with, so its own weights stay at full strength for it.
#
# ## Learning
#
# Only the trainable weights follow the gradient of SAC's loss $\mathcal{L}$, at the learning rate $\eta$ (Equation 7).
# This is why nothing is forgotten.
#
# $$
# W \leftarrow W - \eta \, \Psi \odot (1 - \Omega) \odot \nabla_W \mathcal{L} .
# $$

# %% tags=["remove-input"]
from ssde.sac.agent import TrainState

book.source(TrainState.step)

# %% [markdown]
# The masks are fixed within a task, so its sub-network is an ordinary small dense network. The package trains just
# that, which gives the same result [in far less time](cost.ipynb).
#
# ## Waking dormant units
#
# A small sub-network can get stuck with units that no longer respond to the input. SSDE nudges recent inputs $x$ by
# $\Delta$, one hundredth of their mean, and sees how far each unit's output $y_i$ moves. A unit's score $s_i$ is that
# response, over the mean response of its layer's units $j$ (Equation 8):
#
# $$
# s_i = \frac{\mathbb{E}_x \lvert y_i(x + \Delta) - y_i(x) \rvert}
# {\operatorname{mean}_j \mathbb{E}_x \lvert y_j(x + \Delta) - y_j(x) \rvert} .
# $$

# %% tags=["remove-input"]
book.source(sensitivity_scores)

# %% [markdown]
# At intervals, each unit that scores at most $\tau = 0.6$ is called dormant. Its trainable weights go back to their
# values at the task's start, and frozen weights are never touched.

# %% tags=["remove-input"]
book.source(Ssde.dormant_units, Ssde.reset)

# %% [markdown]
# That is the whole method. [The differences](../differences.md) list what the authors' released code adds to it, and
# [the ablations](ablations.ipynb) measure what each part is worth.
#
# ## Rerun this chapter
#
# ```sh
# papermill notebooks/method.ipynb out.ipynb -p sequence cw10 -p width 96
# ```
