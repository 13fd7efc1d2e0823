"""The seam for a kind of run. A `BaseConfig` resolves to a `Plan`, which starts a `BaseTrainer`.

`ssde.runs` launches, checkpoints and sweeps any kind through these three, and knows nothing else of it.
"""

import hashlib
import os
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

from ssde.errors import UserError
from ssde.records.identity import Origin

# Every kind of run is made through this file, before JAX has touched a GPU, of which it would take 75% at once.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")

Memo = dict[Any, Any]
"""Shared by the plans of one sweep, for whatever is slow to find and the same for many of them."""


class Cost(NamedTuple):
    seconds: float
    kept_bytes: float
    buffer_bytes: float
    """More disk while it runs."""
    memory_bytes: float


class BaseTrainer(ABC):
    """A run in progress."""

    rows: dict[str, list[list[Any]]]
    """The rows so far of `evaluations` and `diagnostics`; see `ssde.records.tables`."""

    @property
    @abstractmethod
    def steps(self) -> int:
        """Of the whole run so far, in the unit of its record's tasks."""

    @property
    @abstractmethod
    def tasks_finished(self) -> int: ...

    @abstractmethod
    def advance(self, save_point: Callable[[], None]) -> None:
        """Do some work, after which `state` may be taken. Long work calls `save_point` wherever it may be taken too.

        That saves a checkpoint if one is due, and raises if the run has been told to stop.
        """

    @abstractmethod
    def state(self) -> dict[str, Any]:
        """All that is needed to go on: arrays, numbers, and tuples, lists or dicts of them."""


class Plan(ABC):
    """All that decides one run's result."""

    plugin: Path | None = None
    """The file of a user's own method."""

    @abstractmethod
    def record(self) -> dict[str, Any]:
        """The `config` of `run.json`; `book/guide/records.md` lists its keys."""

    @abstractmethod
    def origin(self, to_train: bool, memo: Memo) -> Origin:
        """The code and data that it would run on today. With `to_train`, raise whatever would stop it from starting."""

    @abstractmethod
    def start(self, folder: Path, state: dict[str, Any] | None) -> BaseTrainer:
        """A new trainer, or one that goes on from its `state`."""

    def check(self) -> None:  # noqa: B027
        """Refuse what would fail on this machine. It may crash a simulator, so a sweep leaves it to each worker."""

    def cost(self, memo: Memo) -> Cost | None:
        """An estimate for this machine, if one can be made."""
        return None

    def reference(self) -> tuple[str, dict[str, Any]] | None:
        """The method and options of a run that this one's metrics are measured against."""
        return None

    @property
    def folder(self) -> Path:
        """Where the run lives below a sweep's folder. It follows from the settings, so experiments share runs."""
        config = self.record()
        variant = config["method"] + "".join(f"+{key}={value}" for key, value in config["changes"].items())
        return Path(_safe(config["sequence"]), config["preset"], _safe(variant), f"seed{config['seed']}")


@dataclass(frozen=True)
class BaseConfig(ABC):
    """What a user asks for."""

    method: str
    sequence: str | Path
    preset: str = "quick"
    seed: int = 0
    options: Mapping[str, Any] = field(default_factory=dict)
    """Settings that replace the preset's, by the dotted names that `--set` takes."""

    label: str | None = field(default=None, kw_only=True)
    """Its name in tables and figures. It is no part of the experiment, so a later command may change it."""

    command: ClassVar[str]
    """The kind's name in an experiment file: its subcommand, or else this class as `module:Class`."""

    def __post_init__(self) -> None:
        if self.label is not None and not (self.label.strip() and self.label.isprintable() and len(self.label) <= 100):
            raise UserError(f"A label is one line of 1 to 100 characters, not {self.label!r:.60}.")

    @abstractmethod
    def resolve(self) -> Plan:
        """Fill in every setting, or raise a `UserError` that names the first mistake."""

    def own_options(self) -> set[str]:
        """The dotted names of the options that its method has, and other methods may not."""
        return set()

    def with_data(self, folder: Path | None) -> Self:
        """The config with a sweep's `--data`, if this kind reads any."""
        return self

    def extra_flags(self) -> list[str]:
        """What its command needs beyond the fields above."""
        return []


def _safe(name: str) -> str:
    """A folder's name. If characters had to go, a hash keeps different names apart."""
    plain = re.sub(r"[^\w+=.-]", "_", name, flags=re.ASCII).lstrip(".-")[:120]
    return plain if plain == name else f"{plain}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"
