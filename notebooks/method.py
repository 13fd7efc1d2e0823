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
# *Figures 2 and 3, Equations 3 to 8.*
#
# One soft actor-critic (SAC) agent learns tasks in turn. Before a task starts, its one-line description decides which
# hidden units of the actor it may use. The task trains the weights between those units that no earlier task has
# trained, and borrows the rest. When it ends, its weights are frozen. The code on this page is the package's own.
#
# The pictures use a narrow actor, so that single weights can be seen.

# %% tags=["parameters"]
seed = 0  # of the dictionaries
sequence = "cw3"
layers = 2
width = 48

# %%
from ssde import book
from ssde.analysis.plots import masks as plots
from ssde.book.live_masks import Masks

masks = Masks.solve(book.check_parameters(globals()))

# %% [markdown]
# ## From a description to units
#
# Sentence-BERT turns the description of task $k$ into a vector $e_k$ of length 1. For each hidden layer, a random
# dictionary $D$ has one column for each unit, and the Lasso writes $e_k$ with few of those columns (Equation 3):
#
# $$
# \alpha_k = \arg\min_\alpha \tfrac12 \lVert e_k - D\alpha \rVert_2^2 + \lambda \lVert \alpha \rVert_1 .
# $$
#
# ```{literalinclude} /../ssde/allocation/coding.py
# :pyobject: sparse_code
# ```
#
# This is solved twice. All tasks share the dictionary $\Gamma$, so like descriptions pick like units. The dictionary
# $\Lambda$ is drawn afresh for each task, and brings in new units. A unit is active if either coefficient is positive
# (Equation 4):
#
# $$
# \phi_k = [\alpha_{k,\Gamma} > 0] \lor [\alpha_{k,\Lambda} > 0] .
# $$
#
# ```{literalinclude} /../ssde/allocation/masks.py
# :pyobject: allocate
# ```

# %%
import numpy as np

shared = np.array([task.shared[0] for task in masks.allocations])
own = np.array([task.own[0] for task in masks.allocations])
book.picture(plots.co_allocation(shared, own, masks.tasks), "method-units", "The units that each dictionary picks")

# %% [markdown]
# ## From units to weights
#
# A task uses a weight if it has the units at both ends. The frozen weights are those that an earlier task uses
# (Equation 5):
#
# $$
# \Psi_k^{(l)} = \phi_k^{(l)} \, \phi_k^{(l-1)\top}, \qquad \Omega_k^{(l)} = \bigvee_{j<k} \Psi_j^{(l)} .
# $$
#
# ```{literalinclude} /../ssde/allocation/ownership.py
# :pyobject: weights_in_use
# ```
#
# Freezing goes weight by weight. Two units that earlier tasks have used, but never together, still have an unused weight
# between them. CoTASP would freeze it.

# %%
book.picture(plots.weight_roles(masks.units[:3], masks.tasks[:3]), "method-weights", "Each weight's role for each task")
book.Table(
    [["task", "active units", "trainable share of its hidden weights"]]
    + [
        [task, " and ".join(map(str, units.sum(axis=1))), f"{shares[1]:.2f}"]
        for task, units, shares in zip(masks.tasks, masks.units, masks.trainable_shares(), strict=True)
    ]
)

# %% [markdown]
# ## Acting and learning a task
#
# Trainable weights count fully. Frozen ones count times $\beta$, so that they help without drowning the new ones
# (Equation 6):
#
# $$
# y^{(l)} = h\Big( \big[ \Psi_k \odot (1 - \Omega_k) + \beta \, \Psi_k \odot \Omega_k \big] \odot W^{(l)} \; y^{(l-1)}
# + \phi_k^{(l)} \odot b_k^{(l)} \Big) .
# $$
#
# ```{literalinclude} /../ssde/methods/ssde.py
# :pyobject: effective_weight
# ```
#
# A task keeps for ever the frozen set that it began with, so its own weights stay at full strength for it. Only the
# trainable weights move (Equation 7):
#
# $$
# W \leftarrow W - \eta \, \Psi_k \odot (1 - \Omega_k) \odot \nabla_W \mathcal{L} .
# $$
#
# ```{literalinclude} /../ssde/sac/agent.py
# :pyobject: TrainState.step
# :dedent: 4
# ```
#
# The masks are fixed within a task, so its sub-network is an ordinary small dense network. The package gathers the
# active units when the task begins, trains that, and scatters it back. A test holds the outputs and the update equal to
# those of the masked full network, and [the cost chapter](cost.ipynb) measures what it saves.
#
# ## Waking dormant units
#
# A unit is dormant if it hardly responds when the input moves. With $\Delta$ one hundredth of the mean of the latest
# 1,000 inputs, the score of unit $i$ is its response over the mean response of its layer's active units (Equation 8):
#
# $$
# s_i = \frac{\mathbb{E}_x \lvert y_i(x + \Delta) - y_i(x) \rvert}
# {\operatorname{mean}_j \mathbb{E}_x \lvert y_j(x + \Delta) - y_j(x) \rvert} .
# $$
#
# ```{literalinclude} /../ssde/methods/ssde.py
# :pyobject: sensitivity_scores
# ```
#
# At intervals, each unit with $s_i \le \tau$ has its trainable weights put back to their values at the task's start.
# Frozen weights are never touched.
#
# ```{literalinclude} /../ssde/methods/ssde.py
# :pyobject: Ssde.reset
# :dedent: 4
# ```
#
# [Differences from the paper](../differences.md) lists what the authors' released code adds to all this.
