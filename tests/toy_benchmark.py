"""A whole benchmark in one file: push a point to the left or to the right."""

import gymnasium as gym
import numpy as np

from ssde.tasks.benchmark import Benchmark
from ssde.tasks.gym_env import GymEnv


class Line(gym.Env):
    observation_space = gym.spaces.Box(-np.inf, np.inf, (1,), np.float32)
    action_space = gym.spaces.Box(-1, 1, (1,), np.float32)

    def __init__(self, direction):
        self.direction = direction

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.x, self.time = self.np_random.uniform(-1, 1, 1).astype(np.float32), 0
        return self.x, {}

    def step(self, action):
        self.x, self.time = self.x + action, self.time + 1
        reward = self.direction * float(action[0])
        return self.x, reward, False, self.time == 10, {"success": self.direction * self.x[0] > 2}


class Lines(Benchmark):
    def make_env(self, task, action_repeat):
        return GymEnv(Line({"left": -1, "right": 1}[task]), action_repeat)
