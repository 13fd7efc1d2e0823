# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # How much of the network is used

# %% tags=["parameters", "remove-cell"]
seed = 0  # of the dictionaries
sequence = "cw10"
layers = 4
width = 1024
preset = None  # None takes the experiment's own
seeds = None  # likewise
results = "results"  # the folder to read runs from
train = False  # train the missing runs, in `out`
out = "runs"

# %% tags=["remove-input"]
from ssde import book
from ssde.analysis import claims
from ssde.analysis.plots.series import Line, by_position
from ssde.analysis.plots.style import BLUE, SKY, colour
from ssde.book import sentences
from ssde.book.live_masks import Masks

given = book.check_parameters(globals())
study, both, released = book.Study(given, "utilization"), Masks.solve(given), Masks.as_released(given)
found = claims.from_runs(study.settings, study.paper, [7]) + both.findings() + both.utilization_evidence(released)
book.answer(
    sentences.utilization(found),
    sentences.claim(sentences.deciding(found, "7"), "it uses more than CoTASP", "Its share is larger by"),
)

# %% [markdown]
# > The runs marked `cw10-mw3` are on [stand-ins for the paper's tasks](../differences.md#the-stand-in-tasks), which have three
# > known faults. They say little about the order of the methods, and decide no claim.
#
# The paper says that after ten tasks SSDE has trained nearly 40% of the actor's weights, and CoTASP less than 25%. It
# takes the larger share as a sign that less of the network is wasted. Utilization is the share of the weights that at
# least one task uses.
#
# ## Figure 4 (left): utilization after each task
#
# SSDE's masks depend on the descriptions alone, so we can solve them at the paper's size with no training.

# %% tags=["remove-input"]
lines = [
    Line(f"SSDE ({both.scale})", both.utilization(), BLUE),
    Line("SSDE as released", released.utilization(), SKY),
    Line("SSDE with the shared dictionary alone", Masks.solve(given, task_dictionary=False).utilization(), BLUE, "--"),
]
levels = {
    "the paper's SSDE after ten tasks": study.paper["ssde", "utilization_nearly"],
    "the paper's bound for CoTASP": study.paper["cotasp", "utilization_below"],
}
book.picture(
    by_position({"share of the weights in use": lines}, levels if both.sequence.name.startswith("cw10") else None),
    "utilization",
    "The share of the weights in use after each task, beside the paper's two levels",
    caption=f"Utilization from the masks alone, for one draw of the dictionaries (seed {given.seed}).",
)

# %% [markdown]
# CoTASP trains its masks, so its utilization has to come from real runs, which have a smaller actor.

# %% tags=["remove-input"]
if setting := study.having(study.ssde, "cotasp"):
    lines = [
        Line(f"{name} (n = {len(group.runs)})", group.logged("utilization"), colour(group.config["method"]))
        for name, group in study.finished(setting).items()
    ]
    book.picture(
        by_position({"share of the weights in use": lines}),
        "utilization-in-runs",
        "The share of the weights in use after each task, for SSDE and for CoTASP",
        caption=f"Utilization in the runs on {setting}. Dots are seeds.",
    )
else:
    book.not_run("The comparison with CoTASP")

# %% [markdown]
# ## Verdict

# %% tags=["remove-input"]
book.verdicts(found, 7, 8, seeds=study.seeds())

# %% [markdown]
# ## Why it comes out so

# %% tags=["remove-input"]
active, tasks = both.units.mean(), len(both.tasks)
by_chance = 1 - (1 - active**2) ** tasks
book.conclusion(
    abs(by_chance - both.utilization()[-1]) < 0.1,
    f"It follows from the size of one mask. A task gets {active:.0%} of each layer's units, and so {active**2:.0%} of "
    f"the weights between two layers. If {tasks} such masks were drawn at random, they would cover {by_chance:.0%}. "
    f"SSDE's cover {both.utilization()[-1]:.0%}, and {released.utilization()[-1]:.0%} under the settings of the "
    "authors' code. A higher share shows larger masks, and says nothing of how well they are chosen.",
)

# %% [markdown]
# ## Limits
#
# We count every matrix of the actor and no bias. The paper's ratio counts biases too, and the other evidence above has
# it. We take a unit as active when its coefficient is positive, as the authors' code does; taking every non-zero one
# would fill nearly all of the network. Nothing was tuned towards the paper's figure. In our runs' smaller actor the
# first and last layers, which fill fastest, are a larger part, so compare those runs with each other.

# %% [markdown]
# ## Rerun this chapter

# %% tags=["remove-input"]
study.rerun()

# %% [markdown]
# The masks alone take well under a minute:
#
# ```sh
# ssde allocate --sequence cw10 --preset paper
# ```
