"""Experiment files: which runs a table or figure needs, and the folder of each."""

import hashlib
import itertools
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ssde.config.plan import Plan
from ssde.config.request import Config
from ssde.config.yaml_file import blame, read_yaml
from ssde.errors import UserError, unknown
from ssde.grapa import config as grapa
from ssde.methods import REFERENCE, find_method
from ssde.records.identity import single_task_settings
from ssde.tasks.sequences import SEQUENCES, canonical_env

MAX_RUNS = 10_000
_KEYS = ("methods", "sequences", "preset", "seeds", "set", "grid", "references", "command", "keep_policy")
_OTHER_NAMES = {"method": "methods", "sequence": "sequences", "options": "set"}


class Job(NamedTuple):
    """A run of `ssde run` or of `ssde grapa`: that command's `Config`, and its `Plan`."""

    config: Any
    plan: Any
    keep_policy: str | None = None
    """The task whose policy `results/` keeps beside the record."""

    @classmethod
    def of(cls, config: Config | grapa.Config) -> "Job":
        return cls(config, config.resolve())

    @property
    def plugin(self) -> Path | None:
        return getattr(self.plan, "plugin", None)

    @property
    def folder(self) -> Path:
        """Where the run lives below a sweep's folder. It follows from the settings, so experiments share runs."""
        plan = self.plan
        variant = plan.method + "".join(f"+{key}={value}" for key, value in plan.changes.items())
        return Path(_safe(plan.sequence.name), plan.preset, _safe(variant), f"seed{plan.seed}")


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


def read_blocks(
    path: Path,
    preset: str | None = None,
    seeds: Sequence[int] | None = None,
    grid: Mapping[str, Any] | None = None,
    data: Path | None = None,
) -> list[Block]:
    """The file's blocks; one with no `blocks:` is a single block. `preset` and `seeds` replace the file's own.

    `grid` replaces an option's values in each group that ranges over that option. `data` holds GRAPA's images.
    With the preset `paper`, the keys under the file's `paper:` replace the top-level ones.
    """
    with blame(path):
        top = _entries(read_yaml(path), (*_KEYS, "groups", "blocks", "paper"))
        at_paper_scale = _entries(top.pop("paper", {}), (*_KEYS, "groups"))
        if (preset or "").strip().lower() == "paper":
            top |= at_paper_scale
        forced = {key: value for key, value in (("preset", preset), ("seeds", seeds)) if value is not None}
        parts = []
        for entry in _listed(top.pop("blocks", [{}]), "blocks"):
            block = top | _entries(entry, (*_KEYS, "groups", "name", "decides"))
            groups = [block | _entries(group, _KEYS) | forced for group in _listed(block.get("groups", [{}]), "groups")]
            for group in groups:
                own = _dotted(group.get("grid"), "grid")
                group["grid"] = {key: (grid or {}).get(key, values) for key, values in own.items()}
            decides = [*map(str, _listed(block["decides"], "decides"))] if "decides" in block else []
            parts.append((str(block.get("name", path.stem)), groups, decides))
        _check_count([group for _, groups, _ in parts for group in groups])
        return [Block(name, expand(groups, path.parent, data), decides) for name, groups, decides in parts]


def expand(groups: list[dict[str, Any]], home: Path = Path(), data: Path | None = None) -> list[Job]:
    """The runs of groups that have an experiment file's keys. Files that they name are sought in `home`."""
    _check_count(groups)
    jobs: list[Job] = []
    for group in groups:
        command = str(group.get("command", "run")).strip().lower()
        if command not in ("run", "grapa"):
            raise unknown("command", group["command"], ("run", "grapa"))
        jobs += _jobs(group, _axes(group), home) if command == "run" else _image_jobs(group, _axes(group), data)
    return sorted(distinct(jobs), key=lambda job: job.plan.seed)


def distinct(jobs: Iterable[Job]) -> list[Job]:
    """Each run once, in the place where it first stands."""
    found: dict[Path, Job] = {}
    for job in jobs:
        first = found.setdefault(job.folder, job)
        if first is not job and (first.plan.record(), first.plugin) != (job.plan.record(), job.plugin):
            raise UserError(f"Two different runs would share the folder {job.folder}. Rename one of their files.")
        found[job.folder] = first._replace(keep_policy=first.keep_policy or job.keep_policy)
    return list(found.values())


def _check_count(groups: list[dict[str, Any]]) -> None:
    count = sum(math.prod(map(len, _axes(group).values())) for group in groups)
    if count > MAX_RUNS:
        raise UserError(f"This asks for {count:,} runs, and the limit is {MAX_RUNS:,}. Shrink the grid or split it.")


