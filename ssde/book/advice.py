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


def _size(group: Group) -> float:
    return metrics.parameters(group).estimate.value


def _never_forgets(group: Group) -> bool:
    return group.config["method"] in METHODS and find_method(group.config["method"])[1].never_forgets


NEEDS = (
    Need("only final success matters", lambda _: True),
    Need("each task must be learned fast", lambda _: True, "AUC"),
    Need("no old data may be kept", lambda group: not _stored(group)),
    Need("a finished task's actions must never change", _never_forgets),
)


def _candidates(need: Need, groups: Mapping[str, Group]) -> dict[str, metrics.Metric]:
    """The scores of the methods that are not clearly behind the best: the smallest first, then from the best down."""
    continual = {n: g for n, g in groups.items() if len(g.runs) >= FEWEST_SEEDS and not g.config["interleaved"]}
    allowed = {name: group for name, group in continual.items() if need.allows(group)}
    scores = {name: found for name, g in allowed.items() if (found := metrics.by_name(need.metric, g, ()))}
    if len(scores) < 2:
        return {}
    order = sorted(scores, key=lambda name: -scores[name].estimate.value)
    top = scores[order[0]].per_seed
    close = [name for name in order if intervals.difference(top, scores[name].per_seed).side < 1]
    chosen = min(close, key=lambda name: (_size(groups[name]), _stored(groups[name])))
    return {name: scores[name] for name in (chosen, *close)}


def recommendations(groups: Mapping[str, Group], setting: Setting) -> Iterator[sentences.Point]:
    """One for each need that two methods meet."""
    for need in NEEDS:
        if not (scores := _candidates(need, groups)):
            continue
        chosen, *others = scores
        rest = (
            f"Also not clearly behind the best, but no smaller at the preset's widths: {sentences.listed(others)}."
            if others
            else "Every other is clearly behind."
        )
        yield (
            f"If {need.condition}: {chosen}.",
            f"Its {need.metric} is {scores[chosen].estimate.text()}, with {_size(groups[chosen]):,.0f} parameters "
            f"{sentences.scale(setting, groups[chosen])}. {rest}",
        )


def without_sharing(groups: Mapping[str, Group], sizes: Setting) -> Iterator[sentences.Point]:
    """Whether the narrowest independent agents would do in place of the choice for final success."""
    widths = sizes.along("single-task", "sac.dense_width")
    widths = {width: group for width, group in widths.items() if len(group.runs) >= FEWEST_SEEDS}
    if len(widths) < 2 or not (names := list(_candidates(NEEDS[0], groups))):
        return
    separate, chosen = widths[min(widths)], groups[names[0]]
    lead = metrics.performance_difference(separate, chosen)
    yield (
        f"Very small separate networks end clearly behind {names[0]}."
        if lead.side < 0
        else "If simplicity matters most: a very small separate network for each task.",
        f"At width {min(widths)} they have {_size(separate):,.0f} parameters in all, and their lead in P over "
        f"{names[0]} is {lead.text()} {sentences.scale(sizes, separate, chosen)}.",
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
