# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Ten tasks, every method

# %% tags=["parameters", "remove-cell"]
preset = None  # None takes the experiment's own
seeds = None  # likewise
results = "results"  # the folder to read runs from
train = False  # train the missing runs, in `out`
out = "runs"

# %% tags=["remove-input"]
from dataclasses import replace

import numpy as np

from ssde import book
from ssde.analysis import claims, intervals, metrics, tables
from ssde.analysis.comparison import comparison
from ssde.analysis.paper import NAMES, TABLE_3
from ssde.analysis.plots import comparisons, curves
from ssde.analysis.ranking import ranking
from ssde.book import sentences
from ssde.book.stick_pull import LEARNED, TASK

given = book.check_parameters(globals())
study, real = book.Study(given, "cw10"), book.Study(given, "cw10", earlier=False)
v1, v2 = study.setting("cw10-v1", "matched"), study.setting("cw10", "laptop")
others, found = study.others(v1, v2), claims.from_runs(study.settings, study.paper, [1, 2, 3, 4])
book.answer(
    sentences.forgetting(found, real),
    sentences.rivals(found),
    sentences.claim(
        sentences.deciding(found, "4"),
        "it beats the best of each other family of methods",
        "Its lead is",
        *("over EWC", "over ClonEx-SAC", "over MTL+PopArt"),
    ),
    sentences.independent_agents(real),
    sentences.need_for_plasticity(real),
)


def show_scores(study, setting, groups, title):
    book.show(study.scores(setting, groups, title, "P", "F", "FT", "AUC"))
    if len(groups := study.finished(setting)) > 1:
        book.picture(
            comparisons.seed_dots(groups, str(setting)),
            f"{setting.sequence}-{setting.preset}-scores",
            "Final success and the mean height of the learning curves, for each method and seed",
            caption=f"P and AUC on {setting}. A dot is a seed, a bar the mean, and a line its 90% interval.",
        )
    if (name := NAMES[study.ssde]) in groups and len(groups) > 1:
        gaps = comparison(replace(setting, groups=tuple(groups.values())), groups[name].label)
        book.show(book.Table(gaps.table(), f"Each method minus {name}: {setting}", study.seeds(setting), folded=True))


# %% [markdown]
# > The runs marked `cw10-mw3` are on [stand-ins for the paper's tasks](../differences.md#the-stand-in-tasks), which have three
# > known faults. They say little about the order of the methods, and decide no claim.
#
# The paper's main result is that SSDE ends the ten tasks of [CW10](tasks.ipynb) with a higher success rate than
# [thirteen other methods](baselines.ipynb), and forgets nothing. Performance, $P$, is the mean success at the run's
# end. Forgetting, $F$, is the mean drop since each task's own end. With $p_i(t)$ the success rate on task $i$ of $N$ at
# step $t$, $t_i$ the end of that task's training and $T$ the end of the run (Equation 9):
#
# $$
# \begin{aligned}
# P &= \tfrac1N \textstyle\sum_i p_i(T) \\
# F &= \tfrac1N \textstyle\sum_i \big( p_i(t_i) - p_i(T) \big)
# \end{aligned}
# $$
#
# [Forward transfer](transfer.ipynb), FT, and the mean height of the learning curves, AUC, say how fast the tasks were
# learned. Brackets are 90% intervals over n seeds, and the paper's ± is its standard deviation. A dash is a value that
# is not run, not printed or not defined.
#
# ## Table 3: the main comparison
#
# All methods have the same learner, steps and evaluation episodes. The paper's numbers came from its authors' code, so
# the verdicts are on "SSDE as released". We add "Single-task", a separate small network for each task, and two controls.
# "Frozen features" trains only a new head after the first task, and shows whether a task needs new features.
# Fine-tuning with its critic kept shows whether transfer can be seen here. The paper's table has a second half, on
# [twenty tasks](cw20.ipynb).

