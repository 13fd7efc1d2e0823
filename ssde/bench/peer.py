"""Our SAC against SBX's, on window-close. Both sides get the same fast environment."""

import tempfile
from collections.abc import Callable
from importlib import metadata
from pathlib import Path
from typing import Any

from ssde.bench.timing import in_turns
from ssde.errors import UserError
from ssde.records.policy import PolicyStore
from ssde.tasks.envs import make_env
from ssde.training.loop import Trainer
from ssde.training.plan import Config

TASK, SEED = "cw:window-close", 0
CHUNK = 1000
"""Steps in a turn."""
LIKE_SBX = {
    "steps_per_task": 100 * CHUNK,
    "eval_every": 100 * CHUNK,
    "protocol.warmup": 0,
    "sac.actor_layers": 2,
    "sac.critic_layers": 2,
}
"""With the `paper` preset: SBX's networks, batch and update for every step. Our layer norms are extra work."""


def measure_peer(turns: int = 6) -> dict[str, Any]:
    """The sides take turns. The first holds the warm-up and the compilation, and is left out."""
    with tempfile.TemporaryDirectory() as folder:
        sides = {"sbx": _sbx()} | {name: _ours(Path(folder), name) for name in ("float32", "bfloat16")}
        in_turns(sides, 1)
        rates = {name: CHUNK / seconds for name, seconds in in_turns(sides, turns).items()}
    return {
        "steps_a_second": rates,
        "ours_over_sbx": rates["float32"] / rates["sbx"],
        "sbx_version": metadata.version("sbx-rl"),
    }


def _ours(folder: Path, precision: str) -> Callable[[], object]:
    (file := folder / "peer.yaml").write_text(f"tasks: [{TASK}]\n")
    plan = Config("single-task", file, "paper", SEED, LIKE_SBX | {"sac.precision": precision}).resolve()
    trainer = Trainer(plan, PolicyStore(folder))

    def train() -> None:
        until = trainer.steps + CHUNK
        while trainer.steps < until:
            trainer.advance()

    return train


def _sbx() -> Callable[[], object]:
    """With all of its defaults."""
    try:
        from sbx import SAC
    except ImportError:
        raise UserError("This benchmark needs SBX. In the checkout, run: pip install '.[peer]'") from None
    model = SAC("MlpPolicy", make_env(TASK), seed=SEED)
    return lambda: model.learn(CHUNK, reset_num_timesteps=not model.num_timesteps)
