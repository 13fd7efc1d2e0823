"""Whether SSDE's lead changes with a longer budget, or with a protocol nearer the paper's."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from matplotlib.figure import Figure

from ssde.analysis import intervals, metrics, tables
from ssde.analysis.groups import Group, comparable
from ssde.analysis.intervals import Estimate
from ssde.analysis.plots.comparisons import effects
from ssde.analysis.setting import Setting
from ssde.analysis.verdicts import FEWEST_SEEDS
from ssde.book import sentences
from ssde.book.display import Table
from ssde.book.parameters import Parameters
from ssde.book.study import Study

RIVALS = {"cotasp": "CoTASP", "single-task": "independent agents"}


class Condition(NamedTuple):
    name: str
    setting: Setting
    options: dict[str, Any]

    def find(self, method: str) -> Group | None:
        return self.setting.find(method, self.options)

    def pair(self, rival: str) -> list[Group]:
        """SSDE and `rival`, or nothing unless the same code made both."""
        found = [group for method in ("ssde", rival) if (group := self.find(method))]
        return found if len(found) == 2 and comparable(found) else []

    def lead(self, rival: str) -> Estimate | None:
        pair = self.pair(rival)
        return metrics.performance_difference(*pair) if pair else None


class Scale:
    def __init__(self, given: Parameters) -> None:
        self.study = study = Study(given, "scale")
        main, longer = study.setting("cw10-mw3", "matched"), study.setting("cw10-mw3", "laptop")
        nearer = next(job.record["changes"] for job in study.jobs if "protocol.action_repeat" in job.record["changes"])
        self.base = Condition("the main comparison", main, {})
        self.others = [Condition("a longer budget", longer, {})] * (longer is not main)  # one `preset` may replace both
        self.others.append(Condition("a protocol nearer the paper's", main, nearer))

    def change(self, condition: Condition, rival: str) -> Estimate | None:
        """SSDE's lead over `rival` under `condition`, less that in the main comparison."""
        groups = condition.pair(rival) + self.base.pair(rival)
        if len(groups) < 4 or not comparable(groups):
            return None
        scores = (metrics.performance(group).per_seed for group in groups)
        return intervals.estimate(
            lambda ours, theirs, ours_before, theirs_before: (ours - theirs) - (ours_before - theirs_before), *scores
        )

    def points(self) -> Iterator[sentences.Point]:
        return map(self._point, self.others)

    def shortfall(self) -> sentences.Point | None:
        """If every step leaves SSDE's lead over CoTASP clearly below the paper's."""
        printed = self.study.paper.gap("ssde", "cotasp", "P", self.base.setting.sequence)
        clauses = []
        for condition in self.others:
            lead = condition.lead("cotasp")
            if not (printed and lead and lead.n >= FEWEST_SEEDS and (lead.high or lead.value) < printed.value):
                return None
            clauses.append(f"{lead.text()} with {condition.name} {sentences.source_of(condition.setting, lead.n)}")
        return (
            "We do not find the printed lead a short step nearer the paper's scale.",
            f"SSDE's lead over CoTASP is {', and '.join(clauses)}.",
        )

    def _point(self, condition: Condition) -> sentences.Point:
        found = {name: change for rival, name in RIVALS.items() if (change := self.change(condition, rival))}
        if not found:
            return f"We have not yet tested whether SSDE's lead grows with {condition.name}.", ""
        seeds = min(each.n for each in found.values())
        grown, shrunk = ([name for name, each in found.items() if each.side == side] for side in (1, -1))
        parts = [
            f"{verb} over {sentences.listed(names)}" for verb, names in (("grows", grown), ("shrinks", shrunk)) if names
        ]
        words = f"With {condition.name}, SSDE's lead {' and '.join(parts) or 'shows no clear change'}."
        if seeds < FEWEST_SEEDS:
            words = f"We have too few seeds to tell whether SSDE's lead grows with {condition.name}."
        numbers = sentences.listed(f"{each.text()} over {name}" for name, each in found.items())
        return (
            words,
            f"Its lead in final success changes by {numbers} {sentences.source_of(condition.setting, seeds)}.",
        )

    def table(self) -> Table:
        rows = [["method", "n", "P", "SSDE's lead", "change in that lead"]]
        for condition in (self.base, *self.others):
            rows.append([f"{condition.name.capitalize()}: {condition.setting}"])
            for method, name in ({"ssde": "SSDE"} | RIVALS).items():
                group, is_rival = condition.find(method), method in RIVALS
                found = (
                    metrics.performance(group).estimate if group else None,
                    condition.lead(method) if is_rival else None,
                    self.change(condition, method) if is_rival and condition is not self.base else None,
                )
                rows.append([name, tables.count(group), *(each.text() if each else tables.MISSING for each in found)])
        return Table(rows, "Final success at each scale", self.study.seeds())

    def figure(self) -> Figure | None:
        """None until there is a second scale to show."""
        if not any(condition.pair(rival) for condition in self.others for rival in RIVALS):
            return None
        conditions, top, panels = (self.base, *self.others), "the paper's full scale", {}
        for rival, name in RIVALS.items():
            printed = self.study.paper.gap("ssde", rival, "P", self.base.setting.sequence)
            ours = {condition.name: lead for condition in conditions if (lead := condition.lead(rival))}
            panels[f"lead in P over {name}"] = {top: printed.value} if printed else {}, ours
        return effects({name: name for name in (*(condition.name for condition in conditions), top)}, panels)
