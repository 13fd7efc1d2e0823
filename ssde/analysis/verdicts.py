"""From an interval to a verdict. `book/guide/results.md` gives these rules in words."""

from typing import NamedTuple

from ssde.analysis.intervals import Estimate

SUPPORTED, REFUTED, INCONCLUSIVE, NOT_RUN = "supported", "not supported", "inconclusive", "not run"
REDUCED = " at reduced scale"
VERDICTS = (SUPPORTED, SUPPORTED + REDUCED, REFUTED, REFUTED + REDUCED, INCONCLUSIVE, NOT_RUN)


class Finding(NamedTuple):
    """One claim, or one part of it, judged at one scale."""

    claim: int
    part: str
    paper: str
    """The paper's figure."""
    ours: str = NOT_RUN
    seeds: int = 0
    scale: str = ""
    verdict: str = NOT_RUN


def holds(true: bool, preset: str = "paper") -> str:
    """The verdict on something that was plainly seen to be so, or not."""
    return (SUPPORTED if true else REFUTED) + ("" if preset == "paper" else REDUCED)


def above_zero(difference: Estimate, preset: str) -> str:
    """The verdict on a claim that `difference` is positive. An interval that touches 0 decides nothing."""
    low, high = difference.low, difference.high
    if low is None or high is None or (low <= 1e-9 and high >= -1e-9):  # rounding must not break a tie
        return INCONCLUSIVE
    return holds(low > 0, preset)
