import json
import os
import subprocess
import sys
import time
from pathlib import Path

import ssde
from ssde.records.identity import Origin
from ssde.records.writer import RecordWriter
from ssde.training.origin import origin_of

ROOT = Path(__file__).parents[1]
ENVIRONMENT = os.environ | {"PYTHONPATH": str(ROOT)}  # for `tests.probes`


def probe_sequence(folder, *names, file="probes.yaml"):
    """A sequence file of probe environments, with descriptions whose embeddings are shipped."""
    texts = ["Push the puck to a goal.", "Unplug a peg sideways.", "Hammer a screw on the wall."]
    tasks = [{"env": f"gym:tests.probes:{name}-v0", "description": texts[i % 3]} for i, name in enumerate(names)]
    (folder / file).write_text(json.dumps({"tasks": tasks}))
    return folder / file


def start(*arguments, **keywords):
    command = [sys.executable, "-m", "ssde", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.Popen(command, env=ENVIRONMENT, **pipes, **keywords)


def wait_until(condition, seconds=180, pause=0.02):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(pause)


def steps_saved(folder):
    return ssde.load_run(folder).record["steps"] if (folder / "run.json").exists() else 0


def outcome(folder):
    """All that two equal runs must share: everything but timings."""
    diagnostics = [line for line in (folder / "diagnostics.csv").read_text().splitlines() if "_seconds" not in line]
    policies = {path.name: path.read_text() for path in (folder / "policies").glob("after-*.json")}
    return (folder / "evaluations.csv").read_text(), diagnostics, policies


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.name != ".lock"}


def write_record(
    folder,
    curves,
    finals=None,
    method="ssde",
    seed=0,
    sequence="cw3",
    preset="smoke",
    options=(),
    diagnostics=(),
    **edit,
):
    """A made-up record for testing the analysis: a learning curve and a final success for each task."""
    plan = ssde.Config(method, sequence, preset, seed, dict(options)).resolve()
    rows, names, budget = [], [task.env for task in plan.sequence.tasks], plan.steps_per_task
    for k, curve in enumerate(curves, 1):
        for i, value in enumerate(curve, 1):
            rows.append([(k - 1) * budget + i * budget // len(curve), k, k, names[k - 1], 10, value, 0.0, 1.0])
        for j in range(1, k):
            value = finals[j - 1] if finals and k == len(curves) else curves[j - 1][-1]
            rows.append([k * budget, k, j, names[j - 1], 10, value, 0.0, 1.0])
    packages = {"metaworld": "3.1.2", "mujoco": edit.get("mujoco", "3.3.0")}
    made_up = {"packages": packages, "hardware": {"cpu": "made up", "cores": 1, "device": "cpu"}}
    origin = Origin(origin_of(plan).revisions) if edit.get("revisions", True) else None
    writer = RecordWriter(folder, plan.record(), made_up, None, origin)
    writer.write_table("evaluations", rows)
    writer.write_table("diagnostics", diagnostics)
    for position in range(1, len(curves) + 1):
        writer.note_cost(position)
    writer.write(edit.get("status", "finished"), tasks_finished=len(curves))
    return ssde.load_run(folder)
