"""`ssde report`: the metrics of a set of runs, as data and in four formats."""

import csv
import io
import json
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ssde.analysis import latex, metrics, returns
from ssde.analysis.groups import Group, group_runs, simulator
from ssde.analysis.intervals import LEVEL, Estimate
from ssde.analysis.marks import marked, marks
from ssde.analysis.paper import display_name
from ssde.analysis.text import aligned, no_formula
from ssde.methods import REFERENCE
from ssde.records.benchmark_facts import always_reports
from ssde.records.freshness import FRESH
from ssde.records.run import Run
from ssde.records.status import run_status

Report = dict[str, Any]
METRICS = ("P", "F", "FT", "AUC")
UNAVAILABLE = "unavailable"


def build_report(runs: Sequence[Run], passed_over: Mapping[Path, str] | None = None) -> Report:
    """Plain data, as `--format json` prints it. An unavailable value is None."""
    groups = group_runs(runs)
    references = [group for group in groups if group.config["method"] == REFERENCE]
    unfinished = [{"folder": str(run.folder), **run_status(run.folder)._asdict()} for run in runs if not run.finished]
    return {
        "interval": LEVEL,
        "groups": [_summary(group, own, references) for group, own in zip(groups, marks(groups), strict=True)],
        "unfinished": unfinished,
        "passed_over": [{"folder": str(folder), "reason": reason} for folder, reason in (passed_over or {}).items()],
    }


def _notes(group: Group, groups: Sequence[Group]) -> Iterator[str]:
    if (state := group.freshness.state) != FRESH:
        yield f"{state.capitalize()}, since {group.freshness.reason}"
    if difference := metrics.why_no_reference(group, groups):
        yield f"No reference, since the single-task runs differ in {difference}"
    if left_out := metrics.left_out_of_transfer([group], groups):
        yield left_out


def _name(group: dict[str, Any]) -> str:
    return marked(group["label"], group["marks"])


def _summary(group: Group, own_marks: list[str], groups: Sequence[Group]) -> dict[str, Any]:
    named = {name: metrics.by_name(name, group, groups) for name in METRICS}
    by_return = group.measure == "mean_return" and "mean_return" in always_reports(group.config)
    normalised = returns.normalised(group, groups) if by_return else {}

    def values(axis: str, count: int) -> Iterator[dict[str, float | None]]:
        columns = [getattr(metric, axis).tolist() if metric else [math.nan] * count for metric in named.values()]
        for row in zip(*columns, strict=True):
            yield {name: None if math.isnan(value) else value for name, value in zip(named, row, strict=True)}

    def last(name: str) -> int | None:
        rows = group.runs[0].diagnostic(name)
        return int(rows["value"].iloc[-1]) if len(rows) else None

    return {
        "label": group.label,
        "name": display_name(group),
        **{key: group.config[key] for key in ("method", "sequence", "preset", "benchmark", "changes")},
        "simulator": simulator(group.runs[0]),
        "from_book": group.from_book,
        "freshness": group.freshness.state,
        "marks": own_marks,
        "notes": list(_notes(group, groups)),
        "measure": "accuracy" if group.on_images else "success" if group.measure == "success_any" else "return",
        "n": len(group.runs),
        **{name: metric.estimate._asdict() if metric else None for name, metric in named.items()},
        "normalised": {name: each._asdict() if each else None for name, each in normalised.items()},
        "parameters": last("parameter_count"),
        "stored_transitions": last("stored_transitions"),
        "tasks": [
            {"position": index + 1, "task": group.tasks[index], **each}
            for index, each in enumerate(values("per_task", len(group.tasks)))
        ],
        "seeds": [
            {"seed": seed, **each} for seed, each in zip(group.seeds, values("per_seed", len(group.runs)), strict=True)
        ],
    }


def headline_rows(report: Report) -> list[list[str]]:
    """A header, then a row for each group."""
    rows = [["sequence", "preset", "method", "n", *METRICS, "parameters", "stored"]]
    for group in report["groups"]:
        label = _name(group) + ("" if group["measure"] == "success" else f", by {group['measure']}")
        cells = [Estimate(**group[name]).text() if group[name] else UNAVAILABLE for name in METRICS]
        counts = ["-" if group[key] is None else f"{group[key]:,}" for key in ("parameters", "stored_transitions")]
        rows.append([group["sequence"], group["preset"], label, str(group["n"]), *cells, *counts])
    return rows


def _summaries(report: Report) -> list[list[list[str]]]:
    """The headline table, and one for the groups whose returns are normalised, if there are any."""
    rows = [["sequence", "preset", "method, normalised", "n", *returns.NAMES]]
    for group in (group for group in report["groups"] if group["normalised"]):
        cells = [Estimate(**found).text() if found else UNAVAILABLE for found in group["normalised"].values()]
        rows.append([group["sequence"], group["preset"], _name(group), str(group["n"]), *cells])
    return [headline_rows(report), rows] if len(rows) > 1 else [headline_rows(report)]


