# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # GRAPA: how little of the network will do?

# %% tags=["parameters", "remove-cell"]
preset = None  # None takes the experiment's own
seeds = None  # likewise
results = "results"  # the folder to read runs from
train = False  # train the missing runs, in `out`
out = "runs"
data = None  # the folder of the images; only training needs it

# %% tags=["remove-input"]
from ssde import book
from ssde.analysis import images
from ssde.analysis.plots.series import Line, against, by_position
from ssde.analysis.plots.style import colour
from ssde.book import sentences

study = book.Study(book.check_parameters(globals()), "grapa")
found = images.findings(study.settings, study.paper)
rivals = "grapa", "packnet", "lwf", "separate"
ablations = "grapa", "grapa-reuse-all", "grapa-fixed-rate", "grapa-binary", "packnet"
book.answer(
    ("This chapter tests our reconstruction of GRAPA.", "We have its supplement, and only a summary of the paper."),
    sentences.claim(sentences.deciding(found, "17"), "it never forgets a task", "The largest loss of accuracy is"),
    sentences.claim(
        sentences.deciding(found, "18"), "it beats its rivals", "Its lead in accuracy is", "over PackNet", "over LwF"
    ),
    sentences.claim(
        sentences.deciding(found, "19"),
        "each of its parts helps",
        "Accuracy changes by",
        *("with guided reuse", "with the searched rate"),
    ),
    sentences.claim(sentences.deciding(found, "20"), "its A2C agent beats binary search", "Its lead in accuracy is"),
)


def lines(groups, values):
    return [Line(f"{name} (n = {len(g.runs)})", values(g), colour(g.config["method"])) for name, g in groups.items()]


# %% [markdown]
# GRAPA (*Parameter-efficient Continual Learning for Enhancing Plasticity without Forgetting under Limited Model
# Capacity*, CVPR 2026) classifies a sequence of image tasks in one network of fixed size. Each task freezes some
# weights for good, and GRAPA learns how few are enough.
#
# ## The method
#
# 1. **Reuse.** Each finished task stores its gradient on its own weights. A new task uses an earlier task's weights in a
#    layer if the cosine of their gradients there was positive in more than half of the epochs.
# 2. **Base model.** All free weights are trained. The reused ones stay frozen.
# 3. **Search.** An A2C agent proposes up to 20 pruning rates $\rho$. Each is tried by pruning and retraining briefly. With
#    $\delta$ the share of the base model's validation accuracy that is left, the reward is
#
#    $$
#    R = \begin{cases} -1 & \text{if } \delta < 0.6, \\ \delta^5 \rho^{1.5} & \text{otherwise.} \end{cases}
#    $$
#
#    The agent sees the previous rate and accuracy, the number of classes, the images' complexity
#    $\sigma_{\text{space}} + 2 \sigma_{\text{channel}}$, and the classes' separability $d_{\text{inter}} / d_{\text{intra}}$.
# 4. **Freeze.** The best-rewarded rate that kept enough accuracy is applied, and what is left is retrained and frozen.
#
# ## The data
#
# Twenty tasks of two classes each: five from each of MNIST, FashionMNIST, KMNIST and TinyImageNet. Each class has 240
# images to train on and 60 to validate on, and 200 to test on (50 in TinyImageNet). We had only KMNIST's test file, so
# we split that again, and only ten of TinyImageNet's 200 classes. [The guide](../guide/images.md#the-chapters-subset)
# defines the selection.
#
# ## Accuracy
#
# This is on the test images, once the last task has ended. F is the accuracy lost since a task's own end. "Left free"
# is the share of the convolutions' weights that no task has frozen. LwF trains one network on all tasks, and holds it
# near its earlier outputs.

# %% tags=["remove-input"]
for setting in study.settings:
    rows = images.summary(study.methods(setting, rivals), setting, study.paper)
    book.show(book.Table(rows, f"Accuracy: {setting}", study.seeds(setting)))
    if groups := study.finished(setting, rivals):
        book.picture(
            by_position({"test accuracy (share)": lines(groups, lambda g: g.scores.final)}, bottom=0.3),
            f"grapa-{setting.sequence}-accuracy",
            "Each task's final accuracy, a line for each method",
            caption=f"Each task's accuracy at the run's end on {setting}. Dots are seeds.",
        )
        rows = images.by_task(study.finished(setting, dict.fromkeys(rivals + ablations)))
        book.show(book.Table(rows, f"Accuracy for each task: {setting}", study.seeds(setting), folded=True))
rows = images.as_printed(study.paper, list(dict.fromkeys(rivals + ablations)))
book.Table(rows, "The paper's accuracies, second-hand, on its own larger sequences", folded=True)

# %% [markdown]
# ## The ablations
#
# PackNet is GRAPA with both parts taken out: it reuses every weight, and prunes at the fixed rate.

# %% tags=["remove-input"]
for setting in study.settings:
    rows = images.summary(study.methods(setting, ablations), setting, study.paper)
    book.show(book.Table(rows, f"Ablations: {setting}", study.seeds(setting)))
    if groups := study.finished(setting, ablations):
        book.picture(
            by_position({"share of the weights left free": lines(groups, lambda g: g.logged("free_share"))}),
            f"grapa-{setting.sequence}-capacity",
            "The free weights after each task, a line for each method",
            caption=f"How the network fills on {setting}. PackNet's line hides that of GRAPA at a fixed rate.",
        )

# %% [markdown]
# ## Do harder tasks get more?
#
# If so, the pruning rate should rise with the base model's accuracy and with separability. Later tasks have fewer free
# weights to prune, and are harder too, so these correlations mix the two.

