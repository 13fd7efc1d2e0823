"""Sorting runs into groups that differ in nothing but the seed."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, pairwise
from typing import Any, NamedTuple

import numpy as np

from ssde.errors import UserError
from ssde.records.benchmark_facts import always_reports
from ssde.records.freshness import FRESH, Freshness, freshness
from ssde.records.identity import Origin, as_listed, differences, task_places
from ssde.records.run import Run


class Scores(NamedTuple):
    """Each of shape (seeds, tasks)."""

    final: np.ndarray
    """At the run's end."""
    own: np.ndarray
    """At the task's own end."""
    area: np.ndarray
    """The mean of the task's learning curve."""


class Points(NamedTuple):
    """The columns of a run's evaluations that the analysis reads."""

    step: np.ndarray
    training: np.ndarray
    position: np.ndarray
    score: np.ndarray


@dataclass(frozen=True)
class Group:
    runs: tuple[Run, ...]
    shares_label: bool = False
    flagged: frozenset[str] = frozenset()
    """The environments that have shown a success flag in any run beside these. Some give it only when it is on."""

    @property
    def config(self) -> dict[str, Any]:
        return self.runs[0].config

    @property
    def from_book(self) -> bool:
        """Whether these are the copies that the package carries."""
        return "from_book" in self.runs[0].record

    @property
    def given_label(self) -> str | None:
        return next((run.record["label"] for run in self.runs if "label" in run.record), None)

    @property
    def label(self) -> str:
        """What its user called it, or else the method and whatever was changed from the preset."""
        return self.named(self.config["method"])

    def named(self, method: str) -> str:
        """The label, with another spelling of the method."""
        changes = [f"{key}={value}" for key, value in self.config["changes"].items()]
        if self.given_label:  # a shared label is followed by what tells its groups apart
            method, changes = self.given_label, [self.config["method"], *changes] if self.shares_label else []
        return method + (f" ({', '.join(notes)})" if (notes := changes + ["book"] * self.from_book) else "")

    @cached_property
    def origin(self) -> Origin:
        return Origin.of(self.runs[0].record)

    @cached_property
    def freshness(self) -> Freshness:
        """That of the first run that is not fresh, if there is one."""
        return next((found for found in map(freshness, self.runs) if found.state != FRESH), Freshness(FRESH))

    @property
    def seeds(self) -> list[int]:
        return [run.config["seed"] for run in self.runs]

    @property
    def tasks(self) -> list[str]:
        """In the sequence's own order, as are the columns of `scores`."""
        return [task["env"] for task in as_listed(self.config)["tasks"]]

    @cached_property
    def measure(self) -> str:
        """The column that scores a task: success, or the return where an environment has no success flag."""
        has_flag = "success_any" in always_reports(self.config) or {*map(_environment, self.tasks)} <= self.flagged
        return "success_any" if has_flag else "mean_return"

    @cached_property
    def points(self) -> list[Points]:
        """Each run's evaluations."""
        return [_points(run, self.measure) for run in self.runs]

    @cached_property
    def scores(self) -> Scores:
        each = [
            _scores(run, points)[:, task_places(run.config)] for run, points in zip(self.runs, self.points, strict=True)
        ]
        return Scores(*np.stack(each, axis=1))

    @property
    def bounds(self) -> tuple[float, float]:
        """Those of a score."""
        return (0, 1) if self.measure == "success_any" else (-np.inf, np.inf)

    @property
    def on_images(self) -> bool:
        """Then success is accuracy, and a task has no learning curve."""
        return self.config["benchmark"] == "images"

    def logged(self, name: str) -> np.ndarray:
        """Each position's last value of a diagnostic, of shape (seeds, tasks). NaN where a task has none."""
        positions = range(1, len(self.tasks) + 1)
        return np.array([[last.get((name, position), np.nan) for position in positions] for last in self._last_logged])

    @cached_property
    def _last_logged(self) -> list[dict[tuple[str, int], float]]:
        columns = ([run.diagnostics[name].tolist() for name in ("name", "position", "value")] for run in self.runs)
        return [{(name, at): x for name, at, x in zip(*each, strict=True) if x == x} for each in columns]

    def option(self, name: str) -> Any:
        """The value of a setting, by the dotted name that `--set` takes. None if the record is older than it."""
        section, _, key = name.rpartition(".")
        return (self.config.get(section, self.config["options"]) if section else self.config).get(key)


