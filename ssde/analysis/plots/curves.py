"""Success, or return, against training steps."""

import math
import textwrap
from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator
from scipy import special

from ssde.analysis.groups import Group
from ssde.analysis.intervals import FEWEST_SEEDS, LEVEL
from ssde.analysis.plots.style import BLUE, PAPER, VERMILION, Look, legend_below, looks, measured, new_figure
from ssde.records.identity import task_places
from ssde.tasks.cheetah_tasks import PREFIX


def _curve(group: Group, position: int) -> pd.DataFrame:
    """The score at a position of the run: a row a step and a column a seed."""
    columns = [run.evaluations[run.evaluations["position"] == position].set_index("step") for run in group.runs]
    return pd.concat([table[group.measure] for table in columns], axis=1).sort_index().ffill()


def _own_curve(group: Group, task: int) -> pd.DataFrame:
    """Likewise for a task of the sequence while it is trained, by the steps since it began."""
    columns = []
    for run in group.runs:
        place, table = task_places(run.config)[task], run.evaluations
        table = table[(table["position"] == place + 1) & (table["training_position"] == place + 1)]
        start = sum(earlier["steps"] for earlier in run.config["tasks"][:place])
        columns.append(table[group.measure].set_axis(table["step"] - start))
    return pd.concat(columns, axis=1).sort_index().ffill().bfill()


def _ends(group: Group) -> np.ndarray:
    """The steps at which tasks begin and end."""
    return np.cumsum([0, *(task["steps"] for task in group.config["tasks"])])


def _draw(axes: Axes, group: Group, look: Look, curve: pd.DataFrame, around: str = "seeds") -> None:
    """The mean over seeds, and `around` it each seed's own line ("seeds"), its interval ("band") or nothing."""
    mean, n = curve.mean(axis=1), len(group.runs)
    if around == "band" and n >= FEWEST_SEEDS:
        half = curve.sem(axis=1) * special.stdtrit(n - 1, (1 + LEVEL) / 2)
        axes.fill_between(curve.index, mean - half, mean + half, color=look.colour, alpha=0.18, linewidth=0)
    elif around and n > 1:
        axes.plot(curve.index, curve.to_numpy(), color=look.colour, linewidth=0.5, alpha=0.35)
    point = look.marker if len(curve) == 1 else None
    axes.plot(curve.index, mean, color=look.colour, linestyle=look.linestyle, marker=point, lw=1.6, label=look.name)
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
            axes.set_title(textwrap.fill(f"{index + 1} {tasks[index]}", 96 // columns))
            axes.set_ylabel(measured(group) if index % columns == 0 else "")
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
        for group, look in reversed([*zip(groups, looks(groups), strict=True)]):
            _draw(axes, group, look, _curve(group, index + 1))
    legend_below(figure, 4 if len(groups) == 4 else 3)
    return figure


def each_task(groups: Sequence[Group]) -> Figure:
    """Each task's learning curve while it is trained, with its interval as a band."""
    figure, panels = _panel_for_each_task(groups[0], "steps of the task")
    for index, axes in enumerate(panels):
        for group, look in zip(groups, looks(groups), strict=True):
            _draw(axes, group, look, _own_curve(group, index), "band")
    legend_below(figure)
    return figure


def average_success(groups: Sequence[Group]) -> Figure:
    """P along the run: each task counts with its latest score, and as 0 until it has one. A band is the interval."""
    figure, (axes,) = new_figure(height=3.6)
    for group, look in zip(groups, looks(groups), strict=True):
        curves = [_curve(group, position + 1) for position in range(len(group.tasks))]
        steps = sorted({step for curve in curves for step in curve.index})
        total = sum(curve.reindex(steps).ffill().fillna(0).to_numpy() for curve in curves)
        _draw(axes, group, look, pd.DataFrame(total / len(curves), steps), "band")
    about = groups[0].config
    across = "tasks learned" if groups[0].on_images else "steps of the run"
    axes.set(xlabel=across, ylabel=f"mean {measured(groups[0])}", title=f"{about['sequence']}, {about['preset']}")
    legend_below(figure)
    return figure


def against_reference(group: Group, reference: Group) -> Figure:
    """Each task's learning curve beside single-task SAC's, with the area between them coloured."""
    figure, panels = _panel_for_each_task(group, "steps of the task")
    for index, axes in enumerate(panels):
        ours, theirs = _own_curve(group, index), _own_curve(reference, index)
        for each, look, curve in zip((reference, group), looks([reference, group]), (theirs, ours), strict=True):
            _draw(axes, each, look, curve, around="")
        a, b = ours.mean(axis=1), theirs.mean(axis=1)
        for where, fill, label in ((a >= b, BLUE, "ahead"), (a < b, VERMILION, "behind")):
            axes.fill_between(a.index, a, b, where, interpolate=True, color=fill, alpha=0.2, lw=0, label=label)
    legend_below(figure, 4)
    return figure


def against_published(group: Group, published: pd.DataFrame, budget: int, label: str) -> Figure:
    """Each task's learning curve beside a published one with the columns task, step and success, and that `budget`."""
    figure, panels = _panel_for_each_task(group, "share of the budget")
    for index, axes in enumerate(panels):
        ours = _own_curve(group, index)
        _draw(axes, group, looks([group])[0], ours.set_axis(ours.index / ours.index[-1]))
        theirs = published[published["task"] == group.tasks[index].removeprefix("cw:")]
        axes.plot(theirs["step"] / budget, theirs["success"], "o--", color=PAPER, markersize=3, label=label)
        axes.set(xlim=(0, 1), xticks=(0, 0.5, 1), xticklabels=("0", "0.5", "1"))
    legend_below(figure, 2)
    return figure
