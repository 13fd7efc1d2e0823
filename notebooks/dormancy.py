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
from ssde.analysis import intervals
from ssde.analysis.paper import NAMES
from ssde.analysis.plots.masks import score_against_score
from ssde.analysis.plots.series import Line, by_category
from ssde.analysis.plots.style import BLUE, VERMILION
from ssde.analysis.sensitivity import GROUPS
from ssde.book import sentences, stick_pull
from ssde.methods.ssde import redo_scores, sensitivity_scores
from ssde.nn.features import features

study = book.Study(book.check_parameters(globals()), "dormancy")
cases = {}  # by what they were trained under, the main comparison first
for setting in sorted(study.settings, key=lambda each: each is not study.setting("cw10-v1", "matched")):
    for case in sorted(stick_pull.cases(setting), key=lambda case: bool(case.run.config["changes"])):
        cases.setdefault(", ".join([str(setting), *case.departures]), []).append(case)
found = [finding for setting in study.settings for finding in stick_pull.findings(setting)]
statement = "a policy that fails at stick-pull ignores the goal"
opening, closing = "Of SSDE's own policies,", ""
if (decisive := sentences.deciding(found, "13"))[0].estimate:
    opening = "The goal's share of SSDE's sensitivity, in its successful policies minus its failed ones, is"
    closing = " The seeds counted are those of the smaller group."
outcome, evidence = sentences.claim(decisive, statement, opening)
book.answer((outcome, evidence + closing))

# %% [markdown]
# > The runs marked `cw10-mw3` are on [stand-ins for the paper's tasks](../differences.md#the-stand-in-tasks), which have three
# > known faults. They say little about the order of the methods, and decide no claim.
#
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
# A policy counts as successful if it succeeds in at least half of its episodes. The figure is of the main comparison.
# The tables add the two steps that [the scale chapter](scale.ipynb) takes towards the paper: a longer budget, and a
# protocol with the raw observation.

# %% tags=["remove-input"]
GOAL = GROUPS.index("goal")


def goal_share(policies):
    return intervals.rate(np.array([case.shares[GOAL] for case in policies])).text() if policies else "-"


if cases:
    name, each = next(iter(cases.items()))
    lines = [
        Line(f"{label} (n = {len(shares)})", shares, ink)
        for succeeded, label, ink in ((True, "successful", BLUE), (False, "failed", VERMILION))
        if (shares := [case.shares for case in each if case.succeeded == succeeded])
    ]
    book.picture(
        by_category(GROUPS, lines, "position that is moved", "share of the sensitivity"),
        f"dormancy-{each[0].run.config['sequence']}-inputs",
        "Bars of the sensitivity to the gripper, the stick, the cup and the goal",
        digits=2,
        caption=f"What stick-pull policies respond to on {name}. A dot is one policy.",
    )
    summary, rows = [["setting", "n", "successful", "n", "failed"]], [["method", "seed", "success", *GROUPS]]
    for name, each in cases.items():
        sides = [[case for case in each if case.succeeded == succeeded] for succeeded in (True, False)]
        summary.append([name, *(cell for side in sides for cell in (str(len(side)), goal_share(side)))])
        rows.append([name])
        for case in each:
            config, numbers = case.run.config, (f"{x:.2f}" for x in (case.success, *case.shares))
            rows.append([NAMES[config["method"]], str(config["seed"]), *numbers])
    book.show(book.Table(summary, "The goal's share of the sensitivity"))
    book.show(book.Table(rows, "Each policy's shares", folded=True))

# %% [markdown]
# ## Which units each score picks
#
# ReDo (Sokar et al., 2023) calls a unit dormant when its output is small, and SSDE when its output hardly moves. Here
# both score the units of the first SSDE policy above.

# %% tags=["remove-input"]
if first := next(
    ((s, case) for s, each in cases.items() for case in each if case.run.config["method"] == study.ssde), None
):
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
# It takes SSDE's policies in the main comparison, which are all sparse and trained equally long. The seeds that it
# counts are those of the smaller side.

# %% tags=["remove-input"]
book.verdicts(found, 13, seeds=study.seeds())

# %% [markdown]
# ## Why it comes out so

# %% tags=["remove-input"]
if everyone := [case for each in cases.values() for case in each]:
    goal = [case.shares[GOAL] for case in everyone]
    book.conclusion(
        min(goal) > 0.02,
        f"None of these {len(goal)} policies ignores the goal: its share runs from {min(goal):.2f} to {max(goal):.2f}.",
    )
if raw := [case for case in everyone if case.on_raw_observation and not case.succeeded]:
    book.conclusion(
        min(case.shares[GOAL] for case in raw) > 0.02,
        "Our networks are also given differences of positions, such as the goal minus the cup, which could keep any "
        f"policy responding to the goal. That is not the reason: the {len(raw)} policies that fail on the raw "
        f"observation still give it {goal_share(raw)}. We have found no other.",
    )

# %% [markdown]
# ## Limits
#
# The paper shows one policy of each kind, and does not give the size of its shift. Its networks are wider and train
# for longer, so their units may fall dormant where ours do not. All of these policies were trained with SSDE's resets,
# which are meant to prevent that. Stick-pull is hard at our budget, and many of our policies succeed about half of the
# time, so the line between the two kinds is less sharp than the paper's.

# %% [markdown]
# ## Rerun this chapter

# %% tags=["remove-input"]
study.rerun()
