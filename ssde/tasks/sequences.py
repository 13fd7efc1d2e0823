"""Sequences of tasks: the built-in ones, and a user's YAML file."""

import re
import sys
from importlib import import_module
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from ssde.config.run_settings import Sequence, Task
from ssde.config.schema import Section, build
from ssde.config.settings import MAX_STEPS
from ssde.config.yaml_file import blame, read_yaml
from ssde.errors import UserError, unknown
from ssde.tasks.benchmark import Benchmark
from ssde.tasks.descriptions import BUILT_IN
from ssde.tasks.envs import BENCHMARKS, benchmark_of, find_benchmark

MAX_TASKS = 1000
SEQUENCES = {key: (name, envs) for name, each in BENCHMARKS.items() for key, envs in each.sequences.items()}
"""Each built-in sequence's benchmark and tasks."""


class _Entry(Task):
    kwargs: dict[str, Any] | None = None
    max_episode_steps: int | None = Field(None, ge=1, le=MAX_STEPS)


class _File(Section):
    tasks: list[Any] = Field(min_length=1)
    reward_version: Literal["v1", "v2"] = "v2"
    benchmark: str | None = None
    """By default it follows from the tasks' names."""


def find_sequence(name: str | Path) -> Sequence:
    """A built-in sequence by its name, or the one in a YAML file."""
    key = str(name).strip().lower()
    if key in SEQUENCES:
        benchmark, envs = SEQUENCES[key]
        return Sequence(key, benchmark, tuple(_completed(_Entry(env=env), BENCHMARKS[benchmark]) for env in envs))
    path = Path(name)
    if path.suffix.lower() not in (".yaml", ".yml") and not path.is_file():
        raise unknown("sequence", str(name), SEQUENCES, "A YAML file of tasks works too.")
    with blame(path):
        return _read_sequence(path)


def _completed(task: _Entry, benchmark: Benchmark) -> Task:
    env = benchmark.task_name(task.env)
    description = " ".join((task.description or "").split()) or BUILT_IN.get(env)
    if arguments := (task.kwargs or {}) | task.model_dump(include={"max_episode_steps"}, exclude_none=True):
        env = benchmark.with_arguments(env, arguments)
    return Task(env=env, description=description, steps=task.steps)


def _read_sequence(path: Path) -> Sequence:
    file = build(_File, read_yaml(path))
    if len(file.tasks) > MAX_TASKS:
        raise UserError(f"It has {len(file.tasks):,} tasks, and the limit is {MAX_TASKS:,}.")
    _find_module_beside(path, file.benchmark or "")
    named = find_benchmark(file.benchmark.strip()) if file.benchmark else None
    tasks, benchmarks = [], set()
    for position, entry in enumerate(file.tasks, 1):
        with blame(f"task {position}"):
            task = build(_Entry, {"env": entry} if isinstance(entry, str) else entry)
            _find_module_beside(path, task.env)
            benchmark = named or benchmark_of(task.env, file.reward_version)
            tasks.append(_completed(task, benchmark))
            benchmarks.add(benchmark.name)
    if len(benchmarks) > 1:
        raise UserError(f"Tasks of {' and '.join(sorted(benchmarks))} have different spaces. Give each its own file.")
    # A file named like a built-in sequence must not pass for it in results.
    name = path.name if path.stem.lower() in SEQUENCES else path.stem
    return Sequence(name, benchmarks.pop(), tuple(tasks))


def _find_module_beside(file: Path, name: str) -> None:
    """Make a module that `name` mentions, as `toys` in `gym:toys:Dot-v0`, come from beside the file if it is there."""
    folder = file.resolve().parent
    for module in re.findall(r"(?:^|:)\s*(\w+)[\w.]*(?=:)", name):
        beside = PathFinder.find_spec(module, [str(folder)])
        if beside and module != "gym":
            loaded = getattr(sys.modules.get(module), "__file__", None)
            if loaded and beside.origin and Path(loaded).resolve() != Path(beside.origin).resolve():
                raise UserError(f"{beside.origin} cannot be imported, since {loaded} has its name. Rename one of them.")
            sys.path[:] = [str(folder), *(entry for entry in sys.path if entry != str(folder))]
            if not loaded and beside.origin:
                _import(module)


def _import(module: str) -> None:
    """At once, before another file's folder can come first."""
    try:
        import_module(module)
    except Exception as error:
        raise UserError(f"{module} fails when it is imported: {type(error).__name__}: {error}") from None
