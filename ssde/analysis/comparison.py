"""`ssde compare`: each group's difference from a named one."""

import json
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ssde.analysis import intervals, latex, metrics
from ssde.analysis.groups import Group
from ssde.analysis.intervals import FEWEST_SEEDS, LEVEL, MOST_SEEDS, Estimate, Inference
from ssde.analysis.marks import marked, marks
from ssde.analysis.paper import display_name
from ssde.analysis.report import METRICS, UNAVAILABLE
from ssde.analysis.selection import Sources, one_setting
from ssde.analysis.setting import Setting
from ssde.analysis.text import aligned, no_formula
from ssde.errors import UserError, unknown

COLUMNS = ["label", "metric", "value", "low", "high", "n", "p", "p_holm", "seeds_needed", "marks", "against", "notes"]


class Row(NamedTuple):
    group: Group
    own: Estimate | None
    """The group's own score."""
    difference: Inference | None = None
    p_holm: float | None = None

    @property
    def tested(self) -> bool:
        return self.difference is not None and self.difference.estimate.n >= FEWEST_SEEDS


class Comparison(NamedTuple):
    setting: Setting
    metric: str
    rows: list[Row]
    """The named group first."""
    marks: list[list[str]]
    """Each row's."""

    def frame(self) -> pd.DataFrame:
        """A row for each other group."""
        records = []
        for row, own in zip(self.rows[1:], self.marks[1:], strict=True):
            record: dict[str, Any] = {
                "label": row.group.label,
                "metric": self.metric,
                "marks": "; ".join(own),
                "against": marked(self.rows[0].group.label, self.marks[0]),
                "notes": self._note(),
            }
            record |= row.difference.estimate._asdict() if row.difference else {"n": len(row.group.runs)}
            if row.difference and row.tested:
                record |= {"p": row.difference.p, "p_holm": row.p_holm, "seeds_needed": row.difference.seeds_needed()}
            records.append(record)
        kinds = dict.fromkeys(("value", "low", "high", "p", "p_holm"), float) | {"seeds_needed": "Int64"}
        return pd.DataFrame(records, columns=COLUMNS).astype(kinds)

    def table(self, with_marks: bool = True) -> list[list[str]]:
        """A header, then a row of text for every group."""
        lines = [["method", "n", self.metric, "difference", "p", "p (Holm)", "seeds needed"]]
        for row, own in zip(self.rows, self.marks, strict=True):
            name = marked(display_name(row.group), own * with_marks)
            cells = [row.difference.estimate.text() if row.difference else "-", "-", "-", "-"]
            if row.difference and row.tested:
                needed = row.difference.seeds_needed() or (
                    "-" if row.difference.estimate.all_equal else f"> {MOST_SEEDS}"
                )
                cells[1:] = _p_text(row.difference.p), _p_text(row.p_holm or 0), str(needed)
            lines.append([name, str(len(row.group.runs)), row.own.text() if row.own else UNAVAILABLE, *cells])
        return lines

    def caption(self) -> str:
        return (
            f"{self.metric} on {self.setting}, and each method's difference from {display_name(self.rows[0].group)}. "
            f"Brackets are {LEVEL:.0%} intervals over n seeds, from three on. The last column is the number of seeds a "
            "side with which a gap of that size would show four times in five."
        ) + (f" {note}." if (note := self._note()) else "")

    def _note(self) -> str:
        return metrics.left_out_of_transfer([self.rows[0].group], self.setting.at_preset) if self.metric == "FT" else ""


def compare(
    sources: Sources,
    against: str,
    metric: str = "P",
    *,
    with_book: bool = False,
    preset: str | None = None,
    sequence: str | None = None,
) -> pd.DataFrame:
    """Each group of runs minus the one whose label, or method, is `against`."""
    return comparison(one_setting(sources, preset, sequence, with_book), against, metric).frame()


def comparison(setting: Setting, against: str, metric: str = "P") -> Comparison:
    if (metric := metric.upper()) not in METRICS:
        raise unknown("metric", metric, METRICS)
    base, among = _named(against, setting.groups), setting.at_preset
    if (theirs := metrics.by_name(metric, base, among)) is None:
        raise UserError(f"{base.label} has no {metric}. 'ssde report' shows which metrics these runs have, and why.")
    if len(setting.groups) == 1:
        raise UserError(f"There is nothing beside {base.label} to compare. Add other runs, or --with-book.")
    rows = [Row(base, theirs.estimate)]
    for group in (group for group in setting.groups if group is not base):
        if (ours := metrics.by_name(metric, group, among)) is None or group.measure != base.measure:
            rows.append(Row(group, None))
        elif metric != "FT":
            gap = intervals.infer(np.subtract, ours.per_seed, theirs.per_seed)
            rows.append(Row(group, ours.estimate, gap.within(*metrics.difference_bounds(group))))
        else:
            first, second = (metrics.reference_areas(each, among) for each in (group, base))
            shared = np.array_equal(first, second)  # type: ignore[arg-type]
            rows.append(Row(group, ours.estimate, metrics.infer_transfer(group, base, among) if shared else None))
    adjusted = iter(intervals.holm([row.difference.p for row in rows if row.difference and row.tested]).tolist())
    rows = [row._replace(p_holm=next(adjusted)) if row.tested else row for row in rows]
    return Comparison(setting, metric, rows, marks([row.group for row in rows]))


def _named(name: str, groups: Sequence[Group]) -> Group:
    """By its label, or else by its method: the user's own runs before the book's."""
    wanted = name.strip().casefold()
    by_label = [group for group in groups if wanted in (group.label.casefold(), display_name(group).casefold())]
    by_method = [
        g for g in groups if wanted in (g.config["method"].casefold(), g.config["method"].rpartition(":")[2].casefold())
    ]
    unchanged = [group for group in by_method if not group.config["changes"]] or by_method
    found = by_label or [group for group in unchanged if not group.from_book] or unchanged
    if not found:
        raise unknown("group", name, (group.label for group in groups))
    if len(found) > 1:
        raise UserError(f"{name!r} could mean any of: {'; '.join(group.label for group in found)}. Name or label one.")
    return found[0]


def _p_text(p: float) -> str:
    return f"{p:.3f}" if p >= 0.001 else "< 0.001"


def as_latex(found: Comparison) -> str:
    """The best score is bold, which for forgetting is the lowest."""
    scores = {index: row.own.value for index, row in enumerate(found.rows, 1) if row.own}
    bold = {(index, 2) for index in latex.best(scores, lowest=found.metric == "F")}
    return latex.document(latex.tables(found.table(with_marks=False), found.caption(), bold, found.marks))


def as_csv(found: Comparison) -> str:
    frame = found.frame()
    return frame.assign(**{name: frame[name].map(no_formula) for name in ("label", "against")}).to_csv(index=False)


def as_json(found: Comparison) -> str:
    records = [
        {key: None if pd.isna(value) else value for key, value in record.items()}
        for record in found.frame().to_dict("records")
    ]
    return json.dumps({"against": found.rows[0].group.label, "comparisons": records}, indent=1) + "\n"


FORMATS: dict[str, Callable[[Comparison], str]] = {
    "table": lambda found: f"{aligned(found.table())}\n\n{found.caption()}\n",
    "csv": as_csv,
    "latex": as_latex,
    "json": as_json,
}
