# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Twenty tasks: when the network fills up

# %% tags=["parameters", "remove-cell"]
seed = 0  # of the dictionaries
sequence = "cw20"
layers = 4
width = 1024
preset = None  # None takes the experiment's own
seeds = None  # likewise
results = "results"  # the folder to read runs from
train = False  # train the missing runs, in `out`
out = "runs"

# %% tags=["remove-input"]
from ssde import book
from ssde.analysis import claims, intervals, metrics
from ssde.analysis.paper import TABLE_3
from ssde.analysis.plots.series import Line, by_position
from ssde.analysis.plots.style import BLUE, SKY, colour
from ssde.analysis.ranking import ranking
from ssde.book import sentences
from ssde.book.live_masks import Masks

given = book.check_parameters(globals())
study, masks = book.Study(given, "cw20"), Masks.solve(given)
main, shares = study.setting("cw20-v1", "matched"), masks.trainable_shares()
ssde, groups = main.find(study.ssde), study.finished(main)


def by_pass(group):
    """P on the first ten tasks and on the second, and the change, paired within each seed."""
    first, second = group.scores.final[:, :10].mean(axis=1), group.scores.final[:, 10:].mean(axis=1)
    return [intervals.rate(first), intervals.rate(second), intervals.mean(second - first)]


passes = None
if ssde:
    first, second, _ = by_pass(ssde)
    passes = (
        f"It {'still learns most' if second.value > 0.5 else 'fails most'} of the later tasks.",
        f"P is {first.text()} on the first ten and {second.text()} on the second {sentences.scale(main, ssde)}.",
    )
real = book.Study(given, "cw20", earlier=False)
book.answer(
    *(sentences.against_ssde(real.setting("cw20-v1", "matched"), rival, real.ssde) for rival in ("cotasp", "packnet")),
    (
        f"By its last task, SSDE has {'little' if shares[-1, 1:-1].mean() < 0.2 else 'room'} left to train.",
        f"That task can train {shares[-1, 1:-1].mean():.1%} of its hidden weights, {shares[-1, 0]:.1%} of its first "
        f"layer and {shares[-1, -1]:.1%} of its last {sentences.source_of(masks.scale, 1)}.",
    ),
    passes,
)

# %% [markdown]
# > The runs marked `cw20-mw3` are on [stand-ins for the paper's tasks](../differences.md#the-stand-in-tasks), which have three
# > known faults. They say little about the order of the methods, and decide no claim.
#
# CW20 is [CW10](tasks.ipynb) twice. A repeated task counts as a new one, and gets its own part of the network. The
# paper reports a lower success rate here than on ten tasks.
#
# ## Table 3 (right): twenty tasks

# %% tags=["remove-input"]
book.show(study.scores(main, study.rows(main, TABLE_3), "Table 3", "P", "F", "FT"))
if order := ranking(main, study.paper):
    book.show(book.Text(sentences.agreement(order)))

# %% [markdown]
# [Where we end far from the paper](surprises.ipynb#twenty-tasks) compares these gaps with those on ten tasks.
#
# ## The second pass
#
# Both passes are scored at the run's end. A method that runs out of room should do worse on the second, and one that
# forgets on the first.

# %% tags=["remove-input"]
if groups:
    rows = [["method", "n", "P, first pass", "P, second pass", "change"]]
    rows += [[name, str(len(g.runs)), *(each.text() for each in by_pass(g))] for name, g in groups.items()]
    book.show(book.Table(rows, f"The two passes: {main}", study.seeds(main)))
    judged = {name: by_pass(group)[2] for name, group in groups.items() if len(group.runs) >= intervals.FEWEST_SEEDS}
    moves = [
        f"{move} for {sentences.listed(names)}"
        for side, move in ((-1, "falls"), (1, "rises"), (0, "shows no clear change"))
        if (names := [name for name, change in judged.items() if change.side == side])
    ]
    if moves:
        book.show(book.Text(f"From the first pass to the second, P {'; it '.join(moves)}."))
else:
    book.not_run("The two passes")
if ssde:
    label, ink = f"SSDE ({main}, n = {len(ssde.runs)})", colour("ssde")
    panels = {
        "final success rate": [Line(label, ssde.scores.final, ink)],
        "trainable weights (count)": [Line(label, ssde.logged("free_weights"), ink)],
    }
    book.picture(
        by_position(panels),
        "cw20-passes",
        "Each of twenty tasks' final success, and the number of weights that it could train",
        caption=f"SSDE task by task on {main}. Positions 11 to 20 repeat the first ten.",
    )
    fresh = study.setting("cw10-v1", "matched").find("single-task")
    if fresh:
        hard = metrics.performance(fresh).per_task.argsort(kind="stable")[:4]
        missed = 1 - ssde.scores.final.reshape(-1, 2, 10).mean(axis=0)
        held = missed[:, hard].sum(axis=1) / missed.sum(axis=1)
        book.conclusion(
            held.min() > 2 / 3,
            f"SSDE mostly fails where a fresh agent does. The four tasks that those find hardest, "
            f"{sentences.listed(fresh.tasks[task] for task in hard)}, hold {held[0]:.0%} of its failed episodes in the "
            f"first pass and {held[1]:.0%} in the second {sentences.scale(main, ssde)}.",
        )

# %% [markdown]
# ## Evidence on the claims
#
# Their verdicts come from [ten tasks](cw10.ipynb) and [forward transfer](transfer.ipynb).

# %% tags=["remove-input"]
book.evidence(claims.from_runs([main], study.paper, range(1, 6)), study.seeds())

# %% [markdown]
# ## Why it comes out so
#
# Suppose that each task has a share $a$ of a layer's units, drawn independently. A weight between two hidden layers is
# frozen once some task has had both of its ends, so task $k$ can train about $(1 - a^2)^{k-1}$ of those. But every task
# uses every input and output, so the first and last layers freeze by whole units, and only $(1 - a)^{k-1}$ is left
# there.

# %% tags=["remove-input"]
lines = [
    Line(f"between hidden layers ({masks.scale})", shares[:, 1:-1].mean(axis=1), BLUE),
    Line("first layer", shares[:, 0], SKY),
    Line("last layer", shares[:, -1], SKY, "--"),
]
book.picture(
    by_position({"trainable share of a task's weights": lines}),
    "cw20-capacity",
    "The trainable share falls slowly between hidden layers, and quickly in the first and last",
    caption="The share of each task's weights that no earlier task has frozen, from masks alone.",
)

# %% [markdown]
# A late task can still learn, because it keeps some hidden weights and biases of its own, and reads the inputs through
# the frozen first layer.
#
# ## Limits
#
# One failed task lowers a pass's success by 0.1, and stick-pull can fail [with plenty of weights to
# train](dormancy.ipynb). So five seeds show only a large change between the passes, and no control tells us whether a
# full network is its cause. The study gives five to SSDE, CoTASP, PackNet and ClonEx-SAC, and three to each other
# method, which is too few to judge by. The authors' release cannot run CW20 as it stands.

# %% [markdown]
# ## Rerun this chapter

# %% tags=["remove-input"]
study.rerun()
