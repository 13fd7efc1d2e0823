"""The study's learner against its floor: the time of its physics and of its matrix products."""

import tempfile
import time
from pathlib import Path
from typing import Any
from unittest.mock import patch

import mujoco

from ssde.bench.learner import matmul_rate, needed_flops
from ssde.records.policy import PolicyStore
from ssde.training.loop import Trainer
from ssde.training.plan import Config


def measure_study(preset: str = "matched", periods: int = 3) -> dict[str, Any]:
    """SSDE on hammer, over some periods between evaluations. The first, with the warm-up and compiling, is left out."""
    plan, physics, step = Config("ssde-released", "cw10-v1", preset, 100).resolve(), [0.0], mujoco.mj_step

    def timed_step(*arguments: Any) -> None:
        start = time.perf_counter()
        step(*arguments)
        physics[0] += time.perf_counter() - start

    def train(until: int) -> tuple[float, float, float, int]:
        while trainer.steps < until:
            trainer.advance()
        return time.perf_counter(), physics[0], trainer.clock.update_seconds, trainer.steps

    with tempfile.TemporaryDirectory() as folder, patch("mujoco.mj_step", timed_step):
        trainer = Trainer(plan, PolicyStore(Path(folder)))
        marks = train(plan.eval_every), train((1 + periods) * plan.eval_every)
    seconds, in_physics, in_updates, steps = (after - before for before, after in zip(*marks, strict=True))
    updates = steps / plan.protocol.action_repeat * plan.sac.updates_per_decision
    units: Any = trainer.method.unit_masks(())
    in_products = updates * needed_flops(trainer.spec, units[0].sum(axis=1).tolist()) / matmul_rate()
    parts = {"all": seconds, "physics": in_physics, "updates": in_updates, "products": in_products}
    return {"study_seconds_a_step": {name: each / steps for name, each in parts.items()}}
