"""A notebook's tables and text. Each has a plain-text form that holds its numbers, for nbval to compare."""

import inspect
import re
import textwrap
from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import Any

import pandas as pd
from IPython.display import display
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from ssde.analysis import claims, tables
from ssde.analysis.intervals import MOST_SEEDS
from ssde.analysis.text import aligned, no_formula
from ssde.analysis.verdicts import INCONCLUSIVE, NOT_RUN, REFUTED, SUPPORTED, Finding, disagreements, seeds_to_decide
from ssde.book import places
from ssde.book.terms import linked

DOES_NOT_FOLLOW = "The explanation that the book has for its own runs does not fit these."
_STYLES = {SUPPORTED: "supported", REFUTED: "refuted", NOT_RUN: "not-run"}


@dataclass(repr=False)
class Table:
    rows: Sequence[Sequence[str]]
    """A header, then the body. A row of one cell is a heading across all columns."""
    caption: str = ""
    seeds: pd.DataFrame | None = None
    """The runs behind it, to download."""
    folded: bool = False
    """Shown only once its caption is clicked."""
    links: Mapping[str, str] = field(default_factory=dict)
    """An address for each cell's text that is a link."""
    more: "Table | None" = None
    """A second table that follows it."""
    cards: bool = False
    """On a phone each row is a card, as a verdict always is. That suits rows of prose."""

    def __repr__(self) -> str:
        lines = iter(aligned([row for row in self.rows if len(row) > 1]).split("\n"))
        body = (next(lines) if len(row) > 1 else row[0] for row in self.rows)
        return "\n".join([self.caption, *body, repr(self.more) if self.more else ""]).strip()

    def _repr_html_(self) -> str:
        seen: set[str] = set()
        caption = escape(self.caption) if self.folded else linked(self.caption, seen)
        header = "".join(f"<th>{linked(cell, seen)}</th>" for cell in self.rows[0])
        body = "".join(f"<tr>{self._cells(row, seen)}</tr>\n" for row in self.rows[1:])
        kind = "ssde-table" + " ssde-cards" * (self.cards or "verdict" in self.rows[0])
        table = f'<table class="table"><thead><tr>{header}</tr></thead>\n<tbody>\n{body}</tbody></table>'
        content = f'<div class="{kind}">{table}</div><p class="ssde-downloads">{self._downloads()}</p>'
        if self.folded:
            content = f'<details class="ssde-folded"><summary>{caption}</summary>{content}</details>'
        elif caption:
            content = f'<p class="ssde-caption">{caption}</p>{content}'
        return content + (self.more._repr_html_() if self.more else "")

    def _cells(self, row: Sequence[str], seen: set[str]) -> str:
        if len(row) == 1:
            return f'<th colspan="{len(self.rows[0])}" scope="rowgroup">{escape(row[0])}</th>'
        return "".join(self._cell(text, column, seen) for text, column in zip(row, self.rows[0], strict=True))

    def _cell(self, text: str, column: str, seen: set[str]) -> str:
        styles = [style for start, style in _STYLES.items() if text.startswith(start)]
        styles += [name for name, title in (("printed", tables.THE_PAPER_S), ("verdict", "verdict")) if column == title]
        styles += ["missing"] * (text == tables.MISSING)
        if text in self.links:
            content = f'<a href="{escape(self.links[text])}">{escape(text)}</a>'
        elif text[:1] in "-0123456789" and len(text) <= 24:  # a number, whose line may break only before its spread
            styles.append("number")
            content = " ".join(f"<span>{escape(part)}</span>" for part in re.split(r" (?=[\[(±])", text))
        else:
            content = linked(text, seen)
        return f'<td class="{" ".join(styles)}" data-column="{escape(column)}">{content}</td>'

    def _downloads(self) -> str:
        """Each file is held in its link, so that it stays with a notebook that is copied."""
        header, *body = self.rows
        name = re.sub(r"\W+", "-", self.caption.lower().partition(". ")[0])[:60].strip("-") or "table"
        shown = pd.DataFrame([[*row, *[""] * (len(header) - len(row))] for row in body], columns=list(header))
        files = {"CSV": (name, shown)}
        if self.seeds is not None and len(self.seeds):
            files = {"CSV, each seed": (f"{name}-seeds", self.seeds), "CSV, as shown": (name, shown)}
        return " ".join(
            f'<a class="ssde-download" download="{stem}.csv" href="data:text/csv;base64,{_csv(frame)}">{label}</a>'
            for label, (stem, frame) in files.items()
        )


