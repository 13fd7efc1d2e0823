"""Performance, forgetting and forward transfer (Eq. 9)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ssde.analysis import intervals
from ssde.analysis.groups import Group, simulator
from ssde.analysis.intervals import Estimate
from ssde.config.settings import is_shared
from ssde.methods import REFERENCE

SOLVED = 0.8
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


def _plain(values: np.ndarray) -> Metric:
    return Metric(intervals.mean(values.mean(axis=1)), values)


def performance(group: Group) -> Metric:
    """P: the mean over tasks of the success at the run's end."""
    return _plain(group.scores.final)


def forgetting(group: Group) -> Metric | None:
    """F: the mean drop from a task's own end to the run's end. Interleaved tasks have no end of their own."""
    return None if group.config["interleaved"] else _plain(group.scores.own - group.scores.final)


def area(group: Group) -> Metric | None:
    """AUC: the mean height of the tasks' learning curves."""
    return None if group.config["interleaved"] or group.on_images else _plain(group.scores.area)


def forward_transfer(group: Group, among: Sequence[Group]) -> Metric | None:
    """FT: the mean of (AUC - B) / (1 - B), where B is the area of the single-task runs found in `among`.

    The areas are averaged over seeds before dividing. None where there is no such reference.
    """
    reference = reference_areas(group, among)
    if reference is None or not (room := reference.mean(axis=0) <= CEILING).any():
        return None
    areas = group.scores.area
    estimate = intervals.estimate(lambda a, b: _gain(a, b).mean(axis=-1), areas[:, room], reference[:, room])
    return Metric(estimate, np.where(room, _gain(areas, reference.mean(axis=0)), np.nan))


def transfer_difference(ours: Group, theirs: Group, among: Sequence[Group]) -> Estimate | None:
    """One group's FT minus another's. They share their reference, so a resample draws it once for both."""
    reference = reference_areas(ours, among)
    if reference is None or not (room := reference.mean(axis=0) <= CEILING).any():
        return None
    samples = (areas[:, room] for areas in (ours.scores.area, theirs.scores.area, reference))
    return intervals.estimate(lambda a, b, base: (_gain(a, base) - _gain(b, base)).mean(axis=-1), *samples)


def _gain(area: np.ndarray, reference: np.ndarray) -> np.ndarray:
    return (area - reference) / (1 - np.minimum(reference, CEILING))


def plasticity(group: Group) -> Metric | None:
    """The share of a task's budget left when its success first reaches 0.8, and 0 if it never does.

    The paper's Figure 1 does not define its plasticity. This definition is ours.
    """
    if group.config["interleaved"]:
        return None
    budgets = np.array([steps for _, steps in _budgets(group)])
    values = np.zeros((len(group.runs), len(budgets)))
    for seed, run in enumerate(group.runs):
        table = run.evaluations
        solved = table[(table["position"] == table["training_position"]) & (table["success_any"] >= SOLVED)]
        for position, step in solved.groupby("position")["step"].min().items():
            values[seed, position - 1] = max(0, budgets[:position].sum() - step) / budgets[position - 1]
    return _plain(values)


def reference_areas(group: Group, among: Sequence[Group]) -> np.ndarray | None:
    """The single-task areas for the group's tasks, of shape (seeds, tasks). CW10's serve CW20 as well."""
    if group.config["method"] == REFERENCE or group.config["interleaved"] or group.measure != "success_any":
        return None
    match = reference_of(group, among)
    return None if match is None else match[0].scores.area[:, match[1]]


def reference_of(group: Group, among: Sequence[Group]) -> tuple[Group, list[int]] | None:
    """Single-task runs with the group's settings, and where each of the group's tasks is among theirs."""
    wanted = _budgets(group)
    references = [other for other in among if other.config["method"] == REFERENCE and _setup(other) == _setup(group)]
    for other in sorted(references, key=lambda other: _budgets(other) != wanted):
        offered = _budgets(other)
        if offered == wanted:
            return other, list(range(len(wanted)))
        if set(wanted) <= set(offered):
            return other, [offered.index(task) for task in wanted]
    return None


def _budgets(group: Group) -> list[tuple[str, int]]:
    return [(task["env"], task["steps"]) for task in group.config["tasks"]]


def _setup(group: Group) -> tuple:
    config = group.config
    shared = {key: value for key, value in config["changes"].items() if is_shared(key)}
    return config["preset"], config["benchmark"], simulator(group.runs[0]), shared
