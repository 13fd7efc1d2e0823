"""Which method suits which user, by one rule from the runs."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ssde.analysis import intervals, metrics, tables
from ssde.analysis.groups import Group
from ssde.analysis.plots.comparisons import Measure, side_by_side
from ssde.analysis.setting import Setting
from ssde.analysis.verdicts import FEWEST_SEEDS
from ssde.book import sentences
from ssde.methods import METHODS, find_method


class Need(NamedTuple):
    condition: str
    """It follows "If"."""
    allows: Callable[[Group], bool]
    metric: str = "P"


def _stored(group: Group) -> float:
    return group.logged("stored_transitions")[:, -1].mean()


def _never_forgets(group: Group) -> bool:
    return group.config["method"] in METHODS and find_method(group.config["method"])[1].never_forgets


NEEDS = (
    Need("only final success matters", lambda _: True),
    Need("each task must be learned fast", lambda _: True, "AUC"),
    Need("no old data may be kept", lambda group: not _stored(group)),
    Need("a finished task's actions must never change", _never_forgets),
)


def recommendations(groups: Mapping[str, Group], setting: Setting) -> Iterator[sentences.Point]:
    """For each need, the smallest of the methods that are not clearly behind the best."""
    continual = {n: g for n, g in groups.items() if len(g.runs) >= FEWEST_SEEDS and not g.config["interleaved"]}
    for need in NEEDS:
        allowed = {name: group for name, group in continual.items() if need.allows(group)}
        scores = {name: found for name, g in allowed.items() if (found := metrics.by_name(need.metric, g, ()))}
        if len(scores) < 2:
            continue
        order = sorted(scores, key=lambda name: -scores[name].estimate.value)
        top = scores[order[0]].per_seed
        close = [name for name in order if intervals.difference(top, scores[name].per_seed).side < 1]
        sizes = {name: metrics.parameters(allowed[name]).estimate.value for name in close}
        chosen = min(close, key=lambda name: (sizes[name], _stored(allowed[name])))
        others = [name for name in close if name != chosen]
        rest = (
            f"Also not clearly behind the best, but no smaller: {sentences.listed(others)}."
            if others
            else "Every other is clearly behind."
        )
        yield (
            f"If {need.condition}: {chosen}.",
            f"Its {need.metric} is {scores[chosen].estimate.text()}, with {sizes[chosen]:,.0f} parameters "
            f"{sentences.scale(setting, allowed[chosen])}. {rest}",
        )


def table(groups: Mapping[str, Group], setting: Setting) -> tables.Rows:
    (header, *body), names = tables.sizes(groups), ("P", "FT")
    rows = [[*header[:2], *names, *header[2:]]]
    for row, group in zip(body, groups.values(), strict=True):
        found = (metrics.by_name(name, group, setting.at_preset) for name in names)
        rows.append([*row[:2], *(each.estimate.text() if each else tables.MISSING for each in found), *row[2:]])
    return rows


def figure(groups: Mapping[str, Group], setting: Setting) -> Figure:
    def thousands(name: str) -> Measure:
        return lambda group: metrics.of_runs(group.logged(name)[:, -1] / 1000)

    measures: dict[str, Measure] = {
        "P (final\nsuccess rate)": metrics.performance,
        "FT (forward\ntransfer)": lambda group: metrics.forward_transfer(group, setting.at_preset),
        "parameters\n(thousands)": thousands("parameter_count"),
        "old data\n(thousands)": thousands("stored_transitions"),
        "CPU time\n(minutes)": lambda group: metrics.of_runs([run.record["cpu_seconds"] / 60 for run in group.runs]),
    }
    drawn = side_by_side(groups, measures, str(setting))
    for axes in drawn.axes[-3:]:
        axes.set_xlim(*(share * axes.get_xlim()[1] for share in (-0.08, 1.08)))
    for axes in drawn.axes:
        axes.xaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 3, 4, 5, 10]))
    return drawn
