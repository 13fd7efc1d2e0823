"""Pictures of masks, and of the units that a score picks."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from ssde.allocation.ownership import weights_in_use
from ssde.analysis.plots.style import BLUE, GREEN, ORANGE, PAPER, PURPLE, VERMILION, new_figure

_UNUSED = "#F4F4F4"


def _keyed(figure: Figure, key: Mapping[str, str]) -> None:
    handles = [Patch(facecolor=ink, edgecolor=PAPER, label=label) for label, ink in key.items()]
    figure.legend(handles=handles, loc="outside lower center", ncols=2, frameon=False)


def co_allocation(shared: np.ndarray, own: np.ndarray, tasks: Sequence[str]) -> Figure:
    """One layer's units for each task, by the dictionary that chose them. Both are (tasks, width)."""
    key = {"inactive": _UNUSED, "from the shared dictionary": GREEN, "from the task's own": PURPLE, "from both": "#222"}
    figure, (axes,) = new_figure(height=1.4 + 0.25 * len(tasks))
    axes.pcolormesh(
        shared + 2 * own, cmap=ListedColormap(list(key.values())), vmin=0, vmax=3, edgecolor="white", lw=0.3
    )
    axes.set_yticks(np.arange(len(tasks)) + 0.5, tasks)
    axes.set(xlabel="unit of the first layer", ylim=(len(tasks), 0))
    _keyed(figure, key)
    return figure


def weight_roles(units: np.ndarray, tasks: Sequence[str]) -> Figure:
    """The matrix between the first two layers, as each task finds it. `units` is (tasks, layers, width)."""
    key = {
        "unused": _UNUSED,
        "frozen, not this task's": "#BBB",
        "trained now": BLUE,
        "frozen, borrowed at beta": ORANGE,
    }
    figure, panels = new_figure(1, len(tasks), 3.3, sharey=True)
    for task, axes in enumerate(panels):
        frozen, used = (weights_in_use(part, 1, 1)[1] for part in (units[:task], units[task : task + 1]))
        axes.imshow(frozen + 2 * used, ListedColormap(list(key.values())), vmin=0, vmax=3, interpolation="nearest")
        axes.set(title=f"{task + 1} {tasks[task]}", xlabel="unit of layer 2", ylabel="" if task else "unit of layer 1")
        axes.grid(False)
    _keyed(figure, key)
    return figure


def similarities(matrices: Mapping[str, np.ndarray], tasks: Sequence[str]) -> Figure:
    """Task-by-task matrices, two to a row. The diagonal is left out: it is 1, and would flatten the scale."""
    rows = (len(matrices) + 1) // 2
    figure, panels = new_figure(rows, 2, 0.3 + 2.6 * rows, sharey=True)
    for axes, (title, matrix) in zip(panels, matrices.items(), strict=False):
        image = axes.imshow(np.where(np.eye(len(tasks), dtype=bool), np.nan, matrix), "viridis", aspect="auto")
        figure.colorbar(image, label="cosine similarity", shrink=0.8)
        axes.set_xticks(range(len(tasks)), [str(position + 1) for position in range(len(tasks))])
        axes.set_yticks(range(len(tasks)), [f"{task} {position + 1}" for position, task in enumerate(tasks)])
        axes.set(title=title, xlabel="position")
        axes.grid(False)
    return figure


def score_against_score(sensitivity: Sequence[np.ndarray], redo: Sequence[np.ndarray], tau: float) -> Figure:
    """Each layer's units by their two scores. Left of or below a line, that score calls a unit dormant."""
    figure, panels = new_figure(1, len(sensitivity), sharex=True, sharey=True)
    for layer, axes in enumerate(panels):
        axes.plot(sensitivity[layer], redo[layer], "o", color=BLUE, markersize=3, alpha=0.6, mew=0)
        axes.axvline(tau, color=VERMILION, linewidth=1)
        axes.axhline(tau, color=VERMILION, linewidth=1)
        axes.set(title=f"layer {layer + 1}", xlabel="sensitivity (layer's mean = 1)")
    panels[0].set_ylabel("ReDo's score (layer's mean = 1)")
    return figure
