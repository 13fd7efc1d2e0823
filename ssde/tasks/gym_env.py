"""The Gymnasium benchmark: any environments with continuous actions."""

from collections.abc import Sequence
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.wrappers import FlattenObservation, TimeLimit

from ssde.errors import UserError
from ssde.tasks.benchmark import Benchmark

DEFAULT_TIME_LIMIT = 1000


class GymEnv(gym.Wrapper):
    """An environment, or its id, with flat observations, actions in [-1, 1] and episodes that end.

    `info` gives `steps`. If the environment reports `success` or `is_success`, it also gives `success`, the latest
    flag, and `success_any`, whether the flag has been on at any step of the episode.
    """

    def __init__(self, env_id: str | gym.Env, action_repeat: int = 1, **arguments: Any) -> None:
        try:
            env = gym.make(env_id, **arguments) if isinstance(env_id, str) else env_id
        except (gym.error.Error, ImportError) as error:
            raise UserError(f"Gymnasium cannot make {env_id!r}: {error}") from None
        actions = env.action_space
        if not isinstance(actions, gym.spaces.Box) or not actions.is_bounded() or actions.dtype.kind != "f":
            raise UserError(f"gym:{env_id} has the actions {actions}. SAC needs continuous actions with bounds.")
        if not env.observation_space.is_np_flattenable:
            raise UserError(f"gym:{env_id} has observations of no fixed size: {env.observation_space}.")
        if env.spec is None or env.spec.max_episode_steps is None:
            env = TimeLimit(env, DEFAULT_TIME_LIMIT)
        super().__init__(FlattenObservation(env))
        self._actions, self._action_repeat = actions, action_repeat
        self.action_space = gym.spaces.Box(-1.0, 1.0, (actions.low.size,), np.float32)
        self._best_flag = 0.0

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[np.ndarray, dict[str, Any]]:
        self._best_flag = 0.0
        return super().reset(seed=seed, options=options)

    def step(self, action: Any) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        low, high = self._actions.low, self._actions.high
        action = np.clip(low + (np.reshape(action, low.shape) + 1) / 2 * (high - low), low, high).astype(low.dtype)
        total, outcome = 0.0, dict[str, Any](steps=0)
        while outcome["steps"] < self._action_repeat:
            observation, reward, terminated, truncated, info = self.env.step(action)
            total += float(reward)
            outcome["steps"] += 1
            if (success := info.get("success", info.get("is_success"))) is not None:
                self._best_flag = max(self._best_flag, float(success))
                outcome |= {"success": float(success), "success_any": self._best_flag}
            if terminated or truncated:
                break
        return observation, total, terminated, truncated, outcome


class Gymnasium(Benchmark):
    """A task is `gym:ID`, or `gym:module:ID` where importing the module registers it."""

    name = "gym"
    prefix = "gym:"
    simulator = ("gymnasium",)

    def make_env(self, task: str, action_repeat: int) -> gym.Env:
        return GymEnv(task.removeprefix(self.prefix), action_repeat)

    def task_name(self, name: str) -> str:
        name = name.strip()
        return self.prefix + (name[len(self.prefix) :].strip() if name.lower().startswith(self.prefix) else name)

    def modules(self, tasks: Sequence[str]) -> list[str]:
        found = super().modules(tasks)
        for task in dict.fromkeys(tasks):
            with self.make_env(task, 1) as env:
                found += [kind.__module__ for kind in type(env.unwrapped).__mro__]
            found += task.split(":")[1:-1]
        return found
