"""How far our order of Table 3's methods agrees with the paper's."""

from typing import NamedTuple

import numpy as np
from scipy.stats import spearmanr

from ssde.analysis import metrics
from ssde.analysis.paper import TABLE_3, Paper
from ssde.analysis.setting import Setting

FAR = 0.2
"""A P that is further than this from the paper's makes us look for a fault of our own."""


class Ranking(NamedTuple):
    printed: dict[str, float]
    """The paper's P for each method that both have."""
    ours: dict[str, float]
    seeds: int
    """The fewest that any of them has."""

    @property
    def correlation(self) -> float:
        """Spearman's. Scores that differ only by rounding are a tie."""
        return float(spearmanr(*np.round([list(self.printed.values()), list(self.ours.values())], 9)).statistic)

    @property
    def far(self) -> dict[str, float]:
        """Our P minus the paper's, for each method that is over `FAR` from it."""
        gaps = {method: ours - self.printed[method] for method, ours in self.ours.items()}
        return {method: gap for method, gap in gaps.items() if round(abs(gap), 9) > FAR}


def ranking(setting: Setting, paper: Paper) -> Ranking | None:
    """None with fewer than three methods, or on tasks for which the paper has no figures."""
    found = ((method, paper.find(method, "P", setting.sequence), setting.find(method)) for method in TABLE_3)
    both = [(method, printed, group) for method, printed, group in found if printed and group]
    if len(both) < 3:
        return None
    return Ranking(
        {method: printed.value for method, printed, _ in both},
        {method: metrics.performance(group).estimate.value for method, _, group in both},
        min(len(group.runs) for *_, group in both),
    )
