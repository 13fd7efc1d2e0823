# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # The time to choose a sub-network
#
# *Table 1. Claim 6.*
#
# The paper says that SSDE allocates 6 times as fast as CoTASP and 38 times as fast as PackNet. What "allocating" covers
# differs by method. Each of our times is elapsed seconds for one task, as the median over a run's tasks. It includes
# exactly this:
#
# | method | included | not included |
# | --- | --- | --- |
# | SSDE | drawing two dictionaries for each layer, and solving the Lasso in each | embedding the description |
# | CoTASP | one Lasso for each layer, the updates that train the prompts, and refitting the dictionaries when the task ends | embedding; distillation |
# | PackNet | pruning, and all of the retraining after it | the last task, which is not pruned |
#
# ```{literalinclude} /../ssde/allocation/masks.py
# :pyobject: _codes
# ```

# %% tags=["parameters"]
seed = 0  # of the dictionaries
sequence = "cw10"
layers = 4
width = 1024
preset = None  # None takes the experiment's own
seeds = None  # likewise
results = "results"  # the folder to read runs from
train = False  # train the missing runs, in `out`
out = "runs"

# %% tags=["hide-input"]
from ssde import book
from ssde.analysis import claims, tables
from ssde.book.live_masks import Masks
from ssde.records.provenance import cpu_name

given = book.check_parameters(globals())
study = book.Study(given, "allocation_time")

# %% [markdown]
# ## SSDE at the paper's size
#
# Timed now, on the machine that builds this page, with the cache of solved masks turned off.

# %% tags=["hide-input", "nbval-ignore-output"]
masks = Masks.solve(given, cached=False)
seconds = [task.seconds for task in masks.allocations]
book.Text(
    f"On {cpu_name()}, a task of {masks.scale} took {sum(seconds) / len(seconds):.2f} s on average, and "
    f"{max(seconds):.2f} s at most. The paper's figure is {study.paper['ssde', 'allocation_seconds']} s."
)

# %% [markdown]
# ## The three methods in real runs
#
# All are from one sweep on one machine, and no run takes a mask from a cache.

# %% tags=["hide-input"]
for setting in study.settings:
    book.show(book.Table(tables.allocation_times(study.methods(setting), study.paper), str(setting)))

# %% [markdown]
# ## How we differ
#
# The paper puts CoTASP's time down to its dictionary learning and its gradient steps on the prompts, and PackNet's to
# its retraining. One round of CoTASP's updates in a hundred trains the prompts, so we charge it that share of a task's
# updates. For both rivals that means whole rounds, the critic's steps included.
#
# The paper's times are from a GPU server at full size. At a smaller preset the Lassos shrink with the width, and the
# rivals' updates with the number of steps too. So the claim is judged on the order of the methods alone.
#
# ## Verdict

# %% tags=["hide-input"]
book.verdicts(claims.from_runs(study.settings, study.paper), 6)

# %% tags=["hide-input"]
study.rerun()
