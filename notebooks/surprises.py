# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Where we end far from the paper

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
from ssde.analysis import intervals, metrics
from ssde.analysis.paper import NAMES, TABLE_3
from ssde.analysis.ranking import FAR, ranking
from ssde.book import sentences

given = book.check_parameters(globals())
study = book.Study(given, "surprises")
table_3 = book.Study(given.model_copy(update={"train": False}), "earlier/cw10", "earlier/cw20", "cw10")
checks, main = (each.setting("cw10-mw3", "matched") for each in (study, table_3))
far, point = {}, None
if order := ranking(main, study.paper):
    far = {NAMES[method]: main.find(method) for method in order.far}
    gaps = [f"{each:+.2f} for {NAMES[method]}" for method, each in order.far.items()]
    point = (
        f"On ten tasks, {len(far)} of Table 3's {len(order.ours)} methods end over {FAR} from the paper's figure.",
        f"Our final success minus the paper's is {sentences.listed(gaps)} ({main}; the table gives the seeds)."
        if gaps
        else "",
    )
book.answer(point)


def final(group):
    return metrics.performance(group).estimate


def check(method):
    """Show a method's reported runs above those with another coefficient, and return both if there are both."""
    option = f"{method}.coefficient"
    groups = tuple(filter(None, (main.find(method), *checks.along(method, option).values())))
    if rows := {f"{NAMES[method]}, coefficient {group.option(option):g}": group for group in groups}:
        title = f"{NAMES[method]} with another coefficient"
        book.show(study.scores(replace(main, groups=groups), rows, title, "P", "F", "AUC"))
    if len(groups) == 2:
        return groups
    book.not_run(f"One or both sides of {NAMES[method]}'s check")


# %% [markdown]
# > The runs marked `cw10-mw3` are on [stand-ins for the paper's tasks](../differences.md#the-stand-in-tasks), which have three
# > known faults. They say little about the order of the methods, and decide no claim.
#
# Our success rates need not equal the paper's. But at our budget a fresh agent does about as well
# as Continual World's, so a wide gap could be a fault of ours. For each one we read the method's curves, and its code
# against its published settings. We found no fault. This chapter says what we found instead.

# %% tags=["remove-input"]
if far:
    shown = replace(main, groups=tuple(far.values()))
    book.show(study.scores(shown, far, "The rows of Table 3 with a wide gap", "P", "F", "FT"))

# %% [markdown]
# ## SSDE: it learns, but gains nothing

# %% tags=["remove-input"]
if all(three := [main.find(method) for method in ("ssde", "ssde-released", "single-task")]):
    *variants, fresh = (metrics.performance(group).per_seed for group in three)
    book.conclusion(
        not any(intervals.difference(each, fresh).side for each in variants),
        f"A broken SSDE would likely end below fresh agents, which reach {final(three[2]).text()}. It ends level with "
        f"them: at {final(three[0]).text()} as printed, and {final(three[1]).text()} as released "
        f"{sentences.scale(main, *three)}. So what is missing on these tasks is the paper's gain.",
    )
else:
    book.not_run("SSDE and the fresh agents")

# %% [markdown]
# The paper has no fresh agents under SSDE's own protocol, so part of that gain [may be the
# protocol's](../differences.md#table-3-mixes-two-protocols). It may also need [the paper's scale](scale.ipynb).
#
# ## L2: the first task's features are nearly enough
#
# L2 pulls the shared layers towards their old values, and gives each task a linear head. Our pull is far weaker than
# the published one, which could be why it scores more. So we ran it once with the published coefficient, on a tuning
# seed. Against our rewards that freezes the shared layers after the first task.

# %% tags=["remove-input"]
if pair := check("l2"):
    frozen = pair[1]
    book.conclusion(
        final(frozen).value > final(pair[0]).value - 0.1,
        f"The coefficient is not the reason. With only a new head for each later task, L2 still ends at "
        f"{final(frozen).text()} {sentences.scale(main, frozen)}. One fixed set of features, from "
        f"{frozen.tasks[0]}, serves most of the other tasks.",
    )

# %% [markdown]
# We suspect our observation, which already holds the distances between hand, object and goal. **This limits the main
# comparison.** SSDE is meant to keep a network able to learn new features. If tasks need few, it has little to win.
# [The scale chapter](scale.ipynb#why-it-comes-out-so) repeats the comparison on the raw observation, though without L2.
#
# ## VCL: too weak a penalty
#
# VCL forgets here, and does not in the paper. Its coefficient won [a search](baselines.ipynb#coefficients) on three
# tasks, which may be too few to show forgetting. So we ran the search's second choice once on all ten, on a tuning seed.

# %% tags=["remove-input"]
if pair := check("vcl"):
    weak, strong = (metrics.forgetting(group).estimate for group in pair)
    book.conclusion(
        strong.value < weak.value / 2,
        f"The stronger penalty cuts forgetting to {strong.text()}, and ends at {final(pair[1]).text()} "
        f"{sentences.scale(main, pair[1])}. So our row of Table 3 shows VCL with a poorly chosen coefficient. We keep "
        "it, because no setting is changed after its results are seen. No verdict rests on it, but the rank "
        "correlation with the paper does.",
    )

# %% [markdown]
# ## Reservoir and MTL: our rewards are more alike
#
# Both train one critic on many tasks at once. Continual World's rewards run from about -1 to thousands, so a task that
# is going well can drown out the rest. On the stand-in tasks we [take their logarithm](../guide/presets.md), which
# narrows that range. If that is the reason, PopArt, which rescales each task's values, should have little left to add.

