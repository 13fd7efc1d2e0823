"""Performance, forgetting and forward transfer (Eq. 9)."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ssde.analysis import intervals
from ssde.analysis.groups import Group
from ssde.analysis.intervals import Estimate, Inference
from ssde.methods import REFERENCE
from ssde.records.identity import Difference, as_listed, reference_differences

SOLVED = 0.8
STUCK = 0.2
CEILING = 0.95
"""A task whose reference area is above this leaves no room for transfer, and dividing would blow up noise."""


class Metric(NamedTuple):
    estimate: Estimate
    values: np.ndarray
    """Of shape (seeds, tasks); NaN for a task where the metric is unavailable."""

    @property
    def per_seed(self) -> np.ndarray:
        return np.nanmean(self.values, axis=1)

    @property
    def per_task(self) -> np.ndarray:
        return self.values.mean(axis=0)


def _plain(values: np.ndarray, bounds: tuple[float, float]) -> Metric:
    return Metric(intervals.mean(values.mean(axis=1)).within(*bounds), values)


def difference_bounds(group: Group) -> tuple[float, float]:
    least, most = group.bounds
    return least - most, most - least


def performance(group: Group) -> Metric:
    """P: the mean over tasks of the success at the run's end."""
    return _plain(group.scores.final, group.bounds)


def performance_difference(ours: Group, theirs: Group) -> Estimate:
    """One group's P minus another's."""
    return intervals.difference(performance(ours).per_seed, performance(theirs).per_seed).within(
        *difference_bounds(ours)
    )


def forgetting(group: Group) -> Metric | None:
    """F: the mean drop from a task's own end to the run's end. Interleaved tasks have no end of their own."""
    return (
        None if group.config["interleaved"] else _plain(group.scores.own - group.scores.final, difference_bounds(group))
    )


def area(group: Group) -> Metric | None:
    """AUC: the mean height of the tasks' learning curves."""
    return None if group.config["interleaved"] or group.on_images else _plain(group.scores.area, group.bounds)


def stuck(group: Group) -> np.ndarray:
    """Whether each task ends with success below 0.2, of shape (seeds, tasks)."""
    return group.scores.final < STUCK


def of_runs(values: np.ndarray | Sequence[float]) -> Metric:
    """From a count or a time that a whole run has, one for each seed."""
    return _plain(np.asarray(values, float)[:, None], (0, np.inf))


def parameters(group: Group) -> Metric:
    """The numbers that a method needs to act on every task."""
    return of_runs(group.logged("parameter_count")[:, -1])


def by_name(name: str, group: Group, among: Sequence[Group]) -> Metric | None:
    """P, F, FT, AUC or plasticity."""
    plain = {"P": performance, "F": forgetting, "AUC": area, "plasticity": plasticity}
    return forward_transfer(group, among) if name == "FT" else plain[name](group)


def forward_transfer(group: Group, among: Sequence[Group]) -> Metric | None:
    """FT: the mean of (AUC - B) / (1 - B), where B is the area of the single-task runs found in `among`.

    The areas are averaged over seeds before dividing. None where there is no such reference.
    """
    if (found := infer_transfer(group, None, among)) is None or (reference := reference_areas(group, among)) is None:
        return None
    base = reference.mean(axis=0)
    return Metric(found.estimate, np.where(base <= CEILING, _gain(group.scores.area, base), np.nan))


def left_out_of_transfer(groups: Iterable[Group | None], among: Sequence[Group]) -> str:
    """A sentence on the tasks that FT leaves out, to go wherever it is shown. Empty if there are none."""
    tasks = {
        task: None
        for group in groups
        if group and (reference := reference_areas(group, among)) is not None
        for task, area in zip(group.tasks, reference.mean(axis=0), strict=True)
        if area > CEILING
    }
    return f"FT leaves out {', '.join(tasks)}, where a fresh agent's AUC is above {CEILING}" * bool(tasks)


