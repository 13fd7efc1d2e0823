# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # What a failed policy ignores

# %% tags=["parameters", "remove-cell"]
preset = None  # None takes the experiment's own
seeds = None  # likewise
results = "results"  # the folder to read runs from
train = False  # train the missing runs, in `out`
out = "runs"

# %% tags=["remove-input"]
import numpy as np

from ssde import book
from ssde.analysis.paper import NAMES
from ssde.analysis.plots.masks import score_against_score
from ssde.analysis.plots.series import Line, by_category
from ssde.analysis.plots.style import BLUE, VERMILION
from ssde.analysis.sensitivity import GROUPS
from ssde.book import sentences, stick_pull
from ssde.methods.ssde import redo_scores, sensitivity_scores
from ssde.nn.features import features

study = book.Study(book.check_parameters(globals()), "dormancy")
cases = [(setting, list(stick_pull.cases(setting))) for setting in study.settings if setting.groups]
found = [finding for setting in study.settings for finding in stick_pull.findings(setting)]
statement = "a policy that fails at stick-pull ignores the goal"
opening, closing = "Of SSDE's own policies,", ""
if (decisive := sentences.deciding(found, "13"))[0].estimate:
    opening = "The goal's share of SSDE's sensitivity, in its successful policies minus its failed ones, is"
    closing = " The seeds counted are those of the smaller group."
outcome, evidence = sentences.claim(decisive, statement, opening)
book.answer((outcome, evidence + closing))

# %% [markdown]
# In stick-pull the arm must pick up a stick, hook a cup with it and pull the cup to a goal. The paper shows a policy
# that stops short, and finds that it hardly responds to the goal. That is its reason for resetting insensitive units.
#
# We move one thing's position, $g$, by $\delta_g$: one centimetre along each axis in turn. Its sensitivity $S_g$ is the
# change in the action $a$, averaged over the states $x$ that the policy visits:
#
# $$
# S_g = \mathbb{E}_x \lvert a(x + \delta_g) - a(x) \rvert .
# $$
#
# ## Figure 8 and Figure 9: successful against failed policies
#
# Every stick-pull policy that the runs keep is shown. It counts as successful if it succeeds in at least half of its
# episodes.

# %% tags=["remove-input"]
for setting, each in cases:
    lines = [
        Line(f"{label} (n = {len(shares)})", shares, ink)
        for succeeded, label, ink in ((True, "successful", BLUE), (False, "failed", VERMILION))
        if (shares := [case.shares for case in each if case.succeeded == succeeded])
    ]
    book.picture(
        by_category(GROUPS, lines, "position that is moved", "share of the sensitivity"),
        f"dormancy-{setting.sequence}-inputs",
        "Bars of the sensitivity to the gripper, the stick, the cup and the goal",
        digits=2,
        caption=f"What stick-pull policies respond to on {setting}. A dot is one policy.",
    )
    rows = [["method", "seed", "success", *GROUPS]]
    for case in each:
        config = case.run.config
        rows.append([NAMES[config["method"]], str(config["seed"]), *(f"{x:.2f}" for x in (case.success, *case.shares))])
    book.show(book.Table(rows, f"Each policy's shares: {setting}", folded=True))

# %% [markdown]
# ## Which units each score picks
#
# ReDo (Sokar et al., 2023) calls a unit dormant when its output is small, and SSDE when its output hardly moves. Here
# both score the units of the first SSDE policy above.

# %% tags=["remove-input"]
if first := next(((s, case) for s, each in cases for case in each if case.run.config["method"] == "ssde"), None):
    setting, case = first
    policy, tau, about = case.policy, case.run.config["options"]["tau"], f"{setting}, seed {case.run.config['seed']}"
    scored = policy.network, policy.form, features(policy.features, case.observations)
    ours, redo = sensitivity_scores(*scored), redo_scores(*scored)
    book.picture(
        score_against_score(ours, redo, tau),
        "dormancy-units",
        "A scatter of each unit's two scores, for each layer",
        digits=0,
        caption=f"Each unit's two scores on {about}. Left of the upright line SSDE calls a unit dormant, and below the "
        "level one ReDo does.",
    )
    rows = [["layer", "units", "dormant by both", "by sensitivity alone", "by ReDo alone"]]
    for layer, (a, b) in enumerate(zip(ours, redo, strict=True), 1):
        a, b = a <= tau, b <= tau
        rows.append([str(count) for count in (layer, len(a), sum(a & b), sum(a & ~b), sum(b & ~a))])
    book.show(book.Table(rows, f"Dormant units: {about}"))
else:
    book.not_run("SSDE")

# %% [markdown]
# ## Verdict
#
# It takes SSDE's policies alone, which are all sparse and trained equally long. The seeds that it counts are those of
# the smaller side.

# %% tags=["remove-input"]
book.verdicts(found, 13, seeds=study.seeds())

# %% [markdown]
# ## Why it comes out so

# %% tags=["remove-input"]
if goal := [case.shares[GROUPS.index("goal")] for _, each in cases for case in each]:
    book.conclusion(
        np.min(goal) > 0.02,
        f"None of these {len(goal)} policies ignores the goal: its share runs from {np.min(goal):.2f} to "
        f"{np.max(goal):.2f}. One likely reason is that our networks are also given differences of positions, such as "
        "the goal minus the cup, so that even an untrained one responds to the goal.",
    )

# %% [markdown]
# ## Limits
#
# Those extra inputs belong to our small presets, and may remove the very failure that the paper saw. The paper shows
# one policy of each kind, and does not give the size of its shift. Stick-pull is hard at our budget, and many of our
# policies succeed about half of the time, so the line between the two kinds is less sharp than the paper's.

# %% [markdown]
# ## Rerun this chapter

# %% tags=["remove-input"]
study.rerun()
