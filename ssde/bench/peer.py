"""Our SAC against SBX's, on window-close. Both sides get the same fast environment."""

import tempfile
import time
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np

from ssde.errors import UserError
from ssde.records.policy import PolicyStore
from ssde.tasks.envs import make_env
from ssde.tasks.episodes import roll_out, score
from ssde.training.loop import Trainer
from ssde.training.plan import Config

TASK, SEED = "window-close", 0
SOLVED, EPISODES = 0.9, 10
PATIENCE = 240.0
"""CPU seconds after which a side that has not solved the task is stopped."""
CHUNK = 1000
"""Steps between two looks at a side."""
LIKE_SBX = {
    "steps_per_task": 100 * CHUNK,
    "eval_every": 100 * CHUNK,
    "protocol.warmup": 0,
    "sac.actor_layers": 2,
    "sac.critic_layers": 2,
}
"""With the `paper` preset: SBX's networks, batch and update for every step. Our layer norms are extra work."""


def measure_peer() -> dict[str, Any]:
    theirs = _Sbx()
    with tempfile.TemporaryDirectory() as folder:
        alike = _Ours(Path(folder), "paper", LIKE_SBX)
        for _ in range(4):  # in turns; the first chunk holds the warm-up and the compilation
            alike.train()
            theirs.train()
        rates = {"ours": CHUNK / np.median(alike.times[1:]), "sbx": CHUNK / np.median(theirs.times[1:])}
        solving = {"ours": _until_solved(_Ours(Path(folder), "quick", {"evaluation.episodes": EPISODES}))}
    return {
        "steps_a_second": rates,
        "ours_over_sbx": rates["ours"] / rates["sbx"],
        "solving": solving | {"sbx": _until_solved(theirs)},
        "sbx_version": metadata.version("sbx-rl"),
    }


def _until_solved(side: "_Ours | _Sbx") -> dict[str, Any]:
    while (success := side.success()) < SOLVED and sum(side.times) < PATIENCE and not side.finished:
        side.train()
    return {"solved": success >= SOLVED, "success": success, "seconds": sum(side.times), "steps": side.steps}


class _Ours:
    """Its times include its own evaluations."""

    def __init__(self, folder: Path, preset: str, options: dict[str, Any]) -> None:
        (file := folder / "peer.yaml").write_text(f"tasks: [{TASK}]\n")
        self._trainer = Trainer(Config("single-task", file, preset, SEED, options).resolve(), PolicyStore(folder))
        self.times: list[float] = []
        self.steps, self.finished = 0, False

    def train(self) -> None:
        start, trainer = time.process_time(), self._trainer
        while trainer.clock.total < self.steps + CHUNK and not trainer.finished:
            trainer.advance()
        self.times.append(time.process_time() - start)
        self.steps, self.finished = trainer.clock.total, trainer.finished

    def success(self) -> float:
        rows = self._trainer.rows["evaluations"]
        return rows[-1][-3] if rows else 0.0


class _Sbx:
    """With all of its defaults. Its times leave evaluation out."""

    finished = False

    def __init__(self) -> None:
        try:
            from sbx import SAC
        except ImportError:
            raise UserError("This benchmark needs SBX. In the checkout, run: pip install '.[peer]'") from None
        self._model, self._test_env = SAC("MlpPolicy", make_env(TASK), seed=SEED), make_env(TASK)
        self.times: list[float] = []
        self.steps = 0

    def train(self) -> None:
        start = time.process_time()
        self._model.learn(CHUNK, reset_num_timesteps=not self.times)
        self.times.append(time.process_time() - start)
        self.steps += CHUNK

    def success(self) -> float:
        def act(observation: np.ndarray) -> np.ndarray:
            return self._model.predict(observation, deterministic=True)[0]

        rng = np.random.default_rng(SEED)
        return score([roll_out(self._test_env, act, rng) for _ in range(EPISODES)]).success_any
