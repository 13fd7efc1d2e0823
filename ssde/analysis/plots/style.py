"""One theme, and one colour for each method."""

import math
import re
import textwrap
from collections.abc import Sequence
from itertools import compress, cycle
from typing import Any, NamedTuple

import numpy as np
import seaborn as sns
from matplotlib import rcParams
from matplotlib.figure import Figure

from ssde.analysis.groups import Group
from ssde.analysis.marks import marked, marks
from ssde.analysis.paper import display_name

WIDTH = 7.0
"""Inches. Wider figures are hard to read on a phone."""
PAPER = "#777777"
"""For whatever is the paper's and not ours."""
# Okabe and Ito's palette for the methods that share a plot, then Paul Tol's for those that are named on an axis.
BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"
COLOURS = {
    "ssde": BLUE,
    "ssde-released": SKY,
    "cotasp": VERMILION,
    "packnet": GREEN,
    "clonex": PURPLE,
    "finetune": ORANGE,
    "single-task": "#000000",
    "l2": "#332288",
    "ewc": "#44AA99",
    "mas": "#117733",
    "vcl": "#999933",
    "hat": "#CC6677",
    "reservoir": "#882255",
    "agem": "#AA4499",
    "mtl": "#663333",
    "mtl-popart": "#225555",
    "csp": "#CC3311",
    "rewire": "#009988",
    "grapa": BLUE,
    "grapa-reuse-all": SKY,
    "grapa-fixed-rate": ORANGE,
    "grapa-binary": PURPLE,
    "lwf": VERMILION,
    "separate": "#000000",
    "reset-distill": "#EE7733",
    "progressive": "#6699CC",
    "componet": "#997700",
    "recall": "#EE3377",
    "ssde-plus": "#BB5566",
}
_SPARE = (ORANGE, PURPLE, SKY, "#332288", "#999933", "#882255")
_STYLES = ("--", ":", "-.", (0, (5, 1, 1, 1, 1, 1)))


def colour(method: str) -> str:
    return COLOURS.get(method, "#555555")


def marker(method: str) -> str:
    """A second cue beside the colour, and like it the same in every figure."""
    return "osD^vP"[list(COLOURS).index(method) % 6] if method in COLOURS else "X"


class Look(NamedTuple):
    name: str
    colour: str
    marker: str
    linestyle: Any


def looks(groups: Sequence[Group]) -> list[Look]:
    """A built-in method's least changed group has the method's look. Every other gets one that no group here has."""
    methods, names = [group.config["method"] for group in groups], [display_name(group) for group in groups]
    by_changes = sorted(range(len(groups)), key=lambda index: len(groups[index].config["changes"]))
    plainest = {methods[index]: index for index in reversed(by_changes)}
    usual = [method in COLOURS and plainest[method] == index for index, method in enumerate(methods)]
    taken = {colour(method) for method in compress(methods, usual)}
    inks = [ink for ink in dict.fromkeys((*_SPARE, *COLOURS.values())) if ink not in taken]
    spare = ((ink, mark, style) for style, mark in cycle(zip(_STYLES, "X*ph", strict=True)) for ink in inks)
    found = []
    for group, method, name, is_usual, own in zip(groups, methods, names, usual, marks(groups), strict=True):
        name = re.sub("^_", "\N{ZERO WIDTH SPACE}_", name)  # or a legend would leave it out
        name, note = f"{name} (n = {len(group.runs)})", marked("", own)
        name += note if len(note) < 12 else "\n" + textwrap.fill(note.strip(), 42, break_on_hyphens=False)
        found.append(Look(name, *((colour(method), marker(method), "-") if is_usual else next(spare))))
    return found


def new_figure(rows: int = 1, columns: int = 1, height: float = 3.2, **sharing: Any) -> tuple[Figure, np.ndarray]:
    """A figure in the book's theme, and its axes as a flat array."""
    sizes = {"font.size": 9.5, "axes.titlesize": 9.5, "axes.labelsize": 9.5, "legend.fontsize": 9}
    # A dollar sign in a user's name for something must not start mathematics.
    others = {"grid.color": "#E8E8E8", "pdf.fonttype": 42, "text.parse_math": False}
    fonts = {key: rcParams[key] for key in ("font.family", "font.sans-serif")}  # a user's labels may need their own
    sns.set_theme("paper", "whitegrid", rc=sizes | others | fonts)
    figure = Figure((WIDTH, height), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False, **sharing).ravel()


def legend_below(figure: Figure, columns: int = 3) -> None:
    """One legend for all the axes, each label once."""
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        entries |= {label: handle for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)}
    lines = [line for label in entries for line in label.splitlines()]
    columns = max(1, min(columns, 95 // (7 + max(map(len, lines), default=0))))  # as many as fit
    figure.set_figheight(figure.get_figheight() + 0.2 * max(0, math.ceil(len(lines) / columns) - 2))
    figure.legend(list(entries.values()), list(entries), loc="outside lower center", ncols=columns, frameon=False)


def measured(group: Group) -> str:
    """What a group's scores are, for an axis."""
    return "accuracy" if group.on_images else "success rate" if group.measure == "success_any" else "return"
