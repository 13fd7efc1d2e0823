"""Experiment files: which runs a table or figure needs."""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

from ssde.config.experiment_file import BlockKeys, FileKeys, Group, GroupKeys, GroupsKeys, given
from ssde.config.imports import import_subclass
from ssde.config.schema import build
from ssde.config.yaml_file import blame, read_yaml
from ssde.errors import UserError, unknown, warn
from ssde.plan import BaseConfig, Plan

MAX_RUNS = 10_000
KINDS = {"run": "ssde.training.plan:Config", "grapa": "ssde.grapa.plan:Config"}
"""The kinds of run that have a subcommand. Any other goes by its import path."""


def find_kind(name: str) -> type[BaseConfig]:
    path = KINDS.get(name.strip().lower(), name.strip())
    if ":" not in path:
        raise unknown("command", name, KINDS, "For your own kind of run, write module:Class.")
    return import_subclass(path, BaseConfig)


@dataclass(frozen=True)
class Job:
    """One run of an experiment."""

    config: BaseConfig
    plan: Plan
    keep_policy: str | None = None
    """The task whose policy `results/` keeps beside the record."""

    @classmethod
    def of(cls, config: BaseConfig) -> Self:
        return cls(config, config.resolve())

    @cached_property
    def record(self) -> dict[str, Any]:
        return self.plan.record()

    @cached_property
    def folder(self) -> Path:
        return self.plan.folder


class Block(NamedTuple):
    """A part of an experiment that is run before the next one begins."""

    name: str
    jobs: list[Job]
    decides: list[str]
    """The claims, such as "3" or "4b", whose verdicts come from its runs."""


def read_experiment(
    path: Path,
    preset: str | None = None,
    seeds: Sequence[int] | None = None,
    grid: Mapping[str, Any] | None = None,
    data: Path | None = None,
) -> list[Job]:
    """The file's runs, each once: block by block, and seed by seed within one. See `read_blocks`."""
    return distinct(job for block in read_blocks(path, preset, seeds, grid, data) for job in block.jobs)


def read_experiments(folder: Path, data: Path | None = None) -> list[Job]:
    """The runs of all the folder's experiment files, each once."""
    return distinct(job for path in sorted(folder.glob("*.yaml")) for job in read_experiment(path, data=data))


def read_blocks(
    path: Path,
    preset: str | None = None,
    seeds: Sequence[int] | None = None,
    grid: Mapping[str, Any] | None = None,
    data: Path | None = None,
) -> list[Block]:
    """The file's blocks; one with no `blocks:` is a single block. `preset` and `seeds` replace the file's own.

    `grid` replaces an option's values in each group that ranges over that option. `data` is the sweep's `--data`.
    With the preset `paper`, the keys under the file's `paper:` replace the top-level ones.
    """
    with blame(path):
        top = given(FileKeys, read_yaml(path))
        at_paper_scale = given(GroupsKeys, top.pop("paper", {}))
        if (preset or "").strip().lower() == "paper":
            top |= at_paper_scale
        forced = {key: value for key, value in (("preset", preset), ("seeds", seeds)) if value is not None}
        parts = []
        for entry in top.pop("blocks", [{}]):
            block = _inherit(top, given(BlockKeys, entry))
            name, decides = block.pop("name", path.stem), block.pop("decides", [])
            groups = [
                build(Group, _inherit(block, given(GroupKeys, own)) | forced) for own in block.pop("groups", [{}])
            ]
            parts.append((name, [group.with_grid(grid or {}) for group in groups], decides))
        _check_count([group for _, groups, _ in parts for group in groups])
        return [Block(name, _expand(groups, path.parent, data), decides) for name, groups, decides in parts]


def expand(groups: list[dict[str, Any]], home: Path = Path(), data: Path | None = None) -> list[Job]:
    """The runs of groups that have an experiment file's keys. Files that they name are sought in `home`."""
    checked = [build(Group, given(GroupKeys, group)) for group in groups]
    _check_count(checked)
    return _expand(checked, home, data)


def distinct(jobs: Iterable[Job]) -> list[Job]:
    """Each run once, in the place where it first stands."""
    found: dict[Path, Job] = {}
    for job in jobs:
        first = found.setdefault(job.folder, job)
        if (first.record, first.plan.plugin) != (job.record, job.plan.plugin):
            raise UserError(f"Two different runs would share the folder {job.folder}. Rename one of their files.")
        named = first if first.config.label else job  # a reference has no label of its own
        found[job.folder] = (
            replace(first, config=named.config, keep_policy=first.keep_policy or job.keep_policy)
            if first is not job
            else job
        )
    return list(found.values())


def _inherit(above: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    if dropped := sorted(above.get("set", {}).keys() - own["set"].keys() if own.get("set") else ()):
        warn(f"A group's own 'set' replaces the one above it, so {', '.join(dropped)} is not set there.")
    return above | own


def _check_count(groups: list[Group]) -> None:
    count = sum(math.prod(map(len, group.axes)) for group in groups)
    if count > MAX_RUNS:
        raise UserError(f"This asks for {count:,} runs, and the limit is {MAX_RUNS:,}. Shrink the grid or split it.")


def _expand(groups: list[Group], home: Path, data: Path | None) -> list[Job]:
    jobs = distinct(job for group in groups for job in _jobs(group, home, data))
    return sorted(jobs, key=lambda job: job.record["seed"])


def _jobs(group: Group, home: Path, data: Path | None) -> Iterator[Job]:
    kind = find_kind(group.command)
    own = {name: kind(_located(name, home), "").own_options() for name in group.methods}
    passed_over = {name: _passed_over(name, own, group) for name in own}
    for seed, sequence, method, *values in itertools.product(*group.axes):
        options = {
            key: value for key, value in zip(group.options, values, strict=True) if key not in passed_over[method]
        }
        where = _located(method, home), _located(sequence, home), group.preset, seed
        config = kind(*where, options, label=group.label).with_data(data)
        job = Job.of(config)
        yield replace(job, keep_policy=_task_of(job, group.keep_policy)) if group.keep_policy else job
        if group.references and (reference := job.plan.reference()):
            yield Job.of(replace(config, method=reference[0], options=reference[1], label=None))


def _passed_over(method: str, own: dict[str, set[str]], group: Group) -> set[str]:
    """The group's options that belong to its other methods."""
    foreign = group.options.keys() & set().union(*own.values()) - own[method]
    for option, mine in itertools.product(sorted(foreign), own[method]):
        if ":" in method and option.partition(".")[2] == mine.partition(".")[2]:
            warn(f"{option} does not reach {method}, which calls that option {mine}.")
    return foreign


def _task_of(job: Job, name: str) -> str:
    tasks = {task["env"].lower(): task["env"] for task in job.record["tasks"]}
    if name.strip().lower() not in tasks:
        raise unknown(f"task of {job.record['sequence']} for keep_policy:", name, tasks.values())
    return tasks[name.strip().lower()]


def _located(name: str, home: Path) -> str:
    """`name`, with the file that it names, if it does, made absolute: beside the experiment, or else from here."""
    file, colon, class_name = name.rpartition(":") if ".py:" in name else (name, "", "")
    if Path(file).suffix:
        for path in (home / file, Path(file)):
            if path.is_file():
                return f"{path.resolve()}{colon}{class_name}"
    return name
