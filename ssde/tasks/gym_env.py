"""Any Gymnasium environment with continuous actions, in the form that the collector expects."""

import math
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.wrappers import FlattenObservation, TimeLimit

from ssde.errors import RunError, UserError

DEFAULT_TIME_LIMIT = 1000
WIDEST_ACTION = 1e6


class GymEnv(gym.Wrapper):
    """An environment, or its id, with flat observations, actions in [-1, 1] and episodes that end.

    `info` gives `steps`. If the environment reports `success` or `is_success`, it also gives `success`, the latest
    flag, and `success_any`, whether the flag has been on at any step of the episode.
    """

    def __init__(self, env_id: str | gym.Env, action_repeat: int = 1, /, **arguments: Any) -> None:
        self.name = f"gym:{env_id}" if isinstance(env_id, str) else type(env_id.unwrapped).__name__
        try:
            env = gym.make(env_id, **{"disable_env_checker": True} | arguments) if isinstance(env_id, str) else env_id
        except Exception as error:
            lacks_one = isinstance(error, TypeError) and "required" in str(error)
            advice = " Give its arguments under kwargs: in the task file." * lacks_one
            reason = f"{type(error).__name__}: {str(error).partition(' was raised from')[0]}"
            raise UserError(
                f"Gymnasium cannot make {env_id!r}: {' '.join(reason.split()).rstrip('.')}.{advice}"
            ) from None
        for space in ("action_space", "observation_space"):
            if not isinstance(getattr(env.unwrapped, space, None), gym.Space):
                raise UserError(f"{self.name} has no {space}.")
        actions = env.action_space
        if not isinstance(actions, gym.spaces.Box) or not actions.is_bounded() or actions.dtype.kind != "f":
            raise UserError(f"{self.name} has the actions {actions}. SAC needs continuous actions with bounds.")
        if max(np.abs(actions.low).max(), np.abs(actions.high).max()) > WIDEST_ACTION:
            raise UserError(f"{self.name} has the actions {actions}, too wide to scale to. Give it their real bounds.")
        if not env.observation_space.is_np_flattenable:
            raise UserError(f"{self.name} has observations of no fixed size: {env.observation_space}.")
        self.has_own_limit = env.spec is not None and env.spec.max_episode_steps is not None
        if not self.has_own_limit:
            env = TimeLimit(env, DEFAULT_TIME_LIMIT)
        super().__init__(FlattenObservation(env))
        self._actions, self._action_repeat = actions, action_repeat
        self.action_space = gym.spaces.Box(-1.0, 1.0, (actions.low.size,), np.float32)
        self._best_flag, self._steps = 0.0, 0

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[np.ndarray, dict[str, Any]]:
        self._best_flag, self._steps = 0.0, 0
        observation, info = super().reset(seed=seed, options=options)
        if not isinstance(info, dict):
            raise self._fault("no info from reset, which must return (observation, info),")
        self._check(observation, 0.0)
        return observation, info

    def step(self, action: Any) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        low, high = self._actions.low, self._actions.high
        action = np.clip(low + (np.reshape(action, low.shape) + 1) / 2 * (high - low), low, high).astype(low.dtype)
        total, outcome = 0.0, dict[str, Any](steps=0)
        while outcome["steps"] < self._action_repeat:
            observation, reward, terminated, truncated, info = self.env.step(action)
            reward, self._steps = np.asarray(reward, float).item(), self._steps + 1
            self._check(observation, reward)
            total += reward
            outcome["steps"] += 1
            if (success := info.get("success", info.get("is_success"))) is not None:
                if not 0 <= (success := np.asarray(success, float).item()) <= 1:
                    raise self._fault(f"the success flag {success}, which is not from 0 to 1,")
                self._best_flag = max(self._best_flag, success)
                outcome |= {"success": success, "success_any": self._best_flag}
            if terminated or truncated:
                break
        return observation, total, terminated, truncated, outcome

    def _check(self, observation: np.ndarray, reward: float) -> None:
        if observation.shape != self.observation_space.shape:
            raise self._fault(
                f"{observation.size} observation values, not the {self.observation_space} that it declares,"
            )
        if not np.isfinite(observation).all():
            raise self._fault("an observation with NaN or infinity")
        if not math.isfinite(reward):
            raise self._fault("a reward that is NaN or infinite")

    def _fault(self, what: str) -> RunError:
        return RunError(f"{self.name} gave {what} at step {self._steps} of an episode.")
