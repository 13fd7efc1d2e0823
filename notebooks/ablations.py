# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # What each part is worth
#
# *Table 4. Claims 10 and 11.*
#
# The paper says that SSDE does worse without any one of its parts. Each row of its table is one or two options here:
#
# | row | what changes | options |
# | --- | --- | --- |
# | w/o beta | frozen weights count fully: $\beta = 1$ in Equation 6 | `ssde.beta=1` |
# | w/o dormant | no unit is ever reset | `ssde.resets=false` |
# | w/o fine-grained | only the shared dictionary picks units: $\phi_k = [\alpha_{k,\Gamma} > 0]$ | `ssde.task_dictionary=false` |
# | w/ ReDo | a unit scores by its size, $\mathbb{E}_x \lvert y_i(x) \rvert$, not by its sensitivity | `ssde.score=redo` |
#
# ```{literalinclude} /../ssde/methods/ssde.py
# :pyobject: Ssde.after_episode
# :dedent: 4
# ```

# %% tags=["parameters"]
preset = None  # None takes the experiment's own
seeds = None  # likewise
results = "results"  # the folder to read runs from
train = False  # train the missing runs, in `out`
out = "runs"

# %% tags=["hide-input"]
from ssde import book
from ssde.analysis import claims, intervals, metrics, tables
from ssde.analysis.paper import ABLATIONS
from ssde.analysis.plots.comparisons import seed_dots

study = book.Study(book.check_parameters(globals()), "ablations")

# %% [markdown]
# ## The variants

# %% tags=["hide-input"]
for setting in study.settings:
    variants = {name: setting.find("ssde", options) for name, options in ABLATIONS.items()}
    variants["SSDE as released"] = setting.find("ssde-released")
    variants |= study.own(setting)
    book.show(book.Table(tables.scores(variants, setting, study.paper, "P", "AUC"), str(setting)))
    if finished := {name: group for name, group in variants.items() if group}:
        book.picture(seed_dots(finished, str(setting)), f"ablations-{setting.sequence}", "P and AUC of each variant")

# %% [markdown]
# ## As printed against as released
#
# The authors' code does several things that the paper does not say. `ssde-released` is the same class with those
# switched on:
#
# ```{literalinclude} /../ssde/methods/ssde_options.py
# :start-at: RELEASED =
# ```

# %% tags=["hide-input"]
for setting in study.settings:
    if (printed := setting.find("ssde")) and (released := setting.find("ssde-released")):
        gaps = [
            intervals.difference(of(printed).per_seed, of(released).per_seed)
            for of in (metrics.performance, metrics.area)
        ]
        words = f"As printed minus as released ({setting}, n = {gaps[0].n}): {gaps[0].text()} in P, {gaps[1].text()} in AUC."
        book.show(book.Text(words))
    else:
        book.not_run(f"The comparison ({setting})")

# %% [markdown]
# ## How we differ
#
# The paper's table is on CW10-v1. Below the `paper` preset ours is on `easy10`, where a task is learned early and P has
# little room to fall, so read AUC too. Our ReDo variant uses the published score. The authors' development code has a
# signed mean in its place.
#
# ## Verdict

# %% tags=["hide-input"]
book.verdicts(claims.from_runs(study.settings, study.paper), 10, 11)

# %% tags=["hide-input"]
study.rerun()
