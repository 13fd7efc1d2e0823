"""The book's tables of runs, each as rows of text under a header. A missing value is a dash."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

import numpy as np
import pandas as pd

from ssde.analysis import intervals, metrics
from ssde.analysis.claims import CLAIMS, PART_CLAIMS, part_name
from ssde.analysis.cost import allocation_seconds, hardware, task_costs
from ssde.analysis.groups import Group
from ssde.analysis.paper import NAMES, Paper, display_name
from ssde.analysis.setting import Setting
from ssde.analysis.verdicts import HEADLINE, NO_GAIN, Finding, survive_holm

Rows = list[list[str]]
MISSING = "-"
THE_PAPER_S = "the paper's"
_LOGGED = ("parameter_count", "stored_transitions", "utilization", "free_share")


def count(group: Group | None) -> str:
    return str(len(group.runs)) if group else MISSING


def with_printed(rows: Rows, printed: Mapping[str, Sequence[object]]) -> Rows:
    """After each named column, the paper's values for its rows, if there are any."""
    columns = []
    for header, *cells in zip(*rows, strict=True):
        columns.append([header, *cells])
        if any(values := printed.get(header, ())):
            columns.append([THE_PAPER_S, *(str(value or MISSING) for value in values)])
    return [list(row) for row in zip(*columns, strict=True)]


def scores(groups: Mapping[str, Group | None], setting: Setting, paper: Paper, *names: str) -> Rows:
    """The named metrics (P, F, FT, AUC, plasticity) of groups labelled as the paper does, beside the paper's."""
    rows = [["method", "n", *names]]
    for label, group in groups.items():
        found = [metrics.by_name(name, group, setting.at_preset) if group else None for name in names]
        rows.append([label, count(group), *(each.estimate.text() if each else MISSING for each in found)])
    printed = {name: [paper.find(label, name, setting.sequence) for label in groups] for name in names}
    return with_printed(rows, printed)


def leads(ours: Group, others: Mapping[str, Group | None]) -> Rows:
    """Each labelled group's P and AUC, and how far `ours` is ahead in both."""
    rows = [["against", "n", "its P", "lead in P", "its AUC", "lead in AUC"]]
    for label, group in others.items():
        rows.append([label, count(group)])
        for measure in (metrics.performance, metrics.area):
            if group and (theirs := measure(group)) and (own := measure(ours)):
                rows[-1] += [theirs.estimate.text(), intervals.difference(own.per_seed, theirs.per_seed).text()]
            else:
                rows[-1] += [MISSING] * 2
    return rows


def mechanisms(groups: Mapping[str, Group | None]) -> Rows:
    """What the parts of SSDE did in each variant that has runs, as means over tasks and seeds."""
    rows = [["variant", "n", "weights trained", "units reset", "dormant at the end", "tasks stuck"]]
    for label, group in groups.items():
        if group:
            weights, dormant = (group.logged(name).mean() for name in ("free_weights", "dormant_share"))
            reset = np.nan_to_num(group.logged("reset_units").astype(float)).mean()  # no reset logs nothing
            cells = f"{weights:,.0f}", f"{reset:.0f}", f"{dormant:.0%}", f"{metrics.stuck(group).mean():.0%}"
            rows.append([label, count(group), *cells])
    return rows


def as_printed(paper: Paper, sequence: str) -> Rows:
    """The paper's own Table 3, for one sequence."""
    rows = [["method", "P", "F", "FT"]]
    for name in NAMES.values():
        if any(cells := [paper.find(name, metric, sequence) for metric in rows[0][1:]]):
            rows.append([name, *(str(cell or MISSING) for cell in cells)])
    return rows


def by_task(groups: Mapping[str, Group], setting: Setting, paper: Paper) -> Rows:
    """Each task's final success (Table 10), with the paper's where it is legible."""
    headers = {label: f"{label} (n = {len(group.runs)})" for label, group in groups.items()}
    rows, tasks = [["task", *headers.values()]], next(iter(groups.values())).tasks
    for index, task in enumerate(tasks):
        rows.append([task, *(intervals.rate(group.scores.final[:, index]).text() for group in groups.values())])
    printed = {
        header: [paper.find(label, f"success:{task}", setting.sequence) for task in tasks]
        for label, header in headers.items()
    }
    return with_printed(rows, printed)