def transfer_difference(ours: Group, theirs: Group, among: Sequence[Group]) -> Estimate | None:
    """One group's FT minus another's."""
    found = infer_transfer(ours, theirs, among)
    return found.estimate if found else None


def infer_transfer(ours: Group, theirs: Group | None, among: Sequence[Group]) -> Inference | None:
    """FT, less that of `theirs` if given. The reference's seeds count in the interval, once for both."""
    reference = reference_areas(ours, among)
    if reference is None:
        return None
    return infer_gain(reference, *(group.scores.area for group in (ours, theirs) if group))


def infer_gain(reference: np.ndarray, *areas: np.ndarray) -> Inference | None:
    """The same from areas of shape (seeds, tasks). None if no task has room to gain."""
    if not (room := reference.mean(axis=0) <= CEILING).any():
        return None

    def statistic(base: np.ndarray, ours: np.ndarray, theirs: np.ndarray | None = None) -> np.ndarray:
        return (_gain(ours, base) - (0 if theirs is None else _gain(theirs, base))).mean(axis=-1)

    found = intervals.infer(statistic, *(each[:, room] for each in (reference, *areas)))
    return found.within(-np.inf, 1) if len(areas) == 1 else found


def _gain(area: np.ndarray, reference: np.ndarray) -> np.ndarray:
    return (area - reference) / (1 - np.minimum(reference, CEILING))


def plasticity(group: Group) -> Metric | None:
    """The share of a task's budget left when its success first reaches 0.8, and 0 if it never does.

    The paper's Figure 1 does not define its plasticity. This definition is ours.
    """
    if group.config["interleaved"]:
        return None
    values = np.zeros((len(group.runs), len(group.tasks)))
    for seed, run in enumerate(group.runs):
        table, budgets = run.evaluations, np.array([task["steps"] for task in run.config["tasks"]])
        solved = table[(table["position"] == table["training_position"]) & (table["success_any"] >= SOLVED)]
        for position, step in solved.groupby("position")["step"].min().items():
            values[seed, position - 1] = max(0, budgets[:position].sum() - step) / budgets[position - 1]
    return _plain(values, (0, 1))


def reference_areas(group: Group, among: Sequence[Group]) -> np.ndarray | None:
    """The single-task areas for the group's tasks, of shape (seeds, tasks). CW10's serve CW20 as well."""
    if group.config["method"] == REFERENCE or group.config["interleaved"] or group.measure != "success_any":
        return None
    match = reference_of(group, among)
    return None if match is None else match[0].scores.area[:, match[1]]


def reference_of(group: Group, among: Sequence[Group]) -> tuple[Group, list[int]] | None:
    """Single-task runs of the same experiment, and where each of the group's tasks is among theirs."""
    return next((match for match in _candidates(group, among) if not _unlike(group, match[0])), None)


def why_no_reference(group: Group, among: Sequence[Group]) -> str | None:
    """How the nearest single-task runs on the group's tasks differ from it, if none of them can serve."""
    found = min((_unlike(group, other) for other, _ in _candidates(group, among)), key=len, default=[])
    return f"{found[0].name} ({found[0].old} against {found[0].new})" if found else None


def _candidates(group: Group, among: Sequence[Group]) -> list[tuple[Group, list[int]]]:
    """The single-task groups that have all of the group's tasks, the most alike first."""
    wanted, found = _budgets(group), []
    others = [other for other in among if other.config["method"] == REFERENCE]
    for other in sorted(
        others, key=lambda other: (other is not group, other.from_book != group.from_book, _budgets(other) != wanted)
    ):
        offered = _budgets(other)
        if set(wanted) <= set(offered) and not other.config.get("protocol", {}).get("freeze_after"):
            found.append((other, [*range(len(wanted))] if offered == wanted else [*map(offered.index, wanted)]))
    return found


def _unlike(group: Group, reference: Group) -> list[Difference]:
    return reference_differences(group.runs[0].record, reference.runs[0].record)


def _budgets(group: Group) -> list[tuple[str, int]]:
    return [(task["env"], task["steps"]) for task in as_listed(group.config)["tasks"]]
