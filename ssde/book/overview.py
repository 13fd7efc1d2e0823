"""The front page: every claim's findings, the answer that they give, and its figure."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from ssde.analysis import cheetahs, claims, images, tables
from ssde.analysis.plots.comparisons import effects
from ssde.analysis.verdicts import Finding
from ssde.book import places, sentences, stick_pull
from ssde.book.display import Table
from ssde.book.live_masks import Masks
from ssde.book.parameters import Parameters
from ssde.book.study import Study

EXPERIMENTS = ("cw10", "cw20", "transfer", "utilization", "ablations", "sensitivity")
CHAPTERS = {
    "cw10": ("Ten tasks", (1, 2, 3, 4)),
    "transfer": ("Transfer", (5,)),
    "allocation_time": ("Allocation time", (6,)),
    "utilization": ("Utilization", (7, 8)),
    "similarity": ("Similarity", (9,)),
    "ablations": ("Ablations", (10, 11)),
    "sensitivity": ("Beta and tau", (12,)),
    "dormancy": ("Dormancy", (13,)),
    "brax": ("Brax", (14, 15)),
    "cost": ("Cost", (16,)),
}
"""Each chapter's short title, and the claims of the SSDE paper that it decides."""
EFFECTS = {
    "3a": "success, over CoTASP",
    "3b": "over PackNet",
    "4a": "over EWC",
    "4b": "over ClonEx-SAC",
    "4c": "over MTL+PopArt",
    "5a": "forward transfer",
    "5b": "transfer, over CoTASP's",
    "10a": "success due to beta",
    "10b": "due to the resets",
    "10c": "due to a task's dictionary",
    "11": "due to its dormancy score",
}


def benchmark(results: Path, name: str) -> dict[str, Any]:
    """The record `bench/NAME.json` of a results folder. A sweep's folder has none, so the book's own stands in."""
    own = results / "bench" / f"{name}.json"
    return json.loads((own if own.exists() else places.root() / "results" / "bench" / own.name).read_bytes())


def width_benchmark(results: Path) -> dict[str, Any]:
    """The record for claim 16: a GPU's, once there is one."""
    try:
        return benchmark(results, "gpu")
    except FileNotFoundError:
        return benchmark(results, "core")


def all_findings(given: Parameters) -> list[Finding]:
    """Of both papers."""
    overview = Overview(given)
    on_images = images.findings(Study(given, "grapa").settings, overview.study.paper)
    return claims.completed(places.decided(overview.findings + on_images))


class Overview:
    """What the runs say of the SSDE paper."""

    def __init__(self, given: Parameters) -> None:
        self.study = study = Study(given, *EXPERIMENTS, earlier=False)
        self._brax = Study(given, "brax")
        found = claims.from_runs(study.settings, study.paper, claims.RULES.keys() - {6}) + Masks.solve(given).findings()
        found += claims.from_runs(Study(given, "allocation_time").settings, study.paper, [6])  # runs for timing alone
        for setting in Study(given, "dormancy", earlier=False).settings:
            found += stick_pull.findings(setting)
        found += cheetahs.findings(self._brax.settings, study.paper)
        found += claims.on_width(width_benchmark(given.results), study.paper)
        self._headline = [each for each in found if each.name in EFFECTS and not each.evidence]
        self.findings = claims.completed(places.decided(found), range(1, 17))

    def answer(self) -> str:
        return answer(self.findings)

    def points(self) -> list[sentences.Point]:
        found, study = self.findings, self.study
        points = (
            sentences.forgetting(found, study),
            sentences.rivals(found),
            sentences.independent_agents(study),
            sentences.transfer(found),
            sentences.utilization(found),
        )
        return [point for point in points if point]

    def qualifications(self) -> list[sentences.Point]:
        """What a reader should know before trusting `points`."""
        return [point] if (point := sentences.need_for_plasticity(self.study)) else []

    def figure(self) -> Figure:
        """A panel for the study's main setting, and one for each that stands in where that has no runs."""
        main, panels = self.study.setting(*places.deciding_settings()["3"]), {}
        standing_in = {each.setting for each in sentences.deciding(self.findings, *EFFECTS)}
        for setting in (
            main,
            *(each for each in self.study.others(main) if (each.sequence, each.preset) in standing_in),
        ):
            printed = claims.printed_effects(self.study.paper, setting.sequence)
            ours = {each.name: each.estimate for each in self._headline if each.estimate and each.scale == str(setting)}
            about = "the paper's main tasks" if setting is main else "its later rewards" if printed else "other tasks"
            scale = str(setting).replace(" (", "\n(") + "\n(not run yet)" * (not ours)
            panels[f"{about}\n{scale}"] = printed, ours
        return effects(EFFECTS, panels)

    def table(self) -> Table:
        """Each claim with its verdict, and a link to its evidence."""
        titles = {claim: title for title, numbers in CHAPTERS.values() for claim in numbers}
        header, *body = tables.at_a_glance(self.findings)
        evidence = [titles[each.claim] for each in self.findings if not each.evidence]
        rows = [[*header, "evidence"], *([*row, title] for row, title in zip(body, evidence, strict=True))]
        if all(row[3] == tables.MISSING for row in body):  # Holm's correction has nothing to act on
            rows = [[*row[:3], *row[4:]] for row in rows]
        links = {title: f"{name}.html#verdict" for name, (title, _) in CHAPTERS.items()}
        seeds = self.study.seeds(*self.study.settings, *self._brax.settings)
        return Table(rows, "The paper's claims, judged below its scale", seeds, links=links)


def answer(findings: Sequence[Finding]) -> str:
    """The book's question in a sentence or two, from the claims on forgetting and on success against rivals."""
    (kept,), leads = sentences.deciding(findings, "1"), sentences.deciding(findings, "3", "4")
    sides = {each.side for each in leads}
    if kept.side < 1:
        return sentences.outcome([kept], "SSDE keeps its tasks")
    if sides == {1}:
        return "Yes, at our scale. SSDE forgets nothing, and it beats the methods that the paper compares it with."
    if sides == {0}:
        return "In part, so far. SSDE forgets nothing, but our runs do not yet confirm that it beats its rivals."
    if 1 in sides:
        return "In part. SSDE forgets nothing, but at our scale only some of its leads over its rivals show."
    missing = sentences.listed(each.rival for each in leads if each.side < 0)
    return f"In part. SSDE forgets nothing, but at our scale we do not find its printed lead over {missing}."
