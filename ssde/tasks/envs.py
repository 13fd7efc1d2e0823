"""The benchmarks, and how a name finds its benchmark or its environment."""

import gymnasium as gym

from ssde.config.imports import import_subclass
from ssde.config.run_settings import Sequence
from ssde.errors import UserError, unknown
from ssde.tasks.benchmark import Benchmark, Sizes
from ssde.tasks.cheetah_tasks import Brax
from ssde.tasks.continual_world import ContinualWorld
from ssde.tasks.gym_tasks import Gymnasium
from ssde.tasks.metaworld_tasks import MetaWorld, MetaWorldV1

BENCHMARKS: dict[str, Benchmark] = {
    each.name: each for each in (ContinualWorld(), MetaWorld(), MetaWorldV1(), Brax(), Gymnasium())
}


def find_benchmark(name: str) -> Benchmark:
    """A built-in benchmark by its name, or a user's by `module:Class`."""
    if ":" in name:
        return import_subclass(name, Benchmark)()
    if name.lower() not in BENCHMARKS:
        raise unknown("benchmark", name, BENCHMARKS, "For your own, write module:Class.")
    return BENCHMARKS[name.lower()]


def benchmark_of(task: str, reward_version: str = "v2") -> Benchmark:
    """The benchmark whose prefix a task's name has. A name with none is Meta-World's."""
    if reward_version not in ("v1", "v2"):
        raise unknown("reward version", reward_version, ("v1", "v2"))
    prefixed = (each for each in BENCHMARKS.values() if each.prefix and task.strip().lower().startswith(each.prefix))
    return next(prefixed, BENCHMARKS[f"metaworld-{reward_version}"])


def make_env(name: str, seed: int | None = None, reward_version: str = "v2", action_repeat: int = 1) -> gym.Env:
    """`cw:NAME`, a task of Meta-World 3 under the same protocol, `halfcheetah:NAME`, or `gym:ID`.

    On Meta-World 3, `reward_version="v1"` gives the 2020 rewards and their 12 observation values.
    """
    benchmark = benchmark_of(str(name), reward_version)
    if action_repeat < 1:
        raise UserError(f"action_repeat must be at least 1, not {action_repeat}.")
    env = benchmark.make_env(benchmark.task_name(str(name)), action_repeat)
    if seed is not None:
        env.reset(seed=seed)
        env.action_space.seed(seed)
    return env


def sizes(sequence: Sequence) -> Sizes:
    return find_benchmark(sequence.benchmark).sizes(sequence.envs)
