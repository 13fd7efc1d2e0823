"""How episodes are collected, for training and for evaluation."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

import numpy as np

from ssde.nn.policy import Policy
from ssde.tasks.episodes import Episode, evaluation_episode, roll_out, sampler


class Collector(Protocol):
    """`task` counts from 0. A `limit` is in simulator steps."""

    state: dict[int, Any]
    """The episodes in progress, for the checkpoint."""

    def collect(self, task: int, policies: Sequence[Policy], rng: np.random.Generator, limit: float) -> list[Episode]:
        """The next piece of training data, with sampled actions; uniform ones if there is no policy.

        Each item lies within one episode.
        """

    def evaluate(self, task: int, policy: Policy | None, seed: int, episodes: int, sampled: bool) -> list[Episode]:
        """Whole episodes that start alike each time, and for every method. No policy means uniform actions."""

    def try_out(self, task: int, policy: Policy, rng: np.random.Generator, limit: int) -> float:
        """The summed reward of `limit` steps from a new start, with mean actions."""


class GymCollector:
    """Whole episodes of one environment at a time, so nothing is in progress between two calls.

    Environments are built on demand, and only the latest `keep` stay in memory.
    """

    def __init__(self, tasks: Sequence[str], make_env: Callable[[str], Any], keep: int) -> None:
        self._tasks, self._make_env, self._keep = tasks, make_env, keep
        self._envs: dict[str, Any] = {}
        self.state: dict[int, Any] = {}

    def collect(self, task: int, policies: Sequence[Policy], rng: np.random.Generator, limit: float) -> list[Episode]:
        env = self._env(task, evaluating=False)
        return [roll_out(env, sampler(env, policies, rng), rng, limit)]

    def evaluate(self, task: int, policy: Policy | None, seed: int, episodes: int, sampled: bool) -> list[Episode]:
        env = self._env(task, evaluating=True)
        return [evaluation_episode(env, policy, seed, task, i, sampled) for i in range(episodes)]

    def try_out(self, task: int, policy: Policy, rng: np.random.Generator, limit: int) -> float:
        total = 0.0
        while limit > 0:
            episode = roll_out(self._env(task, evaluating=False), policy.act, rng, limit)
            total, limit = total + float(episode.rewards.sum()), limit - episode.steps
        return total

    def _env(self, task: int, evaluating: bool) -> Any:
        name = self._tasks[task]
        if name not in self._envs:
            if len(self._envs) == self._keep:
                self._envs.pop(next(iter(self._envs))).close()
            self._envs[name] = self._make_env(name)
        self._envs[name].evaluating = evaluating
        return self._envs[name]
