"""Success, or return, against training steps."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator

from ssde.analysis.groups import Group
from ssde.analysis.plots.style import BLUE, PAPER, VERMILION, colour, legend_below, name, new_figure
from ssde.tasks.cheetah_tasks import PREFIX


def _curve(group: Group, position: int, own: bool = False) -> pd.DataFrame:
    """A task's success: a row a step and a column a seed. With `own`, only while it is trained."""
    columns = []
    for run in group.runs:
        table = run.evaluations[run.evaluations["position"] == position]
        table = table[table["training_position"] == position] if own else table
        columns.append(table.set_index("step")[group.measure])
    return pd.concat(columns, axis=1).sort_index().ffill()


def _ends(group: Group) -> np.ndarray:
    """The steps at which tasks begin and end."""
    return np.cumsum([0, *(task["steps"] for task in group.config["tasks"])])


def _draw(axes: Axes, group: Group, curve: pd.DataFrame) -> None:
    """The mean over seeds, above each seed's own line."""
    method, n = group.config["method"], len(group.runs)
    if n > 1:
        axes.plot(curve.index, curve.to_numpy(), color=colour(method), linewidth=0.5, alpha=0.35)
    axes.plot(curve.index, curve.mean(axis=1), color=colour(method), linewidth=1.6, label=f"{name(method)} (n = {n})")
    if group.measure == "success_any":
        axes.set_ylim(-0.04, 1.04)
    axes.xaxis.set(major_formatter=EngFormatter(sep=""), major_locator=MaxNLocator("auto", steps=[1, 2, 5, 10]))


def _panel_for_each_task(group: Group, steps: str) -> tuple[Figure, np.ndarray]:
    tasks, by_success = [task.removeprefix(PREFIX) for task in group.tasks], group.measure == "success_any"
    columns = min(len(tasks), 4 if by_success else 2)
    rows = math.ceil(len(tasks) / columns)
    figure, panels = new_figure(rows, columns, 1.0 + (1.45 if by_success else 2.0) * rows, sharey=by_success)
    for index, axes in enumerate(panels):
        if index < len(tasks):
            axes.set_title(f"{index + 1} {tasks[index]}")
            axes.set_ylabel(("success rate" if by_success else "return an episode") if index % columns == 0 else "")
            axes.set_xlabel(steps if index + columns >= len(tasks) else "")
        else:
            axes.remove()
    return figure, panels[: len(tasks)]


def learning_and_forgetting(groups: Sequence[Group]) -> Figure:
    """Each task's success over the whole run. The shaded part is its own training."""
    figure, panels = _panel_for_each_task(groups[0], "steps of the run")
    ends = _ends(groups[0])
    for index, axes in enumerate(panels):
        axes.axvspan(ends[index], ends[index + 1], color="#F0F0F0", zorder=0)
        axes.set_xlim(0, ends[-1])
        for group in reversed(groups):
            _draw(axes, group, _curve(group, index + 1))
    legend_below(figure, 4 if len(groups) == 4 else 3)
    return figure


def average_success(groups: Sequence[Group]) -> Figure:
    """P along the run: each task counts with its latest score, and as 0 until it has one."""
    figure, (axes,) = new_figure(height=3.6)
    for group in groups:
        curves = [_curve(group, position + 1) for position in range(len(group.tasks))]
        steps = sorted({step for curve in curves for step in curve.index})
        total = sum(curve.reindex(steps).ffill().fillna(0).to_numpy() for curve in curves)
        _draw(axes, group, pd.DataFrame(total / len(curves), steps))
    about = groups[0].config
    axes.set(xlabel="steps of the run", ylabel="mean success rate", title=f"{about['sequence']}, {about['preset']}")
    legend_below(figure)
    return figure


def against_reference(group: Group, reference: Group) -> Figure:
    """Each task's learning curve beside single-task SAC's, with the area between them coloured."""
    figure, panels = _panel_for_each_task(group, "steps of the task")
    for index, axes in enumerate(panels):
        ours, theirs = (_curve(each, index + 1, own=True) for each in (group, reference))
        ours.index = theirs.index = ours.index - _ends(group)[index]
        _draw(axes, reference, theirs.mean(axis=1).to_frame())
        _draw(axes, group, ours.mean(axis=1).to_frame())
        a, b = ours.mean(axis=1), theirs.mean(axis=1)
        for where, fill, label in ((a >= b, BLUE, "ahead"), (a < b, VERMILION, "behind")):
            axes.fill_between(a.index, a, b, where, interpolate=True, color=fill, alpha=0.2, lw=0, label=label)
    legend_below(figure, 4)
    return figure


def against_published(group: Group, published: pd.DataFrame, budget: int, label: str) -> Figure:
    """Each task's learning curve beside a published one with the columns task, step and success, and that `budget`."""
    figure, panels = _panel_for_each_task(group, "share of the budget")
    for index, axes in enumerate(panels):
        ours, (start, end) = _curve(group, index + 1, own=True), _ends(group)[index : index + 2]
        _draw(axes, group, ours.set_axis((ours.index - start) / (end - start)))
        theirs = published[published["task"] == group.tasks[index]]
        axes.plot(theirs["step"] / budget, theirs["success"], "o--", color=PAPER, markersize=3, label=label)
        axes.set(xlim=(0, 1), xticks=(0, 0.5, 1), xticklabels=("0", "0.5", "1"))
    legend_below(figure, 2)
    return figure
