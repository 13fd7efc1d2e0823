# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Ten tasks, every method
#
# *Tables 2, 3 and 10; Figures 4 (right), 6 and 12. Claims 1 to 4.*
#
# The paper's main result is that SSDE ends CW10 with a higher success rate than every baseline, and forgets nothing.
# With $p_i(t)$ the success rate on task $i$ at step $t$, $t_i$ the end of that task's training and $T$ the end of the
# run (Equation 9):
#
# $$
# P = \frac1N \sum_i p_i(T), \qquad F = \frac1N \sum_i \big( p_i(t_i) - p_i(T) \big) .
# $$
#
# ```{literalinclude} /../ssde/analysis/metrics.py
# :pyobject: forgetting
# ```
#
# Easy tasks may all end near 1, so AUC, the mean height of the learning curves, stands beside P.

# %% tags=["parameters"]
preset = None  # None takes the experiment's own
seeds = None  # likewise
results = "results"  # the folder to read runs from
train = False  # train the missing runs, in `out`
out = "runs"

# %% tags=["hide-input"]
from dataclasses import replace

from ssde import book
from ssde.analysis import claims, tables
from ssde.analysis.comparison import comparison
from ssde.analysis.plots import comparisons, curves

study = book.Study(book.check_parameters(globals()), "cw10")

# %% [markdown]
# ## Performance, forgetting and transfer
#
# Within a table, all methods have the same learner, steps and evaluation episodes. Brackets are 90% intervals over
# seeds. The multi-task methods train all tasks at once, so they have no F, FT or AUC.

# %% tags=["hide-input"]
for setting in study.settings:
    rows = tables.scores(study.methods(setting), setting, study.paper, "P", "F", "FT", "AUC")
    book.show(book.Table(rows, str(setting)))
    if len(groups := study.finished(setting)) > 1:
        book.picture(comparisons.seed_dots(groups, str(setting)), f"{setting.sequence}-scores", "P and AUC by method")

# %% [markdown]
# ## Each method against SSDE
#
# These are the tables of `ssde compare`. Holm's correction here is within one table.

# %% tags=["hide-input"]
for setting in study.settings:
    if "SSDE" in (groups := study.finished(setting)) and len(groups) > 1:
        found = comparison(replace(setting, groups=tuple(groups.values())), groups["SSDE"].label)
        book.show(book.Table(found.table(), str(setting)))

# %% [markdown]
# ## Along the run
#
# Each task counts with its latest score, and as 0 until it starts. Earlier tasks are evaluated whenever a task ends. A band
# is the 90% interval over seeds.

# %% tags=["hide-input"]
for setting in study.settings:
    if groups := study.finished(setting, ["ssde", "cotasp", "packnet", "clonex", "finetune"]):
        figure = curves.average_success(list(groups.values()))
        book.picture(figure, f"{setting.sequence}-curves", "Mean success over all tasks along the run")
    else:
        book.not_run(setting)

# %% [markdown]
# ## Task by task

# %% tags=["hide-input"]
for setting in study.settings:
    if setting.sequence.startswith("cw10") and (groups := study.finished(setting, ["ssde", "cotasp"])):
        book.show(book.Table(tables.by_task(groups, setting, study.paper), f"Final success: {setting}"))

# %% [markdown]
# ## Performance against size
#
# A size counts the numbers needed for every task's policy, in units of fine-tuning's. Methods in one grey band have the same
# size. The runs come from CPUs of different speeds, so their minutes say what a run costs, and do not rank the methods.

# %% tags=["hide-input"]
for setting in study.settings:
    if groups := study.finished(setting):
        book.show(book.Table(tables.sizes(groups), str(setting)))
    if plain := setting.find("finetune"):
        unit = plain.logged("parameter_count")[0, -1]
        figure = comparisons.trade_off(
            list(groups.values()),
            lambda group, unit=unit: group.logged("parameter_count")[:, -1] / unit,
            "parameters (fine-tuning = 1)",
            str(setting),
            log=True,
        )
        book.picture(figure, f"{setting.sequence}-size", "P against the number of parameters")

# %% [markdown]
# ## How we differ
#
# Below the `paper` preset, a task gets a small part of the paper's steps and a learner tuned for that budget. A success
# rate of ours is therefore no test of the paper's, and only the order of the methods is judged. The paper's baseline
# rows seem to come from other papers, under another protocol: see [Differences from the paper](../differences.md).
#
# The tasks of easy10 ask little of a network, so any method that keeps its old tasks can end near 1 there. A tie on
# easy10 does not show that two methods would tie on harder tasks.

# %% tags=["hide-cell"]
book.Table(tables.as_printed(study.paper, "cw10-v1"), "The paper's Table 3, CW10-v1")

# %% [markdown]
# ## Verdict

# %% tags=["hide-input"]
book.verdicts(claims.from_runs(study.settings, study.paper), 1, 2, 3, 4)

# %% tags=["hide-input"]
study.rerun()
