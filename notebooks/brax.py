# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Brax: from arms to legs

# %% tags=["parameters", "remove-cell"]
preset = None  # None takes the experiment's own
seeds = None  # likewise
results = "results"  # the folder to read runs from
train = False  # train the missing runs, in `out`
out = "runs"

# %% tags=["remove-input"]
from ssde import book
from ssde.analysis import cheetahs, returns
from ssde.analysis.plots.curves import learning_and_forgetting
from ssde.book import sentences
from ssde.tasks.cheetah_tasks import PREFIX, changes_of
from ssde.tasks.sequences import find_sequence

study = book.Study(book.check_parameters(globals()), "brax")
(setting,) = study.settings
order, found = ("csp", "rewire", "ssde", "ssde-released", "single-task"), cheetahs.findings(study.settings, study.paper)
groups, seeds = study.finished(setting, order), study.seeds(logged=("speed", "anchors", "rewired_share"))
book.answer(
    sentences.claim(
        sentences.deciding(found, "14"),
        "SSDE beats its rivals at running",
        "In units of a fresh agent's return, its lead is",
        *("over CSP", "over Rewire"),
    ),
    sentences.claim(
        sentences.deciding(found, "15"),
        "the fourth task improves while the first two are learned",
        "Before its own training, its return gains",
    ),
)

# %% [markdown]
# The paper claims that SSDE carries over to locomotion. A half cheetah learns to run under four changes in turn, and
# the fourth combines the first two. The rivals were made for such sequences. **CSP** (Gaya et al., 2023) keeps a few
# whole networks, its anchors, and acts on each task with a mix of their weights. **Rewire** (Sun and Mu, 2023) keeps
# one set of weights, and learns a new order of each layer's units for each task.
#
# ## Table 8: the tasks

# %% tags=["remove-input"]
rows = [["task", "what changes", "the description, from the paper"]]
for task in find_sequence(setting.sequence).tasks:
    changed = [f"{part} times {factor:g}" for part, factor in changes_of(task.env)._asdict().items() if factor != 1]
    rows.append([task.env.removeprefix(PREFIX), ", ".join(changed), task.description])
book.Table(rows, "Table 8. A factor on the feet or the torso applies to both mass and radius.")

# %% [markdown]
# ## Table 9: the comparison
#
# Each return is divided by $r_i$, what a fresh agent ("Single-task") earns on task $i$. With $R_i^{\text{own}}$ the
# return when task $i$ ends, and $R_i^{\text{final}}$ that when the run does:
#
# $$
# \begin{aligned}
# \text{performance} &= \operatorname{mean}_i R_i^{\text{final}} / r_i \\
# \text{transfer} &= \operatorname{mean}_i R_i^{\text{own}} / r_i - 1 \\
# \text{forgetting} &= \operatorname{mean}_i (R_i^{\text{own}} - R_i^{\text{final}}) / r_i
# \end{aligned}
# $$
#
# Model size is a method's parameters over those of one fresh agent's actor.

# %% tags=["remove-input"]
book.Table(cheetahs.normalised(study.methods(setting, order), setting, study.paper), f"Table 9: {setting}", seeds)

# %% [markdown]
# ## Two controls
#
# A score above 1 need not come from learning the later tasks, since one gait may serve for all four. The first control
# trains a fresh agent on the first task, and uses that policy unchanged on the rest. Its performance over a method's is
# the share of that score which needs no further learning. The second control divides by fresh agents that had five
# times the steps.

# %% tags=["remove-input"]
frozen = setting.find("single-task", {"protocol.freeze_after": 1})
longer = setting.find("single-task", {"steps_per_task": 1_000_000})
if frozen or longer:
    rows = cheetahs.controls(study.finished(setting, order[:-1]), frozen, longer, setting)
    about = (
        f" The longer reference has {len(longer.runs)} seeds." if longer else " The longer reference is not run yet."
    )
    book.show(book.Table(rows, f"The controls: {setting}.{about}", seeds))
else:
    book.not_run("The controls")

# %% [markdown]
# ## Figure 11: every task, all along the run
#
# Before a task begins, SSDE acts on it with the sub-network that its description gives, and the others with their
# current policy. Until a task ends, CSP acts on it with the mean of its anchors, and only then with the mix that it
# chooses.

