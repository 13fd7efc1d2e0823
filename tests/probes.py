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
    gym.register(name, lambda: kind(**arguments), max_episode_steps=1000, disable_env_checker=True)


register("Constant-v0", reward=lambda x, a: 1)
register("Observed-v0", reward=lambda x, a: x)
register("Delayed-v0", reward=lambda x, a: 1, length=2)
register("Endless-v0", reward=lambda x, a: 1, length=5, terminates=False)
register("Follow-v0", reward=lambda x, a: -((a - x) ** 2), length=10, flag=True)
register("Oppose-v0", reward=lambda x, a: -((a + x) ** 2), length=10, flag=True)
register("LongFollow-v0", reward=lambda x, a: -((a - x) ** 2), length=50, terminates=False, flag=True)
register("LongOppose-v0", reward=lambda x, a: -((a + x) ** 2), length=50, terminates=False, flag=True)
register("Wide-v0", reward=lambda x, a: 0, size=3)
register("Poison-v0", reward=lambda x, a: 1e38, length=10)
register("Dies-v0", Dies, reward=None)
register("Blink-v0", Blinks, reward=lambda x, a: 0, length=8)


class Flawed(Probe):
    """It follows Gymnasium's contract but for one `flaw`."""

    def __init__(self, flaw, Gain=1):
        super().__init__(lambda x, a: Gain, length=10)
        self.flaw = flaw
        if flaw == "wide actions":
            self.action_space = gym.spaces.Box(np.finfo(np.float32).min, np.finfo(np.float32).max, (1,))
        if flaw == "no space":
            del self.observation_space

    def reset(self, *, seed=None, options=None):
        result = super().reset(seed=None if self.flaw == "no seed" else seed)
        return result[0] if self.flaw == "old reset" else result

    def step(self, action):
        observation, reward, ended, _, info = super().step(action)
        results = {
            "old step": (observation, reward, ended, info),
            "short observation": (observation[:1], reward, ended, False, info),
            "nan observation": (observation * (np.nan if self.time == 7 else 1), reward, ended, False, info),
            "nan reward": (observation, np.nan, ended, False, info),
            "vector reward": (observation, np.ones(2), ended, False, info),
            "counted success": (observation, reward, ended, False, {"success": 2}),
            "array reward": (observation, np.float32([reward]), ended, False, {"success": np.array([True])}),
        }
        return results.get(self.flaw, (observation, reward, ended, False, info))


class EndsOnSuccess(Probe):
    def __init__(self, always):
        super().__init__(lambda x, a: 0, length=3)
        self.always = always

    def step(self, action):
        observation, reward, ended, _, _ = super().step(action)
        won = bool(self.x > 0.6)
        return observation, reward, ended or won, False, {"is_success": won} if won or self.always else {}


class FailsLate(Probe):
    """Its reward turns to NaN once it has taken more steps than any trial."""

    taken = 0

    def step(self, action):
        self.taken += 1
        observation, _, *rest = super().step(action)
        return observation, np.nan if self.taken > 50 else 0.0, *rest


gym.register("Flawed-v0", Flawed, max_episode_steps=10)
gym.register("EndsOnSuccess-v0", EndsOnSuccess, max_episode_steps=10)
gym.register("Unlimited-v0", Probe, kwargs={"reward": lambda x, a: 1, "length": 1440, "flag": True})
register("FailsLate-v0", FailsLate, reward=lambda x, a: 0, length=10)