def simulator(run: Run) -> str:
    return ", ".join(f"{name} {version}" for name, version in Origin.of(run.record).simulator.items())


def comparable(groups: Sequence[Group]) -> bool:
    """Whether the same learner, simulator and data made them all."""
    origins = [group.origin.shared() for group in groups]
    return not any(a.differences(b) or bool(a.revisions) != bool(b.revisions) for a, b in combinations(origins, 2))


def group_runs(runs: Iterable[Run]) -> list[Group]:
    """The finished runs by sequence, method and options. Runs that must not be pooled are refused.

    Runs with no revisions can be shown neither to be like the others nor to differ, so they get a group of their own.
    So do the book's, and those with different labels.
    """
    cells: dict[tuple, list[Run]] = {}
    flagged: set[str] = set()
    for run in runs:
        if run.finished:
            config, unknown = run.config, "revisions" not in run.record
            cells.setdefault(
                (config["sequence"], config["method"], repr(config["changes"]), unknown, "from_book" in run.record), []
            ).append(run)
            if "success_any" not in always_reports(config):
                flagged |= {*map(_environment, run.evaluations["task"][run.evaluations["success_any"].notna()])}
    groups = [
        Group(tuple(sorted(each, key=lambda run: run.config["seed"])), flagged=frozenset(flagged))
        for key in sorted(cells)
        for each in _by_label(cells[key])
    ]
    for group in groups:
        origins = {repr(Origin.of(run.record)): run for run in group.runs}.values()
        for earlier, run in (*pairwise(group.runs), *combinations(origins, 2)):
            if reason := _why_not_pooled(earlier, run):
                raise UserError(f"Cannot pool {earlier.folder} with {run.folder}: {reason}. Report them apart.")
    labels = Counter((group.config["sequence"], group.label) for group in groups)
    return [replace(group, shares_label=labels[group.config["sequence"], group.label] > 1) for group in groups]


def _environment(task: str) -> str:
    """A task's name without its arguments."""
    return task.partition("(")[0]


def _by_label(runs: list[Run]) -> list[list[Run]]:
    """Runs with no label join the others, if those agree on one."""
    labels = sorted({run.record.get("label", "") for run in runs})
    if len(list(filter(None, labels))) < 2:
        return [runs]
    return [[run for run in runs if run.record.get("label", "") == label] for label in labels]


def _why_not_pooled(a: Run, b: Run) -> str | None:
    first, second = as_listed(a.config), as_listed(b.config)
    settings = [] if first == second else differences(first, second)
    for name, one, other in (
        ("preset", a.config["preset"], b.config["preset"]),
        ("reward version", a.config["benchmark"], b.config["benchmark"]),
        *Origin.of(a.record).differences(Origin.of(b.record)),
        *settings,
    ):
        if one != other:
            return f"they differ in {name} ({one} against {other})"
    return f"both are seed {a.config['seed']}" if a.config["seed"] == b.config["seed"] else None


def _points(run: Run, measure: str) -> Points:
    table = run.evaluations
    points = Points(*(table[name].to_numpy() for name in ("step", "training_position", "position", measure)))
    blank = np.isnan(points.score)
    if measure == "success_any" and blank.any():  # a task that never showed its environment's flag has failed
        never = ~np.isin(points.position, points.position[~blank])
        points, blank = points._replace(score=np.where(never, 0, points.score)), blank & ~never
    if blank.any():
        row = table[blank].iloc[0]
        where = f"position {row['position']} at step {row['step']}"
        raise UserError(f"{run.folder / 'evaluations.csv'} has no {measure} in the row of {where}, so it has no score.")
    return points


def _scores(run: Run, points: Points) -> np.ndarray:
    step, training, position, score = points
    result, start = np.empty((3, len(run.config["tasks"]))), 0
    for task in range(result.shape[1]):
        scored = position == task + 1
        curve = scored & (training == task + 1)
        if not curve.any():
            raise UserError(f"{run.folder} has no evaluation of position {task + 1}. Restore its evaluations.csv.")
        # Each point stands for the steps since the one before. With even spacing this is the plain mean.
        steps, scores = np.concatenate([[start], step[curve]]), score[curve]
        spans = steps[1:] - steps[:-1]
        result[:, task], start = (score[scored][-1], scores[-1], (scores * spans).sum() / spans.sum()), steps[-1]
    return result
