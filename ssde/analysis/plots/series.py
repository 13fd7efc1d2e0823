"""Figures that change along a sequence of tasks, or along one task."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ssde.analysis.plots.style import PAPER, legend_below, new_figure


class Line(NamedTuple):
    label: str
    values: np.ndarray | Sequence[float]
    """One for each position, or a row of them for each seed."""
    colour: str
    style: str = "-"


def by_position(panels: Mapping[str, Sequence[Line]], levels: Mapping[str, float] | None = None) -> Figure:
    """A panel for each axis label. `levels` are the paper's figures, drawn across the first panel."""
    figure, each = new_figure(1, len(panels), 3.6)
    for axes, (label, lines) in zip(each, panels.items(), strict=True):
        for line in lines:
            values = np.atleast_2d(line.values)
            positions = np.arange(values.shape[1]) + 1
            axes.plot(positions, values.T, "o", color=line.colour, markersize=3, alpha=0.6, mew=0)
            axes.plot(positions, values.mean(axis=0), line.style, color=line.colour, label=line.label)
        axes.set(xlabel="position in the sequence", ylabel=label)
        axes.set_ylim(0, 1.05 * axes.get_ylim()[1])
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    for (label, level), style in zip((levels or {}).items(), ("--", ":", "-."), strict=False):
        each[0].axhline(level, color=PAPER, linestyle=style, label=label)
    legend_below(figure, 2)
    return figure


def by_category(categories: Sequence[str], lines: Sequence[Line], xlabel: str, ylabel: str) -> Figure:
    """Bars for the means, with a dot for each row of values."""
    figure, (axes,) = new_figure()
    width = 0.8 / len(lines)
    for index, line in enumerate(lines):
        values, places = np.atleast_2d(line.values), np.arange(len(categories)) + (index + 0.5) * width - 0.4
        axes.bar(places, values.mean(axis=0), width, color=line.colour, alpha=0.6, label=line.label)
        axes.plot(places, values.T, "o", color=line.colour, markersize=4, mew=0)
    axes.set_xticks(range(len(categories)), categories)
    axes.set(xlabel=xlabel, ylabel=ylabel)
    legend_below(figure, 2)
    return figure
