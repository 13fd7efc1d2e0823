# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # The time to choose a sub-network

# %% tags=["parameters", "remove-cell"]
seed = 0  # this and the next three are accepted, and change nothing
sequence = "cw10"
layers = 4
width = 1024
preset = None  # None takes the experiment's own
seeds = None  # likewise
results = "results"  # the folder to read runs from
train = False  # train the missing runs, in `out`
out = "runs"

# %% tags=["remove-input"]
import numpy as np

from ssde import book
from ssde.analysis import claims, tables
from ssde.analysis.cost import hardware
from ssde.book import sentences
from ssde.book.overview import benchmark

given = book.check_parameters(globals())
study = book.Study(given, "allocation_time")
found = claims.from_runs(study.settings, study.paper, [6])
seeds = study.seeds(scored=False, logged=("coding_seconds", "dictionary_seconds", "update_seconds"))
book.answer(
    sentences.claim(
        sentences.deciding(found, "6"),
        "SSDE chooses a task's sub-network faster than its rivals",
        "The seconds that it saves on a task are",
        *("against CoTASP", "against PackNet"),
    )
)

# %% [markdown]
# What choosing covers differs by method. Each time is elapsed seconds for one task, as the median over a run's tasks:
#
# | method | included | not included |
# | --- | --- | --- |
# | SSDE | drawing two dictionaries for each layer, and solving the Lasso in each | embedding the description |
# | CoTASP | one Lasso for each layer, the updates that train the prompts, and refitting the dictionaries when the task ends | embedding; distillation |
# | PackNet | pruning, and all of the retraining after it | the last task, which is not pruned |
#
# ## Table 1: seconds a task
#
# All of our runs are from one machine, and none takes a mask from a cache. The paper's times are for a far larger
# network on a GPU server, so they stand apart.

# %% tags=["remove-input"]
for setting in study.settings:
    book.show(book.Table(tables.allocation_times(study.methods(setting), study.paper), f"Ours: {setting}", seeds))
rows = [[name, f"{study.paper[name, 'allocation_seconds']:.1f}"] for name in ("PackNet", "CoTASP", "SSDE")]
book.show(book.Table([["method", "seconds a task"], *rows], "The paper's Table 1"))
core = benchmark(given.results, "core")
book.Text(f"At the paper's size, our SSDE takes {core['allocation_seconds']:.2f} s a task, on {hardware(core)}.")

# %% [markdown]
# ## Verdict

# %% tags=["remove-input"]
book.verdicts(found, 6, seeds=seeds)

# %% [markdown]
# ## Why it comes out so

# %% tags=["remove-input"]
if setting := study.having(study.ssde, "cotasp"):
    rival = setting.find("cotasp")
    coding, refit, updates = (np.nanmedian(rival.logged(f"{n}_seconds")) for n in ("coding", "dictionary", "update"))
    book.show(
        book.Text(
            "SSDE solves two Lassos for each layer, however long a task is. CoTASP solves one, in "
            f"{coding:.3f} s, but also spends {rival.option('cotasp.prompt_share') * updates:.3f} s training its "
            f"prompts and {refit:.3f} s refitting its dictionaries {sentences.scale(setting, rival)}. The prompts' "
            "share grows with a task's steps, as does PackNet's retraining. So a longer task favours SSDE."
        )
    )

# %% [markdown]
# ## Limits
#
# These tasks are short and the networks small, so only the order of the methods is judged. The paper counts CoTASP's
# gradient steps on its prompts. One round of its updates in a hundred trains them, so we charge it that share of a
# task's updates. For both rivals that means whole rounds, the critic's steps included.

# %% [markdown]
# ## Rerun this chapter

# %% tags=["remove-input"]
study.rerun()
