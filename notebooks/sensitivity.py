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
from ssde.analysis import claims, intervals, metrics, tables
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
    groups = dict.fromkeys(study.paper.along(name, main.sequence)) | study.along(main, study.ssde, name)
    labelled = {f"SSDE {name}={value}": groups[value] for value in sorted(groups)}
    book.show(study.scores(main, labelled, title, "P", "AUC"))


# %% [markdown]
# > The runs marked `cw10-mw3` are on [stand-ins for the paper's tasks](../differences.md#the-stand-in-tasks), which have three
# > known faults. They say little about the order of the methods, and decide no claim.
#
# The paper finds a sharp best value for each of [SSDE's two settings](method.ipynb). Beta, $\beta = 0.3$, is the factor
# on the weights that a task borrows. Tau, $\tau = 0.6$, is the score below which a unit counts as dormant, and is
# reset.
#
# ## Figure 10: success against each setting

# %% tags=["remove-input"]
for name in ("beta", "tau"):
    if finished := {value: group for value, group in study.along(main, study.ssde, name).items() if group}:
        book.picture(
            along_option(name, finished, study.paper.along(name, main.sequence), str(main)),
            f"sensitivity-{main.sequence}-{name}",
            f"Final success and the mean height of the learning curves, against {name}",
            caption=f"P and AUC against {name} on {main}. A dot is a seed, and a line the 90% interval.",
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
by_beta, by_tau = (main.along(study.ssde, f"ssde.{name}") for name in ("beta", "tau"))
if (default := main.find(study.ssde)) and len(by_beta) > 1 and len(by_tau) > 1:
    rest = [group for group in (*by_beta.values(), *by_tau.values()) if group is not default]
    ours, *theirs = (metrics.performance(group).per_seed for group in (default, *rest))
    adjusted = intervals.holm([intervals.infer(np.subtract, ours, each).p for each in theirs])
    means = [each.mean() for each in (ours, *theirs)]
    printed = [each.value for name in ("beta", "tau") for each in study.paper.along(name, main.sequence).values()]
    book.conclusion(
        adjusted.min() > 1 - intervals.LEVEL and np.ptp(means) < np.ptp(printed),
        f"These runs show no sharp peak. Our means lie between {min(means):.2f} and {max(means):.2f} "
        f"{sentences.scale(main, default, *rest)}, and the paper's between {min(printed):.2f} and {max(printed):.2f}. "
        f"After Holm's correction, none of the {len(rest)} other values is shown to differ from the paper's choice. One "
        f"seed of that choice ends anywhere from {ours.min():.2f} to {ours.max():.2f}.",
    )

# %% [markdown]
# A setting that changed nothing in training would look the same. So we checked what the runs logged.

# %% tags=["remove-input"]
if len(by_tau) > 1:
    title = f"Means over tasks and seeds: {main}. Units reset are those of a task's last reset"
    rows = tables.mechanisms({f"SSDE tau={value}": group for value, group in by_tau.items()})
    book.show(book.Table(rows, title, study.seeds(main)))
    few, many = (by_tau[tau].logged("reset_units").mean() for tau in (min(by_tau), max(by_tau)))
    book.conclusion(
        many > 2 * few,
        f"Tau works: its highest value resets {many / few:.1f} times as many units as its lowest. But the resets stop "
        "well before a task ends, which may leave the policy time to recover from any number of them.",
    )
else:
    book.not_run("Two or more values of tau")

# %% [markdown]
# [The ablations](ablations.ipynb) ask whether beta and the resets help at all. Where they do not, there is little to
# tune.
#
# ## Limits
#
# We try five of the paper's ten values of beta. Neither setting was tuned for our learner, whose best values may lie
# elsewhere. A seed that misses one task loses 0.1 of P, so a peak much lower than the paper's would not show.

# %% [markdown]
# ## Rerun this chapter

# %% tags=["remove-input"]
study.rerun()

# %% [markdown]
# To try a value of your own, and redraw this page with it:
#
# ```sh
# papermill notebooks/sensitivity.ipynb out.ipynb -p train True -p seeds 0 -y 'betas: [0.25]'
# ```
