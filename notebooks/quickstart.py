# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Quickstart: learn three tasks, forget none
#
# A robot arm learns to close a faucet, to press a handle and to close a window, one task after the other, with one
# network. This page trains two agents on the real simulator, side by side, in a minute or two:
#
# - **SSDE** gives each task a part of the network, and freezes what the task has trained.
# - **Fine-tuning** goes on training all of it.
#
# They share the learner, the number of steps and the evaluation episodes. The notebook keeps its runs in `runs/`, and
# does not repeat a finished one.

# %% tags=["parameters", "remove-cell"]
seed = 0
preset = "quick"
out = "runs"

# %% tags=["remove-input", "nbval-ignore-output"]
from ssde import book
from ssde.analysis.plots.curves import learning_and_forgetting
from ssde.analysis.report import UNAVAILABLE, build_report, headline_rows
from ssde.book.robot import show_policies

given = book.check_parameters(globals())
live = given.model_copy(update={"seeds": [given.seed], "results": given.out, "train": True})
study = book.Study(live, "quickstart")
(setting,) = study.settings
ssde, finetune = setting.find("ssde"), setting.find("finetune")

# %% [markdown]
# ## Learning and forgetting
#
# Each panel follows one task through the run. The task is trained in the shaded part, and evaluated again whenever a later
# task ends.

# %% tags=["remove-input", "nbval-ignore-output"]
book.picture(
    learning_and_forgetting([ssde, finetune]),
    "quickstart",
    "Three panels with each task's success along the run, for SSDE and for fine-tuning",
    caption=f"Success on each task along one run of each method on {setting}.",
)

# %% [markdown]
# P is the mean success at the end of the run, and F the mean drop since each task's own end. FT needs a single-task run
# to compare with, which this page does not make. [Reading results](../guide/results.md) defines them all.

# %% tags=["remove-input", "nbval-ignore-output"]
rows = [["-" if cell == UNAVAILABLE else cell for cell in row] for row in headline_rows(build_report(study.runs))]
book.Table(rows, f"The two runs: {setting}", study.seeds())

# %% [markdown]
# Training rounds differently from one CPU to the next, so your curves will not be these. One thing is exact on every
# machine: once a task has ended, SSDE's actions for it never change.

# %%
import numpy as np

run = ssde.runs[0]
observations = np.random.default_rng(0).uniform(-1, 1, (1000, 39))
then, now = run.policy(position=1, after=1)(observations), run.policy(position=1, after=3)(observations)
print("The first task's action mean and standard deviation are bit-identical:", np.array_equal(then, now))

# %% [markdown]
# ## The robot at work
#
# The final SSDE network, on all three tasks.

# %% tags=["remove-input", "nbval-ignore-output"]
show_policies(run, "quickstart-robot")

# %% [markdown]
# ## Rerun this chapter
#
# From a terminal, once you [have the code](../code.md):
#
# ```sh
# ssde run --method ssde --sequence cw3 --preset quick --seed 0 --out runs/first
# ssde report runs/first
# ssde rollout runs/first --position 1 --video faucet.gif
# ```
