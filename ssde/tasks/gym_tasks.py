"""The Gymnasium benchmark: a user's own environments, named by their ids."""

import ast
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ssde.errors import RunError, UserError, warn
from ssde.tasks.benchmark import Benchmark
from ssde.tasks.episodes import roll_out, sampler
from ssde.tasks.gym_env import DEFAULT_TIME_LIMIT, GymEnv

TRIAL_STEPS = 20


class Gymnasium(Benchmark):
    """A task is `gym:ID`, or `gym:module:ID` where importing the module registers it.

    Its arguments are part of its name, as in `gym:Pendulum-v1(g=5.0)`, so that other arguments are another task.
    """

    name = "gym"
    prefix = "gym:"
    simulator = ("gymnasium",)

    def make_env(self, task: str, action_repeat: int) -> GymEnv:
        env_id, arguments = _parsed(task.removeprefix(self.prefix))
        return GymEnv(env_id, action_repeat, **arguments)

    def task_name(self, name: str) -> str:
        name = name.strip()
        return self.prefix + (name[len(self.prefix) :].strip() if name.lower().startswith(self.prefix) else name)

    def with_arguments(self, task: str, arguments: Mapping[str, Any]) -> str:
        env_id, earlier = _parsed(task)
        name = (
            f"{env_id}({', '.join(f'{key}={value!r}' for key, value in sorted((earlier | dict(arguments)).items()))})"
        )
        _parsed(name)
        return name

    def try_out(self, tasks: Sequence[str]) -> None:
        for task in dict.fromkeys(tasks):
            with self.make_env(task, 1) as env:
                first, second = _trial(env), _trial(env)
                if not env.has_own_limit:
                    warn(
                        f"{task} registers no time limit, so its episodes are cut at {DEFAULT_TIME_LIMIT:,} steps. "
                        "Set max_episode_steps for it in the task file."
                    )
            if not np.array_equal(first, second):
                warn(f"{task} ignores its seed, so a run will not repeat. Draw its random numbers from self.np_random.")

    def modules(self, tasks: Sequence[str]) -> list[str]:
        found = super().modules(tasks)
        for task in dict.fromkeys(tasks):
            with self.make_env(task, 1) as env:
                found += [kind.__module__ for kind in type(env.unwrapped).__mro__]
            found += _parsed(task)[0].split(":")[1:-1]
        return found


def _parsed(name: str) -> tuple[str, dict[str, Any]]:
    """The id and the arguments. They are read as literals, and never run."""
    env_id, bracket, rest = name.partition("(")
    try:
        call: Any = ast.parse(f"env({rest if bracket else ')'}", mode="eval").body
        if call.args:
            raise ValueError
        return env_id, {each.arg: ast.literal_eval(each.value) for each in call.keywords}
    except (SyntaxError, ValueError, AttributeError):
        raise UserError(
            f"The arguments of {name} must be named, and be finite numbers, text, lists or mappings."
        ) from None


def _trial(env: GymEnv) -> np.ndarray:
    """The observations and rewards of a few random steps, which are the same each time."""
    rng = np.random.default_rng(0)
    try:
        episode = roll_out(env, sampler(env, [], rng), rng, TRIAL_STEPS)
    except RunError as error:
        raise UserError(str(error)) from None
    except Exception as error:
        raise UserError(
            f"{env.name} fails in its first steps ({type(error).__name__}: {' '.join(str(error).split())}). "
            "reset(seed=, options=) must return (observation, info), and step(action) must return "
            "(observation, reward, terminated, truncated, info)."
        ) from None
    return np.append(episode.observations, episode.rewards)
