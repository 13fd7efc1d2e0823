"""How far the learning of one task has come, so that a checkpoint need not wait for the task's end."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")


@dataclass
class Journal:
    """On a resume a task's code runs again from its top, and each finished stage returns its stored result at once.

    A stage trains at most one model. Whatever lies between the stages must be quick, and draw only from `rng`.
    """

    rng: np.random.Generator
    stages: list[tuple[Any, dict]] = field(default_factory=list)
    """Each finished stage's result, and the state that it left `rng` in."""
    epoch: tuple[Any, dict] | None = None
    """Likewise for the latest epoch of the stage in progress."""
    _next: int = 0

    def stage(self, work: Callable[[], T]) -> T:
        if self._next == len(self.stages):
            self.stages.append((work(), self._rng_state))
            self.epoch = None
        result, self.rng.bit_generator.state = self.stages[self._next]
        self._next += 1
        return result

    def note_epoch(self, progress: Any) -> None:
        self.epoch = progress, self._rng_state

    def latest_epoch(self, default: T) -> T:
        if self.epoch is None:
            return default
        progress, self.rng.bit_generator.state = self.epoch
        return progress

    def state(self) -> dict[str, Any]:
        return {"stages": self.stages, "epoch": self.epoch}

    @property
    def _rng_state(self) -> dict:
        return dict(self.rng.bit_generator.state)
