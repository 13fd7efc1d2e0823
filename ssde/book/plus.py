"""Whether SSDE+ meets the aims that were set before its runs, and what was tried on the way."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ssde.analysis import intervals, metrics, tables
from ssde.analysis.groups import Group
from ssde.analysis.intervals import Estimate
from ssde.analysis.setting import Setting
from ssde.analysis.verdicts import FEWEST_SEEDS
from ssde.book import sentences
from ssde.methods import REFERENCE
from ssde.methods.ssde_options import PLUS


class Aim(NamedTuple):
    name: str
    rule: str
    figure: str
    met: bool


class Outcome(NamedTuple):
    """SSDE+ against SSDE on one sequence."""

    area: Estimate
    transfer: Estimate
    success: Estimate
    size: float
    source: str
    left_out: str

    def aims(self) -> list[Aim]:
        clear = "the interval lies above 0"
        return [
            Aim("a higher AUC than SSDE's", clear, self.area.text(3), self.area.side > 0),
            Aim("an FT above 0", clear, self.transfer.text(), self.transfer.side > 0),
            Aim("no lower P", "the mean lead is at least 0", self.success.text(3), round(self.success.value, 9) >= 0),
            Aim("no more parameters", "at most 100% of SSDE's", f"{self.size:.0%}", self.size <= 1),
        ]

    def numbers(self) -> str:
        return (
            f"Its lead over SSDE is {self.area.text(3)} in AUC and {self.success.text(3)} in final success, "
            f"and its FT is {self.transfer.text()} {self.source}."
        ) + f" {self.left_out}." * bool(self.left_out)


def outcome(setting: Setting) -> Outcome | None:
    """None until SSDE+, SSDE and independent agents all have runs."""
    ours, ssde = setting.find("ssde-plus"), setting.find("ssde")
    if not (ours and ssde and (transfer := metrics.forward_transfer(ours, setting.at_preset))):
        return None
    size = metrics.parameters(ours).estimate.value / metrics.parameters(ssde).estimate.value
    success = metrics.performance_difference(ours, ssde)
    about = sentences.scale(setting, ours, ssde), metrics.left_out_of_transfer([ours], setting.at_preset)
    return Outcome(_lead_in_area(ours, ssde), transfer.estimate, success, size, *about)


def on_its_aims(found: Outcome | None) -> sentences.Point:
    if not found:
        return "We have not yet run SSDE+ on the seeds that we report.", ""
    missed = [aim.name for aim in found.aims() if not aim.met]
    words = f"misses {len(missed)} of its 4 aims: {sentences.listed(missed)}" if missed else "meets all 4 of its aims"
    return f"{'So far ' * (found.area.n < FEWEST_SEEDS)}SSDE+ {words}.", found.numbers()


def on_other_tasks(found: Outcome | None) -> sentences.Point:
    if not found:
        return "We have not yet tried it on tasks that it was not tuned on.", ""
    relation = ("shows no clear gain over", "learns faster than", "learns more slowly than")[found.area.side]
    opening = "So far, on" if found.area.n < FEWEST_SEEDS else "On"
    return f"{opening} tasks that it was not tuned on, it {relation} SSDE.", found.numbers()


def on_other_choices(setting: Setting, others: Mapping[str, Group | None]) -> Iterator[sentences.Point]:
    """Those of `others` that SSDE+ clearly leads in neither P nor AUC."""
    if not (ours := setting.find("ssde-plus")):
        return
    level = {
        name: group
        for name, group in others.items()
        if group
        and min(len(ours.runs), len(group.runs)) >= FEWEST_SEEDS
        and metrics.performance_difference(ours, group).side < 1
        and _lead_in_area(ours, group).side < 1
    }
    if level:
        leads = sentences.listed(_lead_in_area(ours, group).text() for group in level.values())
        yield (
            f"It shows no clear gain over {sentences.listed(level)}.",
            f"Its lead in AUC is {leads} {sentences.scale(setting, ours, *level.values())}.",
        )


def on_its_best_task(setting: Setting) -> str:
    """How much of the lead in AUC over SSDE is one task's."""
    ours, ssde = setting.find("ssde-plus"), setting.find("ssde")
    assert ours and ssde
    best = int(np.argmax(_area(ours).per_task - _area(ssde).per_task))
    chosen = np.arange(len(ours.tasks)) == best
    there, elsewhere = (
        intervals.difference(*(_area(group).values[:, tasks].mean(axis=1) for group in (ours, ssde)))
        for tasks in (chosen, ~chosen)
    )
    return (
        f"Its lead in AUC over SSDE is largest on {ours.tasks[best]}, at {there.text()}. On the other tasks it is "
        f"{elsewhere.text(3)} {sentences.scale(setting, ours, ssde)}. That task was picked after the runs, which "
        "makes the first figure too high and the second too low."
    )


def on_the_ceiling(setting: Setting) -> str | None:
    """A warning, if independent agents solve the whole sequence."""
    apart = setting.find(REFERENCE)
    if not apart or (success := metrics.performance(apart).estimate).value <= metrics.CEILING:
        return None
    room = (_area(apart).per_task <= metrics.CEILING).sum()
    return (
        f"These tasks are easy for our learner: independent agents end at {success.text()} "
        f"{sentences.scale(setting, apart)}. So P could show harm here, but no gain. FT counts only the {room} of "
        f"{len(apart.tasks)} tasks on which their AUC is at most {metrics.CEILING}."
    )


def aims_table(found: Outcome) -> tables.Rows:
    rows = ([aim.name, aim.rule, aim.figure, "met" if aim.met else "missed"] for aim in found.aims())
    return [["aim", "rule", "ours", "outcome"], *rows]


def tuning_table(setting: Setting) -> tables.Rows:
    """Every variant, the highest AUC first."""
    rows = [["changes to SSDE", "n", "AUC", "P", ""]]
    for group in sorted(setting.groups, key=lambda group: -_area(group).estimate.value):
        scores = (measure(group).estimate.text() for measure in (_area, metrics.performance))
        changes = ", ".join(
            f"{key.partition('.')[2]}={_plain(value)}" for key, value in group.config["changes"].items()
        )
        rows.append([changes or "none", tables.count(group), *scores, "SSDE+" * _is_chosen(group)])
    return rows


def options() -> str:
    return "\n".join(f"--set {key}={_plain(value)}" for key, value in PLUS.items())


def _area(group: Group) -> metrics.Metric:
    area = metrics.area(group)
    assert area is not None  # SSDE learns its tasks one after another
    return area


def _lead_in_area(ours: Group, theirs: Group) -> Estimate:
    return intervals.difference(_area(ours).per_seed, _area(theirs).per_seed)


def _plain(value: object) -> str:
    return str(value).lower().removesuffix(".0")


def _is_chosen(group: Group) -> bool:
    return group.config["changes"] == PLUS
