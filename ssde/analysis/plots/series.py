"""Figures that change along a sequence of tasks, or along one task."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ssde.analysis.plots.style import BLUE, GREEN, ORANGE, PAPER, PURPLE, legend_below, new_figure


class Line(NamedTuple):
    label: str
    values: np.ndarray | Sequence[float]
    """One for each position, or a row of them for each seed."""
    colour: str
    style: str = "-"


def by_position(
    panels: Mapping[str, Sequence[Line]], levels: Mapping[str, float] | None = None, bottom: float = 0
) -> Figure:
    """A panel for each axis label. `levels` are the paper's figures, drawn across the first panel."""
    figure, each = new_figure(1, len(panels), 3.6)
    for axes, (label, lines) in zip(each, panels.items(), strict=True):
        for line in lines:
            values = np.atleast_2d(line.values)
            positions = np.arange(values.shape[1]) + 1
            axes.plot(positions, values.T, "o", color=line.colour, markersize=3, alpha=0.6, mew=0)
            axes.plot(positions, values.mean(axis=0), line.style, color=line.colour, label=line.label)
        axes.set(xlabel="position in the sequence", ylabel=label)
        axes.set_ylim(bottom, bottom + 1.05 * (axes.get_ylim()[1] - bottom))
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


def against(measures: Mapping[str, np.ndarray], values: np.ndarray, label: str, kinds: Sequence[str]) -> Figure:
    """`values` against each measure, all of shape (seeds, tasks). Each task's kind chooses its mark."""
    figure, panels = new_figure(1, len(measures), sharey=True)
    for axes, (name, measure) in zip(panels, measures.items(), strict=True):
        for kind, ink, mark in zip(dict.fromkeys(kinds), cycle((BLUE, ORANGE, GREEN, PURPLE)), cycle("os^D")):
            x, y = (each[:, np.array(kinds) == kind].ravel() for each in (measure, values))
            axes.plot(x, y, mark, color=ink, markersize=4, alpha=0.7, mew=0, label=kind)
        axes.set_xlabel(name)
    panels[0].set(ylabel=label, ylim=(0, 1.04))
    legend_below(figure, 4)
    return figure
