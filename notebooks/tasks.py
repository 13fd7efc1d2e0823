# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Tasks and settings
#
# *Figure 14, Tables 5 and 11.*
#
# Continual World's CW10 is ten Meta-World tasks for one robot arm. An action moves the hand and the gripper. An episode
# lasts 200 steps, with a new start and a new, visible goal each time. It counts as a success if the task's flag is on
# at any step.

# %% tags=["parameters"]
seed = 0  # of the scenes
sequence = "cw10"

# %% tags=["hide-input"]
from ssde import book
from ssde.book.robot import show_tasks
from ssde.tasks.sequences import SEQUENCES, find_sequence
from ssde.training.plan import option_rows

given = book.check_parameters(globals())
tasks = find_sequence(given.sequence).tasks

# %% tags=["hide-input", "nbval-ignore-output"]
show_tasks([task.env for task in tasks], given.seed, "tasks")

# %% [markdown]
# ## Descriptions
#
# These lines are all that SSDE knows of a task before it trains. Those of CW10 are the paper's Table 11, which takes
# them from CoTASP (Yang et al., 2023). `ssde list tasks` shows those of all 50 Meta-World tasks, and of Brax's.

# %% tags=["hide-input"]
rows = [[str(position), task.env, task.description] for position, task in enumerate(tasks, 1)]
book.Table([["position", "task", "description"], *rows])

# %% [markdown]
# ## Sequences
#
# `cw3` and `easy10` are ours. They hold tasks that are learned in seconds, and `easy10` fills the network as CW10 does.

# %% tags=["hide-input"]
rows = [
    [name, benchmark, str(len(envs)), ", ".join(dict.fromkeys(envs))] for name, (benchmark, envs) in SEQUENCES.items()
]
book.Table([["sequence", "benchmark", "length", "tasks"], *rows])

# %% [markdown]
# ## Hyper-parameters
#
# This table is generated from the presets, for v2 rewards. The `paper` column is the paper's Table 5, and follows the
# authors' release where that table is silent. `--set NAME=VALUE` changes any row.
# [Presets](../guide/presets.md) says why the others differ.

# %% tags=["hide-input"]
book.Table([[name, *rest] for name, _, *rest in option_rows()])  # without `smoke`
