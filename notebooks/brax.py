# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Brax: from arms to legs
#
# *Tables 8 and 9, Figure 11. Claims 14 and 15.*
#
# The paper claims that SSDE carries over to locomotion. A half cheetah learns to run under four changes in turn, and the
# fourth combines the first two. The rivals are CSP and Rewire, which were made for these scenarios.
#
# Returns are divided by $r_i$, what single-task SAC ("SAC-N") earns on task $i$. With $R_i^{\text{own}}$ the return when
# task $i$ ends, and $R_i^{\text{final}}$ that when the run does:
#
# $$
# \begin{aligned}
# \text{performance} &= \operatorname{mean}_i R_i^{\text{final}} / r_i \\
# \text{transfer} &= \operatorname{mean}_i R_i^{\text{own}} / r_i - 1 \\
# \text{forgetting} &= \operatorname{mean}_i (R_i^{\text{own}} - R_i^{\text{final}}) / r_i
# \end{aligned}
# $$
#
# Model size is a method's parameters over those of one single-task actor.
#
# **Today's Brax has other physics than the paper's.** So $r_i$ comes from our own runs, and no return here can be
# compared with a published one.

# %% tags=["parameters"]
preset = None  # None takes the experiment's own
seeds = None  # likewise
results = "results"  # the folder to read runs from
train = False  # train the missing runs, in `out`
out = "runs"

# %% tags=["hide-input"]
from ssde import book
from ssde.analysis import cheetahs, intervals
from ssde.analysis.benchmarks import bench_rows
from ssde.analysis.cost import hardware
from ssde.analysis.plots.curves import learning_and_forgetting
from ssde.book.overview import benchmark
from ssde.tasks.cheetah_tasks import changes_of
from ssde.tasks.sequences import find_sequence

given = book.check_parameters(globals())
study = book.Study(given, "brax")
(setting,) = study.settings
order = "ssde", "csp", "rewire", "single-task"
rows = [["task", "what changes", "description (the paper's Table 8)"]]
for task in find_sequence(setting.sequence).tasks:
    changed = [f"{part} times {factor:g}" for part, factor in changes_of(task.env)._asdict().items() if factor != 1]
    rows.append([task.env, ", ".join(changed), task.description])
book.Table(rows)

# %% [markdown]
# A factor on the feet or the torso applies to both mass and radius.
#
# ## The rivals
#
# **CSP** (Gaya et al., 2023) keeps a few anchor networks, and acts on each task with a convex mix of their weights. A new
# task adds an anchor. Its critic takes the mix as an input, so at the task's end it can rank mixes with and without that
# anchor. The best few are tried in the simulator.
#
# ```{literalinclude} /../ssde/methods/csp.py
# :pyobject: Csp.end_task
# :dedent:
# ```
#
# **Rewire** (Sun and Mu, 2023) keeps one set of weights. Each task learns a head, and a new order for every hidden
# layer's outputs. A penalty holds the weights near the previous task's, up to a permutation.
#
# ```{literalinclude} /../ssde/methods/rewire.py
# :pyobject: wired
# ```
#
# ## Table 9

# %% tags=["hide-input"]
book.show(book.Table(cheetahs.normalised(study.methods(setting, order), setting), f"Ours: {setting}"))
book.Table(cheetahs.as_printed(study.paper, setting.sequence), "The paper's")

# %% [markdown]
# ## Figure 11
#
# Every task is evaluated throughout the run. The shaded part is its own training, and thin lines are seeds. Before a task
# begins, SSDE acts on it with the sub-network that its description gives, and the others with their current policy.
# Until a task ends, CSP acts on it with the mean of its anchors, and only then with the mix that it chooses.

# %% tags=["hide-input"]
if groups := study.finished(setting, order):
    book.picture(learning_and_forgetting(list(groups.values())), "brax-curves", "Each task's return along the run")
else:
    book.not_run("Figure 11")

# %% [markdown]
# ## Do the cheetahs run?
#
# A ratio of returns means little unless the reference has learned to run. These are mean actions, when each task's
# training ended.
#
# At `laptop` the reference is weak on the two moon tasks. A new agent there spends most of its steps in the air, and
# Figure 11 shows that a policy learned under ordinary gravity does better on them with no training. So a method that
# starts from the first task's policy can score far above 1. That may not hold at the paper's scale.

# %% tags=["hide-input"]
if groups:
    book.show(book.Table(cheetahs.speeds(groups), str(setting)))
for method, name, what in (
    ("csp", "anchors", "CSP's anchors"),
    ("rewire", "rewired_share", "Rewire's share of moved units"),
):
    if group := setting.find(method):
        values = [intervals.mean(each) for each in group.logged(name).T[1:]]
        book.show(
            book.Text(
                f"{what} after the second task and each later one: {', '.join(f'{each.value:.2f}' for each in values)} (n = {len(group.runs)})."
            )
        )

# %% [markdown]
# ## How we differ
#
# | | the published scenarios | ours |
# | --- | --- | --- |
# | physics | Brax v1, which Brax has since dropped | Brax's `spring` backend, recorded in each run as `brax-spring` |
# | cheetah | 18 observation values; friction 0.77 | Brax's own: 17 values; friction 0.4; stronger front motors |
# | contact with the floor | every body | as in Brax, all but the shins and the torso; we add the torso, so that its radius counts |
# | learner | the paper's CSP and Rewire rows seem to be quoted, from another SAC and from two passes over the tasks | one SAC and one pass for all; see [Presets](../guide/presets.md#brax) |
# | SAC-N | carries its critic from task to task | a wholly new agent for each task |
# | CSP | half of the environments use each subspace | all use one mix for a rollout segment, from either subspace |
# | Rewire | its scores' first values are not known to us | they start 1 apart, and its penalty is a sum, whose permutations are fitted to the weights apart from it; its coefficient is the published one, adjusted to our reward scale and not tuned |
#
# Neither cheetah has springs in its joints: Brax's model lists a stiffness and a damping for each, but the `spring`
# backend reads neither. Its springs only hold the bodies together and within their limits.
#
# That backend also moves a body as if its mass were raised to the power 0.7. We correct for that, so a torso of four
# times the mass really has it. CSP's and Rewire's trials are charged to the task's budget.
#
# ## Verdict

# %% tags=["hide-input"]
book.verdicts(cheetahs.findings(study.settings, study.paper), 14, 15)

# %% [markdown]
# ## Cost
#
# The policy and the physics run together inside `jit`. The command `ssde bench brax --json > results/bench/brax.json` measures what
# collecting adds to the physics alone.

# %% tags=["hide-input"]
record = benchmark(given.results, "brax")
book.Table(bench_rows(record), f"On {hardware(record)}")

# %% tags=["hide-input"]
study.rerun()
