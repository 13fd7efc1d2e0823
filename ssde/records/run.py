"""Reading a run's folder. `book/guide/records.md` describes the format."""

import io
import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from ssde.errors import UserError
from ssde.records.files import damaged
from ssde.records.policy import Policy, PolicyStore

FORMAT_VERSION = 1
RECORD = "run.json"
TABLES: dict[str, dict[str, Any]] = {
    "evaluations": {
        "step": int,
        "training_position": int,
        "position": int,
        "task": str,
        "episodes": int,
        "success_any": float,
        "success_last": float,
        "mean_return": float,
    },
    "diagnostics": {"step": int, "position": int, "name": str, "value": float},
}
_CONFIG_KEYS = {"method", "sequence", "preset", "seed", "tasks", "changes"}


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
        return self._table("evaluations")

    @cached_property
    def diagnostics(self) -> pd.DataFrame:
        return self._table("diagnostics")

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

    def _table(self, name: str) -> pd.DataFrame:
        path, columns = self.folder / f"{name}.csv", TABLES[name]
        try:
            content = path.read_bytes()
            table = pd.read_csv(io.BytesIO(content))
        except (OSError, ValueError) as error:
            raise damaged(path, str(error).strip()) from None
        if list(table.columns) != list(columns):
            raise damaged(path, f"its columns are not {', '.join(columns)}")
        if not content.endswith(b"\n"):
            raise damaged(path, "its last line is cut off")
        if self.finished and len(table) != self.record["rows"][name]:
            raise damaged(path, f"it has {len(table)} rows of {self.record['rows'][name]}")
        for column, kind in columns.items():
            if len(table) and kind is not str and table[column].dtype.kind not in ("i" if kind is int else "if"):
                raise damaged(path, f"its column {column} holds something other than numbers")
        return table


def load_run(folder: str | Path) -> Run:
    """Open a run's folder. Its tables are read when first used."""
    path = Path(folder) / RECORD
    if not path.is_file():
        raise UserError(f"{folder} is not a run's folder: it has no {RECORD}.")
    try:
        record = json.loads(path.read_bytes())
        version = record["format_version"]
        if version > FORMAT_VERSION:
            raise UserError(
                f"{path} has format version {version}, and this ssde reads up to {FORMAT_VERSION}. Upgrade ssde."
            )
        missing = {"status", "provenance", "rows", "tasks_finished", "steps"} - record.keys()
        if missing := missing | (_CONFIG_KEYS - record["config"].keys()):
            raise damaged(path, f"it lacks {', '.join(sorted(missing))}")
    except UserError:
        raise
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise damaged(path, f"{type(error).__name__}: {error}") from None
    return Run(Path(folder), record)


def run_folders(roots: Iterable[str | Path]) -> list[Path]:
    """Every run's folder in or below `roots`, each once."""
    found: dict[Path, Path] = {}
    for root in map(Path, roots):
        if not root.is_dir():
            raise UserError(f"{root} is not a folder.")
        for path in sorted(root.rglob(RECORD)):
            found.setdefault(path.parent.resolve(), path.parent)
    return list(found.values())


def find_runs(*roots: str | Path) -> list[Run]:
    """Every run in or below the folders."""
    return [load_run(folder) for folder in run_folders(roots)]
