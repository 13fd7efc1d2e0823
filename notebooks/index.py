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
# [SSDE](https://openreview.net/forum?id=3ENBquM4b4) teaches one network a sequence of robot tasks. It gives each task a
# sparse sub-network, chosen from the task's description, and it resets units that stop responding. This book checks the
# paper's claims with an independent implementation. Code computes every verdict below from the records of real runs.
# Claims 17 to 20 are a second paper's: [GRAPA](grapa.ipynb), which shares one network among image tasks.
#
# **Our runs are far smaller than the paper's**, so every verdict from them is about that smaller scale. A comparison
# needs five seeds a side, and is inconclusive with fewer. Start with the
# [quickstart](quickstart.ipynb), or see [how we differ](../differences.md) and
# [how a verdict is reached](../guide/results.md#verdicts).

# %% tags=["parameters", "hide-cell"]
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
from ssde.analysis import tables
from ssde.book.overview import all_findings

findings = all_findings(book.check_parameters(globals()))
book.Table(tables.at_a_glance(findings))

# %% [markdown]
# ## The evidence
#
# These are the figures that decide. The chapters add other settings and the area under the learning curves. Brackets
# are 90% intervals over seeds. "P over X" is SSDE's final success rate minus X's, and FT is forward transfer. Runs marked
# "earlier code" are [kept until the study replaces them](../guide/records.md#fresh-stale-and-unknown).

# %% tags=["remove-input"]
book.Table(tables.findings(finding for finding in findings if not finding.evidence))

# %% [markdown]
# | claims | chapter |
# | --- | --- |
# | 1 to 4 | [Ten tasks](cw10.ipynb), [twenty tasks](cw20.ipynb) |
# | 5 | [Forward transfer](transfer.ipynb) |
# | 6 | [Allocation time](allocation_time.ipynb) |
# | 7, 8 | [Utilization](utilization.ipynb) |
# | 9 | [Similarity](similarity.ipynb) |
# | 10, 11 | [Ablations](ablations.ipynb) |
# | 12 | [Beta and tau](sensitivity.ipynb) |
# | 13 | [Dormancy](dormancy.ipynb) |
# | 14, 15 | [Brax](brax.ipynb) |
# | 16 | [Cost](cost.ipynb) |
# | 17 to 20 | [GRAPA](grapa.ipynb) |
