"""Who plays the simulator: one Gymnasium environment on the host, or many cheetahs inside `jit`."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np

from ssde.config import settings
from ssde.records.policy import Policy
from ssde.tasks import cheetah_tasks, sequences
from ssde.tasks.envs import EnvPool
from ssde.training.episodes import Episode, evaluation_episode, play, sampler


class Player(Protocol):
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


def make_player(sequence: sequences.Sequence, protocol: settings.Protocol, sac: settings.Sac, keep: int = 1) -> Player:
    """`keep` is the number of tasks that are played in turns."""
    if sequence.benchmark != cheetah_tasks.BENCHMARK:
        return HostPlayer(EnvPool(sequence, protocol.action_repeat, keep))
    cheetah_tasks.require_brax()
    from ssde.training.cheetah_player import CheetahPlayer

    return CheetahPlayer(sequence, protocol, sac)


class HostPlayer:
    """Whole episodes, one at a time, so nothing is in progress between two calls."""

    def __init__(self, envs: EnvPool) -> None:
        self._envs = envs
        self.state: dict[int, Any] = {}

    def collect(self, task: int, policies: Sequence[Policy], rng: np.random.Generator, limit: float) -> list[Episode]:
        env = self._env(task, scored=False)
        return [play(env, sampler(env, policies, rng), rng, limit)]

    def evaluate(self, task: int, policy: Policy | None, seed: int, episodes: int, sampled: bool) -> list[Episode]:
        env = self._env(task, scored=True)
        return [evaluation_episode(env, policy, seed, task, i, sampled) for i in range(episodes)]

    def try_out(self, task: int, policy: Policy, rng: np.random.Generator, limit: int) -> float:
        total = 0.0
        while limit > 0:
            episode = play(self._env(task, scored=False), policy.act, rng, limit)
            total, limit = total + float(episode.rewards.sum()), limit - episode.steps
        return total

    def _env(self, task: int, scored: bool) -> Any:
        env: Any = self._envs[task]
        env.scored = scored
        return env
