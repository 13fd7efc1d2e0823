"""Methods and settings side by side. A seed is a dot, the mean a bar, and its 90% interval a line."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

from ssde.analysis import metrics
from ssde.analysis.groups import Group
from ssde.analysis.intervals import Estimate
from ssde.analysis.paper import NAMES, Printed
from ssde.analysis.plots.style import BLUE, PAPER, colour, legend_below, looks, marker, measured, new_figure

Measure = Callable[[Group], metrics.Metric | None]
Rows = Mapping[str, Group] | Sequence[Group]
"""A chapter names its rows by what they differ in. Other groups get their own names and marks."""
MEASURES: dict[str, Measure] = {
    "P (final success rate)": metrics.performance,
    "AUC (success rate while learning)": metrics.area,
}


def seed_dots(groups: Rows, title: str) -> Figure:
    """P and AUC, a row for each group."""
    unit = measured(_listed(groups)[0])
    measures: dict[str, Measure] = {
        f"P\n(final {unit})": metrics.performance,
        f"AUC\n({unit} while learning)": metrics.area,
    }
    figure = side_by_side(groups, measures, title)
    for axes in figure.axes:
        axes.set(xlim=None if unit == "return" else (-0.03, 1.03))
    return figure


def _listed(groups: Rows) -> list[Group]:
    return list(groups.values() if isinstance(groups, Mapping) else groups)


def side_by_side(groups: Rows, measures: Mapping[str, Measure], title: str) -> Figure:
    """A row for each group, and a panel for each labelled measure that any of them has."""
    styles = looks(each := _listed(groups))
    names = [look.name for look in styles]
    if isinstance(groups, Mapping):
        names = [f"{label} (n = {len(group.runs)})" for label, group in groups.items()]
    row_height = 0.12 + 0.15 * max(len(name.splitlines()) for name in names)
    measures = {label: measure for label, measure in measures.items() if any(map(measure, each))}
    figure, panels = new_figure(1, len(measures), 1.15 + row_height * len(groups), sharey=True)
    for axes, (label, measure) in zip(panels, measures.items(), strict=True):
        for row, (group, look) in enumerate(zip(each, styles, strict=True)):
            if metric := measure(group):
                ink, (value, low, high, _), seeds = look.colour, metric.estimate, metric.per_seed
                axes.plot(seeds, row + _offsets(len(seeds)), "o", color=ink, markersize=4, alpha=0.6, mew=0)
                axes.plot([value], [row], "|", color=ink, markersize=12, markeredgewidth=2)
                if low is not None:
                    axes.plot([low, high], [row, row], color=ink, linewidth=1.2)
        axes.set(xlabel=label)
    panels[0].set_yticks(range(len(groups)), names)
    panels[0].set_ylim(len(groups) - 0.4, -0.6)
    figure.suptitle(title)
    return figure


def _offsets(n: int) -> np.ndarray:
    """Offsets that keep equal seeds from hiding one another."""
    return (np.arange(n) - (n - 1) / 2) * 0.5 / n


def along_option(option: str, groups: Mapping[float, Group], printed: Mapping[float, Printed], title: str) -> Figure:
    """P and AUC against an option's value, with the paper's P for the values that it tried."""
    figure, panels = new_figure(1, len(MEASURES), sharex=True, sharey=True)
    for axes, (label, measure) in zip(panels, MEASURES.items(), strict=True):
        found = {value: metric for value, group in groups.items() if (metric := measure(group))}
        axes.plot(list(found), [m.estimate.value for m in found.values()], color=BLUE, label=f"ours: {title}")
        for value, metric in found.items():
            _, low, high, n = metric.estimate
            axes.plot(np.full(n, value), metric.per_seed, "o", color=BLUE, markersize=4, alpha=0.6, mew=0)
            axes.annotate(f"n = {n}", (value, 0.02), ha="center", va="bottom", rotation=90, fontsize=8, color=BLUE)
            if low is not None:
                axes.plot([value, value], [low, high], color=BLUE, linewidth=1.2)
        axes.set(xlabel=option, ylabel=label, ylim=(0, 1.04))
    if printed:
        values, spreads = zip(*((each.value, each.spread) for each in printed.values()), strict=True)
        panels[0].errorbar(list(printed), values, spreads, color=PAPER, linestyle="--", label="the paper's: cw10-v1")
    legend_below(figure)
    return figure


def trade_off(
    groups: Sequence[Group], across: Callable[[Group], np.ndarray], label: str, title: str, log: bool = False
) -> Figure:
    """P against another figure of each seed. The large mark is the mean, and is hollow so as to hide no other."""
    figure, (axes,) = new_figure(height=4.0)
    for group, look in zip(groups, looks(groups), strict=True):
        x, y = across(group), metrics.performance(group).per_seed
        mark = {"color": look.colour, "marker": look.marker, "linestyle": ""}
        axes.plot(x, y, markersize=3.5, alpha=0.5, **mark)
        axes.plot([x.mean()], [y.mean()], markersize=9, fillstyle="none", mew=1.5, label=look.name, **mark)
    unit = measured(groups[0])
    axes.set(xlabel=label, ylabel=f"P (final {unit})", ylim=None if unit == "return" else (0, 1.04), title=title)
    if log:
        axes.set_xscale("log", base=2)
        axes.xaxis.set_major_formatter("{x:,.9g}")
        if np.ptp(np.log2(axes.get_xlim())) < 2:  # or there may be no tick at all
            axes.xaxis.set_major_locator(MaxNLocator(5))
    legend_below(figure)
    return figure


def along_size(sizes: Mapping[str, Sequence[Group]], title: str) -> Figure:
    """P against the number of parameters, with a line through each method's sizes."""
    figure, (axes,) = new_figure(height=4.0)
    for method, groups in sizes.items():
        ink, points = colour(method), []
        for group in groups:
            x, found = metrics.parameters(group).estimate.value, metrics.performance(group)
            value, low, high, n = found.estimate
            axes.plot(np.full(n, x), found.per_seed, "o", color=ink, markersize=3.5, alpha=0.5, mew=0)
            if low is not None:
                axes.plot([x, x], [low, high], color=ink, linewidth=1.2)
            points.append((x, value))
        label = f"{NAMES[method]} (n = {min(len(group.runs) for group in groups)})"
        axes.plot(*zip(*sorted(points), strict=True), color=ink, marker=marker(method), markersize=7, label=label)
    axes.set_xscale("log")
    axes.xaxis.set(major_locator=LogLocator(subs=(1, 2, 5)), major_formatter="{x:,.0f}", minor_locator=NullLocator())
    axes.set(xlabel="parameters", ylabel="P (final success rate)", title=title)
    legend_below(figure)
    return figure


