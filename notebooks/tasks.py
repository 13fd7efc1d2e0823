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
# Continual World's CW10 is ten tasks for one robot arm, which we have [rebuilt on today's
# MuJoCo](../guide/continual-world.md). An action moves the hand and the gripper. An episode
# lasts 200 steps, with a new start and a new, visible goal each time. It counts as a success if the task's flag is on
# at any step.
#
# ## Figure 14: the ten tasks

# %% tags=["parameters", "remove-cell"]
seed = 0  # of the scenes
sequence = "cw10-v1"

# %% tags=["remove-input"]
from ssde import book
from ssde.book.robot import show_tasks
from ssde.tasks.sequences import SEQUENCES, find_sequence
from ssde.training.plan import option_rows

given = book.check_parameters(globals())
tasks = find_sequence(given.sequence).tasks

# %% tags=["remove-input", "nbval-ignore-output"]
show_tasks([task.env for task in tasks], given.seed, "tasks")

# %% [markdown]
# ## Table 11: the descriptions
#
# These lines are all that SSDE knows of a task before it trains. Those of CW10 are the paper's Table 11, which takes
# them from CoTASP (Yang et al., 2023). `ssde list tasks` shows those of all 50 Meta-World tasks, and of Brax's.

# %% tags=["remove-input"]
rows = [[str(position), task.env, task.description] for position, task in enumerate(tasks, 1)]
book.Table([["position", "task", "description"], *rows], "Table 11")

# %% [markdown]
# ## Sequences
#
# `cw10-v1` has the paper's ten tasks, and `cw10` their successors in Meta-World 3, with its later rewards, v2. `cw20-v1`
# and `cw20` go through them twice. A name that ends in `-mw3` has [stand-ins](../differences.md#the-stand-in-tasks) for
# the paper's tasks. `cw3` and `easy10` are ours: they hold tasks of Meta-World 3 that are learned in
# seconds, and `easy10` fills the network as CW10 does.

# %% tags=["remove-input"]
rows = [
    [name, benchmark, str(len(envs)), ", ".join(dict.fromkeys(envs))] for name, (benchmark, envs) in SEQUENCES.items()
]
book.Table([["sequence", "benchmark", "length", "tasks"], *rows], "Every built-in sequence", folded=True)

# %% [markdown]
# ## Table 5: hyper-parameters
#
# The `paper` column is the paper's Table 5, and follows the authors' release where that table is silent. The others are
# our smaller [presets](../guide/presets.md). The values are those for Continual World's tasks, and `--set NAME=VALUE` changes any
# row.

# %% tags=["remove-input"]
rows = [[name, *rest] for name, _, *rest in option_rows()]  # without `smoke`
book.Table(rows, "Table 5, and our presets", cards=True)
