"""Faults of Meta-World 3 under its v1 rewards, which were written for other scenes and another observation."""

from typing import Any

import mujoco
import numpy as np


def repaired(task: str, stock: type) -> type:
    """The task's class, or a subclass without its fault."""
    return type(f"Repaired{stock.__name__}", (_REPAIRS[task], stock), {}) if task in _REPAIRS else stock


class _OldLayout:
    """An observation in which values 6 to 8 are the second object, as they were in 2020."""

    def __init__(self, observation: np.ndarray) -> None:
        self.observation = observation

    def __getitem__(self, index: Any) -> Any:
        return self.observation[slice(11, 14) if index == slice(6, 9) else index]


class _Stick:
    """The reward looks for the cup where the observation no longer has it."""

    def compute_reward(self: Any, action: np.ndarray, observation: np.ndarray) -> Any:
        return super().compute_reward(action, _OldLayout(observation))  # type: ignore[misc]


class _Hammer:
    """The reward reads a site that is now fixed to the box, so driving the nail would earn nothing."""

    def compute_reward(self: Any, action: np.ndarray, observation: np.ndarray) -> Any:
        head = self.data.site("nailHead").xpos
        fixed = head[1]
        head[1] += self.data.joint("NailSlideJoint").qpos[0]
        result = super().compute_reward(action, observation)  # type: ignore[misc]
        head[1] = fixed
        return result


class _WindowClose:
    """The first observation is read before the window has been opened."""

    def reset_model(self: Any) -> np.ndarray:
        super().reset_model()  # type: ignore[misc]
        mujoco.mj_kinematics(self.model, self.data)
        return self._get_obs()


_REPAIRS = {"stick-pull": _Stick, "stick-push": _Stick, "hammer": _Hammer, "window-close": _WindowClose}
