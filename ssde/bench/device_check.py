"""Does the package work on this device? It needs no network, and about five minutes."""

import tempfile
from pathlib import Path
from typing import Any

from ssde.bench.learner import measure_updates
from ssde.bench.timing import turns_on
from ssde.grapa.plan import Config as ImageConfig
from ssde.plan import BaseConfig
from ssde.records import checkpoint
from ssde.records.run import CHECKPOINT
from ssde.runs.launch import run
from ssde.runs.sweep import Say
from ssde.training.plan import Config

LEARNED = 0.8


def check_device(device: str, say: Say = lambda _: None) -> dict[str, Any]:
    """Both kinds of run learn and resume. The record also has claim 16's ratios."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (task := folder / "one.yaml").write_text("tasks: [window-close]\n")
        learning = {"SSDE": Config("ssde", task, "quick", 100), "GRAPA": ImageConfig("grapa", "digits", "quick", 100)}
        scores = {}
        for kind, config in learning.items():
            say(f"Checking that {kind} learns")
            table = run(config, folder / kind, device=device).evaluations
            scores[kind] = float(table.groupby("position")["success_any"].last().mean())
        say("Checking that both resume")
        resuming = {"SSDE": Config("ssde", "cw3", "smoke", 100), "GRAPA": ImageConfig("grapa", "digits", "smoke", 100)}
        exact = {kind: _rows(config, folder, False) == _rows(config, folder, True) for kind, config in resuming.items()}
    say("Timing updates at the paper's size")
    times = measure_updates(turns=turns_on(device))
    return {"learned": min(scores.values()) >= LEARNED, "scores": scores, "resumes_exactly": exact} | times


def _rows(config: BaseConfig, folder: Path, from_disk: bool) -> str:
    """A run's evaluations. With `from_disk`, it starts again from a checkpoint after every third advance."""
    plan, count = config.resolve(), 0
    trainer = plan.start(folder, None)
    while trainer.tasks_finished < len(plan.record()["tasks"]):
        trainer.advance(lambda: None)
        if from_disk and (count := count + 1) % 3 == 0:
            checkpoint.save(folder / CHECKPOINT, trainer.state())
            trainer = plan.start(folder, checkpoint.load(folder / CHECKPOINT))
    return repr(trainer.rows["evaluations"])
