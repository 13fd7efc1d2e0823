# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # What should you use?

# %% tags=["parameters", "remove-cell"]
preset = None  # None takes the experiment's own
seeds = None  # likewise
results = "results"  # the folder to read runs from
train = False  # train the missing runs, in `out`
out = "runs"

# %% tags=["remove-input"]
from ssde import book
from ssde.analysis import metrics
from ssde.book import advice, sentences

parameters = book.check_parameters(globals())
study = book.Study(parameters, "advice")
main = study.setting("cw10-mw3", "matched")
groups = study.finished(main)
sizes = book.Study(parameters.model_copy(update={"train": False}), "size").setting("cw10-mw3", "matched")
book.answer(*advice.recommendations(groups, main), *advice.without_sharing(groups, sizes))
if missing := [name for name, group in study.methods(main).items() if not group]:
    book.show(book.Text(f"Not run yet, and so not among the choices: {sentences.listed(missing)}."))

# %% [markdown]
# > The runs marked `cw10-mw3` are on [stand-ins for the paper's tasks](../differences.md#the-stand-in-tasks), which have three
# > known faults. They say little about the order of the methods, and decide no claim.
#
# The first four recommendations follow from one rule. Of the methods that meet the need and have five seeds, take the
# one with the best score, and all whose gap to it has a 90% interval that holds 0. Of those, choose the one with the
# fewest parameters, and then the least old data. The rest are listed from the highest score down. Multi-task learning is
# never chosen, since it needs all tasks at once.
#
# The rule takes each method at the preset's width, so which one is smallest is partly our choice.
# [Other widths](size.ipynb) show how little room each really needs, and the last point comes from them.
#
# ## Every method

# %% tags=["remove-input"]
if groups:
    left_out = metrics.left_out_of_transfer(groups.values(), main.at_preset)
    book.picture(
        advice.figure(groups, main),
        "advice-methods",
        "Five panels with a row for each method: success, transfer, parameters, old data and CPU time",
        caption=f"What each method gives and costs on {main}. A dot is a seed, and a line the 90% interval. {left_out}",
    )
    book.show(book.Table(advice.table(groups, main), f"Every method: {main}. {left_out}", study.seeds()))
else:
    book.not_run("The comparison")

# %% [markdown]
# "Single-task" is a separate small network for each task. Old data counts the transitions or states that are still held
# when the run ends. CoTASP and SSDE as released hold none then, but each reads the previous task's states once, as the
# next task begins.
#
# ## Limits
#
# This is one sequence of ten tasks, with [small networks and a short budget](scale.ipynb), and every method is told
# which task it faces. "Not clearly behind" does not mean equal: with few seeds, a real gap can hide in the interval. CPU
# times come from machines of several speeds, so only large differences count. PackNet must know the number of tasks in
# advance, and SSDE and CoTASP need a sentence about each. [SSDE+](plus.ipynb) was tuned on these tasks, which favours
# it.
#
# To place a method of your own among these, see [Your own method](../guide/own-method.md).

# %% [markdown]
# ## Rerun this chapter

# %% tags=["remove-input"]
study.rerun()
