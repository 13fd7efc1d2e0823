"""Write the README's answer from `results/`: python -m tools.headline"""

import re
import textwrap
from pathlib import Path

from ssde.book.overview import Overview
from ssde.book.parameters import check_parameters

README = Path(__file__).parents[1] / "README.md"
_BLOCK = re.compile(r"(?<=<!-- headline -->\n).*(?=<!-- end of headline -->)", re.DOTALL)


def answer() -> str:
    overview = Overview(check_parameters({}))
    found = overview.points() + overview.qualifications()
    points = (textwrap.fill(f"- **{lead}** {rest}", 120, subsequent_indent="  ") for lead, rest in found)
    return "\n".join([f"**{overview.answer()}**", "", *points, ""])


def updated_readme() -> str:
    text, count = _BLOCK.subn(lambda _: answer(), README.read_text())
    assert count == 1, "The README has lost the comments around its answer."
    return text


if __name__ == "__main__":
    README.write_text(updated_readme())
