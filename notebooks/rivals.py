# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Four later rivals

# %% tags=["parameters", "remove-cell"]
preset = None  # None takes the experiment's own
seeds = None  # likewise
results = "results"  # the folder to read runs from
train = False  # train the missing runs, in `out`
out = "runs"

# %% tags=["remove-input"]
from ssde import book
from ssde.analysis import tables
from ssde.analysis.paper import LATER, NAMES
from ssde.analysis.plots.comparisons import seed_dots
from ssde.book import sentences

study = book.Study(book.check_parameters(globals()), "rivals")
main = study.setting("cw10-mw3", "matched")
ssde, later = main.find("ssde"), {NAMES[method]: main.find(method) for method in LATER}
book.answer(*(sentences.against_ssde(main, method) for method in LATER))

# %% [markdown]
# > The runs marked `cw10-mw3` are on [stand-ins for the paper's tasks](../differences.md#the-stand-in-tasks), which have three
# > known faults. They say little about the order of the methods, and decide no claim.
#
# The paper's Table 3 lacks four methods that a reviewer would ask for today. They run here with the same learner, steps
# and evaluation episodes as [the main comparison](cw10.ipynb).
#
# | method | idea | size | old data |
# | --- | --- | --- | --- |
# | [Reset & Distill](https://arxiv.org/abs/2403.05066) | A wholly new agent, the teacher, learns each task. One student then copies it, while it rehearses stored states of the earlier tasks. | fixed | states |
# | [Progressive Networks](https://arxiv.org/abs/1606.04671) | Each task gets a new network, whose second layer also reads the frozen first layer of every earlier one. | grows | none |
# | [CompoNet](https://arxiv.org/abs/2506.14811) | Each task gets a new module, which weighs the actions that the frozen earlier modules propose, and corrects the result. | grows | none |
# | [RECALL](https://arxiv.org/abs/2311.11557) | Every update replays old transitions beside new ones, with each task's values standardised. A task starts from the heads of the earlier one that does best on it. | fixed | all of it |
#
# ## The comparison

# %% tags=["remove-input"]
book.show(study.scores(main, study.methods(main), "The later methods", "P", "F", "FT", "AUC"))
if ssde and any(later.values()):
    book.picture(
        seed_dots(study.finished(main), str(main)),
        "rivals-scores",
        "Final success and the mean height of the learning curves, for each method and seed",
        caption=f"P and AUC on {main}. A dot is a seed, a bar the mean, and a line its 90% interval.",
    )
    book.show(book.Table(tables.leads(ssde, later), f"SSDE's lead over each: {main}", study.seeds(), folded=True))

# %% [markdown]
# ## How ours differ from the originals
#
# All four use our actor's layers, and the preset's widths and learning rate.
#
# | option for `--method` | how ours differs |
# | --- | --- |
# | `reset-distill` | The student learns from the states in the teacher's replay buffer, so it costs no further step. The original collects new ones. A task's learning curve is the teacher's but for its last point, so its true FT is about 0. |
# | `progressive` | The connections between columns are plain matrices, with no adapter layer. In a deeper actor they still reach only the second layer. |
# | `componet` | Its keys have no bias, which the softmax would cancel. |
# | `recall` | A batch has an equal number of rows from each earlier task. Each earlier head is tried for one episode, which counts among the task's steps. PopArt's moments are copied with the heads. |
#
# ## Limits
#
# They have their published coefficients. Unlike [Table 3's baselines](baselines.ipynb#coefficients), they have had no
# search at our budget. RECALL keeps its critics from task to task, and the other three do not. [The next
# chapter](critic.ipynb) measures what that alone is worth to SSDE.
#
# The updates of Progressive Networks, CompoNet and RECALL cost more with each task. `--dry-run` times the second task's,
# so its estimate for them is too low.

# %% [markdown]
# ## Rerun this chapter

# %% tags=["remove-input"]
study.rerun()
