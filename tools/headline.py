"""Write the README's table of headline results from `results/`: python -m tools.headline"""

import re
from pathlib import Path

import numpy as np

from ssde.analysis import metrics
from ssde.book.parameters import check_parameters
from ssde.book.study import Study

README = Path(__file__).parents[1] / "README.md"
_BLOCK = re.compile(r"(?<=<!-- headline -->\n).*(?=<!-- end of headline -->)", re.DOTALL)


def table() -> str:
    study = Study(check_parameters({}), "cw10")
    rows = [["method", "sequence, preset", "seeds", "P", "F", "CPU minutes a run", "the paper's P"], ["---"] * 7]
    for setting in study.settings:
        for name, group in study.finished(setting, ["ssde", "cotasp", "packnet", "clonex", "finetune"]).items():
            found = [
                metric.estimate.text() for of in (metrics.performance, metrics.forgetting) if (metric := of(group))
            ]
            minutes = np.mean([run.record["cpu_seconds"] for run in group.runs]) / 60
            printed = study.paper.find(name, "P", setting.sequence)
            theirs = f"{printed.value:.2f} ({printed.benchmark})" if printed else "-"
            rows.append([name, str(setting), str(len(group.runs)), *found, f"{minutes:.0f}", theirs])
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def updated_readme() -> str:
    text, count = _BLOCK.subn(lambda _: table(), README.read_text())
    assert count == 1, "The README has lost the comments around its headline table."
    return text


if __name__ == "__main__":
    README.write_text(updated_readme())
