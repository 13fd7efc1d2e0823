# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # The other methods
#
# All methods run on one loop and one SAC. Within a preset they have the same steps, learner settings and evaluation
# episodes, and, but for the exceptions below, the same resets when the task changes. Baselines have a head for each
# task, as in Continual World, but CoTASP has one for all, as in its release. Each is one short file in `ssde/methods/`, and [yours can be too](../guide/own-method.md).

# %% tags=["parameters", "remove-cell"]
preset = None  # None takes the experiment's own
seeds = None  # likewise
results = "results"  # the folder to read runs from
train = False  # train the missing runs, in `out`
out = "runs"

# %% tags=["remove-input"]
from ssde import book
from ssde.analysis import metrics
from ssde.methods import METHODS, find_method
from ssde.training.plan import Config

study = book.Study(book.check_parameters(globals()), "coefficients", "coefficients_matched", "coefficients_cw")
rows = [["method", "idea", "uses", "actor", "old tasks"]]
for name, kind in map(find_method, METHODS):
    actor, promise = "wide" if kind.sparse else "narrow", "never change" if kind.never_forgets else "may change"
    rows.append([name, kind.__doc__.splitlines()[0], ", ".join(kind.uses), actor, promise])
book.Table(rows, "Every built-in method", cards=True)

# %% [markdown]
# A narrow actor has about as many units as one SSDE task has active, and a wide one three to four times that. The
# [results](cw10.ipynb) give each method's parameters, stored transitions and CPU time. Every setting is in
# [the table of hyper-parameters](tasks.ipynb), under the method's name.
#
# ## Cost, and differences from the originals
#
# | method | extra work | how ours differs |
# | --- | --- | --- |
# | `l2`, `ewc`, `mas` | a quadratic term in each update; EWC and MAS take per-state gradients when a task ends | The coefficient is searched for, below. |
# | `vcl` | a draw of the weights for each decision and each update; twice the parameters | Evaluation uses the mean weights, as it uses the mean action. On Brax one draw acts for a rollout segment. |
# | `packnet` | retraining for a tenth of a task's updates | Continual World's gradient clip belongs to its unscaled rewards, so it is off unless `packnet.clip` is set. |
# | `hat` | trains the whole wide actor | The settings behind its published score are unknown. Ours compensates the embeddings' gradient as its paper does, but raises the gates' slope once over a task, and scores with hard gates, which makes freezing exact. |
# | `cotasp` | prompt updates, distillation before a task, a dictionary update after it | Prompts and weights share one Adam state, and take turns in a cycle of 100 updates, not 1,000. |
# | `reservoir` | none, but it keeps every transition | Its batch is the preset's, not four times that. |
# | `agem` | a second gradient in each update | The actor's and the critics' gradients are projected separately, since they are taken in turn. |
# | `clonex` | a cloning term on stored states | It has no gradient clip. If the warm-up is too short for each earlier head to act once and the best three more times, they go on while learning begins. |
# | `mtl`, `mtl-popart` | none; all tasks at once, for the same total of steps | The learning rate is the preset's. PopArt's moments follow the raw targets, and every critic's head is rescaled. |
# | `reset-distill`, `progressive`, `componet`, `recall` | distillation; a pass through earlier networks; twice the batch | See [Four later rivals](rivals.ipynb#how-ours-differ-from-the-originals). |
# | `ssde-plus` | none, or with guidance a pass through an earlier policy | It is [our own](plus.ipynb). |
# | `csp`, `rewire` | a pass through every anchor; soft sorts of each layer | See [the Brax chapter](brax.ipynb). |
#
# Continual World keeps the critic from task to task, and CoTASP and SSDE reset it. Here it is reset for all, except in
# the methods that replay old data or whose own paper keeps it. `--set protocol.reset_critic=false` changes that.
#
# ## Coefficients
#
# The published coefficients belong to unscaled v1 rewards. So each method of Table 3 that has one gets the same small
# search, with a seed that no result uses. With one seed on three tasks, this finds the order of magnitude at best. The
# options of SSDE, CoTASP and PackNet are not searched.
#
# The defaults come from three values each, on [`cw3`](tasks.ipynb#sequences) at the [`quick` preset](../guide/presets.md).
# That search only rules out values that forget. The rest tie in [final success, P](../guide/results.md#metrics), and
# their order by learning curve, AUC, does not repeat. So each default has the highest P, but need not have the highest
# AUC.


# %% tags=["remove-input"]
def show_search(setting, preset, sequence):
    rows = [["method", "coefficient", "n", "P", "F", "AUC", ""]]
    for method in study.asked(setting):
        used = Config(method, sequence, preset).resolve().options.coefficient
        for value, group in study.along(setting, method, "coefficient").items():
            measures = metrics.performance, metrics.forgetting, metrics.area
            cells = [measure(group).estimate.text() if group else "-" for measure in measures]
            rows.append(
                [method, f"{value:g}", str(len(group.runs) if group else 0), *cells, "in use" * (value == used)]
            )
    book.show(book.Table(rows, f"The search for the {preset} preset: {setting}", study.seeds(setting)))


show_search(study.setting("cw3", "quick"), "quick", "cw3")

# %% [markdown]
# Continual World's own tasks have a search on all ten of them, at `matched`'s budget. The highest P wins. A tie goes to
# the higher AUC, then to the smaller value. A grid grows until its best value is inside it. A method keeps its default
# until its search is complete, and has no reported run before that.

# %% tags=["remove-input"]
show_search(study.setting("cw10-v1", "quick"), "matched", "cw10-v1")

# %% [markdown]
# On Meta-World 3, `matched` has the winners of the same search on hammer, faucet-close and push-back.

# %% tags=["remove-input"]
show_search(study.setting("tuning-v1", "laptop"), "matched", "cw10-mw3")

# %% [markdown]
# ## Rerun this chapter

# %% tags=["remove-input"]
study.rerun("baselines")