# %% tags=["remove-input"]
if groups:
    book.picture(
        learning_and_forgetting(list(groups.values())),
        "brax-curves",
        "Four panels, each with one task's return along the whole run for every method",
        caption=f"Each task's return on {setting}. The shaded part is its own training, and thin lines are seeds.",
    )
    book.show(
        book.Table(cheetahs.speeds(groups), "Do the cheetahs run? Returns and speeds at each task's end", seeds, True)
    )
else:
    book.not_run("Figure 11")

# %% [markdown]
# ## Verdict

# %% tags=["remove-input"]
book.verdicts(found, 14, 15, seeds=seeds)

# %% [markdown]
# ## Why it comes out so

# %% tags=["remove-input"]
if frozen and study.having("ssde", "csp", "single-task"):
    base = groups["Single-task"].scores.own.mean(axis=0)
    reused, csp, ours = (group.scores.final.mean(axis=0) / base for group in (frozen, groups["CSP"], groups["SSDE"]))
    low_gravity, heavy = [1, 3], 2
    book.conclusion(
        reused[low_gravity].mean() > 0.8 > reused[heavy],
        "One gait goes a long way. With no further learning, the first task's policy earns "
        f"{reused[low_gravity].mean():.2f} times a fresh agent's return on the two low-gravity tasks "
        f"{sentences.scale(setting, frozen, *groups.values())}. Only the heavy cheetah needs another: there it earns "
        f"{reused[heavy]:.2f} times. CSP starts each task from what it has learned, and earns "
        f"{csp[low_gravity].mean():.2f} times in low gravity. SSDE starts with mostly new weights, and earns "
        f"{ours[low_gravity].mean():.2f} times.",
    )
if longer and study.having("csp", "single-task"):
    against = {name: returns.performance_against(group, longer) for name, group in groups.items()}
    book.conclusion(
        against["Single-task"].value < 0.9 and max(each.value for each in against.values()) < 1,
        f"Our fresh agents are undertrained, which inflates every score. They earn {against['Single-task'].text()} of "
        f"what they do with five times the steps {sentences.scale(setting, groups['Single-task'], longer)}. Against "
        f"that reference no method's mean reaches 1, and CSP has {against['CSP'].text()}. That may be part of why "
        "our CSP scores above the paper's.",
    )

# %% [markdown]
# ## Limits
#
# **Today's Brax has other physics than the paper's**, so only the ratios can be compared, and no return. Seeds differ
# widely, and the fresh agent's luck enters every ratio.
#
# | | the published scenarios | ours |
# | --- | --- | --- |
# | physics | Brax v1, which Brax has since dropped | Brax's `spring` backend, recorded in each run as `brax-spring` |
# | cheetah | 18 observation values; friction 0.77 | Brax's own: 17 values; friction 0.4; stronger front motors |
# | contact with the floor | every body | as in Brax, all but the shins and the torso; we add the torso, so that its radius counts |
# | learner | the paper's CSP and Rewire rows seem to be quoted, from another SAC and from two passes over the tasks | one SAC and one pass for all; see [Presets](../guide/presets.md#brax) |
# | the fresh agent | carries its critic from task to task | a wholly new agent for each task |
# | CSP | half of the environments use each subspace | all use one mix for a rollout segment, from either subspace; a task's mix is chosen by one episode of each finalist, so luck has a part in it |
# | Rewire | its scores' first values are not known to us | they start 1 apart, and its penalty is a sum, whose permutations are fitted to the weights apart from it; its coefficient is the published one, adjusted to our reward scale and not tuned |
#
# Neither cheetah has springs in its joints: Brax's model lists a stiffness and a damping for each, but the `spring`
# backend reads neither. Its springs only hold the bodies together and within their limits.
#
# That backend also moves a body as if its mass were raised to the power 0.7. We correct for that, so a torso of four
# times the mass really has it. CSP's and Rewire's trials are charged to the task's budget.

# %% [markdown]
# ## Rerun this chapter

# %% tags=["remove-input"]
study.rerun()
