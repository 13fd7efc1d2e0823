"""From an interval to a verdict, and from findings to one verdict a claim. See `book/guide/results.md`."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from scipy import special

from ssde.analysis import intervals
from ssde.analysis.intervals import Estimate

SUPPORTED, REFUTED, INCONCLUSIVE, NOT_RUN = "supported", "not supported", "inconclusive", "not run"
SMALLER, REVERSED, NO_GAIN = (
    f"{SUPPORTED}, but smaller",
    f"{REFUTED}: reversed",
    f"{REFUTED}: no gain of the printed size",
)
NEEDS_SCALE, NEEDS_GPU = "needs the paper's scale", "needs a GPU"
FEWEST_SEEDS = 5
HEADLINE = ("3a", "3b", "4a", "4b", "4c", "5a", "5b", "10a", "10b", "10c", "11")
"""The family of comparisons for Holm's correction."""


class Finding(NamedTuple):
    """One figure that bears on a claim, and what the claim's rule makes of it."""

    claim: int
    part: str
    """What the figure is."""
    paper: str
    """The paper's figure."""
    ours: str = NOT_RUN
    seeds: int = 0
    scale: str = ""
    verdict: str = NOT_RUN
    letter: str = ""
    """Which part of the claim, if it has several."""
    evidence: bool = False
    """It stands beside the finding that decides the claim, and its `verdict` is not the claim's."""
    setting: tuple[str, str] = ("", "")
    """The sequence and the preset of its runs."""
    p: float = 1.0
    estimate: Estimate | None = None
    """`ours` as numbers, for a comparison."""
    printed: float | None = None
    """The paper's figure for the same tasks, if it has one."""
    rival: str = ""
    """The paper's name for the method that SSDE's success is compared with."""
    stale: bool = False
    """Today's code would not give its runs again. It is then evidence, and never held against a verdict."""

    @property
    def name(self) -> str:
        return f"{self.claim}{self.letter}"

    @property
    def side(self) -> int:
        """1 if it speaks for the claim, -1 if against, and otherwise 0."""
        return self.verdict.startswith(SUPPORTED) - self.verdict.startswith(REFUTED)


def holds(true: bool) -> str:
    """The verdict on something that was plainly seen to be so, or not."""
    return SUPPORTED if true else REFUTED


def judge(difference: Estimate, printed: float | None = None) -> str:
    """The verdict on a claim that `difference` is positive. `printed` is the paper's, if it gives one."""
    value, low, high, n = difference
    if n < FEWEST_SEEDS:
        return INCONCLUSIVE
    if low is None or high is None:  # equal seeds show a direction, but no bound on its size
        return INCONCLUSIVE if abs(value) < 1e-9 else SUPPORTED if value > 0 else REVERSED
    smaller = printed is not None and high < printed
    if low > 0:
        return SMALLER if smaller else SUPPORTED
    return REVERSED if high < 0 else NO_GAIN if smaller else INCONCLUSIVE


def seeds_to_decide(difference: Estimate, printed: float | None) -> int | None:
    """Seeds a side with which the interval would clear 0, or `printed`, four times in five. None past 1,000.

    It takes the measured difference and spread for the true ones.
    """
    value, low, high, seeds = difference
    assert low is not None and high is not None
    n = np.arange(seeds, intervals.MOST_SEEDS + 1)
    quantile = special.stdtrit(2 * n - 2, (1 + intervals.LEVEL) / 2)
    error = (high - low) / 2 / quantile[0] * np.sqrt(seeds / n)
    # The interval holds both while its middle is between `printed` - half its width, and half its width.
    holds_both = special.ndtr(quantile - value / error) - special.ndtr(((printed or 0) - value) / error - quantile)
    enough = n[(holds_both <= 1 - intervals.POWER) & (n >= max(FEWEST_SEEDS, seeds + 1))]
    return int(enough[0]) if len(enough) else None


def checkable_digits(difference: Estimate, printed: float | None, fewest: int = 2) -> int:
    """The decimals with which the interval's ends visibly lie on their side of 0 and of `printed`."""
    ends = [end for end in (difference.low, difference.high) if end is not None]
    pairs = [(end, mark) for end in ends for mark in (0.0, printed or 0.0)]
    for digits in range(fewest, fewest + 6):
        if all(np.sign(round(end, digits) - round(mark, digits)) == np.sign(end - mark) for end, mark in pairs):
            break
    return digits


def decided(findings: Iterable[Finding], deciding: Mapping[str, tuple[str, str]]) -> list[Finding]:
    """The findings, with all but one for each claim or part marked as evidence.

    `deciding` gives the sequence and preset for a claim's number, or for a part's name such as "4b". While that setting
    has too few seeds for an interval, the one with the most stands in. No result has a say in the choice.
    """
    findings = list(findings)

    def rank(finding: Finding) -> tuple:
        wanted = deciding.get(finding.name) or deciding.get(str(finding.claim)) or ("", "")
        ready = finding.setting == wanted and finding.seeds >= intervals.FEWEST_SEEDS
        return ready, finding.seeds, finding.setting == wanted, finding.setting[0] == wanted[0]

    chosen: dict[str, Finding] = {}
    for finding in findings:
        if not finding.evidence and (finding.name not in chosen or rank(finding) > rank(chosen[finding.name])):
            chosen[finding.name] = finding
    return [finding._replace(evidence=chosen.get(finding.name) is not finding) for finding in findings]


def survive_holm(findings: Iterable[Finding]) -> list[str]:
    """The headline comparisons that still differ from 0 after Holm's correction. One that is missing has p = 1."""
    p = {each.name: each.p for each in findings if not each.evidence and each.side}
    adjusted = intervals.holm([p.get(name, 1.0) for name in HEADLINE])
    return [name for name, value in zip(HEADLINE, adjusted, strict=True) if value < 1 - intervals.LEVEL]


def disagreements(findings: Iterable[Finding]) -> list[Finding]:
    """The fresh evidence that is decisive, and on another side than its claim's verdict."""
    findings = list(findings)
    sides = {each.name: each.side for each in findings if not each.evidence}
    return [each for each in findings if not each.stale and each.side not in (0, sides.get(each.name, each.side))]
