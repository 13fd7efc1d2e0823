"""From a task's name to its environment."""

from typing import NamedTuple

import gymnasium as gym

from ssde.errors import UserError, unknown
from ssde.tasks import cheetah_tasks
from ssde.tasks.gym_env import GymEnv
from ssde.tasks.sequences import GYM_PREFIX, Sequence, canonical_env


class Sizes(NamedTuple):
    observation: int
    action: int


def make_env(name: str, seed: int | None = None, reward_version: str = "v2", action_repeat: int = 1) -> gym.Env:
    """A Meta-World task under the Continual World protocol, `halfcheetah:NAME`, or `gym:ID`.

    `reward_version="v1"` gives the 2020 rewards and their 12 observation values.
    """
    name = canonical_env(name)
    if reward_version not in ("v1", "v2"):
        raise unknown("reward version", reward_version, ("v1", "v2"))
    if action_repeat < 1:
        raise UserError(f"action_repeat must be at least 1, not {action_repeat}.")
    env: gym.Env
    if name.startswith(GYM_PREFIX):
        env = GymEnv(name.removeprefix(GYM_PREFIX), action_repeat)
    elif name.startswith(cheetah_tasks.PREFIX):
        cheetah_tasks.require_brax()
        from ssde.tasks.cheetah_env import CheetahEnv

        env = CheetahEnv(name, action_repeat)
    else:
        from ssde.tasks.metaworld import ContinualWorldEnv

        env = ContinualWorldEnv(name, reward_version, action_repeat)
    if seed is not None:
        env.reset(seed=seed)
        env.action_space.seed(seed)
    return env


def benchmark_env(benchmark: str, name: str, action_repeat: int) -> gym.Env:
    """The environment of task `name` in a sequence on `benchmark`."""
    return make_env(name, reward_version="v1" if benchmark == "metaworld-v1" else "v2", action_repeat=action_repeat)


def sizes(sequence: Sequence) -> Sizes:
    """The sizes that all of the sequence's tasks share, since one network plays them all."""
    if sequence.benchmark == cheetah_tasks.BENCHMARK:
        return Sizes(cheetah_tasks.OBSERVATIONS, cheetah_tasks.ACTIONS)
    if sequence.benchmark != "gym":
        return Sizes(12 if sequence.benchmark == "metaworld-v1" else 39, 4)
    found = {}
    for name in dict.fromkeys(task.env for task in sequence.tasks):
        with make_env(name) as env:
            found[name] = Sizes(gym.spaces.flatdim(env.observation_space), gym.spaces.flatdim(env.action_space))
    if len(set(found.values())) > 1:
        listing = "; ".join(f"{name} has {size.observation} and {size.action}" for name, size in found.items())
        raise UserError(f"All tasks need the same numbers of observation values and actions, but {listing}.")
    return next(iter(found.values()))


class EnvPool:
    """A sequence's environments by task index, built on demand. Only the latest `keep` stay in memory."""

    def __init__(self, sequence: Sequence, action_repeat: int, keep: int) -> None:
        self._sequence, self._action_repeat, self._keep = sequence, action_repeat, keep
        self._envs: dict[str, gym.Env] = {}

    def __getitem__(self, task: int) -> gym.Env:
        name = self._sequence.tasks[task].env
        if name not in self._envs:
            if len(self._envs) == self._keep:
                self._envs.pop(next(iter(self._envs))).close()
            self._envs[name] = benchmark_env(self._sequence.benchmark, name, self._action_repeat)
        return self._envs[name]
