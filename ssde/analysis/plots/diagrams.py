"""The pictures that teach the method."""

from itertools import pairwise, product

import numpy as np
from matplotlib.figure import Figure

from ssde.analysis.plots.style import BLUE, GREEN, ORANGE, PURPLE, VERMILION, legend_below, new_figure

_SIZES = 2, 5, 5, 1
_FIRST, _SECOND = ({0, 1}, {0, 1}, {1, 2}, {0}), ({0, 1}, {1, 3}, {2, 4}, {0})
"""The units of two made-up tasks, layer by layer."""
_DORMANT = 2, 4
_ROLES = {
    "unused": ("#E4E4E4", 0.7, "-"),
    "frozen, not this task's": ("#999999", 1.2, "-"),
    "trained now": (BLUE, 1.8, "-"),
    "frozen, borrowed at beta": (ORANGE, 1.8, "-"),
    "reset": (VERMILION, 1.8, "--"),
}


def sharing() -> Figure:
    """Two tasks in one small network, and the reset of a dormant unit."""
    figure, panels = new_figure(1, 3, 3.0)
    stages = {
        "Task 1 trains its part": (_FIRST, [set[int]()] * len(_SIZES), None),
        "Task 2 borrows, and adds": (_SECOND, _FIRST, None),
        "A dormant unit is reset": (_SECOND, _FIRST, _DORMANT),
    }
    heights = [(size - 1) / 2 - np.arange(size) for size in _SIZES]
    for axes, (title, (own, earlier, dormant)) in zip(panels, stages.items(), strict=True):
        for left, right in pairwise(range(len(_SIZES))):
            for a, b in product(range(_SIZES[left]), range(_SIZES[right])):
                used, frozen = (a in units[left] and b in units[right] for units in (own, earlier))
                index = 4 if used and not frozen and dormant in ((left, a), (right, b)) else frozen + 2 * used
                role, (ink, width, style) = list(_ROLES.items())[index]
                ends = heights[left][a], heights[right][b]
                axes.plot((left, right), ends, style, color=ink, linewidth=width, label=role, zorder=1 + index / 10)
        for layer, size in enumerate(_SIZES):
            inks = [VERMILION if (layer, u) == dormant else "#222" if u in own[layer] else "white" for u in range(size)]
            axes.scatter([layer] * size, heights[layer], 90, inks, edgecolors="#222", zorder=2)
        axes.set_xticks((0, 1.5, 3), ("inputs", "hidden units", "action"))
        axes.set(title=title, yticks=[], xlim=(-0.45, 3.45), frame_on=False)
        axes.grid(False)
    legend_below(figure, 3)
    return figure


def description_to_mask(description: str, embedding: np.ndarray, shared: np.ndarray, own: np.ndarray) -> Figure:
    """The embedding, the two codes and the mask of one layer, from top to bottom."""
    figure, (top, *codes, bottom) = new_figure(4, 1, 5.0, height_ratios=(3, 3, 3, 1))
    top.bar(range(len(embedding)), embedding, color="#555555")
    top.set(xticks=[], ylabel="value")
    top.set_title(f'1. The embedding of "{description}"', loc="left")
    units, titles = np.arange(len(shared)), ("2. Its code in the shared dictionary", "3. Its code in the task's own")
    for axes, code, ink, title in zip(codes, (shared, own), (GREEN, PURPLE), titles, strict=True):
        axes.bar(units, code, color=np.where(code > 0, ink, "#BBBBBB"))
        axes.set(xticks=[], xlim=(-1, len(units)), ylabel="coefficient")
        axes.set_title(title, loc="left")
    bottom.bar(units, 1, color=np.array(["#EEEEEE", GREEN, PURPLE, "#222222"])[(shared > 0) + 2 * (own > 0)])
    bottom.set(yticks=[], xlim=(-1, len(units)), xlabel="unit")
    bottom.set_title("4. The mask: each unit with a positive coefficient in either", loc="left")
    bottom.grid(False)
    return figure
