# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Forward transfer
#
# *Figures 1 and 7. Claim 5.*
#
# The paper says that SSDE learns a new task faster than a fresh agent would, and that CoTASP learns it more slowly.
# With $A_i$ the mean height of task $i$'s learning curve, and $B_i$ the same for single-task SAC (Equation 9):
#
# $$
# FT = \frac1N \sum_i \frac{A_i - B_i}{1 - B_i} .
# $$
#
# ```{literalinclude} /../ssde/analysis/metrics.py
# :pyobject: forward_transfer
# ```

# %% tags=["parameters"]
preset = None  # None takes the experiment's own
seeds = None  # likewise
results = "results"  # the folder to read runs from
train = False  # train the missing runs, in `out`
out = "runs"

# %% tags=["hide-input"]
from ssde import book
from ssde.analysis import claims, metrics, tables
from ssde.analysis.plots import comparisons, curves

study = book.Study(book.check_parameters(globals()), "transfer")

# %% [markdown]
# ## Learning curves against single-task SAC

# %% tags=["hide-input"]
for setting in study.settings:
    for method in ("ssde", "cotasp"):
        if (group := setting.find(method)) and (reference := setting.find("single-task")):
            figure = curves.against_reference(group, reference)
            figure.suptitle(str(setting))
            book.picture(figure, f"transfer-{setting.sequence}-{method}", "Learning curves beside single-task SAC's")
        else:
            book.not_run(f"{method} against single-task SAC ({setting})")

# %% [markdown]
# ## Plasticity against stability
#
# Figure 1 sets how fast a method learns against how much it ends with. The paper does not define its plasticity, so the
# definition is ours: the share of a task's steps that is left when success first reaches 0.8, and 0 if it never does.

# %% tags=["hide-input"]
for setting in study.settings:
    rows = tables.scores(study.methods(setting), setting, study.paper, "FT", "AUC", "plasticity", "P")
    book.show(book.Table(rows, str(setting)))
    if len(groups := study.finished(setting)) > 1:
        figure = comparisons.trade_off(
            list(groups.values()),
            lambda group: metrics.plasticity(group).per_seed,
            "plasticity (share of a task's steps left)",
            str(setting),
        )
        book.picture(figure, f"transfer-{setting.sequence}-plasticity", "P against plasticity for each method")

# %% [markdown]
# ## How we differ
#
# The paper takes its single-task curves from Continual World, whose SAC has other settings and is evaluated with sampled
# actions. Part of its FT may come from that. Our reference is the same learner under the same protocol, so FT here
# measures the method alone. The reference has a dense actor about as wide as one SSDE task.
#
# ## Verdict

# %% tags=["hide-input"]
book.verdicts(claims.from_runs(study.settings, study.paper), 5)

# %% tags=["hide-input"]
study.rerun()
