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

from ssde.analysis.groups import Group, Points
from ssde.analysis.intervals import FEWEST_SEEDS, LEVEL
from ssde.analysis.plots.style import BLUE, PAPER, VERMILION, Look, legend_below, looks, measured, new_figure
from ssde.records.identity import task_places
from ssde.tasks.cheetah_tasks import PREFIX


def _together(curves: Sequence[tuple[np.ndarray, np.ndarray]]) -> pd.DataFrame:
    """A row a step and a column a seed. Where episodes differ in length, so do the seeds' steps: the first's count."""
    steps = curves[0][0]
    steps = steps[(steps >= max(own[0] for own, _ in curves)) | (steps == steps[-1])]
    return pd.DataFrame(np.transpose([np.interp(steps, *curve) for curve in curves]), steps)


def _curve(group: Group, position: int) -> pd.DataFrame:
    """The score at a position of the run."""
    return _together([(run.step[at], run.score[at]) for run in group.points for at in [run.position == position]])


def _own_curve(group: Group, task: int) -> pd.DataFrame:
    """Likewise for a task of the sequence while it is trained, by the steps since it began."""
    curves = []
    for run, points in zip(group.runs, group.points, strict=True):
        place = task_places(run.config)[task]
        own = (points.position == place + 1) & (points.training == place + 1)
        start = sum(earlier["steps"] for earlier in run.config["tasks"][:place])
        curves.append((points.step[own] - start, points.score[own]))
    return _together(curves)


def _mean_curve(points: Points, tasks: int | None) -> tuple[np.ndarray, np.ndarray]:
    """The mean over `tasks`, or over those begun so far, at just the steps where all of them were scored."""
    wanted = np.full(len(points.step), tasks) if tasks else points.training
    kept = points.position <= wanted
    steps, first, which, counts = np.unique(points.step[kept], True, True, True)
    whole = counts == wanted[kept][first]
    return steps[whole], (np.bincount(which, points.score[kept]) / counts)[whole]


def _ends(group: Group) -> np.ndarray:
    """The steps at which tasks begin and end."""
    return np.cumsum([0, *(task["steps"] for task in group.config["tasks"])])


def _draw(axes: Axes, group: Group, look: Look, curve: pd.DataFrame, around: str = "seeds") -> None:
    """The mean over seeds, and `around` it each seed's own line ("seeds"), its interval ("band") or nothing."""
    mean, n = curve.mean(axis=1), len(group.runs)
    if around == "band" and n >= FEWEST_SEEDS:
        half = curve.sem(axis=1) * special.stdtrit(n - 1, (1 + LEVEL) / 2)
        low, high = np.clip([mean - half, mean + half], *group.bounds)
        axes.fill_between(curve.index, low, high, color=look.colour, alpha=0.18, linewidth=0)
    elif around and n > 1:
        axes.plot(curve.index, curve.to_numpy(), color=look.colour, linewidth=0.5, alpha=0.35)
    style = {"color": look.colour, "linestyle": look.linestyle, "lw": 1.6, "label": look.name}
    is_sparse = (
        len(curve) == 1 or np.diff(curve.index).max() > 3 * np.diff(curve.index).min()
    )  # show where it was scored
    axes.plot(curve.index, mean, marker=look.marker if is_sparse else None, markersize=3, **style)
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
    """The mean score along the run, wherever it was measured. A band is the interval.

    It is over all tasks if every run scored all of them from the start, and otherwise over those begun so far.
    """
    figure, (axes,) = new_figure(height=3.6)
    count = len(groups[0].tasks)
    all_tasks = all((points.step == points.step[0]).sum() == count for group in groups for points in group.points)
    for group, look in zip(groups, looks(groups), strict=True):
        tasks = count if all_tasks or group.config["interleaved"] else None
        _draw(axes, group, look, _together([_mean_curve(points, tasks) for points in group.points]), "band")
    about = groups[0].config
    across = "tasks learned" if groups[0].on_images else "steps of the run"
    over = "all tasks" if all_tasks else "the tasks so far"
    axes.set(
        xlabel=across, ylabel=f"mean {measured(groups[0])} over {over}", title=f"{about['sequence']}, {about['preset']}"
    )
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
