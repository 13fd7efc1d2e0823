# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # How much of the network is used
#
# *Figure 4, left. Claims 7 and 8.*
#
# The paper says that after ten tasks SSDE has trained nearly 40% of the actor's weights, and CoTASP less than 25%.
# Utilization is the share of the weights that at least one task uses:
#
# $$
# U_k = \frac{\sum_l \lVert \bigvee_{j \le k} \Psi_j^{(l)} \rVert_0}{\sum_l \lvert W^{(l)} \rvert} .
# $$
#
# ```{literalinclude} /../ssde/allocation/capacity.py
# :pyobject: utilization
# ```

# %% tags=["parameters"]
seed = 0  # of the dictionaries
sequence = "cw10"
layers = 4
width = 1024
preset = None  # None takes the experiment's own
seeds = None  # likewise
results = "results"  # the folder to read runs from
train = False  # train the missing runs, in `out`
out = "runs"

# %% tags=["hide-input"]
from ssde import book
from ssde.analysis import claims
from ssde.analysis.plots.series import Line, by_position
from ssde.analysis.plots.style import BLUE, colour
from ssde.book.live_masks import Masks

given = book.check_parameters(globals())
study = book.Study(given, "utilization")

# %% [markdown]
# ## At the paper's size
#
# SSDE's masks depend on the descriptions alone, so they are solved here, live, with no training.

# %% tags=["hide-input"]
both, shared = Masks.solve(given), Masks.solve(given, task_dictionary=False)
lines = [
    Line(f"SSDE ({both.scale})", both.utilization(), BLUE),
    Line("SSDE with the shared dictionary alone", shared.utilization(), BLUE, "--"),
]
levels = {
    "the paper's SSDE after ten tasks": study.paper["ssde", "utilization_nearly"],
    "the paper's bound for CoTASP": study.paper["cotasp", "utilization_below"],
}
book.picture(by_position({"share of the weights in use": lines}, levels), "utilization", "Utilization after each task")
book.Text(
    f"With one draw of the dictionaries (seed {given.seed}), a task has {both.units.sum(axis=2).mean():.0f} active "
    f"units a layer. In the end {both.utilization()[-1]:.0%} of the weights are in use, or "
    f"{shared.utilization()[-1]:.0%} with the shared dictionary alone."
)

# %% [markdown]
# ## Against CoTASP
#
# CoTASP trains its masks, so its utilization comes from the records of real runs. Both methods are counted alike.

# %% tags=["hide-input"]
for setting in study.settings:
    if groups := study.finished(setting):
        lines = [
            Line(
                f"{name} ({setting}, n = {len(group.runs)})",
                group.logged("utilization"),
                colour(group.config["method"]),
            )
            for name, group in groups.items()
        ]
        figure = by_position({"share of the weights in use": lines})
        book.picture(figure, f"utilization-{setting.sequence}", "Utilization in the runs of SSDE and CoTASP")
    else:
        book.not_run(setting)

# %% [markdown]
# ## How we differ
#
# The paper's ratio is trained parameters over all. Ours counts every matrix of the actor and no bias, and the verdict's
# table shows both, under the printed and the released settings. We take a
# unit as active when its coefficient is positive, as the authors' release does. Taking every non-zero coefficient would
# fill nearly all of the network. Nothing was tuned towards the paper's figure.
#
# The runs use a narrower and shallower actor than the paper's. Its first and last matrices fill by whole units, and are
# a larger part of it, so compare those runs with each other and not with the paper.
#
# ## Verdict

# %% tags=["hide-input"]
masks = both.findings() + both.utilization_evidence(Masks.as_released(given))
book.verdicts(claims.from_runs(study.settings, study.paper) + masks, 7, 8)

# %% [markdown]
# `ssde allocate --sequence cw10 --preset paper` gives the live figures in well under a minute.

# %% tags=["hide-input"]
study.rerun()