# %% tags=["remove-input"]
for setting in study.settings:
    if not (group := setting.find("grapa")):
        book.not_run(f"The rates on {setting}")
        continue
    measures = {label: group.logged(name) for name, label in images.DIFFICULTIES.items()}
    kinds = [task["dataset"] for task in group.config["tasks"]]
    book.picture(
        against(measures, group.logged("pruning_rate"), "pruning rate (share)", kinds),
        f"grapa-{setting.sequence}-rates",
        "Three scatters of the chosen pruning rate against a measure of the task",
        caption=f"The rate that GRAPA chose on {setting}. A mark is one task of one seed.",
    )
    seeds = study.seeds(setting, logged=("pruning_rate", *images.DIFFICULTIES))
    book.show(book.Table(images.rate_correlations(group), f"Rates against difficulty: {setting}", seeds))

# %% [markdown]
# ## Verdict
#
# Our tasks are not the paper's, so only the sign of each difference is judged. Read its size too: a verdict can rest on
# less than one image in a hundred.

# %% tags=["remove-input"]
book.verdicts(found, 17, 18, 19, 20, seeds=study.seeds())

# %% [markdown]
# ## Why it comes out so


# %% tags=["remove-input"]
def left_free(groups, task):
    """Each group's mean share of free weights after the task with this index."""
    return [group.logged("free_share")[:, task].mean() for group in groups]


if setting := study.having("grapa", "packnet"):
    pair = setting.find("grapa"), setting.find("packnet")
    half = len(pair[0].tasks) // 2
    gap = pair[0].scores.final.mean(axis=0) - pair[1].scores.final.mean(axis=0)
    left = left_free(pair, half - 1)
    book.conclusion(
        left[0] > 2 * left[1] and gap[half:].mean() > max(gap[:half].mean(), 0),
        f"A searched rate saves room for later. Halfway through, GRAPA has {left[0]:.0%} of the weights free and "
        f"PackNet {left[1]:.0%}. GRAPA's lead is {gap[:half].mean():.3f} on the first half of the tasks, and "
        f"{gap[half:].mean():.3f} on the second {sentences.scale(setting, *pair)}.",
    )
if setting := study.having("grapa", "grapa-reuse-all"):
    pair = setting.find("grapa"), setting.find("grapa-reuse-all")
    reused = pair[0].logged("reused_share")[:, 1:].mean()
    left = left_free(pair, -1)
    book.conclusion(
        0.4 < reused < 0.6 and left[0] < left[1],
        f"Guided reuse seems to cost room. It lets a task use {reused:.0%} of the frozen weights, much as a coin "
        f"would. Tasks then keep more of their own: {left[0]:.0%} of the network is free at the end, against "
        f"{left[1]:.0%} when all are reused {sentences.scale(setting, *pair)}. A task stores its gradient once it has "
        "converged, so that gradient may be mostly noise. We have not tested that.",
    )
if setting := study.having("grapa", "grapa-binary"):
    pair, early = (setting.find("grapa"), setting.find("grapa-binary")), 5
    tried = [images.tried_rates(group, early) for group in pair]
    left = left_free(pair, early - 1)
    book.conclusion(
        tried[0] < tried[1] and left[0] < left[1],
        f"The agent starts untrained. On the first {early} tasks it tries a mean rate of {tried[0]:.2f}, and "
        f"binary search {tried[1]:.2f}. After them it has {left[0]:.0%} of the weights free, and binary search "
        f"{left[1]:.0%} {sentences.scale(setting, *pair)}. An agent that was trained beforehand might do better.",
    )

# %% [markdown]
# ## Limits
#
# Our data is a small subset. Where the summary and the supplement are silent, the choice is ours, and another choice
# could turn a verdict:
#
# | | our choice |
# | --- | --- |
# | light CNN | four 3 x 3 convolutions of 16, 32, 64 and 64 channels with batch norm, then a mean over the image |
# | each task's own | a head, and every batch norm's scale, shift and statistics |
# | training | Adam with a cosine schedule; `ssde list grapa` gives the epochs |
# | reuse | judged in a few epochs of its own, before the base model's; a layer that would have no weight at all reuses everything |
# | pruning | the smallest free weights, layer by layer |
# | enough accuracy | $\delta \ge 0.95$; if no rate reaches that, the most accurate is taken |
# | the agent | a Beta policy and a critic, each with two layers of 56; a discount of 0.5; kept from task to task; a search ends after 8 rates with no gain |
# | separability | measured on two random convolutions, the same in every run |
# | binary search | six steps towards the highest rate that keeps enough accuracy |
# | fixed rate | 0.75, inferred from one published figure |
# | LwF | shares its batch norms among tasks; its coefficient and temperature are not tuned |
# | tasks | five equal groups of each data set's classes, in their order |
#
# The bound on $\delta$ and the length of the brief retraining were chosen from two trials of GRAPA, on a seed that no
# result uses. The baselines train for as many epochs as go into GRAPA's final model.
#
# ### Beside SSDE
#
# Both freeze a task's weights and let later tasks read them, so neither forgets, and both fill up.
#
# | | SSDE | GRAPA |
# | --- | --- | --- |
# | a task's share is chosen | before training, from its description | after training, from validation accuracy |
# | its size | about the same for every task | searched for each task |
# | its shape | whole units, so it trains as a small dense network | single weights, so it trains the whole network |
# | earlier weights | those between its units, scaled by $\beta$ | layer by layer, where gradients agree |
# | the price of choosing | a Lasso for each layer, and no data | up to 20 retrainings |
# | it needs | a sentence about the task | validation data, to score each rate |

# %% [markdown]
# ## Rerun this chapter

# %% tags=["remove-input"]
study.rerun()
