"""Meta-World 3 under the Continual World protocol."""

from typing import Any

import gymnasium as gym
import numpy as np
from metaworld.env_dict import ALL_V3_ENVIRONMENTS

from ssde.tasks.metaworld_fast import FAST_TASKS, fast_class
from ssde.tasks.metaworld_repairs import repaired

EPISODE_STEPS = 200
_FRAME = 18
_V1_VALUES = np.r_[0:3, 4:7, 11:14, 36:39]  # hand, two objects, goal


class ContinualWorldEnv(gym.Env):
    """A task with a visible goal, a new start and goal each episode, and 200 steps that success does not end.

    With `action_repeat` above 1, a step holds its action and observes once, at the end. The reward is
    the last one times the steps held, and the observation's earlier frame is the previous decision's.
    `info` gives `steps`, the simulator steps taken; `success`, the task's flag after the last of them; and
    `success_any`, whether that flag has been on at any step of the episode.
    """

    evaluating = True
    """Look at the success flag within a held action too. Training turns this off, since it reads no flag."""

    def __init__(self, task: str, reward_version: str = "v2", action_repeat: int = 1, fast: bool = True) -> None:
        self._fast = fast and task in FAST_TASKS
        kind: Any = ALL_V3_ENVIRONMENTS[f"{task}-v3"]
        if self._fast:
            kind = fast_class(kind)
        if reward_version == "v1":
            kind = repaired(task, kind)
        self.simulator = simulator = kind(reward_function_version=reward_version)
        simulator._set_task_called = True
        simulator.seeded_rand_vec = True
        simulator._partially_observable = False
        del simulator.sawyer_observation_space  # its cached bounds would clip the goal to zero
        simulator.model.vis.global_.bvactive = 0  # a viewer's flags, which every step of the physics would clear

        self._action_repeat = action_repeat
        self._shown = _V1_VALUES if reward_version == "v1" else np.arange(39)
        self._steps, self._succeeded = EPISODE_STEPS, False
        self._frame = np.zeros(_FRAME)
        self.action_space = gym.spaces.Box(-1.0, 1.0, (4,), np.float32)
        self.observation_space = gym.spaces.Box(-np.inf, np.inf, self._shown.shape, np.float64)

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[np.ndarray, dict[str, Any]]:
        super().reset(seed=seed)
        simulator = self.simulator
        # Draw one start and freeze it. `reset` builds the scene twice, and two draws leave it inconsistent.
        simulator.np_random = self.np_random
        simulator._freeze_rand_vec = False
        simulator.reset_model()
        simulator._freeze_rand_vec = True
        observation, _ = simulator.reset()
        self._steps, self._frame, self._succeeded = 0, observation[:_FRAME], False
        return observation[self._shown], {}

    def step(self, action: Any) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        steps = min(self._action_repeat, EPISODE_STEPS - self._steps)
        if steps == 0:
            raise gym.error.ResetNeeded("Call reset() to begin an episode.")
        action = np.minimum(np.maximum(action, -1), 1)
        at_once = self._fast and (self._succeeded or not self.evaluating)
        for count in [steps] if at_once else [1] * steps:
            if self._fast:
                observation, reward, info = self.simulator.hold(action, count)
            else:
                observation, reward, _, _, info = self.simulator.step(action)
            self._succeeded |= bool(info["success"])
        if steps > 1:
            observation[_FRAME : 2 * _FRAME] = self._frame
        self._steps, self._frame = self._steps + steps, observation[:_FRAME]
        outcome = {"success": float(info["success"]), "success_any": float(self._succeeded), "steps": steps}
        return observation[self._shown], float(reward) * steps, False, self._steps == EPISODE_STEPS, outcome

    def close(self) -> None:
        """Free the simulator now. It refers to itself, and holds far more memory than the collector can see."""
        vars(self.simulator).clear()
