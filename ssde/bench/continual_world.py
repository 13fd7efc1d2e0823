"""The time of a step of Continual World's tasks, against that of its physics alone."""

from collections.abc import Callable
from typing import Any

import gymnasium as gym
import mujoco
import numpy as np

from ssde.bench.timing import in_turns
from ssde.envs.continual_world import EPISODE_STEPS, SUBSTEPS
from ssde.envs.tasks import TASKS


def measure_tasks(turns: int = 31) -> dict[str, Any]:
    """An episode of random actions through `gymnasium.make`, and the same motion with nothing but `mj_step`."""
    seconds = {task: in_turns(_episodes(task), turns) for task in TASKS}
    each = {task: {side: time / EPISODE_STEPS for side, time in both.items()} for task, both in seconds.items()}
    return {"step_over_physics": max(both["step"] / both["physics"] for both in each.values()), "by_task": each}


def _episodes(task: str) -> dict[str, Callable[[], object]]:
    env = gym.make(f"ContinualWorld/{task}-v1")
    simulator: Any = env.unwrapped
    model, data = simulator.model, simulator.data
    actions, controls = np.random.default_rng(0).uniform(-1, 1, (EPISODE_STEPS, 4)).astype(np.float32), []
    env.reset(seed=0)
    for action in actions:
        env.step(action)
        controls.append([*data.mocap_pos[0].tolist(), *data.ctrl.tolist()])
    target, motors = data.mocap_pos[0].data, data.ctrl.data

    def physics() -> None:
        env.reset(seed=0)
        for target[0], target[1], target[2], motors[0], motors[1] in controls:
            mujoco.mj_step(model, data, SUBSTEPS)

    return {"step": lambda: [env.reset(seed=0), *map(env.step, actions)], "physics": physics}
