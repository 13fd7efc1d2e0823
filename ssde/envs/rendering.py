"""Pictures of the robot. Nothing else in the package needs a display or a GL library."""

import atexit
import os
import sys
import warnings
from ctypes.util import find_library
from functools import cache
from importlib import import_module
from typing import Any

import gymnasium as gym
import mujoco
import numpy as np

from ssde.errors import UserError

SIZE = 320
_FIX = "Install OSMesa (on Debian or Ubuntu: apt-get install libosmesa6), or set MUJOCO_GL=egl on a GPU."


@cache
def gl_context() -> Any:
    """One context for the process, or a `UserError` where nothing can render."""
    backend = os.environ.get("MUJOCO_GL") or _likely_backend()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")  # GLFW only warns when it has no display
            context = import_module(f"mujoco.{backend}").GLContext(SIZE, SIZE)
            context.make_current()
    except Exception as error:
        raise UserError(f"Nothing here can render ({backend}: {error}). {_FIX}") from None
    atexit.register(context.free)
    context.free = lambda: None  # its finaliser would call this once Python has unloaded the GL library
    return context


def _likely_backend() -> str:
    if sys.platform != "linux":
        return "cgl" if sys.platform == "darwin" else "glfw"
    if find_library("OSMesa"):
        return "osmesa"
    return "glfw" if os.environ.get("DISPLAY") else "egl"


class Camera:
    """A fixed view of the table."""

    def __init__(self, model: mujoco.MjModel) -> None:
        gl_context().make_current()
        model.vis.quality.offsamples = model.vis.quality.shadowsize = 0  # slow in software
        self._model, self._scene, self._view = model, mujoco.MjvScene(model, 1000), mujoco.MjvCamera()
        self._scene.flags[mujoco.mjtRndFlag.mjRND_SHADOW] = self._scene.flags[mujoco.mjtRndFlag.mjRND_REFLECTION] = 0
        self._view.lookat[:] = 0.0, 0.65, 0.1
        self._view.distance, self._view.azimuth, self._view.elevation = 1.15, 150, -28
        self._graphics = mujoco.MjrContext(model, mujoco.mjtFontScale.mjFONTSCALE_100)

    def picture(self, data: mujoco.MjData) -> np.ndarray:
        gl_context().make_current()
        mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, self._graphics)
        everything = mujoco.mjtCatBit.mjCAT_ALL
        mujoco.mjv_updateScene(self._model, data, mujoco.MjvOption(), None, self._view, everything, self._scene)
        area, pixels = mujoco.MjrRect(0, 0, SIZE, SIZE), np.empty((SIZE, SIZE, 3), np.uint8)
        mujoco.mjr_render(area, self._scene, self._graphics)
        mujoco.mjr_readPixels(pixels, None, area, self._graphics)
        return pixels[::-1].copy()

    def close(self) -> None:
        self._graphics.free()


class Filmed(gym.Wrapper):
    """An environment of the robot arm that adds a picture to `frames` every `every` simulator steps."""

    def __init__(self, env: gym.Env, every: int = 4) -> None:
        super().__init__(env)
        if not hasattr(env.unwrapped, "simulator"):
            raise UserError("Video is made for Continual World's and Meta-World's tasks only. Leave out --video.")
        self.frames: list[np.ndarray] = []
        self._simulator = env.unwrapped.simulator
        self._every, self._due, self._camera = every, 0, Camera(self._simulator.model)

    def reset(self, **arguments: Any) -> Any:
        result = self.env.reset(**arguments)
        self._due = 0
        return result

    def step(self, action: Any) -> Any:
        result = self.env.step(action)
        if self._due <= 0:
            self.frames.append(self._camera.picture(self._simulator.data))
            self._due += self._every
        self._due -= result[-1]["steps"]
        return result

    def close(self) -> None:
        self._camera.close()
        super().close()
