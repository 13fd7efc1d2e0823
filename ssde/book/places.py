"""Where the book's files are. A notebook may be started from the checkout's root or from its own folder."""

import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import pandas as pd

from ssde.analysis import verdicts
from ssde.analysis.paper import Paper
from ssde.analysis.verdicts import Finding
from ssde.errors import UserError
from ssde.runs.experiments import read_blocks

FIGURES_VARIABLE = "SSDE_FIGURES"


def root() -> Path:
    for folder in (Path.cwd(), *Path.cwd().parents, Path(__file__).parents[2]):
        if (folder / "experiments").is_dir() and (folder / "notebooks").is_dir():
            return folder
    raise UserError("The notebooks need a checkout of the project. Start them from inside one.")


def figures() -> Path:
    """The tools that build the book name a folder beside its notebooks. Any other execution writes under `runs/`."""
    return root() / os.environ.get(FIGURES_VARIABLE, "runs/figures")


def figures_link() -> str:
    """That folder, as seen from a chapter, or from a rerun's notebook at the checkout's root."""
    return "../figures" if FIGURES_VARIABLE in os.environ else "runs/figures"


def paper() -> Paper:
    return Paper(root() / "results" / "paper" / "values.csv")


def continual_world() -> pd.DataFrame:
    """Continual World's single-task curves, with the columns task, step and success."""
    return pd.read_csv(root() / "results" / "paper" / "continual_world.csv")


@cache
def deciding_settings() -> dict[str, tuple[str, str]]:
    """By a claim's name, the sequence and preset that decide it: those of its block in the study."""
    blocks = read_blocks(root() / "experiments" / "study.yaml", seeds=[0])
    return {
        name: (block.jobs[0].record["sequence"], block.jobs[0].record["preset"])
        for block in blocks
        for name in block.decides
    }


def decided(findings: Iterable[Finding]) -> list[Finding]:
    """The findings, with one for each claim or part left to decide it, as the study says."""
    return verdicts.decided(findings, deciding_settings())