# %% tags=["remove-input"]
main = real.setting("cw10-v1", "matched")
controls = {
    "Frozen features": main.find("l2", sentences.FROZEN_FEATURES),
    "Fine-tuning, critic kept": main.find("finetune", {"protocol.reset_critic": False}),
}
show_scores(real, main, real.rows(main, TABLE_3) | controls, "Table 3")
if study.earlier:
    show_scores(study, v1, study.rows(v1, TABLE_3), "Table 3 on the stand-in tasks")

# %% [markdown]
# ## Our order against the paper's
#
# Spearman's rank correlation is 1 if two orders agree, 0 if they are unrelated, and -1 if one is the other reversed.

# %% tags=["remove-input"]
if order := ranking(v1, study.paper):
    book.picture(
        comparisons.two_orders(order.printed, order.ours, f"{v1}; {order.seeds} or more seeds"),
        "cw10-order",
        "Two lists of methods from best to worst, the paper's and ours, joined by lines",
        caption=sentences.agreement(order),
    )
else:
    book.not_run("Three or more of its methods")

# %% [markdown]
# ## Table 2: the later rewards
#
# Meta-World has since rewritten its rewards, and the paper repeats three methods under those.

# %% tags=["remove-input"]
show_scores(study, v2, study.rows(v2, ["cotasp", "packnet", "ssde"]), "Table 2")
if all(three := [v2.find(method) for method in ("single-task", "ssde", "cotasp")]):
    fresh, ours, rival = map(metrics.performance, three)
    lead, printed = metrics.performance_difference(*three[1:]), study.paper.gap("ssde", "cotasp", "P", v2.sequence)
    book.conclusion(
        fresh.estimate.value > 1 - printed.value and lead.side == 0,
        f"Our learner finds these rewards so easy that fresh agents end at {fresh.estimate.text()}, which leaves "
        f"little to win. SSDE's lead over CoTASP is {lead.text()}, where the paper has {printed.value:.2f} "
        f"{sentences.scale(v2, *three)}.",
    )
    task = np.argmax(ours.per_task - rival.per_task)
    missed = [
        f"{(metrics.performance(group).values[:, task] < LEARNED).sum()} of {len(group.runs)} for {name}"
        for name, group in study.finished(v2).items()
    ]
    book.conclusion(
        three[1].tasks[task] == TASK and ours.per_task[task] > rival.per_task[task],
        f"One thing here goes the paper's way. Its CoTASP fails stick-pull, and that is where ours falls furthest "
        f"behind. The seeds that end it below {LEARNED} are {sentences.listed(missed)}. So few seeds cannot tell that "
        "from luck.",
    )

# %% [markdown]
# ## A longer budget
#
# These runs train for longer than those of Table 3. [The scale chapter](scale.ipynb) asks whether that changes the answer.

# %% tags=["remove-input"]
for setting in others:
    show_scores(study, setting, study.methods(setting), "Ours")

# %% [markdown]
# ## Figure 6 and Figure 4 (right): along the run

# %% tags=["remove-input"]
for setting in (v1, v2):
    if groups := study.finished(setting, ["ssde", "cotasp", "packnet", "clonex", "finetune"]):
        book.picture(
            curves.average_success(list(groups.values())),
            f"{setting.sequence}-curves",
            "Mean success over the tasks so far along the run, a line for each method",
            caption=f"Mean success over the tasks begun so far, on {setting}. A mark is a step at which all of them were "
            "scored, and a band the 90% interval. The paper's mean is over all ten, which we do not score in advance.",
        )
    else:
        book.not_run(setting)

# %% [markdown]
# ## Table 10: task by task

# %% tags=["remove-input"]
for setting, ssde in [(main, real.ssde)] * study.earlier + [(v1, study.ssde), (v2, study.ssde)]:
    if groups := study.finished(setting, ["cotasp", ssde]):
        rows = tables.by_task(groups, setting, study.paper)
        book.show(book.Table(rows, f"Table 10, final success: {setting}", study.seeds(setting)))
    else:
        book.not_run(setting)

