# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # What a failed policy ignores
#
# *Figures 8 and 9. Claim 13.*
#
# In stick-pull the arm must pick up a stick, hook a cup with it and pull the cup to a goal. The paper shows a policy
# that stops short, and finds that it hardly responds to the goal. That is its reason for resetting insensitive units.
# For each group $g$ of inputs, we move its position by $\delta$, one centimetre along each axis in turn, and average
# over the states that the policy visits:
#
# $$
# S_g = \mathbb{E}_x \lvert a(x + \delta_g) - a(x) \rvert .
# $$
#
# ```{literalinclude} /../ssde/analysis/sensitivity.py
# :pyobject: input_sensitivity
# ```

# %% tags=["parameters"]
preset = None  # None takes the experiment's own
seeds = None  # likewise
results = "results"  # the folder to read runs from
train = False  # train the missing runs, in `out`
out = "runs"

# %% tags=["hide-input"]
from ssde import book
from ssde.analysis.plots.masks import score_against_score
from ssde.analysis.plots.series import Line, by_category
from ssde.analysis.plots.style import BLUE, VERMILION
from ssde.analysis.sensitivity import GROUPS
from ssde.book import stick_pull
from ssde.methods.ssde import redo_scores, sensitivity_scores
from ssde.nn.features import features

study = book.Study(book.check_parameters(globals()), "dormancy")
(setting,) = study.settings
cases = list(stick_pull.cases(setting))

# %% [markdown]
# ## Successful against failed policies
#
# Every stick-pull policy of the runs is shown. It counts as successful if it succeeds in at least half of its episodes.

# %% tags=["hide-input"]
rows = [
    [case.run.config["method"], str(case.run.config["seed"]), *(f"{x:.2f}" for x in (case.success, *case.shares))]
    for case in cases
]
book.show(
    book.Table([["method", "seed", "success", *GROUPS], *rows], f"Each group's share of the sensitivity: {setting}")
)
lines = []
for succeeded, label, ink in ((True, "successful", BLUE), (False, "failed", VERMILION)):
    if shares := [case.shares for case in cases if case.succeeded == succeeded]:
        lines.append(Line(f"{label} (n = {len(shares)})", shares, ink))
    else:
        book.show(book.Text(f"None of these runs has a {label} policy."))
if lines:
    figure = by_category(GROUPS, lines, "position that is moved", "share of the sensitivity")
    book.picture(figure, "dormancy-inputs", "Sensitivity to each group of inputs", digits=2)

# %% [markdown]
# ## Which units each score picks
#
# ReDo calls a unit dormant when its output is small, and SSDE when its output hardly moves. Here both score the units of
# the first SSDE policy above. The lines are at tau.

# %% tags=["hide-input"]
if case := next((case for case in cases if case.run.config["method"] == "ssde"), None):
    policy, tau = case.policy, case.run.config["options"]["tau"]
    scored = policy.network, policy.form, features(policy.features, case.observations)
    ours, redo = sensitivity_scores(*scored), redo_scores(*scored)
    book.picture(score_against_score(ours, redo, tau), "dormancy-units", "Each unit's two scores", digits=0)
    rows = [["layer", "units", "dormant by both", "by sensitivity alone", "by ReDo alone"]]
    for layer, (a, b) in enumerate(zip(ours, redo, strict=True), 1):
        a, b = a <= tau, b <= tau
        rows.append([str(count) for count in (layer, len(a), sum(a & b), sum(a & ~b), sum(b & ~a))])
    book.show(book.Table(rows, f"{setting}, seed {case.run.config['seed']}"))
else:
    book.not_run("SSDE")

# %% [markdown]
# ## How we differ
#
# The paper shows one policy of each kind, and does not give the size of its shift. The figure shows every policy that the
# runs produced, of several methods. The verdict takes SSDE's alone, which are all sparse and trained equally long. Below the `paper`
# preset the networks see differences of positions, such as the goal minus the cup, so an untrained network already
# responds to the goal.
#
# ## Verdict

# %% tags=["hide-input"]
book.verdicts(stick_pull.findings(setting), 13)

# %% tags=["hide-input"]
study.rerun()
