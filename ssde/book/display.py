"""What a notebook shows. Each thing has a plain-text form that holds its numbers, for nbval to compare."""

import hashlib
import io
import re
from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ssde.analysis import claims, tables
from ssde.analysis.text import aligned
from ssde.analysis.verdicts import NOT_RUN, REFUTED, SUPPORTED, Finding, decided, disagreements
from ssde.book import places
from ssde.files import replacing

DPI = 150
_STYLES = {SUPPORTED: "supported", REFUTED: "refuted", NOT_RUN: "not-run"}


@dataclass(repr=False)
class Table:
    rows: Sequence[Sequence[str]]
    """A header, then the body. A row of one cell is a heading across all columns."""
    caption: str = ""

    def __repr__(self) -> str:
        lines = iter(aligned([row for row in self.rows if len(row) > 1]).split("\n"))
        return "\n".join([self.caption, *(next(lines) if len(row) > 1 else row[0] for row in self.rows)]).strip()

    def _repr_html_(self) -> str:
        header = "".join(f"<th>{escape(cell)}</th>" for cell in self.rows[0])
        body = "".join(f"<tr>{self._cells(row)}</tr>\n" for row in self.rows[1:])
        caption = f'<p class="ssde-caption">{escape(self.caption)}</p>' if self.caption else ""
        table = f'<table class="table"><thead><tr>{header}</tr></thead>\n<tbody>\n{body}</tbody></table>'
        return f'{caption}<div class="ssde-table">{table}</div>'

    def _cells(self, row: Sequence[str]) -> str:
        if len(row) == 1:
            return f'<th colspan="{len(self.rows[0])}" scope="rowgroup">{escape(row[0])}</th>'
        return "".join(map(_cell, row))


def _cell(text: str) -> str:
    style = next((style for start, style in _STYLES.items() if text.startswith(start)), None)
    if style:
        return f'<td class="{style}">{escape(text)}</td>'
    if text[:1] in "-0123456789" and len(text) <= 22:  # a number, whose line may break only before a bracket
        parts = (f"<span>{escape(part)}</span>" for part in re.split(r" (?=[\[(])", text))
        return f'<td class="number">{" ".join(parts)}</td>'
    return f"<td>{escape(text)}</td>"


@dataclass(repr=False)
class Text:
    """A paragraph with computed numbers in it, and perhaps a command after it."""

    words: str
    code: str = ""

    def __repr__(self) -> str:
        return f"{self.words}\n{self.code}".strip()

    def _repr_html_(self) -> str:
        return f"<p>{escape(self.words)}</p>" + (f"<pre>{escape(self.code)}</pre>" if self.code else "")


def not_run(what: object) -> None:
    """Stand in for a figure that has no runs."""
    display(Text(f"{what}: not run. The command is at the end of this page."))


def verdicts(findings: Iterable[Finding], *numbers: int) -> Table:
    """The verdict on each numbered claim or its parts, above the other evidence."""
    found = claims.completed(decided(findings, places.deciding_settings()), numbers)
    caption = "Our runs are below the paper's scale. " * any(each.setting[1] not in ("", "paper") for each in found)
    for each in disagreements(found):
        side = "for" if each.side > 0 else "against"
        caption += f"Unlike the verdict on claim {each.name}, {each.part} on {each.scale} speaks {side} it. "
    return Table(tables.findings(found), caption.strip())


def evidence(findings: Iterable[Finding]) -> Table:
    """Findings on claims that another chapter decides."""
    rows = tables.findings(claims.beside(each) for each in findings)
    return Table(rows, "" if len(rows) > 1 else "Not run.")


def picture(figure: Figure, name: str, about: str, digits: int = 3) -> None:
    """Show a figure, and save it as PNG and PDF. `about` is its text for readers who cannot see it.

    nbval compares no pixels, so the text form and the PNG both carry a digest of what is drawn, to
    `digits` decimals. Take fewer for numbers that come out of a network, which CPUs round differently.
    """
    label, png = f"<figure {name}: {digest(figure, digits)}>", io.BytesIO()
    figure.savefig(png, format="png", dpi=DPI, metadata={"Software": None, "Comment": label})
    with replacing(places.figures() / f"{name}.png") as file:
        file.write(png.getvalue())
    with replacing(places.figures() / f"{name}.pdf") as file:
        figure.savefig(file, format="pdf", metadata={"Creator": None, "Producer": None, "CreationDate": None})
    display(Image(png.getvalue(), "image/png", label, about))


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
