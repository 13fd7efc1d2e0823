"""Rolling out episodes, and a policy's score over them."""

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ssde.nn.policy import Policy
from ssde.seeds import stream

if TYPE_CHECKING:
    import gymnasium as gym


class Episode(NamedTuple):
    observations: np.ndarray
    """One more than there are actions."""
    actions: np.ndarray
    rewards: np.ndarray
    successes: np.ndarray
    """The flag at each decision's end. NaN where the environment has none."""
    terminated: bool
    steps: int
    """Simulator steps."""
    speed: float = math.nan
    """In metres a second, where the task is to run."""
    succeeded: bool = False
    """The flag was on at some step, which may lie within a held action."""


class Score(NamedTuple):
    episodes: int
    success_any: float
    success_last: float
    mean_return: float
    speed: float


def roll_out(
    env: "gym.Env", act: Callable[[np.ndarray], np.ndarray], rng: np.random.Generator, limit: float = math.inf
) -> Episode:
    """One episode from a start drawn with `rng`, cut short once it has taken `limit` steps."""
    observations = [np.array(env.reset(seed=int(rng.integers(2**31)))[0])]
    actions, rewards, successes = [], [], []
    steps, terminated, truncated, succeeded = 0, False, False, False
    while not (terminated or truncated or steps >= limit):
        actions.append(act(observations[-1]))
        observation, reward, terminated, truncated, info = env.step(actions[-1])
        observations.append(np.array(observation))
        rewards.append(reward)
        successes.append(info.get("success", math.nan))
        succeeded |= info.get("success_any") == 1
        steps += info["steps"]
    columns = np.array(observations), np.array(actions), np.array(rewards), np.array(successes)
    return Episode(*columns, bool(terminated), steps, succeeded=succeeded)


def sampler(env: "gym.Env", policies: Sequence[Policy], rng: np.random.Generator) -> Callable[[np.ndarray], np.ndarray]:
    """Sampled actions, each from one of the policies; uniform ones if there is no policy."""
    if not policies:
        return lambda _: rng.uniform(-1, 1, env.action_space.shape).astype(np.float32)
    if len(policies) == 1:
        return lambda observation: policies[0].act(observation, rng)
    return lambda observation: policies[int(rng.integers(len(policies)))].act(observation, rng)


def evaluation_episode(
    env: "gym.Env", policy: Policy | None, seed: int, task: int, number: int, sampled: bool
) -> Episode:
    """Episode `number` of a task's evaluation. It starts alike each time, and for every method."""
    rng = stream(seed, "evaluation", task, number)
    if policy is None:
        return roll_out(env, sampler(env, [], rng), rng)
    return roll_out(env, lambda observation: policy.act(observation, rng if sampled else None), rng)


def score(episodes: list[Episode]) -> Score:
    any_step = [episode.succeeded or np.fmax.reduce(episode.successes) for episode in episodes]
    last_step = [episode.successes[-1] for episode in episodes]
    if not np.isnan(any_step).all():  # some environments give the flag only when it is on
        any_step, last_step = np.nan_to_num([any_step, last_step]).tolist()
    returns = [episode.rewards.sum() for episode in episodes]
    speeds = [episode.speed for episode in episodes]
    return Score(len(episodes), *(float(np.mean(values)) for values in (any_step, last_step, returns, speeds)))
