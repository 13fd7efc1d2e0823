"""Tables for a LaTeX document that loads booktabs. They fit `article`'s page, and a user's text stays as typed."""

import math
import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence

PAGE_WIDTH, PAGE_LINES, GAP = 80, 44, 1.5
"""Of `article` in the tables' small type, and the gap between two columns. A digit is 1 wide."""
_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi - pi rho varsigma sigma tau upsilon"
_GREEK += " phi chi psi omega"
_MATHS = {chr(0x3B1 + index): name for index, name in enumerate(_GREEK.split()) if name != "-"}
_MATHS |= {letter.upper(): _MATHS[letter].title() for letter in "γδθλξπσφψω"}
_MATHS |= {"≤": "leq", "≥": "geq", "≠": "neq", "≈": "approx", "→": "to", "∞": "infty", "ℓ": "ell"}  # noqa: RUF001
_COMMANDS = {"\\": "backslash", "~": "asciitilde", "^": "asciicircum", "<": "less", ">": "greater", "|": "bar"}
_KNOWN = "ßøØłŁæÆœŒ±×°µ–—‘’“”…¹²³"  # noqa: RUF001
_ACCENTED = re.compile("[A-Za-z][\u0300-\u0304\u0306-\u0308\u030a-\u030c\u0327]")


def _character(letter: str) -> str:
    if letter in "&%$#_{}":
        return f"\\{letter}"
    if letter in _COMMANDS:
        return rf"\text{_COMMANDS[letter]}{{}}"
    if letter in _MATHS:
        return rf"$\{_MATHS[letter]}$"
    if letter.isascii() or letter in _KNOWN:
        return letter
    if ord(letter) < 0x180 and _ACCENTED.fullmatch(unicodedata.normalize("NFD", letter)):
        return letter
    return rf"\ifdefined\Umathcode {letter}\else{{}}U+{ord(letter):04X}\allowbreak\fi{{}}"  # pdflatex has no such glyph


def _escaped(text: str) -> str:
    text = "".join(map(_character, unicodedata.normalize("NFC", text)))
    return re.sub("(?<=-)(?=-)|(?<=[!?`])(?=`)|(?<=')(?=')", "{}", text)  # or they would join


def _width(text: str) -> float:
    """An upper bound for Computer Modern."""

    def of(letter: str) -> float:
        if _character(letter).startswith(r"\ifdefined"):
            return 9
        usual = 1 if letter.isdigit() else 1.1 if letter.islower() and letter.isascii() else 1.6
        return 0.65 if letter in " .,:;[]il" else 2.1 if letter in "MWmw%—" else usual

    return sum(map(of, text))


def _breakable(text: str, room: float) -> str:
    """A word that is wider than `room` may break anywhere."""
    words = ([*word] if _width(word) > room else [word] for word in text.split(" "))
    return " ".join(r"\allowbreak{}".join(map(_escaped, pieces)) for pieces in words)


def best(scores: Mapping[int, float], lowest: bool) -> list[int]:
    """The rows to set in bold."""
    top = (min if lowest else max)(scores.values(), default=0)
    return [row for row, score in scores.items() if abs(score - top) < 1e-9]


def tables(
    rows: Sequence[Sequence[str]], caption: str, bold: Collection[tuple[int, int]] = (), marks: Sequence[list[str]] = ()
) -> list[str]:
    """One table for each page that the rows need. The first row is the header, and the first column holds names.

    `bold` holds cells as (row, column). `marks` has each later row's, which become notes below the table.
    """
    header = [max(text.split(" "), key=_width) for text in rows[0]]  # it may wrap
    natural = [
        max(_width(row[at]) * (1.15 if (index, at) in bold else 1) for index, row in enumerate([header, *rows[1:]]))
        for at in range(len(header))
    ]
    natural[0] += 2 * any(marks)
    widths = list(natural)
    while sum(widths) + GAP * len(widths) > PAGE_WIDTH:  # the widest give way, and wrap
        widths[widths.index(max(widths))] -= 0.5
    wraps = [width < max(natural[at], _width(rows[0][at])) for at, width in enumerate(widths)]
    columns = "".join(
        rf"p{{{w / PAGE_WIDTH:.3f}\linewidth}}" if wrap else "l" for w, wrap in zip(widths, wraps, strict=True)
    )
    notes = {index: "; ".join(own) for index, own in enumerate(marks, 1) if own}

    def line(index: int, numbers: list[str]) -> str:
        cells = []
        for at, text in enumerate(rows[index]):
            cell = _breakable(text, widths[at] - 2 * (at == 0) if wraps[at] else PAGE_WIDTH)
            if at:
                cell = "--" if text == "-" else re.sub(r"-(?=\d)", "$-$", cell)
                if wraps[at] and 1.15 * _width(text.partition(" ")[2]) < widths[at]:  # an interval stays in one piece
                    cell = " ".join(part.replace(" ", "~") for part in cell.split(" ", 1))
            elif index in notes:
                cell += f"$^{{{numbers.index(notes[index]) + 1}}}$"
            cells.append(r"\raggedright " * wraps[at] + (rf"\textbf{{{cell}}}" if (index, at) in bold else cell))
        start = "{}" * cells[0].startswith(("[", "*"))  # or the line break before it would take it
        return start + " & ".join(cells) + (r" \tabularnewline" if wraps[-1] else r" \\")

    def table(page: list[int]) -> str:
        numbers = list(dict.fromkeys(notes[index] for index in page if index in notes))
        lines = [r"\begin{table}", r"\centering\footnotesize\setlength{\tabcolsep}{3pt}"]
        lines += [rf"\caption{{\raggedright {_breakable(caption, 40)}}}", rf"\begin{{tabular}}{{@{{}}{columns}@{{}}}}"]
        lines += [r"\toprule", line(0, []), r"\midrule", *(line(index, numbers) for index in page), r"\bottomrule"]
        lines += [r"\end{tabular}", *(rf"\par $^{{{n}}}$ {_breakable(x, 60)}" for n, x in enumerate(numbers, 1))]
        return "\n".join([*lines, r"\end{table}"])

    pages, used = [list[int]()], 0
    for index in range(1, len(rows)):
        height = max(math.ceil(_width(text) / width) for text, width in zip(rows[index], widths, strict=True))
        height += math.ceil(_width(notes.get(index, "")) / PAGE_WIDTH)
        if (used := used + height) > PAGE_LINES - len(caption) // 60 and pages[-1]:
            pages, used = [*pages, []], height
        pages[-1].append(index)
    return list(map(table, pages))


def document(parts: Sequence[str]) -> str:
    """LaTeX can keep only so many tables waiting for a place."""
    return "".join(part + "\n" + "\\clearpage\n" * (number % 16 == 0) for number, part in enumerate(parts, 1))
