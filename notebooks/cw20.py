# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Twenty tasks: when the network fills up
#
# *Table 3, right half. Claims 1 to 5.*
#
# CW20 is CW10 twice. A repeated task is a new task, with its own masks. The paper reports a lower P here than on
# CW10. One reason may be capacity. If a task has a share $a$ of each layer's units, drawn independently, then the share
# of task $k$'s weights that is still trainable is about $(1 - a^2)^{k-1}$ between hidden layers, but only
# $(1 - a)^{k-1}$ in the first and last. Those two fill by whole units, because every task uses every input and output.
#
# ```{literalinclude} /../ssde/allocation/capacity.py
# :pyobject: trainable_shares
# ```

# %% tags=["parameters"]
seed = 0  # of the dictionaries
sequence = "cw20"
layers = 4
width = 1024
preset = None  # None takes the experiment's own
seeds = None  # likewise
results = "results"  # the folder to read runs from
train = False  # train the missing runs, in `out`
out = "runs"

# %% tags=["hide-input"]
from ssde import book
from ssde.analysis import claims, intervals, tables
from ssde.analysis.plots.series import Line, by_position
from ssde.analysis.plots.style import BLUE, SKY, colour
from ssde.book.live_masks import Masks

given = book.check_parameters(globals())
study = book.Study(given, "cw20")
settings = [setting for setting in study.settings if setting.sequence.startswith("cw20")]

# %% [markdown]
# ## How the free weights run out
#
# Solved live, at the paper's size.

# %% tags=["hide-input"]
masks = Masks.solve(given)
shares = masks.trainable_shares()
lines = [
    Line(f"between hidden layers ({masks.scale})", shares[:, 1:-1].mean(axis=1), BLUE),
    Line("first layer", shares[:, 0], SKY),
    Line("last layer", shares[:, -1], SKY, "--"),
]
book.picture(by_position({"trainable share of a task's weights": lines}), "cw20-capacity", "Trainable share by task")
book.Text(
    f"With one draw of the dictionaries, the last task can train {shares[-1, 1:-1].mean():.1%} of its hidden weights, "
    f"{shares[-1, 0]:.1%} of its first layer and {shares[-1, -1]:.1%} of its last."
)

# %% [markdown]
# ## What that does to the second pass
#
# One failed task lowers a pass's P by 0.1, and stick-pull can fail [with every weight free](dormancy.ipynb). Read a drop
# beside the AUC and the number of seeds.

# %% tags=["hide-input"]
for setting in settings:
    book.show(
        book.Table(tables.scores(study.methods(setting), setting, study.paper, "P", "F", "FT", "AUC"), str(setting))
    )
    if not (group := setting.find("ssde")):
        book.not_run("The comparison of the two passes")
        continue
    label, ink, (final, _, area) = f"SSDE ({setting}, n = {len(group.runs)})", colour("ssde"), group.scores
    panels = {
        "final success rate": [Line(label, final, ink)],
        "trainable weights (count)": [Line(label, group.logged("free_weights"), ink)],
    }
    book.picture(by_position(panels), f"{setting.sequence}-passes", "Success and trainable weights by position")
    rows = [
        [name, *(intervals.mean(values[:, part].mean(axis=1)).text() for values in (final, area))]
        for name, part in (("first", slice(10)), ("second", slice(10, 20)))
    ]
    book.show(book.Table([["pass", "P", "AUC"], *rows], label))

# %% [markdown]
# ## How we differ
#
# The paper's CW20 has v1 rewards, and the authors' release cannot run it as it stands. Below the `paper` preset we run
# SSDE alone, with v2 rewards. Each task keeps its own hidden biases, as Equation 6 has it, so a late task can still
# shift its units when the first layer is full.

# %% tags=["hide-cell"]
book.Table(tables.as_printed(study.paper, "cw20-v1"), "The paper's Table 3, CW20")

# %% [markdown]
# ## Evidence on the claims
#
# Their verdicts come from [ten tasks](cw10.ipynb) and [forward transfer](transfer.ipynb).

# %% tags=["hide-input"]
book.evidence(claims.from_runs(settings, study.paper, range(1, 6)))

# %% tags=["hide-input"]
study.rerun()