def each_seed(group: Group, among: Sequence[Group], scored: bool = True, logged: Iterable[str] = ()) -> pd.DataFrame:
    """A row a seed: its metrics, its costs, and for each task its final score and its `logged` diagnostics."""
    config, records = group.config, [run.record for run in group.runs]
    columns = {"method": display_name(group), "sequence": config["sequence"], "preset": config["preset"]}
    columns |= {"seed": group.seeds, "code": group.freshness.state}
    for name in ("P", "F", "FT", "AUC", "plasticity") if scored else ():
        if metric := metrics.by_name(name, group, among):
            columns[name] = metric.per_seed
    columns |= {name: group.logged(name)[:, -1] for name in _LOGGED}
    columns["cpu_minutes"] = [record["cpu_seconds"] / 60 for record in records]
    if not scored:
        columns["allocation_seconds"] = allocation_seconds(group)
    per_task = {name: group.logged(name) for name in logged} | ({"final": group.scores.final} if scored else {})
    for name, values in per_task.items():
        columns |= {f"{name} {index + 1} {task}": values[:, index] for index, task in enumerate(group.tasks)}
    return pd.DataFrame(columns).dropna(axis=1, how="all")


def sizes(groups: Mapping[str, Group]) -> Rows:
    """What each method needs by the run's end."""
    rows = [["method", "n", "parameters", "stored transitions", "CPU minutes"]]
    for label, group in groups.items():
        counts = [f"{group.logged(name)[:, -1].mean():,.0f}" for name in ("parameter_count", "stored_transitions")]
        minutes = np.mean([run.record["cpu_seconds"] for run in group.runs]) / 60
        rows.append([label, str(len(group.runs)), *counts, f"{minutes:.1f}"])
    return rows


def allocation_times(groups: Mapping[str, Group | None], paper: Paper) -> Rows:
    rows = [["method", "n", "seconds a task", "measured on"]]
    for label, group in groups.items():
        ours = [MISSING] * 3
        if group and np.isfinite(seconds := allocation_seconds(group)).all():
            machines = "; ".join(sorted({hardware(run.record) for run in group.runs}))
            ours = [count(group), metrics.of_runs(seconds).estimate.text(3), machines]
        rows.append([label, *ours])
    sequence = next((group.config["sequence"] for group in groups.values() if group), "")
    printed = [paper.find(label, "allocation_seconds", sequence) for label in groups]
    return with_printed(rows, {"seconds a task": printed})


def run_costs(groups: Iterable[Group]) -> Rows:
    """A row for each run."""
    rows = [["run", "seed", "CPU minutes", "peak MB", "measured on"]]
    for group in groups:
        label = f"{display_name(group)}: {group.config['sequence']}, {group.config['preset']}"
        for run in group.runs:
            cost = f"{run.record['cpu_seconds'] / 60:.1f}", f"{np.nanmax(task_costs(run)[1]):.0f}"
            rows.append([label, str(run.config["seed"]), *cost, hardware(run.record)])
    return rows


def findings(each: Iterable[Finding]) -> Rows:
    """Each claim is a heading, in a row of one cell, above its findings."""
    rows = [["figure", "ours", THE_PAPER_S, "seeds", "setting", "verdict"]]
    for claim, found in groupby(each, lambda finding: finding.claim):
        rows.append([f"{claim}. {CLAIMS[claim]}"])
        for finding in found:
            part = f"({finding.letter}) {finding.part}" if finding.letter else finding.part
            verdict = ("evidence", "evidence for", "evidence against")[finding.side] if finding.evidence else None
            verdict = "stale" if finding.stale else verdict
            cells = part, finding.ours, finding.paper, finding.seeds, finding.scale, verdict or finding.verdict
            rows.append([str(cell or MISSING) for cell in cells])
    return rows


def at_a_glance(each: Iterable[Finding]) -> Rows:
    """A row for each claim or part, with its verdict. `each` must hold every claim, for Holm's correction."""
    each, rows = list(each), [["claim", "verdict", "seeds", "after Holm's correction"]]
    surviving = survive_holm(each)
    for finding in (finding for finding in each if not finding.evidence):
        claim = PART_CLAIMS.get(finding.claim, CLAIMS[finding.claim]).format(part_name(finding))
        differs = finding.name in HEADLINE and finding.side and finding.verdict != NO_GAIN
        holm = ("survives" if finding.name in surviving else "does not survive") if differs else MISSING
        seeds = str(finding.seeds or MISSING)
        rows.append([f"{finding.name}. {claim}", finding.verdict, seeds, holm])
    return rows
