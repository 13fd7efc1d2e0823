"""Record what the stored runs depend on: each method's losses on fixed data, and the presets.

Run this only once the runs that a change has made stale have been rerun or removed.
"""

import json
from pathlib import Path
from typing import Any

from ssde.config.plan import Plan
from ssde.config.presets import preset_values
from ssde.config.request import Config
from ssde.methods import METHODS
from ssde.training.fixed_data import fingerprint

FILE = Path(__file__).parents[1] / "tests" / "methods" / "fingerprints.json"
PRESETS = ("quick", "laptop")


def shrunk_plan(method: str) -> Plan:
    """`smoke` is `quick` with small networks, so it runs the same code."""
    return Config(method, "cw3", "smoke", 0).resolve()


def describe(preset: str) -> dict[str, Any]:
    return {benchmark: preset_values(preset, benchmark) for benchmark in ("metaworld-v2", "metaworld-v1")}


if __name__ == "__main__":
    losses = {method: [float(f"{loss:.6g}") for loss in fingerprint(shrunk_plan(method))] for method in METHODS}
    content = {"presets": {preset: describe(preset) for preset in PRESETS}, "losses": losses}
    FILE.write_text(json.dumps(content, indent=1) + "\n")
