"""Rendered frames in a grid."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from ssde.analysis.plots.style import WIDTH, new_figure


def photo_grid(frames: Sequence[np.ndarray], titles: Sequence[str], columns: int) -> Figure:
    rows = -(-len(frames) // columns)
    figure, panels = new_figure(rows, columns, rows * (WIDTH / columns + 0.2))
    for axes in panels:
        axes.axis("off")
    for axes, frame, title in zip(panels, frames, titles, strict=False):
        axes.imshow(frame)
        axes.set_title(title, fontsize=8.5, pad=3)
    return figure
