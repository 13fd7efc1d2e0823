"""Short runs that tie each revision to a behaviour. After raising one: python -m tools.reference_runs

Each case goes through the real loop, with a task switch. Its values are stored under the revisions that made them.
Values that are stored, or were in the last commit, are never made again.
"""

import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

import ssde
from ssde.grapa import plan as grapa
from ssde.grapa.settings import METHODS as IMAGE_METHODS
from ssde.methods import METHODS

FOLDER = Path(__file__).parents[1] / "tests" / "revisions"
FILE = FOLDER / "references.jsonl"
TOLERANCE = 0.005
"""Of a series' largest value. Other CPUs round differently, and training amplifies that."""

_SHORT = {"steps_per_task": 400, "eval_every": 200}
_CHEETAH = {"steps_per_task": 40, "eval_every": 20, "evaluation.final_episodes": 1}
_PAPER_FORM = {"sac.critics": 2, "sac.double_tanh": True, "sac.mean_bias": False, "sac.std_range": "narrow"}
_PAPER_FORM |= {"sac.average_tails": True, "sac.n_step": 1, "sac.actor_every": 1, "evaluation.sampled": True}
CASES: dict[str, Any] = {
    **{name: ssde.Config(name, "cw3", "smoke", 0, _SHORT) for name in METHODS},
    # A cloning gradient starts as pure rounding, which Adam turns into full steps unless it is far below epsilon.
    **{
        name: ssde.Config(name, "cw3", "smoke", 0, _SHORT | {f"{section}.coefficient": 1e-5})
        for name, section in (("clonex", "clonex"), ("reset-distill", "distill"), ("recall", "recall"))
    },
    "ssde-plus": ssde.Config("ssde", "cw3", "smoke", 0, _SHORT | {"ssde.guidance": 30, "ssde.guide_until": 0.9}),
    "continual world": ssde.Config("finetune", "triplet3-v1", "smoke", 0, _SHORT),
    "v1 rewards": ssde.Config("finetune", FOLDER / "v1.yaml", "smoke", 0, _SHORT),
    "gym": ssde.Config(
        "finetune", FOLDER / "gym.yaml", "smoke", 0, {"steps_per_task": 80, "protocol.action_repeat": 2}
    ),
    "the paper's form": ssde.Config("ssde", FOLDER / "gym.yaml", "smoke", 0, {"steps_per_task": 60} | _PAPER_FORM),
    "brax": ssde.Config("ssde", FOLDER / "brax.yaml", "smoke", 0, _CHEETAH),
    **{
        f"images, {name}": grapa.Config(name, "digits", "smoke", 0, {"data.classes_per_task": 5})
        for name in IMAGE_METHODS
    },
}
_CHAOTIC = ("random_return", "random_speed")
"""A cheetah's thousand random steps, which any rounding sends elsewhere."""
Values = dict[str, list[float]]


def revisions(case: str) -> dict[str, int]:
    return CASES[case].resolve().origin(False, {}).revisions


def measure(case: str) -> Values:
    """Every number that the case's run records, but for timings."""
    config = CASES[case]
    with tempfile.TemporaryDirectory() as folder:
        run = ssde.run(config, folder)
        series = dict(run.evaluations.drop(columns="task").items()) | dict(
            list(run.diagnostics.groupby("name")["value"])
        )
        if isinstance(config, ssde.Config):
            policy = run.policy(len(run.config["tasks"]))
            mean, std = policy(np.random.default_rng(0).uniform(-1, 1, (2, policy.observation_size)))
            series |= {"action mean": mean.ravel(), "action std": std.ravel()}
    kept = (name for name in series if not name.endswith("_seconds") and name not in _CHAOTIC)
    return {name: [float(f"{x:.5g}") for x in series[name] if not np.isnan(x)] for name in kept}


def departures(found: Values, reference: Values) -> dict[str, float]:
    """For each series of the reference, how far `found` is from it. A newly logged diagnostic is no change."""
    distances = {}
    for name, expected in reference.items():
        if len(found.get(name, ())) != len(expected):
            distances[name] = np.inf
        elif expected:
            distances[name] = np.abs(np.subtract(found[name], expected)).max() / max(np.abs(expected).max(), 1e-3)
    return distances


def changed(case: str, reference: Values) -> list[str]:
    loose = ("mean_return", "speed") if case == "brax" else ()  # a thousand steps of contact in single precision
    found = departures(measure(case), reference)
    return [name for name, distance in found.items() if distance > TOLERANCE * (10 if name in loose else 1)]


def stored(case: str, lines: list[str]) -> Values | None:
    """The case's values at today's revisions."""
    wanted = revisions(case)
    entries = map(json.loads, lines)
    return next((each["values"] for each in entries if (each["case"], each["revisions"]) == (case, wanted)), None)


def main(file: Path = FILE) -> None:
    show = subprocess.run(["git", "show", f"HEAD:./{file.name}"], cwd=file.parent, capture_output=True, text=True)
    lines = list(dict.fromkeys([*show.stdout.splitlines(), *(file.read_text().splitlines() if file.exists() else [])]))
    for case in CASES:
        if stored(case, lines) is None:
            now, before = (
                revisions(case),
                [entry["revisions"] for entry in map(json.loads, lines) if entry["case"] == case],
            )
            if any(now.get(part, number) < number for each in before for part, number in each.items()):
                raise SystemExit(f"{case}: a revision is lower than one that is stored. Revisions only go up.")
            lines.append(json.dumps({"case": case, "revisions": now, "values": measure(case)}))
            print("added", case, now, flush=True)
    file.write_text("".join(f"{line}\n" for line in lines))


if __name__ == "__main__":
    main()
