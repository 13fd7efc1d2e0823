# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Beta and tau
#
# *Tables 6 and 7, Figure 10. Claim 12.*
#
# The paper finds a sharp best value for each of SSDE's two settings. $\beta = 0.3$ is the factor on frozen weights in
# Equation 6, and a unit is dormant when its score in Equation 8 is at most $\tau = 0.6$.
#
# ```{literalinclude} /../ssde/methods/ssde.py
# :pyobject: Ssde.dormant_units
# :dedent: 4
# ```
#
# To try a value of your own, and redraw this page with it:
#
# ```sh
# papermill notebooks/sensitivity.ipynb out.ipynb -p train True -y 'betas: [0.25]'
# ```
#
# New runs go to `runs/`, and the figures to `runs/figures/`. The committed results are only read.

# %% tags=["parameters"]
betas = None  # None takes the experiment's own values
taus = None
preset = None  # None takes the experiment's own
seeds = None  # likewise
results = "results"  # the folder to read runs from
train = False  # train the missing runs, in `out`
out = "runs"

# %% tags=["hide-input"]
from ssde import book
from ssde.analysis import claims, tables
from ssde.analysis.plots.comparisons import along_option

given = book.check_parameters(globals())
study = book.Study(given, "sensitivity", grid={"ssde.beta": given.betas, "ssde.tau": given.taus})


def sweep(name):
    for setting in study.settings:
        groups = study.along(setting, "ssde", name)
        labelled = {f"SSDE {name}={value}": group for value, group in groups.items()}
        book.show(book.Table(tables.scores(labelled, setting, study.paper, "P", "AUC"), str(setting)))
        if finished := {value: group for value, group in groups.items() if group}:
            figure = along_option(name, finished, study.paper.along(name), str(setting))
            book.picture(figure, f"sensitivity-{setting.sequence}-{name}", f"P and AUC against {name}")


# %% [markdown]
# ## Beta

# %% tags=["hide-input"]
sweep("beta")

# %% [markdown]
# ## Tau

# %% tags=["hide-input"]
sweep("tau")

# %% [markdown]
# ## How we differ
#
# Below the `paper` preset the runs are on `easy10`, with five of the paper's ten values of beta. The verdict compares
# the paper's value with the mean of the other values that were run, since the best of several noisy means would be too
# high. Each value's own difference stands beside it.
#
# ## Verdict

# %% tags=["hide-input"]
book.verdicts(claims.from_runs(study.settings, study.paper), 12)

# %% tags=["hide-input"]
study.rerun()