# %% [markdown]
# ## Figure 12: success against size
#
# A method's size is the count of numbers that it needs to act on every task.

# %% tags=["remove-input"]
for setting in (v1, v2, *others):
    if len(groups := study.finished(setting)) > 1:
        if setting not in others:
            figure = comparisons.trade_off(
                list(groups.values()), lambda g: g.logged("parameter_count")[:, -1], "parameters", str(setting), True
            )
            book.picture(
                figure,
                f"{setting.sequence}-size",
                "Final success against the number of parameters, a mark for each method",
                caption=f"P against size on {setting}. Small marks are seeds.",
            )
        title = f"Sizes, and minutes on CPUs of several speeds: {setting}"
        book.show(book.Table(tables.sizes(groups), title, study.seeds(setting), folded=True))

# %% [markdown]
# ## Verdict

# %% tags=["remove-input"]
book.verdicts(found, 1, 2, 3, 4, seeds=study.seeds())

# %% [markdown]
# ## Why it comes out so
#
# **Not forgetting is built in.** SSDE, CoTASP, PackNet and HAT freeze what a task has trained, so none of them can
# forget. They can differ only in how well they learn each task in the first place.

# %% tags=["remove-input"]
if setting := study.having("ssde", "cotasp"):
    ssde = setting.find("ssde")
    failed = 1 - metrics.performance(ssde).per_task
    hardest = failed.argsort(kind="stable")[::-1][:3]
    share = failed[hardest].sum() / max(failed.sum(), 1e-9)
    book.conclusion(
        share > 0.5,
        f"And a few tasks decide that: {sentences.listed(ssde.tasks[task] for task in hardest)} hold {share:.0%} of "
        f"SSDE's failed episodes {sentences.scale(setting, ssde)}. A seed that misses one task loses 0.1 of P, so a "
        "lead of that size takes many seeds to tell from luck.",
    )
if all(three := [v1.find(method) for method in ("ssde", "cotasp", "single-task")]):
    ours, rival, fresh = (metrics.performance(group).values.T for group in three)
    gaps = [intervals.infer(np.subtract, *pair) for pair in zip(rival, ours, strict=True)]
    task = np.argmax([gap.estimate.value for gap in gaps])
    adjusted = intervals.holm([gap.p for gap in gaps])
    book.conclusion(
        adjusted.min() > 1 - intervals.LEVEL,
        f"On no single task is SSDE shown to differ from CoTASP. It falls furthest behind on {three[0].tasks[task]}, by "
        f"{gaps[task].estimate.text()} {sentences.scale(v1, *three)}. But we picked that gap as the largest of "
        f"{len(gaps)}, and after Holm's correction its p is {adjusted[task]:.2f}. A fresh agent ends that task anywhere "
        f"from {fresh[task].min():.2f} to {fresh[task].max():.2f}, depending on its seed.",
    )

# %% [markdown]
# **The paper's Table 3 seems to mix two protocols.** Its baseline rows nearly equal those of earlier papers, which
# trained with other settings and scored sampled actions. SSDE is scored on its mean actions, which are free of that
# noise. So part of its printed lead may come from the protocol. Here all methods share one: see [the
# differences](../differences.md#table-3-mixes-two-protocols).
#
# ## Limits
#
# A task gets a small part of the paper's steps, and a learner tuned for that budget. Our success rates are therefore no
# test of the paper's, and only the differences between methods are judged. Where tasks are easy, as under the later
# rewards, every method that keeps its tasks ends near 1, and a tie says little. That is why the main comparison uses
# [a budget as hard as the paper's](calibration.ipynb).
#
# The stand-in tasks ask our learner for few new features, which leaves SSDE little to win. And each baseline's
# coefficient there won [a search](baselines.ipynb) on three tasks with one seed, so it may not suit ten.
# [Where we end far from the paper](surprises.ipynb) has the evidence for both.

# %% [markdown]
# ## Rerun this chapter

# %% tags=["remove-input"]
study.rerun()
