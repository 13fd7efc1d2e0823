# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # What each part is worth

# %% tags=["parameters", "remove-cell"]
preset = None  # None takes the experiment's own
seeds = None  # likewise
results = "results"  # the folder to read runs from
train = False  # train the missing runs, in `out`
out = "runs"

# %% tags=["remove-input"]
from ssde import book
from ssde.analysis import claims, intervals, metrics, tables
from ssde.analysis.paper import ABLATIONS
from ssde.analysis.plots.comparisons import seed_dots
from ssde.book import sentences

study = book.Study(book.check_parameters(globals()), "ablations")
main, found = study.setting("cw10-v1", "matched"), claims.from_runs(study.settings, study.paper, [10, 11])
book.answer(
    sentences.claim(
        sentences.deciding(found, "10"),
        "each of SSDE's three parts helps",
        "Final success gains",
        *("from beta", "from the resets", "from each task's own dictionary"),
    ),
    sentences.claim(sentences.deciding(found, "11"), "its score for dormant units beats ReDo's", "Its lead is"),
)

# %% [markdown]
# > The runs marked `cw10-mw3` are on [stand-ins for the paper's tasks](../differences.md#the-stand-in-tasks), which have three
# > known faults. They say little about the order of the methods, and decide no claim.
#
# The paper says that SSDE does worse without any one of [its parts](method.ipynb). Each row of its table takes one out:
#
# | row | what changes | option |
# | --- | --- | --- |
# | w/o beta | borrowed weights count fully | `ssde.beta=1` |
# | w/o dormant | no unit is ever reset | `ssde.resets=false` |
# | w/o fine-grained | only the shared dictionary picks units | `ssde.task_dictionary=false` |
# | w/ ReDo | a unit is dormant if its output is small, as in Sokar et al. (2023) | `ssde.score=redo` |
#
# ## Table 4: the variants

# %% tags=["remove-input"]
variants = {name: main.find(study.ssde, options) for name, options in ABLATIONS.items()}
other = {"SSDE as released": "ssde-released"} if study.earlier else {"SSDE as printed": "ssde"}
rows = variants | {name: main.find(method) for name, method in other.items()} | study.own(main)
book.show(study.scores(main, rows, "Table 4", "P", "AUC"))
if len(finished := {name: group for name, group in rows.items() if group}) > 1:
    book.picture(
        seed_dots(finished, str(main)),
        f"ablations-{main.sequence}",
        "Final success and the mean height of the learning curves, for each variant and seed",
        caption=f"P and AUC of each variant on {main}. A dot is a seed, and a line the 90% interval.",
    )

# %% [markdown]
# ## Two controls
#
# The paper has neither. Without its own dictionary a task also has fewer units, so the first control gives it as many
# as before, from the shared dictionary alone (`ssde.size_matched=true`). The second hands each task another task's
# description (`ssde.shuffle_descriptions=true`). If that does as well, the descriptions contribute nothing.

# %% tags=["remove-input"]
whole = variants["SSDE"]
controls = {
    "one dictionary, as many units": main.find(study.ssde, {"ssde.size_matched": True}),
    "shuffled descriptions": main.find(study.ssde, {"ssde.shuffle_descriptions": True}),
}
if whole and any(controls.values()):
    book.show(book.Table(tables.leads(whole, controls), f"SSDE's lead over each control: {main}", study.seeds(main)))
else:
    book.not_run("The controls")
if whole and (shuffled := controls["shuffled descriptions"]):
    lead = metrics.performance_difference(whole, shuffled)
    book.conclusion(
        lead.side <= 0,
        f"We do not find that a task needs its own description. The right ones add {lead.text()} to final success "
        f"{sentences.scale(main, whole, shuffled)}.",
    )

# %% [markdown]
# ## As printed against as released
#
# The authors' code does [several things that the paper does not
# say](../differences.md#the-paper-as-printed-and-its-code-as-released). The paper's numbers came from that code, so we
# run it too, as `ssde-released`.

# %% tags=["remove-input"]
if setting := study.having("ssde", "ssde-released"):
    pair = setting.find("ssde-released"), setting.find("ssde")
    gaps = [intervals.difference(*(of(g).per_seed for g in pair)).text() for of in (metrics.performance, metrics.area)]
    book.show(
        book.Text(f"Those additions are worth {gaps[0]} in P and {gaps[1]} in AUC {sentences.scale(setting, *pair)}.")
    )
else:
    book.not_run("The comparison")

# %% [markdown]
# ## Verdict

# %% tags=["remove-input"]
book.verdicts(found, 10, 11, seeds=study.seeds())

# %% [markdown]
# ## Why it comes out so
#
# If a variant does as well as SSDE, its switch may be broken. So we read the code against the paper, found no fault, and
# checked what the runs logged. A task counts as stuck if it ends with success below 0.2.

# %% tags=["remove-input"]
checked = variants | controls
if any(checked.values()):
    title = f"Means over tasks and seeds: {main}. Units reset are those of a task's last reset"
    book.show(book.Table(tables.mechanisms(checked), title, study.seeds(main)))
else:
    book.not_run("The variants' diagnostics")

# %% tags=["remove-input"]
if all(pair := [whole, variants["SSDE w/o fine-grained"]]):
    many, few = (group.logged("free_weights").mean() for group in pair)
    book.conclusion(
        few < many / 2,
        f"Taking out a task's own dictionary also takes away most of its room. A task then trains {few:,.0f} "
        f"weights on average {sentences.scale(main, pair[1])}, in place of {many:,.0f} "
        f"{sentences.scale(main, pair[0])}. So that row measures size as well as the way of choosing units. "
        "The first control tells the two apart.",
    )

# %% [markdown]
# The resets are meant to wake dormant units, and so to free a policy that is stuck. But a unit is dormant if it scores
# at most 0.6 of its layer's mean. By that rule 37% of a first layer with Gaussian weights is dormant before any training.

# %% tags=["remove-input"]
if all(pair := [whole, variants["SSDE w/o dormant"]]):
    dormant, stuck = (
        intervals.difference(*(of(group).mean(axis=1) for group in pair))
        for of in (lambda group: group.logged("dormant_share"), metrics.stuck)
    )
    book.conclusion(
        dormant.value > -0.05 and stuck.side >= 0,
        f"We do not find that the resets do either job. They change the dormant share at a task's end by "
        f"{dormant.text()}, and the share of stuck tasks by {stuck.text()} {sentences.scale(main, *pair)}.",
    )

# %% [markdown]
# ## Limits
#
# A task here is far shorter than the paper's, so units have less time to fall dormant, and the policy less time to
# recover from a reset. Our ReDo variant uses the published score, where the authors' development code has a signed mean.

# %% [markdown]
# ## Rerun this chapter

# %% tags=["remove-input"]
study.rerun()
