# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Are beta and tau well chosen?

# %% tags=["parameters", "remove-cell"]
betas = None  # None takes the experiment's own values
taus = None
preset = None  # None takes the experiment's own
seeds = None  # likewise
results = "results"  # the folder to read runs from
train = False  # train the missing runs, in `out`
out = "runs"

# %% tags=["remove-input"]
import numpy as np

from ssde import book
from ssde.analysis import claims, metrics
from ssde.analysis.plots.comparisons import along_option
from ssde.book import sentences

given = book.check_parameters(globals())
study = book.Study(given, "sensitivity", grid={"ssde.beta": given.betas, "ssde.tau": given.taus})
main, found = study.setting("cw10-v1", "matched"), claims.from_runs(study.settings, study.paper, [12])
book.answer(
    sentences.claim(
        sentences.deciding(found, "12"),
        "the paper's values of beta and tau are the best",
        "Against the mean of the other values, final success gains",
        *("at beta = 0.3", "at tau = 0.6"),
    )
)


def show_table(name, title):
    for setting in (main, *study.others(main)):
        groups = dict.fromkeys(study.paper.along(name, setting.sequence)) | study.along(setting, "ssde", name)
        labelled = {f"SSDE {name}={value}": groups[value] for value in sorted(groups)}
        book.show(study.scores(setting, labelled, title if setting is main else f"Values of {name}", "P", "AUC"))


# %% [markdown]
# The paper finds a sharp best value for each of [SSDE's two settings](method.ipynb). Beta, $\beta = 0.3$, is the factor
# on the weights that a task borrows. Tau, $\tau = 0.6$, is the score below which a unit counts as dormant, and is
# reset.
#
# ## Figure 10: success against each setting

# %% tags=["remove-input"]
for setting in study.settings:
    for name in ("beta", "tau"):
        if finished := {value: group for value, group in study.along(setting, "ssde", name).items() if group}:
            book.picture(
                along_option(name, finished, study.paper.along(name, setting.sequence), str(setting)),
                f"sensitivity-{setting.sequence}-{name}",
                f"Final success and the mean height of the learning curves, against {name}",
                caption=f"P and AUC against {name} on {setting}. A dot is a seed, and a line the 90% interval.",
            )

# %% [markdown]
# ## Table 6: beta

# %% tags=["remove-input"]
show_table("beta", "Table 6")

# %% [markdown]
# ## Table 7: tau

# %% tags=["remove-input"]
show_table("tau", "Table 7")

# %% [markdown]
# ## Verdict
#
# The paper's value is compared with the mean of the others that were run, since the best of several noisy means would
# be too high.

# %% tags=["remove-input"]
book.verdicts(found, 12, seeds=study.seeds())

# %% [markdown]
# ## Why it comes out so

# %% tags=["remove-input"]
for setting in study.settings:
    by_beta, by_tau = (setting.along("ssde", f"ssde.{name}") for name in ("beta", "tau"))
    if len(by_beta) > 1 and len(by_tau) > 1:
        means = [metrics.performance(group).estimate.value for group in (*by_beta.values(), *by_tau.values())]
        dormant = [
            np.mean([run.diagnostic("dormant_share")["value"].mean() for run in by_tau[tau].runs])
            for tau in (min(by_tau), max(by_tau))
        ]
        book.conclusion(
            np.ptp(means) < 0.1 and dormant[1] > 2 * dormant[0],
            f"These runs show no sharp peak: all values give a P between {min(means):.2f} and {max(means):.2f} "
            f"{sentences.scale(setting, *by_beta.values(), *by_tau.values())}. It is not that tau does nothing. From "
            f"its lowest value to its highest, the share of dormant units goes from {dormant[0]:.0%} to "
            f"{dormant[1]:.0%}. But the resets stop well before a task ends, and the policy has time to recover.",
        )

# %% [markdown]
# ## Limits
#
# Only runs on `cw10-v1` test the paper's own tables. Our easier tasks, `easy10`, may forgive a poor value that harder
# ones would not. We try five of the paper's ten values of beta.

# %% [markdown]
# ## Rerun this chapter

# %% tags=["remove-input"]
study.rerun()

# %% [markdown]
# To try a value of your own, and redraw this page with it:
#
# ```sh
# papermill notebooks/sensitivity.ipynb out.ipynb -p train True -y 'betas: [0.25]'
# ```
