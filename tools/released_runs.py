"""Store two half-done runs in today's format, which later versions must open: python -m tools.released_runs"""

import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

import ssde
from ssde.errors import Interrupted
from ssde.grapa import plan as grapa
from ssde.plan import BaseConfig
from ssde.records.run import FORMAT_VERSION
from ssde.records.writer import LOCK

STORED = Path(__file__).parents[1] / "tests/released"
OUTPUTS = "outputs.npz"
"""Beside the robot's run: some observations, and what its first policy made of them."""
RUNS: dict[str, BaseConfig] = {
    "robot": ssde.Config("ssde", "cw3", "smoke", 0),
    "images": grapa.Config("grapa", "digits", "smoke", 0),
}


def stop_after(calls: int, config: BaseConfig, folder: Path) -> None:
    """Interrupt a run after so many episodes, or so many tasks of images."""
    learner: Any = type(config.resolve().start(folder, None))
    advance, count = learner.advance, iter(range(calls, -1, -1))

    def advance_then_stop(*arguments: Any) -> None:
        advance(*arguments)
        if next(count) == 1:
            signal.raise_signal(signal.SIGTERM)

    with patch.object(learner, "advance", advance_then_stop), suppress(Interrupted):
        ssde.run(config, folder)
    (folder / LOCK).unlink(missing_ok=True)


def main() -> None:
    if (folder := STORED / f"format{FORMAT_VERSION}").exists():
        sys.exit(f"Format {FORMAT_VERSION} has its runs already, and they must stay as they are.")
    stop_after(9, RUNS["robot"], folder / "robot")  # in the second task, once it learns
    stop_after(4, RUNS["images"], folder / "images")
    observations = np.random.default_rng(0).uniform(-1, 1, (8, 39))
    mean, std = ssde.load_run(folder / "robot").policy(position=1)(observations)
    np.savez(folder / OUTPUTS, observations=observations, mean=mean, std=std)


if __name__ == "__main__":
    main()
