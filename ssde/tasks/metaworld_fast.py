"""A faster subclass of a Meta-World task, with the same observations, rewards and success.

The physics and the task's own reward code run as they are. What goes is overhead: array functions on
single numbers, Python loops over contacts, a second search for the same contacts, and the settling of an arm that is
about to be reset again.
"""

import math
from functools import cache
from types import FunctionType, SimpleNamespace
from typing import Any

import mujoco
import numpy as np
from metaworld.sawyer_xyz_env import SawyerXYZEnv
from metaworld.utils import reward_utils

from ssde.tasks.descriptions import CW10
from ssde.tasks.metaworld_tasks import EASY10

FAST_TASKS = frozenset({*CW10, *EASY10})
"""The tasks that the tests hold equal to the stock simulator."""

_STATE = mujoco.mjtState.mjSTATE_INTEGRATION
_POSITION_STAGE = int(mujoco.mjtStage.mjSTAGE_POS)


def _tolerance(
    x: float, bounds: tuple[float, float] = (0.0, 0.0), margin: float = 0.0, sigmoid: Any = "gaussian"
) -> float:
    """1 within the bounds, falling to a tenth at `margin` from them."""
    if margin <= 0 or sigmoid not in ("gaussian", "long_tail"):
        return reward_utils.tolerance(x, bounds, margin, sigmoid)
    distance = float(max(bounds[0] - x, x - bounds[1], 0.0) / margin)
    return 1 / (1 + 9 * distance * distance) if sigmoid == "long_tail" else 0.1 ** (distance * distance)


class _Rotation:
    """`Rotation.from_matrix(m).as_quat()` for one exact rotation matrix."""

    def __init__(self, matrix: np.ndarray) -> None:
        self.matrix = matrix.ravel()

    @classmethod
    def from_matrix(cls, matrix: np.ndarray) -> "_Rotation":
        return cls(matrix)

    def as_quat(self) -> np.ndarray:
        quaternion = np.empty(4)
        mujoco.mju_mat2Quat(quaternion, self.matrix)
        quaternion = quaternion[[1, 2, 3, 0]]
        # Of q and -q, SciPy returns the one whose largest component is positive.
        xx, yy, zz = self.matrix[::4].tolist()
        sizes = [xx, yy, zz, xx + yy + zz]
        return quaternion * math.copysign(1.0, quaternion[sizes.index(max(sizes))])


_QUICKER = {"Rotation": _Rotation, "reward_utils": SimpleNamespace(**vars(reward_utils) | {"tolerance": _tolerance})}


def _with_quicker_helpers(function: Any) -> FunctionType:
    """The same code, finding our helpers in a private copy of its globals. The library is untouched."""
    names = function.__globals__ | _QUICKER
    return FunctionType(function.__code__, names, function.__name__, function.__defaults__, function.__closure__)


class _Fast(SawyerXYZEnv):
    _settled: tuple[bytes, np.ndarray] | None = None
    _contacts_known = False
    """Nothing has moved since the last `mj_forward` but the hand's target, which touches nothing."""

    def hold(self, action: np.ndarray, steps: int) -> tuple[np.ndarray, float, dict[str, Any]]:
        """Apply `action` for `steps` control steps, and observe after the last."""
        model, data = self.model, self.data
        target, move = data.mocap_pos[0], action[:3] * self.action_scale
        data.ctrl[:] = action[3], -action[3]
        for _ in range(steps):
            np.minimum(np.maximum(target + move, self.mocap_low), self.mocap_high, out=target)
            data.mocap_quat[0] = 1, 0, 1, 0
            if self._contacts_known:
                self._step_with_known_contacts()
            mujoco.mj_step(model, data, self.frame_skip - self._contacts_known)
            mujoco.mj_forward(model, data)  # it also warms the solver's start, so it cannot be left out
            self._contacts_known = True
        space = self.sawyer_observation_space
        observation = np.minimum(np.maximum(self._get_obs(), space.low), space.high)
        return observation, *self.evaluate_state(observation, action)

    def _step_with_known_contacts(self) -> None:
        """`mj_step`, bit for bit, without finding the contacts and the inertia again."""
        model, data = self.model, self.data
        mujoco.mj_kinematics(model, data)
        mujoco.mj_makeConstraint(model, data)
        mujoco.mj_forwardSkip(model, data, _POSITION_STAGE, True)
        mujoco.mj_Euler(model, data)

    def _get_obs(self) -> np.ndarray:
        earlier, self._prev_obs = self._prev_obs, self._get_curr_obs_combined_no_goal()
        return np.concatenate([self._prev_obs, earlier, self._get_pos_goal()])

    def _get_curr_obs_combined_no_goal(self) -> np.ndarray:
        body = self.data.body
        frame = np.zeros(18)
        frame[:3] = body("hand").xpos
        frame[3] = min(math.dist(body("rightclaw").xpos, body("leftclaw").xpos) / 0.1, 1.0)
        positions, rotations = self._get_pos_objects(), self._get_quat_objects()
        frame[4:7], frame[7:11] = positions[:3], rotations[:4]
        if len(positions) > 3:
            frame[11:14], frame[14:18] = positions[3:], rotations[4:]
        return frame

    @property
    def touching_main_object(self) -> bool:
        """In these tasks it feeds only a diagnostic that the wrapper drops."""
        return False

    def do_simulation(self, ctrl: Any, n_frames: int) -> None:
        self.data.ctrl[:] = ctrl
        mujoco.mj_step(self.model, self.data, n_frames)

    def _reset_hand(self, steps: int = 50) -> None:
        """A reset builds the scene, clears the physics and builds it again: only the last needs to settle."""
        self._contacts_known = False
        if self.data.time > 0:
            super()._reset_hand(0)
            return
        scene = self.model.body_pos.tobytes()
        if self._settled is None or self._settled[0] != scene:
            mujoco.mj_resetData(self.model, self.data)  # a new simulator's clock is at 0 too, but it is not clear
            super()._reset_hand(steps - 1)
            self._settled = scene, np.empty(mujoco.mj_stateSize(self.model, _STATE))
            mujoco.mj_getState(self.model, self.data, self._settled[1], _STATE)
        else:
            mujoco.mj_setState(self.model, self.data, self._settled[1], _STATE)
        super()._reset_hand(1)


@cache
def fast_class(stock: type) -> type:
    """The fast subclass of the task class `stock`."""
    names = ("compute_reward", "_gripper_caging_reward", "_get_quat_objects")
    members = {name: _with_quicker_helpers(getattr(stock, name)) for name in names}
    return type(f"Fast{stock.__name__}", (stock, _Fast), members)
