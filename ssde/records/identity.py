"""When two runs are the same experiment. Skipping, resuming, pooling and the choice of FT's reference all ask here.

An experiment is its settings (a record's `config`) and its `Origin`. A record that is older than some part of
either cannot differ in that part.
"""

from dataclasses import dataclass, field, replace
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple, Self

from ssde.records import benchmark_facts, sources

Record = dict[str, Any]


class Difference(NamedTuple):
    name: str
    old: Any
    new: Any


@dataclass(frozen=True)
class Origin:
    """The code and the data that decide a run's result, besides its settings."""

    revisions: dict[str, int] = field(default_factory=dict)
    """Empty for a run that was begun before revisions were recorded."""
    simulator: dict[str, str] = field(default_factory=dict)
    """The version of each of its packages."""
    plugin: dict[str, str] = field(default_factory=dict)
    """The digest of each file of a user's method."""
    environment: dict[str, str] = field(default_factory=dict)
    """Likewise for a user's environments."""
    images: str | None = None
    """The digest of the decoded images."""
    paths: dict[str, Path] = field(default_factory=dict)
    """Where the user's files are. This is no part of the record."""

    @classmethod
    def of(cls, record: Record) -> Self:
        packages = record["provenance"]["packages"]
        names = benchmark_facts.simulator(record)
        versions = {name: packages[name] for name in names if name in packages}
        digests = record.get("plugin", {}), record.get("environment", {})
        return cls(record.get("revisions", {}), versions, *digests, record.get("images"))

    def with_files(self, plugin: dict[str, Path], environment: dict[str, Path]) -> Self:
        """With the digests that these files have now."""
        digests = [{name: sources.digest(path) for name, path in files.items()} for files in (plugin, environment)]
        return replace(self, plugin=digests[0], environment=digests[1], paths=plugin | environment)

    def record(self) -> Record:
        """Its keys of `run.json`. The simulator's versions stand among the provenance's packages."""
        keys = {"revisions": self.revisions, "simulator": list(self.simulator), "plugin": self.plugin}
        keys |= {"environment": self.environment, "images": self.images}  # type: ignore[dict-item]
        return {key: value for key, value in keys.items() if value}

    def shared(self) -> Self:
        """What must be equal for the runs of two methods to be compared."""
        revisions = {name: number for name, number in self.revisions.items() if not name.startswith("method/")}
        return replace(self, revisions=revisions, plugin={})

    def parts(self) -> dict[str, Any]:
        """Each value, under its name in a message."""
        return (
            {f"revision of {name}": number for name, number in self.revisions.items()}
            | {f"simulator version of {name}": version for name, version in self.simulator.items()}
            | {f"source of {name}": digest for name, digest in (self.plugin | self.environment).items()}
            | ({"digest of the images": self.images} if self.images else {})
        )

    def differences(self, other: Self) -> list[Difference]:
        return _differences(self.parts(), other.parts(), "")


def differences(old: Record, new: Record) -> list[Difference]:
    """Each setting in which two configs differ, the user's own keys first.

    A record may be older than a setting. It then has that setting as the preset does, so only a change counts.
    """
    settings = [{key: value for key, value in config.items() if key != "changes"} for config in (old, new)]
    changes = old["changes"], new["changes"]
    changed = [Difference(key, changes[0].get(key), changes[1].get(key)) for key in changes[0] | changes[1]]
    return _differences(settings[0], settings[1], "") or [each for each in changed if each.old != each.new]


def _differences(old: Any, new: Any, key: str) -> list[Difference]:
    if isinstance(old, list) and isinstance(new, list):
        pairs = enumerate(zip_longest(old, new), 1)
        return [found for index, (a, b) in pairs for found in _differences(a, b, f"{key}.{index}")]
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return [] if old == new else [Difference(key, old, new)]
    names = sorted((name for name in old if name in new), key=lambda name: name == "tasks")
    return [found for name in names for found in _differences(old[name], new[name], f"{key}.{name}".lstrip("."))]


def task_places(config: Record) -> list[int]:
    """For each task as the sequence lists it, its place in this run, from 0. They differ if it was permuted."""
    order = config.get("order", range(len(config["tasks"])))
    return sorted(range(len(order)), key=order.__getitem__)


def as_listed(config: Record) -> Record:
    """The config without what its seed decides, which is what the runs of a group share."""
    return config | {"seed": 0, "order": [], "tasks": [config["tasks"][place] for place in task_places(config)]}


def single_task_settings(config: Record) -> Record:
    """The settings that would change what a single-task agent learns of a task, by their dotted names.

    What happens at a task switch is not among them, nor is a buffer that is too large to fill, nor the scoring of
    other tasks.
    """
    sections = {section: config.get(section, {}) for section in ("sac", "protocol", "evaluation")}
    found = {f"{section}.{name}": value for section, values in sections.items() for name, value in values.items()}
    found |= {"eval_every": config.get("eval_every")}
    if found.get("sac.buffer_size", 0) >= max(task["steps"] for task in config["tasks"]):
        found["sac.buffer_size"] = None
    found.pop("evaluation.all_tasks", None)
    return {name: value for name, value in found.items() if not is_about_switches(name)}


def is_about_switches(option: str) -> bool:
    return option.startswith("protocol.reset_") or option in ("protocol.freeze_after", "protocol.permute")


def reference_differences(run: Record, reference: Record) -> list[Difference]:
    """Why the record of a single-task run cannot be the reference of another, whatever their tasks are."""
    first, second = (
        {key: record["config"][key] for key in ("preset", "benchmark")}
        | single_task_settings(record["config"])
        | {"revisions": "recorded" if "revisions" in record else "unknown"}
        for record in (run, reference)
    )
    return _differences(first, second, "") + Origin.of(run).shared().differences(Origin.of(reference).shared())
