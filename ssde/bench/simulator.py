"""The time of a Meta-World step, ours against the library's and against EnvPool's in C++."""

import pickle
from collections.abc import Callable
from typing import Any

import numpy as np
from metaworld.env_dict import ALL_V3_ENVIRONMENTS
from metaworld.types import Task

from ssde.bench.timing import in_turns
from ssde.errors import UserError
from ssde.tasks.metaworld import EPISODE_STEPS, ContinualWorldEnv


def stock_env(task: str, reward_version: str = "v2") -> Any:
    return ALL_V3_ENVIRONMENTS[f"{task}-v3"](reward_function_version=reward_version)


def reset_like(stock: Any, ours: ContinualWorldEnv) -> np.ndarray:
    """Reset the library's environment to our latest start, by the library's own means."""
    start = {"env_cls": type(stock), "rand_vec": ours.simulator._last_rand_vec, "partially_observable": False}
    stock.set_task(Task("", pickle.dumps(start)))
    return stock.reset()[0]


def measure_steps(tasks: list[str], turns: int = 7, with_envpool: bool = False) -> dict[str, Any]:
    """Whole episodes with their reset, one simulator step for each random action."""
    seconds = {task: in_turns(_episodes(task, with_envpool), turns) for task in tasks}
    each = {task: {side: time / EPISODE_STEPS for side, time in both.items()} for task, both in seconds.items()}
    means = {side: float(np.mean([both[side] for both in each.values()])) for side in each[tasks[0]]}
    return {"env_over_stock": means["stock"] / means["ours"], "step_seconds": means, "step_seconds_by_task": each}


def _episodes(task: str, with_envpool: bool) -> dict[str, Callable[[], object]]:
    ours, stock = ContinualWorldEnv(task), stock_env(task)
    actions = np.random.default_rng(0).uniform(-1, 1, (EPISODE_STEPS, 4)).astype(np.float32)
    ours.reset(seed=0)
    sides: dict[str, Callable[[], object]] = {
        "ours": lambda: [ours.reset(), *map(ours.step, actions)],
        "stock": lambda: [reset_like(stock, ours), *map(stock.step, actions)],
    }
    if with_envpool:
        pool = _envpool(task)
        sides["envpool"] = lambda: [pool.reset(), *map(pool.step, actions[:, None])]
    return sides


def _envpool(task: str) -> Any:
    """One environment on one thread, since a run has one core and runs one episode at a time."""
    try:
        import envpool
    except ImportError:
        raise UserError("This benchmark needs EnvPool. In the project's folder run: pip install '.[peer]'") from None
    name = f"MetaWorld/{task.title().replace('-', '')}-v3"
    return envpool.make_gymnasium(name, num_envs=1, num_threads=1, partially_observable=False)
