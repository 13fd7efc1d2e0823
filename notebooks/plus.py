# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Can SSDE be made better?

# %% tags=["parameters", "remove-cell"]
preset = None  # None takes the experiment's own
seeds = None  # likewise
results = "results"  # the folder to read runs from
train = False  # train the missing runs, in `out`
out = "runs"

# %% tags=["remove-input"]
from dataclasses import replace

from ssde import book
from ssde.analysis import tables
from ssde.analysis.plots import curves
from ssde.book import plus

parameters = book.check_parameters(globals())
study = book.Study(parameters, "plus")
main, hard = study.setting("cw10-mw3", "matched"), study.setting("reset-distill-hard", "matched")
found = plus.outcome(main)
stored = parameters.model_copy(update={"train": False})
methods, variants = (book.Study(stored, name).setting("cw10-mw3", "matched") for name in ("advice", "critic"))
others = {
    "SSDE with the warm-up alone": variants.find("ssde", {"ssde.explore_with_earlier": True}),
    "SSDE as released": methods.find("ssde-released"),
    "PackNet": methods.find("packnet"),
    "independent agents": main.find("single-task"),
}
book.answer(plus.on_its_aims(found), *plus.on_other_choices(main, others), plus.on_other_tasks(plus.outcome(hard)))

# %% [markdown]
# > The runs marked `cw10-mw3` are on [stand-ins for the paper's tasks](../differences.md#the-stand-in-tasks), which have three
# > known faults. They say little about the order of the methods, and decide no claim.
#
# SSDE hands [little from one task to the next](transfer.ipynb#why-it-comes-out-so). SSDE+ (`--method ssde-plus`) is our
# attempt to hand on more. It is not the paper's method, and it counts towards no verdict. It keeps SSDE's masks and
# frozen weights, so it never forgets, and it stores no old data.
#
# ## What it changes
#
# It is the variant with the highest AUC in [our tuning](#what-was-tried). Earlier policies act in
# [each task's warm-up](critic.ipynb), and no units are reset.

# %% tags=["remove-input"]
book.show(book.Text("SSDE+ is SSDE with these options:", code=plus.options()))

# %% [markdown]
# ## Two ideas that it leaves out
#
# Besides SSDE's own switches and a narrower network, we tried two new parts. Neither raised the AUC in tuning. Guidance
# starts a task near the earlier policy that suits it best:
#
# 1. As a task begins, each earlier policy acts for one episode, and the best one for at least three more. These count
#    among the task's steps. The one with the highest mean return is the guide.
# 2. The actor's loss gains the squared distance between its own mean action and the guide's, on the new task's states.
#    Its weight is `ssde.guidance` times SAC's temperature, so that it follows the scale of the rewards.
# 3. That weight falls to 0 over the share `ssde.guide_until` of the task. With `ssde.guide_if_behind`, it is also 0
#    whenever the task's own last three episodes earned more on average than the guide's did.
#
# With `ssde.explore_with_earlier`, the [warm-up by earlier policies](critic.ipynb) comes first, and the trials follow
# it while learning begins.
#
# Policy reuse (Fernández and Veloso, 2006) lets earlier policies go on acting after the warm-up. In some episodes a
# random one of them makes half the decisions, and the task's own policy the rest. The chance of such an episode falls
# linearly from 1 to 0 over the share `ssde.reuse_until` of the task. All of these options work on `ssde` too.

# %% [markdown]
# ## The aims
#
# There are four, all fixed before the first reported run: a higher AUC than SSDE's and an FT above 0, each with its
# interval clear of 0; a mean P no lower than SSDE's; and no more parameters.


# %% tags=["remove-input"]
def compare(setting):
    book.show(study.scores(setting, study.methods(setting), "SSDE+ beside the others", "P", "F", "FT", "AUC"))
    if plus.outcome(setting):
        book.picture(
            curves.each_task(list(study.finished(setting).values())),
            f"plus-{setting.sequence}",
            "A panel for each task, with the learning curves of SSDE+, SSDE and independent agents",
            caption=f"Learning curves on {setting}. A line is the mean over seeds, and a band its 90% interval.",
        )


if found:
    book.show(book.Table(plus.aims_table(found), f"SSDE+ against its aims {found.source}", study.seeds(main)))
compare(main)

# %% [markdown]
# ## Where its lead comes from
#
# The aims set SSDE+ against SSDE as printed. A user has other choices too, and two of them share its warm-up.

# %% tags=["remove-input"]
if found:
    ours = main.find("ssde-plus")
    shown = replace(main, groups=(ours, *filter(None, others.values())))
    book.show(book.Table(tables.leads(ours, others), f"SSDE+'s lead over each: {main}", study.seeds(shown)))
    book.show(book.Text(plus.on_its_best_task(main)))
else:
    book.not_run("The comparison")

# %% [markdown]
# ## Tasks that it was not tuned on
#
# The authors of [Reset & Distill](rivals.ipynb) built a sequence of eight tasks in which earlier ones hinder later ones.
# It has the v2 rewards, where SSDE+ was tuned under v1. A method that leans on earlier tasks has most to lose here.

# %% tags=["remove-input"]
compare(hard)
if warning := plus.on_the_ceiling(hard):
    book.show(book.Text(warning))

# %% [markdown]
# ## What was tried
#
# These are all the tuning runs. Their seeds start at 100, and no result above uses them. The budget is five hours of
# one core.

# %% tags=["remove-input"]
tuning = book.Study(parameters.model_copy(update={"seeds": None, "train": False}), "plus_tuning")
tried = tuning.setting("cw10-mw3", "matched")
if tried.groups:
    hours = sum(run.record["cpu_seconds"] for run in tuning.runs) / 3600
    title = f"{len(tuning.runs)} tuning runs, in {hours:.1f} hours of one core: {tried}"
    book.show(book.Table(plus.tuning_table(tried), title, tuning.seeds()))
else:
    book.not_run("The tuning")

# %% [markdown]
# ## Limits
#
# SSDE+ was tuned on the ten tasks that it is judged on, though with other seeds, and SSDE was not tuned at all. With so
# few seeds a variant, the order in the tuning table is partly luck, and its best score is too high. The choice of what
# to try drew on [the ablations](ablations.ipynb) and the tests of [transfer](critic.ipynb) and [size](size.ipynb), which
# use the reported seeds.
#
# SSDE's runs are those of Table 3. If they were an unlucky draw, which their ablations suggest, SSDE+'s lead over them
# is too high.

# %% [markdown]
# ## Rerun this chapter

# %% tags=["remove-input"]
study.rerun()
