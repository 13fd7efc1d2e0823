# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # What it costs

# %% tags=["parameters", "remove-cell"]
preset = None  # None takes the experiment's own
seeds = None  # likewise
results = "results"  # the folder to read runs from
train = False  # train the missing runs, in `out`
out = "runs"

# %% tags=["remove-input"]
import numpy as np

from ssde import book
from ssde.analysis import claims, intervals, metrics, tables
from ssde.analysis.benchmarks import bench_rows
from ssde.analysis.cost import hardware, task_costs
from ssde.analysis.plots.series import Line, by_position
from ssde.analysis.plots.style import BLUE
from ssde.book import sentences
from ssde.book.overview import benchmark, width_benchmark
from ssde.training.plan import Config

given = book.check_parameters(globals())
study, core = book.Study(given, "cost"), benchmark(given.results, "core")
found, steps = (
    claims.on_width(width_benchmark(given.results), study.paper),
    Config("ssde", "cw10", "paper").resolve().total_steps,
)
days = steps * (core["update_seconds"]["compact"] + core["step_seconds"]["ours"]) / 86_400
whole = "No whole run is timed here.", "This chapter's are not run yet."
if setting := study.having("ssde"):
    group = setting.find("ssde")
    minutes = np.array([run.record["cpu_seconds"] for run in group.runs]) / 60
    whole = (
        f"One of our runs takes about {np.median(minutes):.0f} minutes of one core.",
        f"That is SSDE's median {sentences.scale(setting, group)}. The slowest took {minutes.max():.0f}.",
    )
book.answer(
    whole,
    (f"At the paper's scale it would take {days:.1f} days.", f"That is ten tasks' training, on {hardware(core)}."),
    (sentences.outcome(found, "a layer of 1024 units costs hardly more than one of 256"), ""),
)


def measured(name):
    record = benchmark(given.results, name)
    return book.Table(bench_rows(record), f"Measured on {hardware(record)}")


# %% [markdown]
# ## Whole runs
#
# CPU minutes include compiling and evaluating. Peak memory is that of the whole process.

# %% tags=["remove-input"]
book.show(book.Table(tables.run_costs(g for setting in study.settings for g in setting.groups), "Time and memory"))
for setting in study.settings:
    if setting.sequence.startswith("cw20") and setting.groups:
        run = setting.groups[0].runs[0]
        seconds, memory = task_costs(run)
        label = f"SSDE: {setting}, seed {run.config['seed']}"
        panels = {"CPU seconds a task": [Line(label, seconds, BLUE)], "peak memory (MB)": [Line(label, memory, BLUE)]}
        book.picture(
            by_position(panels),
            "cost-by-task",
            "Time and peak memory for each of twenty tasks",
            caption=f"Ten short tasks, twice over. Tasks 2 to 10 took {seconds[1:10].sum():.0f} s, and the same tasks "
            f"as 12 to 20 took {seconds[11:].sum():.0f} s. The first pays for the compilation.",
        )

# %% [markdown]
# ## Verdict
#
# The caption of the paper's Figure 12 says that on a GPU, SSDE's wide layers cost little time. On a CPU, time follows
# the arithmetic, so our ratios say nothing about that. They compare SSDE's networks at the two widths, on a batch of
# 256. [The check of a GPU](../guide/install.md#a-gpu) makes a record that decides it.

# %% tags=["remove-input"]
book.verdicts(found, 16)

# %% [markdown]
# ## Why it is fast
#
# A task trains only its own units, gathered into a small dense network, and an episode's updates are one compiled call.
# The sides of each ratio take turns on one core, and each figure is the median of its turns.
#
# - **The floor** is MuJoCo's own step, and the products that the algorithm needs at the best rate that XLA reaches on this
#   core. The study's run is SSDE on hammer at `matched`, evaluations included, once it is compiled.
# - **Table 5's update** is one SAC update at the `paper` preset, for the third task. The *masked* side is Equations 6 and
#   7 taken literally, on 4 layers of 1024. The *gathered* side trains only the task's units, with the same result.
# - **[SBX](https://github.com/araffin/sbx)** is a well-known fast SAC in JAX. Both sides learn window-close in our
#   environment, with two layers of 256, twin critics, a batch of 256 and an update for every step. SBX stays in float32,
#   and has no layer norms.
# - **Meta-World 3.** Whole episodes of ten tasks under random actions, resets included. Tests hold our subclass's
#   observations, rewards and success equal to the stock simulator's within $10^{-6}$.

# %% tags=["remove-input"]
peer = benchmark(given.results, "peer")
machines = " and ".join(dict.fromkeys(map(hardware, (core, peer))))
book.Table([*bench_rows(core), *bench_rows(peer)[1:]], f"Measured on {machines}")

# %% [markdown]
# ### Continual World's tasks
#
# One episode of random actions through `gymnasium.make`, against the same motion with nothing but MuJoCo's own step.
# Both include a reset.

# %% tags=["remove-input"]
book.show(measured("tasks"))

# %% [markdown]
# ### Does bfloat16 learn as well?
#
# `--set sac.precision=bfloat16` takes the products between hidden layers in bfloat16. It is no preset's default. We
# compared the two on tuning seeds, with the study's learner on three tasks. Five seeds were added, once, after bfloat16 had
# fallen behind on the first five. Table 5's larger learner was not compared.

# %% tags=["remove-input"]
(setting,) = (lowered := book.Study(given, "precision")).settings
pair = {name: setting.find("single-task", {"sac.precision": name}) for name in ("bfloat16", "float32")}
if all(pair.values()):
    lead = intervals.difference(*(metrics.area(group).per_seed for group in pair.values()))
    finding = ("We find no clear difference", "It learned faster", "It learned more slowly")[lead.side]
    book.show(
        book.Text(f"{finding}: its AUC minus float32's is {lead.text()} {sentences.scale(setting, *pair.values())}.")
    )
    rows = tables.leads(pair["bfloat16"], {"float32": pair["float32"]})
    book.show(book.Table(rows, f"The lead of bfloat16: {setting}", lowered.seeds()))
else:
    book.not_run("The comparison")

# %% [markdown]
# ### Against EnvPool
#
# [EnvPool](https://github.com/sail-sg/envpool) has a Meta-World in C++. It is timed like ours, as one
# environment on one thread. It lacks the paper's tasks, so the study could not use it.

# %% tags=["remove-input"]
book.show(measured("envpool"))

# %% [markdown]
# ### Brax, sweeps and reports
#
# On Brax the policy and the physics run together inside `jit`.

# %% tags=["remove-input"]
book.show(measured("brax"), measured("sweep"))

# %% [markdown]
# ## Limits
#
# The records come from several kinds of CPU, so compare times only where the same one is named.

# %% [markdown]
# ## Rerun this chapter

# %% tags=["remove-input"]
study.rerun()

# %% [markdown]
# Each benchmark takes one to five minutes. Those against SBX and EnvPool need the extra `peer`.
#
# ```sh
# ssde sweep experiments/precision.yaml --out runs
# for name in core tasks peer envpool brax sweep; do ssde bench $name --json > results/bench/$name.json; done
# ```
