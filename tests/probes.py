"""Tiny environments whose values are known. Name one as `gym:tests.probes:NAME`."""

import os
import signal

import gymnasium as gym
import numpy as np


class Probe(gym.Env):
    """The observation is a fixed random number and the time left. `reward(x, action)` decides the rest."""

    def __init__(self, reward, length=1, terminates=True, flag=False, size=2):
        self.observation_space = gym.spaces.Box(-1, 1, (size,), np.float32)
        self.action_space = gym.spaces.Box(-2, 2, (1,), np.float32)
        self.reward, self.length, self.terminates, self.flag = reward, length, terminates, flag

    def observe(self):
        clock = 1 - self.time / self.length if self.terminates else 1
        return np.resize(np.float32([self.x, clock]), self.observation_space.shape)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.x, self.time = self.np_random.uniform(-1, 1), 0
        return self.observe(), {}

    def step(self, action):
        self.time += 1
        reward, ended = float(self.reward(self.x, action[0])), self.time == self.length
        info = {"is_success": reward > -0.1} if self.flag else {}
        return self.observe(), reward, ended and self.terminates, ended and not self.terminates, info


class Dies(Probe):
    """Kills its process in the middle of training, as a crash in a simulator would."""

    def step(self, action):
        os.kill(os.getpid(), signal.SIGKILL)


class Blinks(Probe):
    """It succeeds at its second step, and at no other."""

    def step(self, action):
        return *super().step(action)[:4], {"success": self.time == 2}


def register(name, kind=Probe, **arguments):
    gym.register(name, lambda: kind(**arguments), disable_env_checker=True)


register("Constant-v0", reward=lambda x, a: 1)
register("Observed-v0", reward=lambda x, a: x)
register("Delayed-v0", reward=lambda x, a: 1, length=2)
register("Endless-v0", reward=lambda x, a: 1, length=5, terminates=False)
register("Follow-v0", reward=lambda x, a: -((a - x) ** 2), length=10, flag=True)
register("Oppose-v0", reward=lambda x, a: -((a + x) ** 2), length=10, flag=True)
register("Wide-v0", reward=lambda x, a: 0, size=3)
register("Poison-v0", reward=lambda x, a: np.nan, length=10)
register("Dies-v0", Dies, reward=None)
register("Blink-v0", Blinks, reward=lambda x, a: 0, length=8)
