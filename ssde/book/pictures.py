"""Figures in a notebook: saved, shown with a caption, and guarded by a digest of their numbers."""

import hashlib
import io
from base64 import b64encode
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ssde.book import places
from ssde.book.terms import linked
from ssde.files import replacing

DPI = 150


def picture(figure: Figure, name: str, about: str, digits: int = 3, caption: str = "") -> None:
    """Show a figure, and save it as PNG and PDF. `about` is its text for readers who cannot see it.

    nbval compares no pixels, so the text form and the PNG both carry a digest of what is drawn, to
    `digits` decimals. Take fewer for numbers that come out of a network, which CPUs round differently.
    """
    label, png = f"<figure {name}: {digest(figure, digits)}>", io.BytesIO()
    figure.savefig(png, format="png", dpi=DPI, metadata={"Software": None, "Comment": label})
    with replacing(places.figures() / f"{name}.png") as file:
        file.write(png.getvalue())
    save_pdf(figure, name)
    display(Image(png.getvalue(), "image/png", label, about))
    display(Caption(caption or about, about, f"{name}.pdf"))


def save_pdf(figure: Figure, name: str) -> None:
    with replacing(places.figures() / f"{name}.pdf") as file:
        figure.savefig(file, format="pdf", metadata={"Creator": None, "Producer": None, "CreationDate": None})


@dataclass(repr=False)
class Caption:
    """It follows an image. The site joins the two, and gives the image its `about`: see `site`."""

    words: str
    about: str
    download: str

    def __repr__(self) -> str:
        return self.words

    def _repr_html_(self) -> str:
        address, kind = escape(f"{places.figures_link()}/{self.download}"), self.download.rpartition(".")[2].upper()
        link = f'<a class="ssde-download" href="{address}" download>{kind}</a>'
        return f'<p class="ssde-figcaption" data-alt="{escape(self.about)}">{linked(self.words)} {link}</p>'


@dataclass(repr=False)
class Image:
    content: bytes
    kind: str
    label: str
    about: str

    def __repr__(self) -> str:
        return self.label

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        return {self.kind: b64encode(self.content).decode()}, {self.kind: {"alt": self.about}}


def digest(figure: Figure, digits: int) -> str:
    """A hash of the plotted numbers."""
    content = hashlib.sha256()
    for values in (values for axes in figure.axes if axes.get_navigate() for values in _plotted(axes)):
        # The offset keeps round fractions such as 0.0125 away from the edge between two roundings.
        rounded = np.round(np.ma.filled(np.ma.asarray(values, float), np.nan) + 3e-6, digits)
        content.update(str(rounded.tolist()).encode())
    return content.hexdigest()[:12]


def _plotted(axes: Axes) -> Iterator[Any]:
    yield from (line.get_xydata() for line in axes.lines)
    yield from (patch.get_height() for patch in axes.patches if isinstance(patch, Rectangle))
    yield from (each.get_array() for each in (*axes.images, *axes.collections) if each.get_array() is not None)
