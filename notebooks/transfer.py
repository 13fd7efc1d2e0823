# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Do earlier tasks help later ones?

# %% tags=["parameters", "remove-cell"]
preset = None  # None takes the experiment's own
seeds = None  # likewise
results = "results"  # the folder to read runs from
train = False  # train the missing runs, in `out`
out = "runs"

# %% tags=["remove-input"]
import numpy as np

from ssde import book
from ssde.analysis import claims, intervals, metrics
from ssde.analysis.plots import comparisons, curves
from ssde.book import sentences

study = book.Study(book.check_parameters(globals()), "transfer")
main, found = study.setting("cw10-v1", "matched"), claims.from_runs(study.settings, study.paper, [5])
book.answer(
    sentences.transfer(found),
    sentences.claim(sentences.deciding(found, "5b"), "SSDE gains more from them than CoTASP does", "Its lead in FT is"),
)

# %% [markdown]
# > The runs marked `cw10-mw3` are on [stand-ins for the paper's tasks](../differences.md#the-stand-in-tasks), which have three
# > known faults. They say little about the order of the methods, and decide no claim.
#
# The paper says that SSDE learns a new task faster than a fresh agent would, and that CoTASP learns it more slowly.
# Forward transfer measures this. Let $A_i$ be the mean height of task $i$'s learning curve, its AUC, and $B_i$ the same
# for an agent that learns that task alone. Over $N$ tasks (Equation 9):
#
# $$
# FT = \frac1N \sum_i \frac{A_i - B_i}{1 - B_i} .
# $$
#
# It is 0 if earlier tasks make no difference, and 1 if every task is solved at once.
#
# ## Figure 7: learning curves against a fresh agent

# %% tags=["remove-input"]
if setting := study.having(study.ssde, "single-task"):
    for name, group in study.finished(setting, [study.ssde, "cotasp"]).items():
        if name in ("SSDE", "SSDE as released", "CoTASP"):
            book.picture(
                curves.against_reference(group, setting.find("single-task")),
                f"transfer-{group.config['method']}",
                f"Ten panels with {name}'s learning curve beside a fresh agent's",
                caption=f"{name} against a fresh agent on {setting}, as means over seeds. Blue is where it is ahead.",
            )
else:
    book.not_run("Figure 7")

# %% [markdown]
# ## Figure 1: plasticity against stability
#
# The paper sets how fast a method learns against how much it ends with. It does not define its plasticity, so the
# definition is ours: the share of a task's steps that is left when success first reaches 0.8, and 0 if it never does.

# %% tags=["remove-input"]
for setting in (main, *study.others(main)):
    groups = study.methods(setting) or study.rows(setting, ["cotasp", "ssde"])
    book.show(study.scores(setting, groups, "Speed of learning", "FT", "AUC", "plasticity", "P"))
    if len(groups := study.finished(setting)) > 1:
        label = "plasticity (share of a task's steps left)"
        book.picture(
            comparisons.trade_off(list(groups.values()), lambda g: metrics.plasticity(g).per_seed, label, str(setting)),
            f"transfer-{setting.sequence}-plasticity",
            "Final success against plasticity, a mark for each method",
            caption=f"P against plasticity on {setting}. Up and to the right is better. Small marks are seeds.",
        )

# %% [markdown]
# ## Verdict

# %% tags=["remove-input"]
book.verdicts(found, 5, seeds=study.seeds())

# %% [markdown]
# ## Why it comes out so
#
# Little is handed from one task to the next. Each task starts with new critics, an empty replay buffer and random
# actions. All that SSDE passes on is the frozen part of the actor, scaled down by beta. Wolczyk et al. (2022) report
# that the critic carries more transfer than the actor, and that exploring with earlier policies adds to both. SSDE as
# printed uses neither. Its authors' code explores with earlier policies, among [other
# additions](ablations.ipynb#as-printed-against-as-released). [What carries transfer?](critic.ipynb) tests both.

# %% tags=["remove-input"]
if setting := study.having("ssde", "single-task"):
    pair = setting.find("ssde"), setting.find("single-task")
    first, later = (
        intervals.difference(*(group.scores.area[:, part].mean(axis=1) for group in pair))
        for part in (slice(1), slice(1, None))
    )
    book.conclusion(
        abs(later.value) < 0.1,
        f"On the tasks after the first, SSDE's AUC minus a fresh agent's is only {later.text()} "
        f"{sentences.scale(setting, *pair)}. On the first, where there is nothing to borrow, it is {first.text()}. "
        "That gap cannot be transfer, so luck or the actor's shape and resets can move a task's AUC by as much.",
    )
if all(three := [main.find(method) for method in ("single-task", "ssde", "cotasp")]) and (
    transfer := metrics.forward_transfer(three[1], main.at_preset)
):
    worst = np.nanargmin(transfer.per_task)
    fresh, ours, rival = (np.delete(group.scores.area, worst, axis=1) for group in three)
    if (rest := metrics.infer_gain(fresh, ours)) and (lead := metrics.infer_gain(fresh, ours, rival)):
        book.conclusion(
            transfer.estimate.side == 0 and transfer.estimate.value < -2 * abs(rest.estimate.value),
            f"Nor do we find that earlier tasks do harm. SSDE's FT is below 0 mostly because of {three[1].tasks[worst]}, "
            f"where it is {transfer.per_task[worst]:.2f}, and {transfer.values[:, worst].min():.2f} in the worst seed. "
            f"Over the other tasks it is {rest.estimate.text()}, and its lead over CoTASP is {lead.estimate.text()} "
            f"{sentences.scale(main, *three)}. We picked that task by its score, so the verdict still counts it.",
        )

# %% [markdown]
# ## Limits
#
# The paper takes its fresh agent's curves from Continual World, whose SAC has other settings and is scored on sampled
# actions. Part of its FT may come from that. Ours is the same learner under the same protocol, with a dense actor about
# as wide as one SSDE task. FT divides by the room that is left above the fresh agent, so it is noisy on tasks that are
# learned quickly.

# %% [markdown]
# ## Rerun this chapter

# %% tags=["remove-input"]
study.rerun()
