"""The time of a Meta-World step, ours against the library's."""

import pickle
from collections.abc import Callable
from typing import Any

import numpy as np
from metaworld.env_dict import ALL_V3_ENVIRONMENTS
from metaworld.types import Task

from ssde.bench.timing import in_turns
from ssde.tasks.metaworld import EPISODE_STEPS, ContinualWorldEnv


def stock_env(task: str, reward_version: str = "v2") -> Any:
    return ALL_V3_ENVIRONMENTS[f"{task}-v3"](reward_function_version=reward_version)


def reset_like(stock: Any, ours: ContinualWorldEnv) -> np.ndarray:
    """Reset the library's environment to our latest start, by the library's own means."""
    start = {"env_cls": type(stock), "rand_vec": ours.simulator._last_rand_vec, "partially_observable": False}
    stock.set_task(Task("", pickle.dumps(start)))
    return stock.reset()[0]


def measure_steps(tasks: list[str], turns: int = 7) -> dict[str, Any]:
    """Whole episodes with their reset, one simulator step for each random action."""
    seconds = {task: in_turns(_episodes(task), turns) for task in tasks}
    each = {task: {side: time / EPISODE_STEPS for side, time in both.items()} for task, both in seconds.items()}
    means = {side: float(np.mean([both[side] for both in each.values()])) for side in ("ours", "stock")}
    return {"env_over_stock": means["stock"] / means["ours"], "step_seconds": means, "step_seconds_by_task": each}


def _episodes(task: str) -> dict[str, Callable[[], object]]:
    ours, stock = ContinualWorldEnv(task), stock_env(task)
    actions = np.random.default_rng(0).uniform(-1, 1, (EPISODE_STEPS, 4)).astype(np.float32)
    ours.reset(seed=0)
    return {
        "ours": lambda: [ours.reset(), *map(ours.step, actions)],
        "stock": lambda: [reset_like(stock, ours), *map(stock.step, actions)],
    }
