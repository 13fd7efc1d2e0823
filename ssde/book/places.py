"""Where the book's files are. A notebook may be started from the checkout's root or from its own folder."""

import os
from functools import cache
from pathlib import Path

from ssde.analysis.paper import Paper
from ssde.errors import UserError
from ssde.runs.experiments import read_blocks

FIGURES_VARIABLE = "SSDE_FIGURES"


def root() -> Path:
    for folder in (Path.cwd(), *Path.cwd().parents, Path(__file__).parents[2]):
        if (folder / "experiments").is_dir() and (folder / "notebooks").is_dir():
            return folder
    raise UserError("The notebooks need a checkout of the project. Start them from inside one.")


def figures() -> Path:
    """`make book` names `figures/`. Any other execution leaves the committed figures alone."""
    return root() / os.environ.get(FIGURES_VARIABLE, "runs/figures")


def paper() -> Paper:
    return Paper(root() / "results" / "paper" / "values.csv")


@cache
def deciding_settings() -> dict[str, tuple[str, str]]:
    """By a claim's name, the sequence and preset that decide it: those of its block in the study."""
    blocks = read_blocks(root() / "experiments" / "study.yaml", seeds=[0])
    return {
        name: (block.jobs[0].record["sequence"], block.jobs[0].record["preset"])
        for block in blocks
        for name in block.decides
    }
