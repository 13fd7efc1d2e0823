"""Reading a run's folder. `book/guide/records.md` describes the format."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ssde.errors import UserError
from ssde.files import damaged
from ssde.nn.policy import Policy
from ssde.records.benchmark_facts import has_a_learner
from ssde.records.migrate import upgraded, with_todays_digests
from ssde.records.policy import PolicyStore
from ssde.records.sources import last_seen
from ssde.records.tables import TABLES, read_table

FORMAT_VERSION = 2
RECORD, CHECKPOINT = "run.json", "checkpoint.npz"
_KEYS = "format_version", "status", "tasks_finished", "steps", "provenance.packages", *(f"rows.{t}" for t in TABLES)
_CONFIG_KEYS = "method", "sequence", "preset", "seed", "benchmark", "interleaved", "tasks", "changes"
_LEARNER_KEYS = "sac", "protocol", "evaluation", "options"
_CONTENTS = (*(f"{name}.csv" for name in TABLES), CHECKPOINT, "policies")


@dataclass(frozen=True)
class Run:
    folder: Path
    record: dict[str, Any]
    """The content of `run.json`."""

    def __repr__(self) -> str:
        about = ", ".join(str(self.config[key]) for key in ("method", "sequence", "preset"))
        return f"<Run {about}, seed {self.config['seed']}: {self.status}>"

    @property
    def config(self) -> dict[str, Any]:
        return self.record["config"]

    @property
    def status(self) -> str:
        """`running`, `interrupted`, `failed` or `finished`."""
        return self.record["status"]

    @property
    def finished(self) -> bool:
        return self.status == "finished"

    @cached_property
    def evaluations(self) -> pd.DataFrame:
        return read_table(self.folder, "evaluations", self.record)

    @cached_property
    def diagnostics(self) -> pd.DataFrame:
        return read_table(self.folder, "diagnostics", self.record)

    def diagnostic(self, name: str) -> pd.DataFrame:
        """The rows of `diagnostics` with this name."""
        return self.diagnostics[self.diagnostics["name"] == name]

    def policy(self, position: int, after: int | None = None) -> Policy:
        """The policy for `position` once position `after` had ended; by default, the latest that has."""
        last = len(self.config["tasks"])
        after = max(self.record["tasks_finished"], 1) if after is None else after
        for name, value in (("position", position), ("after", after)):
            if not 1 <= value <= last:
                raise UserError(f"This run has the positions 1 to {last}, so {name} cannot be {value}.")
        return PolicyStore(self.folder).load(position, after)

    @property
    def masks(self) -> np.ndarray:
        """Each task's units, as booleans of shape (tasks, layers, width)."""
        masks, _ = PolicyStore(self.folder).load_units(max(self.record["tasks_finished"], 1))
        if masks is None:
            raise UserError(f"{self.config['method']} gives tasks no units of their own, so it has no masks.")
        return masks

    def dormant_scores(self, position: int) -> list[np.ndarray]:
        """Equation 8 for the policy of `position` when its training ended: for each layer, a score for each unit."""
        return PolicyStore(self.folder).load_units(position)[1]


def load_run(folder: str | Path) -> Run:
    """Open a run's folder. Its tables are read when first used."""
    path = Path(folder) / RECORD
    if not path.is_file():
        raise UserError(f"{folder} is not a run's folder: it has no {RECORD}.")
    try:
        record = json.loads(path.read_bytes())
        version = record.get("format_version", 0)
        if version > FORMAT_VERSION:
            raise UserError(
                f"{path} has format version {version}, and this ssde reads up to {FORMAT_VERSION}. Upgrade ssde."
            )
        if missing := _missing(record):
            raise UserError(f"{path} lacks {', '.join(missing)}. The guide's page on run records describes each key.")
        record = upgraded(record)
        if record.keys() & {"plugin", "environment"}:
            record = with_todays_digests(record, last_seen(Path(folder)))
    except UserError:
        raise
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise damaged(path, f"{type(error).__name__}: {error}") from None
    return Run(Path(folder), record)


def _missing(record: dict[str, Any]) -> list[str]:
    """Every key that the record needs and does not have, by its dotted name."""

    def has(node: Any, name: str) -> bool:
        key, _, rest = name.partition(".")
        return isinstance(node, dict) and key in node and (not rest or has(node[key], rest))

    config = record.get("config", {})
    names = [*_KEYS, *(f"config.{key}" for key in _CONFIG_KEYS + _LEARNER_KEYS * has_a_learner(config))]
    tasks = enumerate(config.get("tasks", ()), 1)
    of_tasks = [f"config.tasks.{i}.{key}" for i, task in tasks for key in ("env", "steps") if not has(task, key)]
    return [name for name in names if not has(record, name)] + of_tasks[:2]


def trace_of_run(folder: Path) -> str | None:
    """The name of something in `folder` that a run writes besides its record."""
    return next((name for name in _CONTENTS if os.path.exists(folder / name)), None)


class Search(NamedTuple):
    folders: list[Path]
    """Each run's folder, once."""
    passed_over: dict[Path, str]
    """Places that hold no readable run but may have been meant to, each with the reason."""


def search(roots: Iterable[str | Path]) -> Search:
    """Look for runs in and below `roots`. Links are followed."""
    folders, passed_over, seen = [], {}, set()

    def unreadable(error: OSError) -> None:
        passed_over[Path(error.filename)] = f"it cannot be read: {error.strerror}"

    for root in map(Path, roots):
        if not root.is_dir():
            raise UserError(f"{root} is not a folder.")
        for name, children, files in os.walk(root, onerror=unreadable, followlinks=True):
            folder = Path(name)
            if (real := folder.resolve()) in seen:
                children.clear()
                continue
            seen.add(real)
            children.sort()
            passed_over |= {folder / file: "it is a broken link" for file in files if not os.path.exists(folder / file)}
            if (folder / RECORD).is_file():
                folders.append(folder)
            elif (trace := trace_of_run(folder)) and trace in files:
                passed_over[folder] = f"it holds {trace} but no {RECORD}"
    return Search(folders, passed_over)


def run_folders(roots: Iterable[str | Path]) -> list[Path]:
    """Every run's folder in or below `roots`, each once."""
    return search(roots).folders


def find_runs(*roots: str | Path) -> list[Run]:
    """Every run in or below the folders."""
    return [load_run(folder) for folder in run_folders(roots)]