def two_orders(printed: Mapping[str, float], ours: Mapping[str, float], title: str) -> Figure:
    """Methods from best to worst in the paper and here, with a line between each one's two places."""
    figure, (left,) = new_figure(height=1.0 + 0.27 * len(ours))
    orders = [sorted(scores, key=lambda method: -scores[method]) for scores in (printed, ours)]
    for method in ours:
        places = [order.index(method) for order in orders]
        left.plot([0, 1], places, color=colour(method), marker=marker(method), linewidth=3 if method == "ssde" else 1.3)
    for axes, order, scores in zip((left, left.twinx()), orders, (printed, ours), strict=True):
        axes.set_yticks(range(len(order)), [f"{NAMES[method]}  {scores[method]:.2f}" for method in order])
        axes.set_ylim(len(order) - 0.5, -0.5)
        axes.grid(False)
    left.set_xticks([0, 1], ["the paper's P", "our P"])
    left.set(title=title, ylabel="best method first")
    return figure


def effects(
    labels: Mapping[str, str], panels: Mapping[str, tuple[Mapping[str, float], Mapping[str, Estimate]]]
) -> Figure:
    """A row for each labelled comparison. A panel has a title, the paper's effects on its tasks, and ours."""
    figure, each = new_figure(1, len(panels), 1.2 + 0.17 * len(labels), sharey=True, sharex=True)
    rows = {name: row for row, name in enumerate(labels)}
    for axes, (title, (printed, ours)) in zip(each, panels.items(), strict=True):
        axes.axvline(0, color="black", linewidth=0.8)
        if printed:
            places = [rows[name] for name in printed]
            axes.plot(list(printed.values()), places, "D", color=PAPER, markersize=5, label="the paper's")
        for name, (value, low, high, n) in ours.items():
            axes.plot([value], [rows[name]], "o", color=BLUE, markersize=5, label="ours, with its 90% interval")
            if low is not None:
                axes.plot([low, high], [rows[name]] * 2, color=BLUE, linewidth=1.6)
            at = axes.get_yaxis_transform()
            count = axes.text(0.99, rows[name], f"n={n}", transform=at, ha="right", va="center", size=7, color=BLUE)
            count.set_bbox({"facecolor": "white", "linewidth": 0, "pad": 1})
        axes.set_title(title, fontsize=8.5)
        axes.set_xlabel("effect for SSDE")
        axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    left, right = each[0].get_xlim()
    each[0].set_xlim(left, right + 0.08 * len(panels) * (right - left))  # room for the counts
    each[0].set_yticks(range(len(labels)), list(labels.values()))
    each[0].set_ylim(len(labels) - 0.4, -0.6)
    legend_below(figure)
    return figure
