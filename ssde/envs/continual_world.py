"""One of Continual World's tasks as a Gymnasium environment."""

import math
from typing import Any, Self

import gymnasium as gym
import mujoco
import numpy as np

from ssde.envs.rendering import Camera
from ssde.envs.scene import build_model
from ssde.envs.tasks import TASKS, Place
from ssde.errors import UserError, unknown

EPISODE_STEPS, SUBSTEPS = 200, 5
ARM_JOINTS = 9
_NO_OBJECT = [0.0, 0.0, 0.0]


class ContinualWorld(gym.Env):
    """200 steps that success does not end, from a new start and goal each episode.

    An observation is the positions of the hand, the object, a second object or zeros, and the goal. An action moves
    the hand's target by up to 1 cm along each axis, and closes the fingers if its last value is positive. With
    `action_repeat`, a step holds its action and sums the rewards. `info` gives `steps`, the control steps taken;
    `success`, the task's flag after the last of them; and `success_any`, whether it has been on in this episode.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 80}

    def __init__(self, task: str, action_repeat: int = 1, render_mode: str | None = None) -> None:
        if task not in TASKS:
            raise unknown("task", task, TASKS)
        if not isinstance(action_repeat, int) or action_repeat < 1:
            raise UserError(f"action_repeat must be a whole number of at least 1, not {action_repeat!r}.")
        self.task, self.action_repeat, self.render_mode = TASKS[task], action_repeat, render_mode
        self.model = build_model(task)
        self.data = mujoco.MjData(self.model)
        self.action_space = gym.spaces.Box(-1.0, 1.0, (4,), np.float32)
        self.observation_space = gym.spaces.Box(-np.inf, np.inf, (12,), np.float64)
        self.metadata = self.metadata | {"render_fps": 80 / action_repeat}
        self._sites, self._target, self._motors = self.data.site_xpos, self.data.mocap_pos[0].data, self.data.ctrl.data
        self._steps, self._succeeded = EPISODE_STEPS, False
        self._camera: Camera | None = None

    @property
    def simulator(self) -> Self:
        """What has the `model` and the `data`, as in the wrapper of Meta-World 3."""
        return self

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[np.ndarray, dict[str, Any]]:
        """`options={"draw": [...]}` chooses the start: the six numbers of the points u and v."""
        super().reset(seed=seed)
        model, data, task = self.model, self.data, self.task
        points = self._draw((options or {}).get("draw"))

        def position(place: Place) -> np.ndarray:
            return np.add(0 if place.point is None else points[place.point], place.offset)

        mujoco.mj_resetData(model, data)
        # The original let the arm settle for too short a time, so an episode starts with it in motion.
        data.qpos[:ARM_JOINTS], data.qvel[:ARM_JOINTS] = model.numeric("arm_qpos").data, model.numeric("arm_qvel").data
        data.qpos[model.nq - len(task.slides) :] = task.slides
        data.mocap_pos[0], data.mocap_quat[0] = (0, 0.6, 0.2), (math.sqrt(0.5), 0, math.sqrt(0.5), 0)
        for name, place in task.bodies.items():
            body = model.body(name)
            is_free = body.dofnum[0] == 6
            (data.qpos[ARM_JOINTS : ARM_JOINTS + 3] if is_free else body.pos)[:] = position(place)
        model.site("goal").pos = position(task.goal)
        mujoco.mj_forward(model, data)
        goal, hand, _, _, *objects = self._sites.tolist()
        self._steps, self._succeeded, self._reward = 0, False, task.reward(objects[0], goal)
        return self._observation(hand, objects, goal), {}

    def step(self, action: Any) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        steps = min(self.action_repeat, EPISODE_STEPS - self._steps)
        if steps == 0:
            raise gym.error.ResetNeeded("Call reset() to begin an episode.")
        values = np.asarray(action, float)
        if values.shape != (4,) or math.isnan(sum(numbers := values.tolist())):
            raise UserError(f"An action is four numbers from -1 to 1, not {action!r}.")
        dx, dy, dz, grip = [-1.0 if value < -1 else 1.0 if value > 1 else value for value in numbers]
        target, (least_x, least_y, least_z), total = self._target, self.task.lowest_target, 0.0
        self._motors[0], self._motors[1] = grip, -grip
        for _ in range(steps):
            target[0] = min(max(target[0] + dx / 100, least_x), 0.5)
            target[1] = min(max(target[1] + dy / 100, least_y), 1.0)
            target[2] = min(max(target[2] + dz / 100, least_z), 0.5)
            mujoco.mj_step(self.model, self.data, SUBSTEPS)
            # As in the original, positions are not refreshed, so they are those before the last substep.
            goal, hand, right, left, *objects = self._sites.tolist()
            between = (left[0] + right[0]) / 2, (left[1] + right[1]) / 2, (left[2] + right[2]) / 2
            reward, success = self._reward(left if self.task.left_finger_only else between, objects, grip)
            total += reward
            self._succeeded |= success
        self._steps += steps
        info = {"success": float(success), "success_any": float(self._succeeded), "steps": steps}
        return self._observation(hand, objects, goal), total, False, self._steps == EPISODE_STEPS, info

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        self._camera = self._camera or Camera(self.model)
        return self._camera.picture(self.data)

    def close(self) -> None:
        if self._camera:
            self._camera.close()
        self._camera = None

    def _observation(self, hand: list[float], objects: list[list[float]], goal: list[float]) -> np.ndarray:
        return np.array(hand + objects[0] + (objects[1] if self.task.shows_second else _NO_OBJECT) + goal)

    def _draw(self, chosen: Any) -> np.ndarray:
        """The points u and v. A coordinate that the task fixes keeps its value, whatever is chosen."""
        low, high = np.array([np.broadcast_to(each, 2) for each in self.task.u + self.task.v], float).T
        if chosen is not None:
            if np.shape(chosen) != (6,) or np.asarray(chosen).dtype.kind not in "fiu" or not np.isfinite(chosen).all():
                raise UserError(f"A draw is six finite numbers, the points u and v, not {chosen!r}.")
            return np.where(low == high, low, chosen).reshape(2, 3)
        while True:
            points = np.reshape(self.np_random.uniform(low, high), (2, 3))
            if math.dist(*points[:, :2]) >= self.task.apart:
                return points
