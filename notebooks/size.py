# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # What does a parameter buy?

# %% tags=["parameters", "remove-cell"]
preset = None  # None takes the experiment's own
seeds = None  # likewise
results = "results"  # the folder to read runs from
train = False  # train the missing runs, in `out`
out = "runs"

# %% tags=["remove-input"]
from ssde import book
from ssde.analysis import metrics
from ssde.analysis.paper import LATER, NAMES
from ssde.analysis.plots.comparisons import along_size
from ssde.book import sentences

study = book.Study(book.check_parameters(globals()), "size")
main = study.setting("cw10-mw3", "matched")
widths = {"ssde": "sac.sparse_width", "packnet": "sac.dense_width", "single-task": "sac.dense_width"}
sizes = {method: main.along(method, widths.get(method, "sac.dense_width")) for method in (*widths, *LATER)}
sizes = {method: groups for method, groups in sizes.items() if groups}
points = [sentences.growing(list(sizes[method].values()), main) for method in widths if method in sizes]
smallest = {method: groups[min(groups)] for method, groups in sizes.items() if len(groups) > 1}
if separate := smallest.pop("single-task", None):
    points += [sentences.sharing(group, separate, main) for group in smallest.values()]
book.answer(*points)

# %% [markdown]
# > The runs marked `cw10-mw3` are on [stand-ins for the paper's tasks](../differences.md#the-stand-in-tasks), which have three
# > known faults. They say little about the order of the methods, and decide no claim.
#
# Sharing one network among tasks is meant to save parameters. The plain alternative is a separate small network for each
# task ("Single-task"). To see what sharing buys, we give SSDE, PackNet and those independent agents three widths each,
# over about the same range of sizes. The [later methods](rivals.ipynb) have one size each.
#
# A method's size is the count of numbers that it needs to act on every task. It leaves out the critics, which only
# learning needs, and the masks.
#
# ## Success against size

# %% tags=["remove-input"]
if sizes:
    book.picture(
        along_size({method: list(groups.values()) for method, groups in sizes.items()}, str(main)),
        "size-success",
        "Final success against the number of parameters, with a line through each method's sizes",
        caption=f"P against size on {main}. Small dots are seeds, and an upright line is the 90% interval. "
        "Methods of one size stand side by side.",
    )
    rows = [["method", "width", "n", "parameters", "P", "AUC"]]
    for method, groups in sizes.items():
        for width, group in groups.items():
            count = f"{metrics.parameters(group).estimate.value:,.0f}"
            scores = (measure(group).estimate.text() for measure in (metrics.performance, metrics.area))
            rows.append([NAMES[method], str(width), str(len(group.runs)), count, *scores])
    book.show(book.Table(rows, f"Each size: {main}", study.seeds()))
else:
    book.not_run("Success against size")

# %% [markdown]
# ## Limits
#
# Only the actor's width changes. The critics and the learning rate stay as the preset has them, and were tuned at its
# own widths. If the smallest networks already suffice, this test cannot show what sharing would buy where room is
# scarce. SSDE's count includes the weights that [no task uses](utilization.ipynb), which need not be stored.

# %% [markdown]
# ## Rerun this chapter

# %% tags=["remove-input"]
study.rerun()
