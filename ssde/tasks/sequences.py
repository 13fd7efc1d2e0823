"""Sequences of tasks: the built-in ones, and a user's YAML file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from ssde.config.schema import Section, build
from ssde.config.settings import MAX_STEPS
from ssde.config.yaml_file import blame, read_yaml
from ssde.errors import UserError, unknown
from ssde.tasks import cheetah_tasks
from ssde.tasks.descriptions import BUILT_IN, CW10, DESCRIPTIONS

GYM_PREFIX = "gym:"


class Task(Section):
    env: str
    description: str | None = Field(None, max_length=1000)
    steps: int | None = Field(None, ge=1, le=MAX_STEPS)


class _File(Section):
    tasks: list[Any] = Field(min_length=1)
    reward_version: Literal["v1", "v2"] = "v2"


@dataclass(frozen=True)
class Sequence:
    name: str
    benchmark: str
    """`metaworld-v2`, `metaworld-v1`, `brax-spring` or `gym`."""
    tasks: tuple[Task, ...]


CW3 = ("faucet-close", "handle-press-side", "window-close")
EASY10 = (
    *CW3,
    *("plate-slide", "door-unlock", "peg-unplug-side", "button-press-topdown"),
    *("plate-slide-back", "faucet-open", "window-open"),
)
SEQUENCES: dict[str, tuple[str, tuple[str, ...]]] = {
    "cw3": ("metaworld-v2", CW3),
    "easy10": ("metaworld-v2", EASY10),
    "cw10": ("metaworld-v2", (*CW10,)),
    "cw20": ("metaworld-v2", (*CW10, *CW10)),
    "cw10-v1": ("metaworld-v1", (*CW10,)),
    "cw20-v1": ("metaworld-v1", (*CW10, *CW10)),
} | {
    f"halfcheetah-{scenario}": (cheetah_tasks.BENCHMARK, tuple(cheetah_tasks.PREFIX + name for name in names))
    for scenario, names in cheetah_tasks.SCENARIOS.items()
}


def find_sequence(name: str | Path) -> Sequence:
    """A built-in sequence by its name, or the one in a YAML file."""
    key = str(name).strip().lower()
    if key in SEQUENCES:
        benchmark, envs = SEQUENCES[key]
        return Sequence(key, benchmark, tuple(_task(env) for env in envs))
    path = Path(name)
    if path.suffix.lower() not in (".yaml", ".yml") and not path.is_file():
        raise unknown("sequence", str(name), SEQUENCES, "A YAML file of tasks works too.")
    with blame(path):
        return _read_sequence(path)


def canonical_env(name: str) -> str:
    """The name of a Meta-World or cheetah task as the package spells it, or `gym:ID`."""
    name = str(name).strip()
    if name.lower().startswith(GYM_PREFIX):
        return GYM_PREFIX + name[len(GYM_PREFIX) :].strip()
    if name.lower().startswith(cheetah_tasks.PREFIX):
        key = cheetah_tasks.PREFIX + name.partition(":")[2].strip().lower().replace("-", "_")
        cheetah_tasks.changes_of(key)
        return key
    key = name.lower().replace("_", "-").removesuffix("-v3")
    if key not in DESCRIPTIONS:
        hint = "For a cheetah write halfcheetah:NAME, and for a Gymnasium environment gym:ID."
        raise unknown("task", name, sorted(DESCRIPTIONS), hint)
    return key


def _task(entry: Any) -> Task:
    task = build(Task, {"env": entry} if isinstance(entry, str) else entry)
    env = canonical_env(task.env)
    description = " ".join((task.description or "").split()) or BUILT_IN.get(env)
    return Task(env=env, description=description, steps=task.steps)


def _read_sequence(path: Path) -> Sequence:
    file = build(_File, read_yaml(path))
    tasks = []
    for position, entry in enumerate(file.tasks, 1):
        with blame(f"task {position}"):
            tasks.append(_task(entry))
    prefixes = {GYM_PREFIX: "gym", cheetah_tasks.PREFIX: cheetah_tasks.BENCHMARK}
    kinds = {prefixes.get(task.env.partition(":")[0] + ":", f"metaworld-{file.reward_version}") for task in tasks}
    if len(kinds) > 1:
        raise UserError("Meta-World, cheetah and gym: tasks have different spaces. Give each kind its own file.")
    (benchmark,) = kinds
    # A file named like a built-in sequence must not pass for it in results.
    name = path.name if path.stem.lower() in SEQUENCES else path.stem
    return Sequence(name, benchmark, tuple(tasks))
