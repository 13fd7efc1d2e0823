"""The Brax chapter's tables, and claims 14 and 15."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from ssde.analysis import intervals, returns
from ssde.analysis.claims import judged, on_ssde
from ssde.analysis.groups import Group
from ssde.analysis.paper import NAMES, Paper
from ssde.analysis.setting import Setting
from ssde.analysis.tables import MISSING, Rows, count, with_printed
from ssde.analysis.verdicts import Finding
from ssde.tasks.cheetah_tasks import PREFIX

_PRINTED_AS = dict(zip(returns.NAMES, ("P", "transfer", "F", "model_size"), strict=True))


def normalised(groups: Mapping[str, Group | None], setting: Setting, paper: Paper | None = None) -> Rows:
    """Table 9, from our runs, with the paper's values if it is given."""
    rows = [["method", "n", *returns.NAMES]]
    for label, group in groups.items():
        found = returns.normalised(group, setting.groups) if group else dict.fromkeys(returns.NAMES)
        cells = [each.text() if each else MISSING for each in found.values()]
        cells[-1] = cells[-1].partition(" (")[0]  # most methods' size cannot vary, so "all equal" says nothing
        rows.append([label, count(group), *cells])
    printed = {
        name: [paper and paper.find(label, metric, setting.sequence) for label in groups]
        for name, metric in _PRINTED_AS.items()
    }
    return with_printed(rows, printed)


def controls(groups: Mapping[str, Group], frozen: Group | None, longer: Group | None, setting: Setting) -> Rows:
    """What the first task's policy, `frozen`, and single-task runs that train `longer`, make of each performance."""
    rows = [["method", "n", "performance", "the frozen policy's share of it", "against a longer reference"]]
    for label, group in (dict(groups) | ({"First task's policy, frozen": frozen} if frozen else {})).items():
        found = (
            returns.normalised(group, setting.groups)["performance"],
            returns.reused_share(group, frozen, setting.groups) if frozen and group is not frozen else None,
            returns.performance_against(group, longer) if longer else None,
        )
        rows.append([label, count(group), *(each.text() if each else MISSING for each in found)])
    return rows


def as_printed(paper: Paper, sequence: str) -> Rows:
    """The paper's own Table 9."""
    rows = [["method", *returns.NAMES]]
    for method in ("csp", "rewire", "ssde"):
        rows.append([NAMES[method], *(str(paper.find(method, name, sequence) or "-") for name in _PRINTED_AS.values())])
    return rows


def speeds(groups: Mapping[str, Group]) -> Rows:
    """Each task's return and speed when its training ended, beside those of uniform random actions."""
    first = next(iter(groups.values()))
    columns = {label: (group.scores.own, group.logged("speed")) for label, group in groups.items()}
    columns["Random actions"] = first.logged("random_return"), first.logged("random_speed")
    rows = [["policy", "n", "return", "speed (m/s)", "slowest seed (m/s)"]]
    for index, task in enumerate(first.tasks):
        rows.append([f"{index + 1} {task.removeprefix(PREFIX)}"])
        for label, both in columns.items():
            earned, speed = (values[:, index] for values in both)
            means = intervals.mean(earned).text(0), intervals.mean(speed).text()
            rows.append([label, str(len(speed)), *means, f"{speed.min():.2f}"])
    return rows


def findings(settings: Sequence[Setting], paper: Paper) -> list[Finding]:
    return [found for each in settings for found in on_ssde(partial(_findings, setting=each, paper=paper), each)]


def _findings(ssde: Group, setting: Setting, paper: Paper) -> Iterator[Finding]:
    for name, method in (("14a", "csp"), ("14b", "rewire")):
        if (rival := setting.find(method)) and (gap := returns.performance_difference(ssde, rival, setting.groups)):
            printed = paper.gap("ssde", method, "P", setting.sequence)
            yield judged(name, f"performance over {NAMES[method]}", gap, printed, setting, (ssde, rival))
    if (gains := returns.early_gain(ssde, position=4, after=2)) is not None:
        yield judged("15", "return gained before its training", intervals.mean(gains), None, setting, digits=0)
