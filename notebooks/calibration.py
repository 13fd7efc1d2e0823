# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # A budget as hard as the paper's
#
# A method's lead can only show where tasks are hard enough to fail. The paper worked on Continual World, where
# independent SAC agents succeed about three times in four after 1M steps a task. Our learner is much quicker, and at the
# `laptop` preset every good method ends near 1.
#
# So the `matched` preset stops `laptop`'s learner early, at a budget where our independent agents (`single-task`) end
# CW10-v1 between 0.74 and 0.80. It was chosen on tuning seeds, without looking at any other method.

# %% tags=["parameters"]
preset = None  # None takes the experiment's own
seeds = None  # likewise
results = "results"  # the folder to read runs from
train = False  # train the missing runs, in `out`
out = "runs"

# %% tags=["hide-input"]
import pandas as pd

from ssde import book
from ssde.analysis import metrics
from ssde.analysis.plots.curves import against_published
from ssde.book import places
from ssde.config.presets import PRESETS

study = book.Study(book.check_parameters(globals()), "calibration")
(setting,) = study.settings
by_budget = {group.config["steps_per_task"]: group for group in setting.groups}
chosen = PRESETS["matched"]["steps_per_task"]
published = pd.read_csv(places.root() / "results/paper/continual_world.csv")

# %% [markdown]
# ## The budgets that were tried
#
# P is the mean success rate over the ten tasks at their end, and AUC the mean height of their learning curves.

# %% tags=["hide-input"]
rows = [["steps a task", "n", "P", "each seed's P", "AUC", ""]]
for steps, group in sorted(by_budget.items()):
    found, area = metrics.performance(group), metrics.area(group)
    each = ", ".join(f"{value:.2f}" for value in found.per_seed)
    rows.append(
        [
            f"{steps:,}",
            str(len(group.runs)),
            found.estimate.text(),
            each,
            area.estimate.text(),
            "matched" * (steps == chosen),
        ]
    )
book.show(book.Table(rows, f"Independent agents: {setting}"))
book.Text(f"Continual World's own reference ends at {published.groupby('task')['success'].last().mean():.2f}.")

# %% [markdown]
# ## Task by task
#
# Thin lines are seeds. The dashed points are Continual World's single-task SAC (Wolczyk et al., 2021), over 100 seeds.
# They were read off that benchmark's published figure, and may be off by about 0.03.

# %% tags=["hide-input"]
if group := by_budget.get(chosen):
    figure = against_published(group, published, 1_000_000, "Continual World's reference (1M steps)")
    book.picture(figure, "calibration", "Each task's learning curve at the matched budget, beside Continual World's")
else:
    book.not_run("The matched budget")

# %% [markdown]
# ## How we differ
#
# Only the mean is matched: a task may be easier or harder here than it was there. Continual World scores sampled actions,
# and we score mean actions. Equal difficulty is also not equal scale. SSDE's resets leave far fewer updates to recover in,
# and our relative features and held actions may remove the very failure that the resets are for.

# %% tags=["hide-input"]
study.rerun()