def _entries(node: Any, valid: tuple[str, ...]) -> dict[str, Any]:
    if not isinstance(node, dict):
        raise UserError(f"Expected 'name: value' lines ({', '.join(valid)}), found {node!r:.60}.")
    entries: dict[str, Any] = {}
    for name, value in node.items():
        key, value = ("seeds", _listed(value, name)) if name == "seed" else (_OTHER_NAMES.get(name, name), value)
        if key not in valid:
            raise unknown("key", name, valid)
        if key in entries:
            raise UserError(f"{key} is given twice, once as {name}. Keep one.")
        entries[key] = value
    return entries


def _listed(value: Any, name: str) -> list[Any]:
    if value is None or value == []:
        raise UserError(f"{name} is empty. Give it at least one value.")
    return list(value) if isinstance(value, list | tuple) else [value]


def _dotted(node: Any, name: str) -> dict[str, Any]:
    """Options by their dotted names, whether they were written so or nested."""
    if not isinstance(node or {}, dict):
        raise UserError(f"{name} takes 'option: value' lines, such as 'ssde.beta: ...', not {node!r:.60}.")
    flat: dict[str, Any] = {}
    for key, value in (node or {}).items():
        flat |= {f"{key}.{inner}": item for inner, item in value.items()} if isinstance(value, dict) else {key: value}
    return flat


def _axes(group: dict[str, Any]) -> dict[tuple[str, str], list[Any]]:
    """Every list that the group's runs range over, as (kind, name): values."""
    for key in ("methods", "sequences", "preset"):
        if key not in group:
            raise UserError(f"The key {key!r} is missing.")
    if not isinstance(seeds := group.get("seeds", [0]), list | tuple):
        raise UserError(f"seeds takes a list, such as [0, 1, 2], not {seeds!r:.60}.")
    axes = {("run", key): _listed(group.get(key, seeds), key) for key in ("seeds", "sequences", "methods")}
    axes |= {("option", key): [value] for key, value in _dotted(group.get("set"), "set").items()}
    return axes | {("option", key): _listed(values, key) for key, values in _dotted(group.get("grid"), "grid").items()}


def _combinations(axes: dict[tuple[str, str], list[Any]]) -> Iterator[tuple[Any, Any, Any, dict[str, Any]]]:
    """Each run's seed, sequence, method and options."""
    names = [name for kind, name in axes if kind == "option"]
    for seed, sequence, method, *values in itertools.product(*axes.values()):
        yield seed, sequence, method, dict(zip(names, values, strict=True))


def _jobs(group: dict[str, Any], axes: dict[tuple[str, str], list[Any]], home: Path) -> Iterator[Job]:
    references = str(group.get("references", True)).lower()
    if references not in ("true", "false", "yes", "no"):
        raise UserError(f"references takes true or false, not {group['references']!r:.60}.")
    sections = {name: find_method(_located(name, home))[1].section for name in map(str, axes["run", "methods"])}
    for seed, sequence, method, asked in _combinations(axes):
        # A method's own options pass over the other methods of the group.
        others = set(sections.values()) - {sections[str(method)]}
        options = {name: value for name, value in asked.items() if name.split(".")[0] not in others}
        where = _located(str(sequence), home), group["preset"], seed
        job = Job.of(Config(_located(str(method), home), *where, options))
        yield job._replace(keep_policy=_task_of(job, group["keep_policy"])) if "keep_policy" in group else job
        if references in ("true", "yes") and not job.plan.method_class.interleaved:
            yield Job.of(Config(REFERENCE, *where, _reference_options(job.plan)))


def _task_of(job: Job, name: Any) -> str:
    tasks = dict.fromkeys(task.env for task in job.plan.sequence.tasks)
    if (task := canonical_env(name)) not in tasks:
        raise unknown(f"task of {job.plan.sequence.name} for keep_policy:", name, tasks)
    return task


def _reference_options(plan: Plan) -> dict[str, Any]:
    """What single-task runs must change to be this plan's reference."""
    settings = single_task_settings(plan.record())
    changed = plan.method_class.defaults | plan.changes
    return {key: value for key, value in changed.items() if key == "steps_per_task" or settings.get(key) is not None}


def _image_jobs(group: dict[str, Any], axes: dict[tuple[str, str], list[Any]], data: Path | None) -> Iterator[Job]:
    for seed, sequence, method, options in _combinations(axes):
        yield Job.of(grapa.Config(method, sequence, group["preset"], seed, options, data))


def _located(name: str, home: Path) -> str:
    """`name`, with the file that it names, if it does, made absolute: beside the experiment, or else from here."""
    file, colon, class_name = name.rpartition(":") if ".py:" in name else (name, "", "")
    if name.lower() not in SEQUENCES and Path(file).suffix:
        for path in (home / file, Path(file)):
            if path.is_file():
                return f"{path.resolve()}{colon}{class_name}"
    return name


def _safe(name: str) -> str:
    """A folder's name. If characters had to go, a hash keeps different names apart."""
    plain = re.sub(r"[^\w+=.-]", "_", name, flags=re.ASCII).lstrip(".-")[:120]
    return plain if plain == name else f"{plain}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"
