"""The Gymnasium benchmark: a user's own environments, named by their ids."""

import ast
import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ssde.errors import RunError, UserError, warn
from ssde.tasks.benchmark import Benchmark
from ssde.tasks.data_files import named_in, opened
from ssde.tasks.episodes import roll_out, sampler
from ssde.tasks.gym_env import DEFAULT_TIME_LIMIT, GymEnv

TRIAL_STEPS = 20
_CONTRACT = (
    "reset(seed=, options=) must return (observation, info), and step(action) must return "
    "(observation, reward, terminated, truncated, info)."
)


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
                first, second = (_trial(env, partial(self._culprit, task)) for _ in range(2))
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

    def data_files(self, tasks: Sequence[str], homes: Sequence[Path]) -> list[Path]:
        """Those that the arguments name, and those of the user's own folders that a task reads until it is reset.

        A sweep calls this too, so it takes no step, which could crash a simulator.
        """
        found, roots = list[Path](), [Path.cwd().resolve(), *homes]
        for task in dict.fromkeys(tasks):
            with opened() as names, self.make_env(task, 1) as env:
                found += named_in([_parsed(task)[1], env.spec.kwargs if env.spec else {}])
                with suppress(Exception):  # `try_out` says what is wrong
                    env.reset(seed=0)
            found += [path for name in names if _is_data(path := Path(name).resolve(), roots)]
        return sorted(set(found))

    def _culprit(self, task: str) -> str:
        """Names an argument without which a failing task works."""
        env_id, arguments = _parsed(task.removeprefix(self.prefix))
        for name, value in arguments.items():
            with suppress(UserError), GymEnv(env_id, **{k: v for k, v in arguments.items() if k != name}) as env:
                _trial(env)
                return f"It works without its argument {name}, which is {value!r}, of type {type(value).__name__}."
        return ""


def _is_data(path: Path, roots: Sequence[Path]) -> bool:
    """Hidden folders hold other programs' caches."""
    within = (path.relative_to(root).parts for root in roots if path.is_relative_to(root) and root.name)
    visible = any(not any(part.startswith(".") for part in parts) for parts in within)
    return visible and path.is_file() and path.suffix not in (".py", ".pyc")


class _Infinity(ast.NodeTransformer):
    """Python writes infinity as `inf`, which is no literal."""

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return ast.Constant(math.inf) if node.id == "inf" else node


def _parsed(name: str) -> tuple[str, dict[str, Any]]:
    """The id and the arguments. They are read as literals, and never run."""
    env_id, bracket, rest = name.partition("(")
    try:
        call: Any = ast.parse(f"env({rest if bracket else ')'}", mode="eval").body
        if call.args:
            raise ValueError
        call = _Infinity().visit(call)
        return env_id, {each.arg: ast.literal_eval(each.value) for each in call.keywords}
    except (SyntaxError, ValueError, AttributeError):
        raise UserError(f"The arguments of {name} must be named, and be numbers, text, lists or mappings.") from None


def _trial(env: GymEnv, explain: Callable[[], str] = str) -> np.ndarray:
    """The observations and rewards of a few random steps, which are the same each time."""
    rng = np.random.default_rng(0)
    try:
        episode = roll_out(env, sampler(env, [], rng), rng, TRIAL_STEPS)
    except RunError as error:
        raise UserError(str(error)) from None
    except Exception as error:
        reason = f"{type(error).__name__}: {' '.join(str(error).split())}"
        raise UserError(f"{env.name} fails in its first steps ({reason}). {explain() or _CONTRACT}") from None
    return np.append(episode.observations, episode.rewards)
