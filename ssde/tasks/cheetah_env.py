"""One cheetah as a Gymnasium environment, for a user's own code. Training steps many at once instead."""

from typing import Any

import gymnasium as gym
import jax
import numpy as np

from ssde.tasks import cheetah
from ssde.tasks.cheetah_tasks import ACTIONS, EPISODE_STEPS, OBSERVATIONS

_begin, _step = jax.jit(cheetah.begin), jax.jit(cheetah.step, static_argnames="repeat")


class CheetahEnv(gym.Env):
    """`info` gives `steps`, and the `metres` gained in them."""

    def __init__(self, name: str, action_repeat: int = 1) -> None:
        self.observation_space = gym.spaces.Box(-np.inf, np.inf, (OBSERVATIONS,), np.float32)
        self.action_space = gym.spaces.Box(-1.0, 1.0, (ACTIONS,), np.float32)
        self._world, self._repeat, self._steps = cheetah.world(name), action_repeat, 0
        self.state: cheetah.State = None

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[np.ndarray, dict]:
        """`options={"start": [positions, velocities]}` gives the start, with nine values in each."""
        super().reset(seed=seed)
        start = (options or {}).get("start", cheetah.draw_start(self.np_random))
        self.state, self._steps = _begin(self._world, np.asarray(start, np.float32)), 0
        return np.array(cheetah.observe(self._world, self.state)), {}

    def step(self, action: Any) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        if self.state is None:
            raise gym.error.ResetNeeded("Call reset before step.")
        action = np.clip(np.asarray(action, np.float32), -1, 1)
        self.state, reward, gained = _step(self._world, self.state, action, repeat=self._repeat)
        self._steps += self._repeat
        info = {"steps": self._repeat, "metres": float(gained)}
        observation = np.array(cheetah.observe(self._world, self.state))
        return observation, float(reward), False, self._steps >= EPISODE_STEPS, info
