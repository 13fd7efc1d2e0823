"""Experiment files: which runs a table or figure needs, and the folder of each."""

import hashlib
import itertools
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ssde.config.request import Config
from ssde.config.settings import is_shared
from ssde.config.yaml_file import blame, read_yaml
from ssde.errors import UserError, unknown
from ssde.grapa import config as grapa
from ssde.methods import REFERENCE, find_method
from ssde.tasks.sequences import SEQUENCES

MAX_RUNS = 10_000
_KEYS = ("methods", "sequences", "preset", "seeds", "set", "grid", "references", "command")
_OTHER_NAMES = {"method": "methods", "sequence": "sequences", "options": "set"}


class Job(NamedTuple):
    """A run of `ssde run` or of `ssde grapa`: that command's `Config`, and its `Plan`."""

    config: Any
    plan: Any

    @classmethod
    def of(cls, config: Config | grapa.Config) -> "Job":
        return cls(config, config.resolve())

    @property
    def folder(self) -> Path:
        """Where the run lives below a sweep's folder. It follows from the settings, so experiments share runs."""
        plan = self.plan
        variant = plan.method + "".join(f"+{key}={value}" for key, value in plan.changes.items())
        return Path(_safe(plan.sequence.name), plan.preset, _safe(variant), f"seed{plan.seed}")


def read_experiment(
    path: Path,
    preset: str | None = None,
    seeds: Sequence[int] | None = None,
    grid: Mapping[str, Any] | None = None,
    data: Path | None = None,
) -> list[Job]:
    """The file's runs, each once, seed by seed. `preset` and `seeds` replace the file's own.

    `grid` replaces an option's values in each group that ranges over that option. `data` holds GRAPA's images.
    With the preset `paper`, the keys under the file's `paper:` replace the top-level ones.
    """
    with blame(path):
        top = _entries(read_yaml(path), (*_KEYS, "groups", "paper"))
        at_paper_scale = _entries(top.pop("paper", {}), (*_KEYS, "groups"))
        if (preset or "").strip().lower() == "paper":
            top |= at_paper_scale
        forced = {key: value for key, value in (("preset", preset), ("seeds", seeds)) if value is not None}
        groups = [top | _entries(group, _KEYS) | forced for group in _listed(top.pop("groups", [{}]), "groups")]
        for group in groups:
            own = _dotted(group.get("grid"), "grid")
            group["grid"] = {key: (grid or {}).get(key, values) for key, values in own.items()}
        return expand(groups, path.parent, data)


def expand(groups: list[dict[str, Any]], home: Path = Path(), data: Path | None = None) -> list[Job]:
    """The runs of groups that have an experiment file's keys. Files that they name are sought in `home`."""
    axes = [_axes(group) for group in groups]
    count = sum(math.prod(map(len, each.values())) for each in axes)
    if count > MAX_RUNS:
        raise UserError(f"This asks for {count:,} runs, and the limit is {MAX_RUNS:,}. Shrink the grid or split it.")
    jobs: dict[Path, Job] = {}
    for group, each in zip(groups, axes, strict=True):
        command = str(group.get("command", "run")).strip().lower()
        if command not in ("run", "grapa"):
            raise unknown("command", group["command"], ("run", "grapa"))
        for job in _jobs(group, each, home) if command == "run" else _image_jobs(group, each, data):
            if jobs.setdefault(job.folder, job).plan.record() != job.plan.record():
                raise UserError(f"Two different runs would share the folder {job.folder}. Rename one of their files.")
    return sorted(jobs.values(), key=lambda job: job.plan.seed)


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
        yield job
        if references in ("true", "yes") and not job.plan.method_class.interleaved:
            shared = {key: value for key, value in job.plan.changes.items() if is_shared(key)}
            yield Job.of(Config(REFERENCE, *where, shared))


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
