# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # What it costs
#
# *The caption of Figure 12. Claim 16.*
#
# Every result in this book is paid for in CPU time. This page gives the package's speed, and checks the paper's remark
# that on a GPU a network of 1024 units costs hardly more than one of 256.

# %% tags=["parameters"]
preset = None  # None takes the experiment's own
seeds = None  # likewise
results = "results"  # the folder to read runs from
train = False  # train the missing runs, in `out`
out = "runs"

# %% tags=["hide-input"]
from ssde import book
from ssde.analysis import claims, tables
from ssde.analysis.benchmarks import bench_rows
from ssde.analysis.cost import hardware, task_costs
from ssde.analysis.plots.series import Line, by_position
from ssde.analysis.plots.style import BLUE
from ssde.book.overview import benchmark, width_benchmark
from ssde.training.plan import Config

given = book.check_parameters(globals())
study = book.Study(given, "cost")


def measured(name):
    record = benchmark(given.results, name)
    return book.Table(bench_rows(record), f"ssde bench {name}, on {hardware(record)}")


# %% [markdown]
# ## Whole runs
#
# CPU minutes include compiling and evaluating. Peak memory is that of the whole process.

# %% tags=["hide-input"]
book.Table(tables.run_costs(group for setting in study.settings for group in setting.groups))

# %% [markdown]
# CW20 has each task twice, ten positions apart, so its two halves show whether a task gets dearer as the run goes on.
# The first task pays for the compilation. Earlier tasks are not evaluated again when their policy has not changed.

# %% tags=["hide-input"]
for setting in study.settings:
    if setting.sequence.startswith("cw20") and setting.groups:
        run = setting.groups[0].runs[0]
        seconds, memory = task_costs(run)
        label = f"{setting.groups[0].label}: {setting}, seed {run.config['seed']}"
        panels = {"CPU seconds a task": [Line(label, seconds, BLUE)], "peak memory (MB)": [Line(label, memory, BLUE)]}
        book.picture(by_position(panels), "cost-by-task", "Time and peak memory for each of twenty tasks")
        book.show(
            book.Text(
                f"Tasks 2 to 10 took {seconds[1:10].sum():.0f} s, and the same tasks as 12 to 20 took "
                f"{seconds[11:].sum():.0f} s. Peak memory was {memory[1]:.0f} MB after task 2, {memory[9]:.0f} MB "
                f"after task 10 and {memory[-1]:.0f} MB after task 20."
            )
        )

# %% [markdown]
# ## The learner and the simulator
#
# The two sides of each pair take turns in one process on one core, and each figure is the median of its turns.
#
# - **Update.** One SAC update at the `paper` preset, for the third task. The *masked* side is Equations 6 and 7 taken
#   literally, on 4 layers of 1024. The *gathered* side trains only the task's units, with the same result.
# - **Matrix-multiply rate.** The best that XLA reaches on this core over four shapes. The update is credited only with
#   the products that the algorithm needs.
# - **Meta-World.** Whole episodes of the ten tasks under random actions, resets included. Our subclass drops the overhead
#   around the physics. Tests hold its observations, rewards and success equal to the stock simulator's within $10^{-6}$.

# %% tags=["hide-input"]
book.show(measured("core"))
core, paper = benchmark(given.results, "core"), Config("ssde", "cw10", "paper").resolve()
days = paper.total_steps * (core["update_seconds"]["compact"] + core["step_seconds"]["ours"]) / 86_400
book.Text(f"At these rates, training one CW10 run at the paper preset would take {days:.1f} days of one core.")

# %% [markdown]
# ## A whole run against the first release
#
# SSDE learns hammer and push-wall under v1 rewards, with `laptop`'s learner and 48,000 steps a task. The two versions
# share one core at the same time, and each is charged its own CPU time, from start to exit, with empty caches. Most of a
# run is MuJoCo's physics and matrix products, which neither version can shorten without changing its results.

# %% tags=["hide-input"]
measured("run")

# %% [markdown]
# ## Against EnvPool
#
# [EnvPool](https://github.com/sail-sg/envpool) has a Meta-World in C++. It is timed like the two above, as one
# environment on one thread. It has no option for the v1 rewards, so the study could not use it.

# %% tags=["hide-input"]
measured("envpool")

# %% [markdown]
# ## Against SBX
#
# [SBX](https://github.com/araffin/sbx) is a well-known fast SAC in JAX. Both sides learn window-close in our fast
# environment, with one seed. At equal settings both have two layers of 256, twin critics, a batch of 256 and an update
# for every step. For the time to success each side has its defaults, and is stopped after four minutes. Both times
# include compiling. Ours includes its evaluations too, and SBX's does not.

# %% tags=["hide-input"]
measured("peer")

# %% [markdown]
# ## Sweeps and reports

# %% tags=["hide-input"]
measured("sweep")

# %% [markdown]
# ## Verdict
#
# The paper's ratios are for a GPU, where a small product leaves most of the chip idle. On a CPU, time follows the
# arithmetic, so its ratios say nothing about the claim. Ours compare SSDE's gathered networks at the two widths, on a
# batch of 256. [The check of a GPU](../guide/install.md#a-gpu) makes a record that decides it.

# %% tags=["hide-input"]
book.verdicts(claims.on_width(width_benchmark(given.results), study.paper), 16)

# %% [markdown]
# Each benchmark takes one to five minutes. Those against SBX and EnvPool need the extra `peer`.
#
# ```sh
# for name in core peer envpool sweep; do ssde bench $name --json > results/bench/$name.json; done
# git worktree add ../first-release 053f853
# ssde bench run --against ../first-release --json > results/bench/run.json
# ```

# %% tags=["hide-input"]
study.rerun()
