# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # A budget as hard as the paper's

# %% tags=["parameters", "remove-cell"]
preset = None  # None takes the experiment's own
seeds = None  # likewise
results = "results"  # the folder to read runs from
train = False  # train the missing runs, in `out`
out = "runs"

# %% tags=["remove-input"]
import pandas as pd

from ssde import book
from ssde.analysis import metrics
from ssde.analysis.plots.curves import against_published
from ssde.book import places
from ssde.tasks.continual_world import PREFIX, ContinualWorld

study = book.Study(book.check_parameters(globals()), "calibration")
(setting,) = study.settings
by_budget = {group.config["steps_per_task"]: group for group in setting.groups}
chosen = ContinualWorld().preset_values("matched")["steps_per_task"]
published = places.continual_world()
theirs, point = published.groupby("task")["success"].last(), None
if group := by_budget.get(chosen):
    ours = metrics.performance(group)
    how = "about as hard" if 0.74 <= ours.estimate.value <= 0.80 else "not as hard"
    point = (
        f"With {chosen:,} steps a task, the ten tasks are {how} for our learner as they were for the paper's.",
        f"A fresh agent for each task ends at a P of {ours.estimate.text()} over {len(group.runs)} tuning seeds. "
        f"Continual World's ends at {theirs.mean():.2f}, after a million steps a task.",
    )
book.answer(point)

# %% [markdown]
# A method's lead can only show where tasks are hard enough to fail. Our learner is much quicker than the paper's, and
# under the later rewards every good method [ends near 1](cw10.ipynb#table-2-the-later-rewards). So the main comparison
# has the paper's own tasks, and the [`matched` preset](../guide/presets.md) stops where fresh agents (`single-task`) end
# CW10-v1 between 0.74 and 0.80. That budget was chosen on tuning seeds, without looking at any other method.
#
# ## The budget

# %% tags=["remove-input"]
rows = [["steps a task", "n", "P", "each seed's P", "AUC"]]
for steps, tried in sorted(by_budget.items()):
    found = metrics.performance(tried)
    each = ", ".join(f"{value:.2f}" for value in found.per_seed)
    rows.append([f"{steps:,}", str(len(tried.runs)), found.estimate.text(), each, metrics.area(tried).estimate.text()])
book.Table(rows, f"Fresh agents: {setting}, stopped early", study.seeds())

# %% [markdown]
# ## Task by task

# %% tags=["remove-input"]
if group:
    book.picture(
        against_published(group, published, 1_000_000, "Continual World's reference (1M steps)"),
        "calibration",
        "Ten panels with each task's learning curve beside Continual World's",
        caption="Thin lines are our seeds. The dashed points are Continual World's single-task SAC (Wolczyk et al., "
        "2021), over 100 seeds. They were read off its published figure, and may be off by about 0.03.",
    )
    gaps = (pd.Series(ours.per_task, [task.removeprefix(PREFIX) for task in group.tasks]) - theirs).sort_values(
        kind="stable"
    )
    ends = [f"{gaps.iloc[end]:+.2f} on {gaps.index[end]}" for end in (0, -1)]
    book.show(book.Text(f"Only the mean is matched. Our success minus theirs runs from {ends[0]} to {ends[1]}."))
else:
    book.not_run("The matched budget")

# %% [markdown]
# ## Limits
#
# Five seeds leave the mean uncertain, as its interval shows.
# Continual World scores sampled actions, and we score mean actions. Equal difficulty is also not equal scale. SSDE's
# resets leave far fewer updates to recover in, and our held actions and short horizon may remove the very failure
# that the resets are for.

# %% [markdown]
# ## Rerun this chapter

# %% tags=["remove-input"]
study.rerun()