def _csv(frame: pd.DataFrame) -> str:
    def cell(value: Any) -> Any:
        is_number = isinstance(value, str) and re.fullmatch(r"[-\d., \[\]]+", value)
        return value if is_number else no_formula(value)

    text = frame.map(cell).rename(columns=no_formula).to_csv(index=False, float_format="%.6g", lineterminator="\n")
    return b64encode(text.encode()).decode()


@dataclass(repr=False)
class Text:
    """A paragraph with computed numbers in it, and perhaps a command after it."""

    words: str
    code: str = ""

    def __repr__(self) -> str:
        return f"{self.words}\n{self.code}".strip()

    def _repr_html_(self) -> str:
        command = f'<div class="highlight"><pre>{escape(self.code)}</pre></div>' if self.code else ""
        return f"<p>{linked(self.words)}</p>{command}"


@dataclass(repr=False)
class Answer:
    """What a page finds. Each point is a plain sentence, and the numbers behind it."""

    points: Sequence[tuple[str, str]]

    def __repr__(self) -> str:
        return "\n".join(" ".join(point).strip() for point in self.points)

    def _repr_html_(self) -> str:
        seen: set[str] = set()
        points = (f"<p><strong>{escape(lead)}</strong> {linked(rest, seen)}</p>" for lead, rest in self.points)
        return f'<div class="ssde-answer">{"".join(points)}</div>'


@dataclass(repr=False)
class Source:
    """A function of the package, as it is written."""

    function: Any

    def __repr__(self) -> str:
        return textwrap.dedent(inspect.getsource(self.function))

    def _repr_html_(self) -> str:
        path = escape(self.function.__module__.replace(".", "/"))
        return f'<p class="ssde-source">{path}.py</p>{highlight(repr(self), PythonLexer(), HtmlFormatter())}'


def answer(*points: tuple[str, str] | None) -> None:
    """Open a page. A point that has no runs is None."""
    display(Answer([point for point in points if point] or [("This has not been run.", "")]))


def source(*functions: Any) -> None:
    display(*map(Source, functions))


def conclusion(follows: object, words: str) -> None:
    """An explanation, shown only if the runs bear it out. A test fails if one of the book's own does not."""
    display(Text(words if follows else DOES_NOT_FOLLOW))


def not_run(what: object) -> None:
    """Stand in for a figure that has no runs."""
    display(Text(f"{what}: not run yet."))


def verdicts(findings: Iterable[Finding], *numbers: int, seeds: pd.DataFrame | None = None) -> Table:
    """The verdict on each numbered claim or its parts, above the other evidence."""
    found = claims.completed(places.decided(findings), numbers)
    caption = "Verdicts. "
    caption += "Our runs are below the paper's scale. " * any(each.setting[1] not in ("", "paper") for each in found)
    for each in disagreements(found):
        side = "for" if each.side > 0 else "against"
        caption += f"Unlike the verdict on claim {each.name}, {each.part} on {each.scale} speaks {side} it. "
    caption += "".join(map(_what_would_decide, found))
    others = [each for each in found if each.evidence]
    more = Table(tables.findings(others), "Other evidence, which decides nothing", seeds, True) if others else None
    return Table(tables.findings(each for each in found if not each.evidence), caption.strip(), seeds, more=more)


def _what_would_decide(found: Finding) -> str:
    """Nothing for runs on other tasks than the study's, which only stand in: no number of those decides a claim."""
    settings, estimate = places.deciding_settings(), found.estimate
    sequence, _ = settings.get(found.name) or settings.get(str(found.claim), ("", ""))
    if found.evidence or found.verdict != INCONCLUSIVE or found.setting[0] != sequence:
        return ""
    if estimate is None or estimate.low is None:
        return ""
    needed = seeds_to_decide(estimate, found.printed)
    count = f"about {needed}" if needed else f"over {MOST_SEEDS:,}"
    return f"To decide claim {found.name} would take {count} seeds a side. "


def evidence(findings: Iterable[Finding], seeds: pd.DataFrame | None = None) -> Table:
    """Findings on claims that another chapter decides."""
    rows = tables.findings(claims.beside(each) for each in findings)
    return Table(rows, "Evidence" if len(rows) > 1 else "Not run.", seeds)
