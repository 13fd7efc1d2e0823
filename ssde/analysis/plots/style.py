"""One theme, and one colour for each method."""

from typing import Any

import numpy as np
import seaborn as sns
from matplotlib.figure import Figure

from ssde.analysis.paper import NAMES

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
}


def colour(method: str) -> str:
    return COLOURS.get(method, "#555555")


def marker(method: str) -> str:
    """A second cue beside the colour, and like it the same in every figure."""
    return "osD^vP"[list(COLOURS).index(method) % 6] if method in COLOURS else "X"


def name(method: str) -> str:
    """A method's name as a label. A dollar sign in a user's own must not start mathematics."""
    return NAMES.get(method, method).replace("$", r"\$")


def new_figure(rows: int = 1, columns: int = 1, height: float = 3.2, **sharing: Any) -> tuple[Figure, np.ndarray]:
    """A figure in the book's theme, and its axes as a flat array."""
    sizes = {"font.size": 9.5, "axes.titlesize": 9.5, "axes.labelsize": 9.5, "legend.fontsize": 9}
    sns.set_theme("paper", "whitegrid", font="DejaVu Sans", rc=sizes | {"grid.color": "#E8E8E8", "pdf.fonttype": 42})
    figure = Figure((WIDTH, height), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False, **sharing).ravel()


def legend_below(figure: Figure, columns: int = 3) -> None:
    """One legend for all the axes, each label once."""
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        entries |= {label: handle for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)}
    figure.legend(list(entries.values()), list(entries), loc="outside lower center", ncols=columns, frameon=False)
