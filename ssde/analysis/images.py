"""The GRAPA chapter's tables, and claims 17 to 20."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from scipy.stats import spearmanr

from ssde.analysis import intervals, metrics
from ssde.analysis.claims import finding, judged
from ssde.analysis.groups import Group
from ssde.analysis.paper import NAMES, Paper
from ssde.analysis.setting import Setting
from ssde.analysis.tables import MISSING, Rows, with_printed
from ssde.analysis.verdicts import Finding, holds

RIVALS = {"18a": "packnet", "18b": "lwf", "19a": "grapa-reuse-all", "19b": "grapa-fixed-rate", "20": "grapa-binary"}
DIFFICULTIES = {
    "base_accuracy": "base accuracy (share)",
    "separability": "separability (ratio)",
    "complexity": "complexity (pixel spread)",
}


def summary(groups: Mapping[str, Group | None], setting: Setting, paper: Paper) -> Rows:
    rows = [["method", "n", "accuracy", "F", "left free", "parameters", "CPU minutes"]]
    for label, group in groups.items():
        cells = [MISSING] * 6
        if group:
            forgetting, free = metrics.forgetting(group), group.logged("free_share")[:, -1].mean()
            assert forgetting
            cells = [
                str(len(group.runs)),
                metrics.performance(group).estimate.text(3),
                f"{forgetting.estimate.value:.3f}",
                "-" if np.isnan(free) else f"{free:.1%}",
                f"{group.logged('parameter_count')[:, -1].mean():,.0f}",
                f"{np.mean([run.record['cpu_seconds'] for run in group.runs]) / 60:.1f}",
            ]
        rows.append([label, *cells])
    printed = [paper.find(label, "P", setting.sequence) for label in groups]
    return with_printed(rows, {"accuracy": [each and f"{each.value:.3f}" for each in printed]})


def as_printed(paper: Paper, methods: Sequence[str]) -> Rows:
    """The paper's accuracies on its six sequences."""
    sequences = [f"{name}-{order}" for order in ("c", "r1", "r2") for name in ("mfkt", "qscf")]
    rows = [["method", *sequences]]
    for method in methods:
        found = (paper.find(method, "P", sequence) for sequence in sequences)
        rows.append([NAMES[method], *(f"{each.value:.3f}" if each else MISSING for each in found)])
    return rows


def by_task(groups: Mapping[str, Group]) -> Rows:
    """Each task's test accuracy at the run's end, as the mean over seeds."""
    rows = [["task", *(f"{label} (n = {len(group.runs)})" for label, group in groups.items())]]
    for index, task in enumerate(next(iter(groups.values())).tasks):
        rows.append([task, *(f"{group.scores.final[:, index].mean():.3f}" for group in groups.values())])
    return rows


def rate_correlations(group: Group) -> Rows:
    """Spearman's correlation of the chosen rate with each measure of a task, taken within each seed."""
    rows = [["measure", "n", "rank correlation with the pruning rate"]]
    for name, label in DIFFICULTIES.items():
        pairs = zip(group.logged(name), group.logged("pruning_rate"), strict=True)
        found = [spearmanr(x, y).statistic for x, y in pairs if np.ptp(x) and np.ptp(y)]
        rows.append([label, str(len(found)), intervals.rate(np.array(found)).text() if found else "-"])
    return rows


def tried_rates(group: Group, tasks: int) -> float:
    """The mean pruning rate that the search tried in the first `tasks` tasks, with each seed counted once."""
    tables = (run.diagnostic("tried_rate") for run in group.runs)
    return float(np.mean([table["value"][table["position"] <= tasks].mean() for table in tables]))


def findings(settings: Sequence[Setting], paper: Paper) -> list[Finding]:
    return [found for setting in settings for found in _findings(setting, paper)]


def _findings(setting: Setting, paper: Paper) -> Iterator[Finding]:
    if not (grapa := setting.find("grapa")):
        return
    drift = max(run.diagnostic("logit_drift")["value"].max() for run in grapa.runs)
    lost = np.abs(grapa.scores.own - grapa.scores.final).max()
    ours, verdict = f"{lost:.3f}; logits moved by {drift:g}", holds(drift == lost == 0)
    yield finding("17", "largest loss of accuracy", "0", ours, len(grapa.runs), setting, verdict)
    for name, method in RIVALS.items():
        if rival := setting.find(method):
            gap = metrics.performance_difference(grapa, rival)
            printed = paper.gap("grapa", method, "P", setting.sequence)
            yield judged(name, f"accuracy over {NAMES[method]}", gap, printed, setting, (grapa, rival), digits=3)
