"""The settings of a reinforcement-learning run, once they are resolved and checked."""

import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from pydantic import Field

from ssde.config.schema import Section
from ssde.config.settings import MAX_STEPS, Evaluation, Protocol, Sac
from ssde.seeds import stream


class Task(Section):
    env: str
    description: str | None = Field(None, max_length=1000)
    steps: int | None = Field(None, ge=1, le=MAX_STEPS)


@dataclass(frozen=True)
class Sequence:
    name: str
    benchmark: str
    """The name of its `Benchmark`."""
    tasks: tuple[Task, ...]
    order: tuple[int, ...] | None = None
    """If it was permuted, where each task stood before, from 0."""

    def permuted(self, seed: int) -> Self:
        order = tuple(stream(seed, "task order").permutation(len(self.tasks)).tolist())
        return replace(self, tasks=tuple(self.tasks[index] for index in order), order=order)

    @property
    def envs(self) -> list[str]:
        return [task.env for task in self.tasks]


@dataclass(frozen=True)
class RunSettings:
    """What a method sees as `plan`. Tasks are counted from 0 here; a *position* counts from 1."""

    method: str
    """The name that results carry."""
    method_class: Any
    options: Section
    """The method's own options."""
    sequence: Sequence
    preset: str
    seed: int
    steps_per_task: int
    eval_every: int
    sac: Sac
    protocol: Protocol
    evaluation: Evaluation
    changes: dict[str, Any]
    """The options that differ from the preset."""
    plugin: Path | None = None
    """The file of a user's own method."""

    def budget(self, task: int) -> int:
        """Steps that `task` trains for."""
        return self.sequence.tasks[task].steps or self.steps_per_task

    def warmup(self, task: int) -> int:
        """Steps that `task` collects before learning starts."""
        one_batch = self.sac.batch_size * self.protocol.action_repeat
        return max(round(self.protocol.warmup * self.budget(task)), one_batch)

    def trial_steps(self, task: int) -> int:
        """Steps of one trial of a candidate policy: 1,000 as in CSP's paper, and fewer in a short task."""
        repeat = self.protocol.action_repeat
        return repeat * math.ceil(min(1000, self.budget(task) / 200) / repeat)

    def training_steps(self, task: int) -> int:
        """The budget, less what the method's trials are charged."""
        return self.budget(task) - self.method_class.trial_count(self, task) * self.trial_steps(task)

    @property
    def total_steps(self) -> int:
        return sum(self.budget(task) for task in range(len(self.sequence.tasks)))
