"""Every claim's findings, for the front page."""

import json
from pathlib import Path
from typing import Any

from ssde.analysis import cheetahs, claims, images
from ssde.analysis.verdicts import Finding, decided
from ssde.book import places, stick_pull
from ssde.book.live_masks import Masks
from ssde.book.parameters import Parameters
from ssde.book.study import Study

EXPERIMENTS = ("cw10", "cw20", "transfer", "utilization", "ablations", "sensitivity")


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
    study = Study(given, *EXPERIMENTS)
    findings = claims.from_runs(study.settings, study.paper, claims.RULES.keys() - {6}) + Masks.solve(given).findings()
    findings += claims.from_runs(Study(given, "allocation_time").settings, study.paper, [6])  # runs for timing alone
    for setting in Study(given, "dormancy").settings:
        findings += stick_pull.findings(setting)
    findings += cheetahs.findings(Study(given, "brax").settings, study.paper)
    findings += images.findings(Study(given, "grapa").settings, study.paper)
    findings += claims.on_width(width_benchmark(given.results), study.paper)
    return claims.completed(decided(findings, places.deciding_settings()))
