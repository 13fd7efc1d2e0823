# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Does SSDE hold up?
#
# An independent check of [*Plasticity from Structured Sparsity*](https://openreview.net/forum?id=3ENBquM4b4), whose
# method, SSDE, teaches one network ten robot tasks in turn.

# %% tags=["parameters", "remove-cell"]
seed = 0  # of the dictionaries
sequence = "cw10"
layers = 4
width = 1024
preset = None  # None takes the experiment's own
seeds = None  # likewise
results = "results"  # the folder to read runs from
train = False  # train the missing runs, in `out`
out = "runs"
data = None  # the folder of GRAPA's images, for training

# %% tags=["remove-input"]
from ssde import book
from ssde.book import animation
from ssde.book.overview import Overview

overview = Overview(book.check_parameters(globals()))
book.answer((overview.answer(), ""), *overview.points())
book.picture(
    overview.figure(),
    "answer",
    "The paper's effect and ours, with its interval, for each of eleven comparisons",
    caption="The paper's eleven main comparisons. An effect is a difference in final success rate or in forward "
    "transfer, and above 0 it favours SSDE. The paper's stand only beside ours on the same tasks. n counts seeds.",
)
for point in overview.qualifications():
    book.show(book.Text(" ".join(point)))

# %% [markdown]
# **The study on the paper's own tasks has only begun.** Above, brackets are 90% intervals, and need three seeds. Our
# learner is smaller than the paper's, and trains for [about a quarter of its steps](calibration.ipynb).
#
# **Most chapters still show runs on [stand-in tasks](../differences.md#the-stand-in-tasks), which do not test the order of
# the methods.** They have three faults. Hammer's reward did not pay for driving the nail, and stick-pull's target is half
# as wide. Their CoTASP was stronger than the one that the paper beat. And all methods that keep their tasks end about
# level. Those runs decide no claim.
#
# ## One network, ten tasks
#
# SSDE reads a sentence about each new task, and gives the task a part of the network. What a task has trained is then
# frozen, and later tasks may borrow it. [How SSDE works](method.ipynb) explains this from the start.

# %% tags=["remove-input"]
animation.show()

# %% [markdown]
# ## The claims
#
# Code computes each verdict from the records of real runs, by [rules that were fixed
# before the study](../guide/results.md#verdicts), on SSDE as its authors' code has it. A comparison with fewer than five seeds a side is inconclusive, whatever
# its numbers. The seeds of [the study](../guide/sweeps.md#the-study) were fixed in advance too.

# %% tags=["remove-input"]
book.show(overview.table())

# %% [markdown]
# ## Where to go next
#
# - To find our version of one of the paper's tables or figures, see [the map](../map.md).
# - To choose a method for your own problem, see [What should you use?](advice.ipynb)
# - To judge how far to trust this, see [the differences from the paper](../differences.md).
# - To run it, [get the code](../code.md). The [quickstart](quickstart.ipynb) trains SSDE in a minute or two, and you
#   can [test your own method](../guide/own-method.md) against the book's runs.
# - One chapter checks a second paper, [GRAPA](grapa.ipynb), which shares one network among image tasks.
