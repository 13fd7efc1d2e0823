# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Does scale change the answer?

# %% tags=["parameters", "remove-cell"]
preset = None  # None takes the experiment's own
seeds = None  # likewise
results = "results"  # the folder to read runs from
train = False  # train the missing runs, in `out`
out = "runs"

# %% tags=["remove-input"]
import numpy as np

from ssde import book
from ssde.analysis import metrics
from ssde.analysis.plots import curves
from ssde.book import places, sentences
from ssde.book.scale import RIVALS, Scale
from ssde.book.stick_pull import TASK

scale = Scale(book.check_parameters(globals()))
study = scale.study
alone, learns = study.setting("window-close-v1", "paper"), None
if group := next(iter(alone.groups), None):
    steps, success = group.config["steps_per_task"], metrics.performance(group).estimate
    published = places.continual_world().query("task == 'window-close' and step <= @steps")
    theirs = published.tail(1).itertuples()
    learns = (
        f"With the paper's own networks and settings, SSDE {'learns' if success.value > 0.5 else 'fails'} one easy task.",
        f"Its success rate on window-close is {success.text()} after {steps:,} steps {sentences.scale(alone, group)}."
        + "".join(f" Continual World's SAC has {each.success:.2f} after {each.step:,}." for each in theirs),
    )
book.answer(scale.shortfall(), *scale.points(), learns)

# %% [markdown]
# > The runs marked `cw10-mw3` are on [stand-ins for the paper's tasks](../differences.md#the-stand-in-tasks), which have three
# > known faults. They say little about the order of the methods, and decide no claim.
#
# The stand-in tasks are about as hard for a fresh agent as the paper's were, but equal difficulty is not
# equal scale. SSDE has far fewer updates in which to recover from each reset. And our learner has aids that the paper's
# lacks, which may remove the very failure that the resets are for. So we take a step towards the paper in each
# direction, and see which way SSDE's lead moves.
#
# | | steps a task | protocol |
# | --- | --- | --- |
# | the main comparison | 104,000 | distances between hand, object and goal; an action held for 4 steps; discount 0.9 |
# | a longer budget | 160,000 | the same |
# | a protocol nearer the paper's | 104,000 | the raw observation; an action held for 2 steps; discount 0.98 |
# | the paper | 1,000,000 | the raw observation; an action at every step; discount 0.99 |
#
# ## SSDE's lead at each scale
#
# The change in a lead is its value in that row, less its value in the main comparison. Its interval counts the seeds of
# all four groups.

# %% tags=["remove-input"]
book.show(scale.table())
if figure := scale.figure():
    book.picture(
        figure,
        "scale-leads",
        "SSDE's lead over CoTASP and over independent agents, a row for each scale",
        caption=f"SSDE's lead in final success on {scale.base.setting.sequence}. n counts seeds.",
    )

# %% [markdown]
# ## Why it comes out so
#
# If our aids hid SSDE's advantage, taking them away should cost its rivals more than it costs SSDE.

# %% tags=["remove-input"]
nearer, methods = scale.others[-1], {"ssde": "SSDE"} | RIVALS
if all(changes := [scale.change(nearer, rival) for rival in RIVALS]):
    aided, without = ([condition.find(method) for method in methods] for condition in (scale.base, nearer))
    costs = [metrics.performance_difference(*pair) for pair in zip(aided, without, strict=True)]
    each_cost = sentences.listed(f"{name} {cost.text()}" for name, cost in zip(methods.values(), costs, strict=True))
    book.conclusion(
        all(cost.side > 0 and cost.value >= costs[0].value for cost in costs)
        and not any(change.side for change in changes),
        f"In final success it costs {each_cost} {sentences.scale(nearer.setting, *without)}. So the aids help all three. "
        "SSDE loses the least, which leans the paper's way, but by no more than luck could give.",
    )
    best = np.max([metrics.performance(group).per_task for group in without], axis=0)
    hardest = best.argsort(kind="stable")[:3]
    names = [without[0].tasks[task] for task in hardest]
    book.conclusion(
        TASK in names and best[hardest].max() < 0.25,
        f"But that test is a weak one. Without the aids, none of the three averages over {best[hardest].max():.2f} on "
        f"{sentences.listed(names)}, so those tasks leave little lead to see. The paper's example of what the resets "
        f"mend is {TASK}.",
    )
else:
    book.not_run("The protocol nearer the paper's")

# %% [markdown]
# ## Does the paper's own learner work here?
#
# One run uses the [`paper` preset](../guide/presets.md), with Table 5's networks and settings, on window-close alone
# for a fifth of the paper's steps. It checks that the preset learns at all. The resets keep their number, so they come
# five times as often as in the paper. [The calibration](calibration.ipynb) gives the source of Continual World's curve.

# %% tags=["remove-input"]
if group:
    book.picture(
        curves.against_published(group, published, steps, "Continual World's reference"),
        "scale-paper",
        "The success rate on window-close along one run, beside Continual World's single-task SAC",
        caption=f"SSDE over {steps:,} steps {sentences.scale(alone, group)}. The points are Continual World's "
        "single-task SAC at the same steps: a mean of 100 seeds, in the older simulator.",
    )
else:
    book.not_run("The paper's learner")

# %% [markdown]
# ## Limits
#
# Both steps are short beside the distance to the paper, and neither widens the networks. A lead can also shrink because
# every method nears a success rate of 1, or of 0, so read each P beside it. Only [the full
# scale](../guide/notebooks.md#the-whole-book-from-your-runs) can settle the question.

# %% [markdown]
# ## Rerun this chapter

# %% tags=["remove-input"]
study.rerun()