def _detail_rows(group: dict[str, Any]) -> list[list[str]]:
    rows = [["", *METRICS]]
    for entry in group["tasks"] + group["seeds"]:
        name = f"seed {entry['seed']}" if "seed" in entry else f"{entry['position']} {entry['task']}"
        rows.append([name, *(UNAVAILABLE if entry[key] is None else f"{entry[key]:.2f}" for key in METRICS)])
    return rows


def unfinished_lines(report: Report) -> list[str]:
    return [f"Not finished, and left out: {run['folder']} ({run['state']})" for run in report["unfinished"]]


def note_lines(report: Report) -> list[str]:
    """Each note with the groups that it is about, then whatever was left out."""
    about: dict[str, list[str]] = {}
    for group in report["groups"]:
        for note in group["notes"]:
            about.setdefault(note, []).append(f"{group['label']} on {group['sequence']}")
    lines = [
        f"{note}: {'all' if len(names) == len(report['groups']) > 1 else '; '.join(names)}."
        for note, names in about.items()
    ]
    return (
        lines
        + unfinished_lines(report)
        + [f"Left out: {each['folder']} ({each['reason']})" for each in report["passed_over"]]
    )


def as_table(report: Report) -> str:
    """The details come first, so that the summary is what a terminal ends on."""
    parts = [
        f"{_name(group)} on {group['sequence']}, {group['preset']}\n{aligned(_detail_rows(group))}"
        for group in report["groups"]
    ]
    notes = [f"Brackets: {LEVEL:.0%} intervals over seeds, from three seeds on. FT needs single-task runs."]
    parts += [*map(aligned, _summaries(report)), "\n".join(notes + note_lines(report))]
    return "\n\n".join(parts) + "\n"


def as_csv(report: Report) -> str:
    """A row for each value. `seed` and `position` are empty where the value is a mean over them."""
    text = io.StringIO()
    names = (
        "sequence",
        "preset",
        "method",
        "measure",
        "metric",
        "seed",
        "position",
        "task",
        "value",
        "low",
        "high",
        "n",
        "notes",
    )
    writer = csv.DictWriter(text, names, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    for group in report["groups"]:
        found = {f"normalised {name}": [each or {"value": None}] for name, each in group["normalised"].items()}
        for metric in METRICS:
            rows = [group[metric] or {"value": None}, *(task | {"value": task[metric]} for task in group["tasks"])]
            found[metric] = rows + [seed | {"value": seed[metric], "n": 1} for seed in group["seeds"]]
        for metric, rows in found.items():
            common = group | {"method": _name(group), "metric": metric, "notes": ". ".join(group["notes"])}
            for row in rows:
                row = common | row | ({"value": UNAVAILABLE} if row["value"] is None else {})
                writer.writerow({name: no_formula(row.get(name)) for name in names})
    return text.getvalue()


def as_latex(report: Report) -> str:
    """For each sequence and preset, the scores and the sizes. Then each group's tasks and seeds."""
    parts = []
    for sequence, preset in dict.fromkeys((group["sequence"], group["preset"]) for group in report["groups"]):
        groups = [group for group in report["groups"] if (group["sequence"], group["preset"]) == (sequence, preset)]
        parts += _latex_summaries(groups, f"{sequence}, {preset}")
    for group in report["groups"]:
        caption = f"{marked(group['name'], group['marks'])} on {group['sequence']}, {group['preset']}"
        parts += latex.tables(_detail_rows(group), ". ".join([caption, *group["notes"]]) + ".")
    return latex.document(parts)


def _latex_summaries(groups: list[dict[str, Any]], setting: str) -> list[str]:
    """The best of each metric is bold, which for forgetting is the lowest."""
    plain: list[Report] = [group | {"label": group["name"], "marks": []} for group in groups]
    headline, *normalised = ([row[2:] for row in rows] for rows in _summaries({"groups": plain}))
    bold = set()
    for column, name in enumerate(METRICS, 2):
        scores = {row: group[name]["value"] for row, group in enumerate(groups, 1) if group[name]}
        if len({group["measure"] for group in groups}) == 1:
            bold |= {(row, column) for row in latex.best(scores, lowest=name == "F")}
    notes = dict.fromkeys(note for group in groups for note in group["notes"])
    caption = ". ".join([f"Scores on {setting}", f"Brackets are {LEVEL:.0%} intervals over n seeds", *notes]) + "."
    own = [group["marks"] for group in groups]
    parts = latex.tables([row[:-2] for row in headline], caption, bold, own)
    parts += latex.tables([[row[0], *row[-2:]] for row in headline], f"Sizes on {setting}.", marks=own)
    for rows in normalised:
        own = [group["marks"] for group in groups if group["normalised"]]
        parts += latex.tables(rows, f"In units of a fresh agent's return, on {setting}.", marks=own)
    return parts


def as_json(report: Report) -> str:
    return json.dumps(report, indent=1, allow_nan=False) + "\n"


FORMATS: dict[str, Callable[[Report], str]] = {"table": as_table, "csv": as_csv, "latex": as_latex, "json": as_json}
