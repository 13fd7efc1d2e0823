"""Record what the stored runs depend on: each method's losses on fixed data, and the presets.

Run this only once the runs that a change has made stale have been rerun or removed.
"""

import json
from pathlib import Path
from typing import Any

from ssde.config.plan import Plan
from ssde.config.presets import preset_values
from ssde.config.request import Config
from ssde.grapa import config as grapa
from ssde.grapa.data.loading import load
from ssde.grapa.launch import Course
from ssde.methods import METHODS
from ssde.tasks.cheetah_tasks import BENCHMARK as BRAX
from ssde.training.fixed_data import fingerprint

FILE = Path(__file__).parents[1] / "tests" / "methods" / "fingerprints.json"
PRESETS = ("quick", "laptop")
STALE = "Stored runs are stale. Rerun or remove them, then: python -m tools.fingerprints"


def shrunk_plan(method: str) -> Plan:
    """`smoke` is `quick` with small networks, so it runs the same code."""
    return Config(method, "cw3", "smoke", 0).resolve()


def describe(preset: str) -> dict[str, Any]:
    return {benchmark: preset_values(preset, benchmark) for benchmark in ("metaworld-v2", "metaworld-v1", BRAX)}


def on_images(method: str) -> list[float]:
    """The test log-likelihoods after each of two tasks of `digits`."""
    plan = grapa.Config(method, preset="smoke").resolve()
    course = Course(plan, load(plan.sequence, plan.data, None))
    course.advance()
    course.advance()
    return [row[-1] for row in course.rows["evaluations"]]


if __name__ == "__main__":
    losses = {method: [float(f"{loss:.6g}") for loss in fingerprint(shrunk_plan(method))] for method in METHODS}
    content = {"presets": {preset: describe(preset) for preset in PRESETS}, "losses": losses}
    content["images"] = {method: on_images(method) for method in grapa.METHODS}
    FILE.write_text(json.dumps(content, indent=1) + "\n")
