"""The book's tables of runs, each as rows of text under a header. A cell with no run says so."""

from collections.abc import Iterable, Mapping
from itertools import groupby

import numpy as np

from ssde.analysis import intervals, metrics
from ssde.analysis.claims import CLAIMS, LETTERS, PARTS
from ssde.analysis.cost import allocation_seconds, hardware, task_costs
from ssde.analysis.groups import Group
from ssde.analysis.paper import NAMES, Paper
from ssde.analysis.report import UNAVAILABLE
from ssde.analysis.setting import Setting
from ssde.analysis.verdicts import HEADLINE, NO_GAIN, NOT_RUN, Finding, survive_holm

Rows = list[list[str]]


def _text(metric: metrics.Metric | None) -> str:
    return metric.estimate.text() if metric else UNAVAILABLE


def _printed(paper: Paper, name: str, metric: str, setting: Setting) -> str:
    printed = paper.find(name, metric, setting.sequence)
    return f"{printed} ({printed.benchmark})" if printed else "-"


def scores(groups: Mapping[str, Group | None], setting: Setting, paper: Paper, *names: str) -> Rows:
    """The named metrics (P, F, FT, AUC, plasticity) of groups labelled as the paper does, beside its first."""
    rows = [["method", "n", *names, f"the paper's {names[0]}"]]
    for label, group in groups.items():
        cells = [_text(metrics.by_name(name, group, setting.at_preset)) if group else NOT_RUN for name in names]
        rows.append([label, str(len(group.runs) if group else 0), *cells, _printed(paper, label, names[0], setting)])
    return rows


def as_printed(paper: Paper, sequence: str) -> Rows:
    """The paper's own Table 3, for one sequence."""
    rows = [["method", "P", "F", "FT"]]
    for name in NAMES.values():
        if any(cells := [paper.find(name, metric, sequence) for metric in rows[0][1:]]):
            rows.append([name, *(str(cell or "-") for cell in cells)])
    return rows


def by_task(groups: Mapping[str, Group], setting: Setting, paper: Paper) -> Rows:
    """Each task's final success (Table 10), with the paper's where it is legible."""
    printed = [label for label in groups if paper.find(label, "success:hammer")]
    ours = [f"{label} (n = {len(group.runs)})" for label, group in groups.items()]
    rows = [["task", *ours, *(f"the paper's {label}" for label in printed)]]
    for index, task in enumerate(next(iter(groups.values())).tasks):
        cells = [intervals.mean(group.scores.final[:, index]).text() for group in groups.values()]
        rows.append([task, *cells, *(_printed(paper, label, f"success:{task}", setting) for label in printed)])
    return rows


def sizes(groups: Mapping[str, Group]) -> Rows:
    """What each method needs by the run's end."""
    rows = [["method", "n", "parameters", "stored transitions", "CPU minutes"]]
    for label, group in groups.items():
        counts = [f"{group.logged(name)[:, -1].mean():,.0f}" for name in ("parameter_count", "stored_transitions")]
        minutes = np.mean([run.record["cpu_seconds"] for run in group.runs]) / 60
        rows.append([label, str(len(group.runs)), *counts, f"{minutes:.1f}"])
    return rows


def allocation_times(groups: Mapping[str, Group | None], paper: Paper) -> Rows:
    rows = [["method", "n", "seconds a task", "measured on", "the paper's seconds"]]
    for label, group in groups.items():
        ours = ["0", NOT_RUN, "-"]
        if group and np.isfinite(seconds := allocation_seconds(group)).all():
            machines = "; ".join(sorted({hardware(run.record) for run in group.runs}))
            ours = [str(len(group.runs)), intervals.mean(seconds).text(3), machines]
        rows.append([label, *ours, f"{paper[label, 'allocation_seconds']:.1f}"])
    return rows


def run_costs(groups: Iterable[Group]) -> Rows:
    """A row for each run."""
    rows = [["run", "seed", "P", "CPU minutes", "peak MB", "measured on"]]
    for group in groups:
        label = f"{group.label}, {group.config['sequence']}, {group.config['preset']}"
        for run, success in zip(group.runs, metrics.performance(group).per_seed, strict=True):
            cost = f"{run.record['cpu_seconds'] / 60:.1f}", f"{np.nanmax(task_costs(run)[1]):.0f}"
            rows.append([label, str(run.config["seed"]), f"{success:.3f}", *cost, hardware(run.record)])
    return rows


def findings(each: Iterable[Finding]) -> Rows:
    """Each claim is a heading, in a row of one cell, above its findings."""
    rows = [["figure", "the paper's", "ours", "seeds", "setting", "verdict"]]
    for claim, found in groupby(each, lambda finding: finding.claim):
        rows.append([f"{claim}. {CLAIMS[claim]}"])
        for finding in found:
            part = f"({finding.letter}) {finding.part}" if finding.letter else finding.part
            verdict = ("evidence", "evidence for", "evidence against")[finding.side] if finding.evidence else None
            rows.append(
                [part, finding.paper, finding.ours, str(finding.seeds), finding.scale, verdict or finding.verdict]
            )
    return rows


def at_a_glance(each: Iterable[Finding]) -> Rows:
    """A row for each claim or part, with its verdict. `each` must hold every claim, for Holm's correction."""
    each, rows = list(each), [["claim", "verdict", "seeds", "after Holm's correction"]]
    surviving = survive_holm(each)
    for finding in (finding for finding in each if not finding.evidence):
        part = f": {PARTS[finding.claim][LETTERS.index(finding.letter)]}" if finding.letter else ""
        differs = finding.name in HEADLINE and finding.side and finding.verdict != NO_GAIN
        holm = ("survives" if finding.name in surviving else "does not survive") if differs else ""
        rows.append([f"{finding.name}. {CLAIMS[finding.claim]}{part}", finding.verdict, str(finding.seeds), holm])
    return rows
