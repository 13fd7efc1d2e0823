"""Choosing a task's pruning rate."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import jax
import numpy as np

from ssde.grapa import a2c
from ssde.grapa.settings import GrapaOptions
from ssde.sac.agent import TrainState

BISECTIONS = 6


class Trial(NamedTuple):
    rate: float
    accuracy: float
    """On the validation images, after pruning and a brief retraining."""
    delta: float
    """That over the base model's."""

    @property
    def reward(self) -> float:
        return -1.0 if self.delta < 0.6 else self.delta**5 * self.rate**1.5


Try = Callable[[float], Trial]


def best(trials: Sequence[Trial], floor: float) -> Trial:
    """The best-rewarded of the trials that kept enough accuracy; if none did, the most accurate."""
    acceptable = [trial for trial in trials if trial.delta >= floor]
    if acceptable:
        return max(acceptable, key=lambda trial: trial.reward)
    return max(trials, key=lambda trial: (trial.delta, trial.rate))


def agent_search(
    agent: TrainState,
    try_rate: Try,
    base_accuracy: float,
    about: Sequence[float],
    options: GrapaOptions,
    rng: np.random.Generator,
) -> tuple[TrainState, list[Trial]]:
    """The state is the previous rate and its accuracy, then the three values `about` the task."""
    state, trials = np.array([0, base_accuracy, *about], np.float32), []
    for _ in range(options.steps):
        trials.append(trial := try_rate(a2c.propose(agent, state, options.exploration, rng)))
        after = np.array([trial.rate, trial.accuracy, *about], np.float32)
        agent = jax.device_get(a2c.update(agent, state, trial.rate, trial.reward, after, options.exploration))
        state, leader = after, best(trials, options.floor)
        if leader.delta >= options.floor and len(trials) - 1 - trials.index(leader) >= options.patience:
            break
    return agent, trials


def binary_search(try_rate: Try, options: GrapaOptions) -> list[Trial]:
    """Towards the highest rate that keeps enough accuracy, to within 1/64."""
    low, high, trials = 0.0, 1.0, []
    for _ in range(min(options.steps, BISECTIONS)):
        trials.append(trial := try_rate((low + high) / 2))
        low, high = (trial.rate, high) if trial.delta >= options.floor else (low, trial.rate)
    return trials
