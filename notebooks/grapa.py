# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # GRAPA: how little of the network will do?
#
# *Claims 17 to 20.*
#
# GRAPA ("Parameter-efficient Continual Learning for Enhancing Plasticity without Forgetting under Limited Model Capacity",
# CVPR 2026) classifies a sequence of image tasks in one network of fixed size. Each task freezes some weights for good,
# and GRAPA learns how few are enough.
#
# **We read the main paper only in a public summary**, and its supplement in full. So the paper's figures here are
# second-hand, and where the summary is silent the choice is ours. **Our data is a small subset.**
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
# ```{literalinclude} /../ssde/grapa/masks.py
# :pyobject: reused
# ```
#
# ```{literalinclude} /../ssde/grapa/search.py
# :pyobject: agent_search
# ```
#
# ## The data
#
# Twenty tasks of two classes each: five from each of MNIST, FashionMNIST, KMNIST and TinyImageNet. Each class has 240
# images to train on and 60 to validate on, and 200 to test on (50 in TinyImageNet). We had only KMNIST's test file, so we
# split that again, and only ten of TinyImageNet's 200 classes. [The guide](../guide/images.md#the-chapters-subset) defines
# the selection.

# %% tags=["parameters"]
preset = None  # None takes the experiment's own
seeds = None  # likewise
results = "results"  # the folder to read runs from
train = False  # train the missing runs, in `out`
out = "runs"
data = None  # the folder of the images; only training needs it

# %% tags=["hide-input"]
from ssde import book
from ssde.analysis import images
from ssde.analysis.plots.series import Line, against, by_position
from ssde.analysis.plots.style import colour

study = book.Study(book.check_parameters(globals()), "grapa")
rivals = "grapa", "packnet", "lwf", "separate"
ablations = "grapa", "grapa-reuse-all", "grapa-fixed-rate", "grapa-binary", "packnet"


def lines(groups, values):
    return [Line(f"{name} (n = {len(g.runs)})", values(g), colour(g.config["method"])) for name, g in groups.items()]


# %% [markdown]
# ## Accuracy
#
# This is on the test images, once the last task has ended. F is the accuracy lost since a task's own end. "Left free" is
# the share of the convolutions' weights that no task has frozen. Dots are seeds.

# %% tags=["hide-input"]
for setting in study.settings:
    book.show(book.Table(images.summary(study.methods(setting, rivals), setting, study.paper), str(setting)))
    if groups := study.finished(setting, rivals):
        figure = by_position({"test accuracy (share)": lines(groups, lambda g: g.scores.final)}, bottom=0.3)
        book.picture(figure, f"grapa-{setting.sequence}-accuracy", "Each task's final accuracy, by method")

# %% tags=["hide-cell"]
for setting in study.settings:
    if groups := study.finished(setting, dict.fromkeys(rivals + ablations)):
        book.show(book.Table(images.by_task(groups), f"Accuracy for each task: {setting}"))

# %% [markdown]
# ## The ablations, and the free capacity
#
# PackNet is GRAPA with both parts taken out: it reuses every weight, and prunes at the fixed rate.

# %% tags=["hide-input"]
for setting in study.settings:
    book.show(book.Table(images.summary(study.methods(setting, ablations), setting, study.paper), str(setting)))
    if groups := study.finished(setting, ablations):
        figure = by_position({"share of the weights left free": lines(groups, lambda g: g.logged("free_share"))})
        book.picture(figure, f"grapa-{setting.sequence}-capacity", "Free weights after each task, by method")

# %% [markdown]
# A fixed rate uses up the network at one pace, so PackNet's line hides that of GRAPA at a fixed rate.
#
# ## Do harder tasks get more?
#
# If so, the rate should rise with the base model's accuracy and with separability. A mark is one task of one seed. Later
# tasks have fewer free weights to prune, and are harder too, so these correlations mix the two.

# %% tags=["hide-input"]
for setting in study.settings:
    if not (group := setting.find("grapa")):
        book.not_run(f"The rates on {setting}")
        continue
    measures = {label: group.logged(name) for name, label in images.DIFFICULTIES.items()}
    kinds = [task["dataset"] for task in group.config["tasks"]]
    figure = against(measures, group.logged("pruning_rate"), "pruning rate (share)", kinds)
    book.picture(figure, f"grapa-{setting.sequence}-rates", "The chosen rate against three measures of a task")
    book.show(book.Table(images.rate_correlations(group), str(setting)))

# %% [markdown]
# ## What is ours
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
# ## Verdict

# %% tags=["hide-input"]
book.verdicts(images.findings(study.settings, study.paper), 17, 18, 19, 20)

# %% [markdown]
# ## Beside SSDE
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

# %% tags=["hide-input"]
study.rerun()