# %% tags=["remove-input"]
if all(pair := [main.find(method) for method in ("mtl-popart", "mtl")]):
    gain = metrics.performance_difference(*pair)
    rescaled, plain = (study.paper.find(method, "P", main.sequence).value for method in ("mtl-popart", "mtl"))
    book.conclusion(
        gain.value < (rescaled - plain) / 2,
        f"PopArt adds {gain.text()} to MTL's final success {sentences.scale(main, *pair)}, and {rescaled - plain:.2f} "
        "in the paper. That fits the guess, but we have not tested it on the raw rewards.",
    )
else:
    book.not_run("MTL with and without PopArt")

# %% [markdown]
# ## A-GEM: it forgets less than in the paper
#
# A-GEM steers each update by a memory of earlier tasks. In the paper that does nothing: it forgets as much as plain
# fine-tuning.

# %% tags=["remove-input"]
if all(pair := [main.find(method) for method in ("finetune", "agem")]):
    saved = intervals.difference(*(metrics.forgetting(group).per_seed for group in pair))
    book.conclusion(
        saved.side > 0,
        f"Here it forgets {saved.text()} less {sentences.scale(main, *pair)}. Its memory has the published 10,000 "
        "transitions a task. That is 1% of a task in the paper, and over a third of one here. This may be the reason, "
        "or our rewards may be. We have tested neither.",
    )
else:
    book.not_run("A-GEM and fine-tuning")

# %% [markdown]
# ## CoTASP under the later rewards: the tasks are easier here
#
# The paper's [Table 2](cw10.ipynb#table-2-the-later-rewards) has the same tasks under Meta-World's v2 rewards. If only
# CoTASP gained on the paper there, we would suspect our CoTASP.

# %% tags=["remove-input"]
later = table_3.setting("cw10", "laptop")
if all(pair := [later.find(method) for method in ("cotasp", "single-task")]):
    tasks, (ours, fresh) = pair[0].tasks, (metrics.performance(group).per_task for group in pair)
    printed = np.array([study.paper.find("cotasp", f"success:{task}", later.sequence).value for task in tasks])
    hardest, whole = printed.argsort(kind="stable")[:3], study.paper.find("cotasp", "P", later.sequence).value
    book.conclusion(
        ours.mean() - whole > FAR and fresh[hardest].mean() > ours[hardest].mean() - FAR,
        f"CoTASP ends at {final(pair[0]).text()}, and at {whole:.2f} in the paper. On the three tasks that it fails "
        f"most there, {sentences.listed(tasks[task] for task in hardest)}, the paper has {printed[hardest].mean():.2f} "
        f"and we have {ours[hardest].mean():.2f}. But our fresh agents reach {fresh[hardest].mean():.2f} on them too "
        f"{sentences.scale(later, *pair)}. So the gain is our learner's or our simulator's, and not CoTASP's.",
    )
else:
    book.not_run("CoTASP and the fresh agents under the later rewards")

# %% [markdown]
# We [tuned that learner](../guide/presets.md) on these very tasks, with held actions, distances in the observation and
# a short horizon. We have not tested which of those matters, or whether the simulator does.
#
# ## Twenty tasks
#
# A fault that needs a long sequence, such as a memory that overflows, would lower a method's success on [twenty
# tasks](cw20.ipynb). So we put the two sequences side by side. A gap is our final success minus the paper's, and a
# change is the success on twenty tasks minus that on ten.

# %% tags=["remove-input"]
twenty = table_3.setting("cw20-mw3", "matched")


def paper_success(method, setting):
    return study.paper.find(method, "P", setting.sequence).value


def gap(method, setting):
    return intervals.mean(metrics.performance(setting.find(method)).per_seed - paper_success(method, setting))


if both := [method for method in TABLE_3 if main.find(method) and twenty.find(method)]:
    rows, wider = [["method", "n", "gap on ten", "n", "gap on twenty", "our change", "the paper's"]], {}
    for method in both:
        short, long = gap(method, main), gap(method, twenty)
        change = metrics.performance_difference(twenty.find(method), main.find(method))
        theirs = paper_success(method, twenty) - paper_success(method, main)
        cells = [cell for each in (short, long) for cell in (str(each.n), each.text())]
        rows.append([NAMES[method], *cells, change.text(), f"{theirs:.2f}"])
        before, after = (round(abs(each.value), 9) for each in (short, long))
        if after > FAR and (before <= FAR or after - before > FAR / 2):  # a wide gap may drift a little by luck
            wider[NAMES[method]] = abs(change.value) < abs(theirs)
    book.show(book.Table(rows, f"Gaps to the paper: {main} and {twenty}", table_3.seeds(main, twenty)))
    if wider:
        book.conclusion(
            all(wider.values()),
            f"The gap widens, to over {FAR}, for {sentences.listed(wider)}. That is mostly because the paper's success "
            "changes while ours changes less. We found no fault, and no reason for that.",
        )
    else:
        book.show(book.Text(f"None of these {len(both)} gaps passes {FAR} only on twenty tasks."))
else:
    book.not_run("A method on both ten and twenty tasks")

# %% [markdown]
# ## Limits
#
# Each check is one run, chosen after we saw the gap. One run can miss a whole task, which costs 0.1 of P, so only large
# effects show. The checks change no setting and decide no claim.

# %% [markdown]
# ## Rerun this chapter
#
# The reported rows are those of [Table 3](cw10.ipynb#rerun-this-chapter). These commands do the checks.

# %% tags=["remove-input"]
study.rerun()
