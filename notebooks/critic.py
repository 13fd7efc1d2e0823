# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # What carries transfer?

# %% tags=["parameters", "remove-cell"]
preset = None  # None takes the experiment's own
seeds = None  # likewise
results = "results"  # the folder to read runs from
train = False  # train the missing runs, in `out`
out = "runs"

# %% tags=["remove-input"]
from ssde import book
from ssde.analysis import intervals, metrics
from ssde.analysis.plots.comparisons import seed_dots
from ssde.book import sentences

study = book.Study(book.check_parameters(globals()), "critic")
main, critic, warm_up = (
    study.setting("cw10-mw3", "matched"),
    {"protocol.reset_critic": False},
    {"ssde.explore_with_earlier": True},
)
cells = {
    "SSDE as printed": main.find("ssde"),
    "with the critic kept": main.find("ssde", critic),
    "with warm-up by earlier policies": main.find("ssde", warm_up),
    "with both": main.find("ssde", critic | warm_up),
}
effects = intervals.two_factors(*(metrics.area(g).per_seed for g in cells.values())) if all(cells.values()) else None
book.answer(*sentences.factors(effects, ("keeping the critic", "warm-up by earlier policies"), main))

# %% [markdown]
# > The runs marked `cw10-mw3` are on [stand-ins for the paper's tasks](../differences.md#the-stand-in-tasks), which have three
# > known faults. They say little about the order of the methods, and decide no claim.
#
# Published forward transfer is large where the critic is kept from task to task, and near 0 where it is reset. But those
# studies also differ in their rewards. [Table 3](cw10.ipynb) has the same fault: ClonEx keeps its critic and explores
# with its earlier policies, while SSDE as printed does neither.
#
# So we cross the two for SSDE, and change nothing else:
#
# | change | what happens when a task begins | option |
# | --- | --- | --- |
# | the critic is kept | The previous task's critic goes on learning, in place of a new one. | `protocol.reset_critic=false` |
# | warm-up by earlier policies | Until learning starts, each action comes from a randomly chosen earlier task's policy, and is not uniform. | `ssde.explore_with_earlier=true` |
#
# ## The four combinations

# %% tags=["remove-input"]
book.show(study.scores(main, cells | study.own(main), "SSDE with each change", "AUC", "FT", "P"))
if len(finished := {name: group for name, group in cells.items() if group}) > 1:
    book.picture(
        seed_dots(finished, str(main)),
        "critic-scores",
        "Final success and the mean height of the learning curves, for each combination and seed",
        caption=f"P and AUC on {main}. A dot is a seed, a bar the mean, and a line its 90% interval.",
    )

# %% [markdown]
# ## Each one's share of the AUC
#
# A change's share is the mean of its two gains: without the other change, and with it. The two shares add up to the
# gain from both. The interaction is how much more either gains once the other is there.

# %% tags=["remove-input"]
if effects:
    names = "the kept critic's share", "the warm-up's share", "their interaction"
    rows = [["effect", "n", "in AUC"], *([name, str(e.n), e.text(3)] for name, e in zip(names, effects, strict=True))]
    book.show(book.Table(rows, f"Effects on the AUC: {main}", study.seeds()))
else:
    book.not_run("The shares")

# %% [markdown]
# ## Does this explain the gap to the paper?

# %% tags=["remove-input"]
if effects and (printed := study.paper.find("SSDE", "P", main.sequence)):
    best = max(cells, key=lambda name: cells[name].scores.final.mean())
    success = metrics.performance(cells[best]).estimate
    book.conclusion(
        success.high is not None and success.high < printed.value,
        f"No. The best of the four in final success is the row '{best}', at {success.text()} "
        f"{sentences.scale(main, cells[best])}, where the paper has {printed.value:.2f}.",
    )

# %% [markdown]
# ## Limits
#
# SSDE's critic has one head, so a kept critic starts with the previous task's values. ClonEx's has a new head for each
# task, and may gain more. The first task has nothing before it, so it dilutes every effect by a tenth.
#
# The first row's runs are those of Table 3. If they were an unlucky draw, which [their ablations](ablations.ipynb)
# suggest, both shares are too high and the interaction too low.

# %% [markdown]
# ## Rerun this chapter

# %% tags=["remove-input"]
study.rerun()
