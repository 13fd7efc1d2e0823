"""Reading a run's two tables. They may have been through a spreadsheet, so they are checked and put in order."""

import io
from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ssde.errors import UserError
from ssde.files import damaged
from ssde.records.benchmark_facts import always_reports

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
_ORDER = {"evaluations": ["step", "training_position", "position"], "diagnostics": ["step"]}


def read_table(folder: Path, name: str, record: dict[str, Any]) -> pd.DataFrame:
    """The table `name` of the run with this `record`, in the order of its steps."""
    path = folder / f"{name}.csv"
    cells = _Cells(path, _parse(path, TABLES[name], record.get("last_rows", {}).get(name)), TABLES[name])
    if record["status"] == "finished" and len(cells.rows) != record["rows"][name]:
        raise damaged(path, f"it has {len(cells.rows)} rows of {record['rows'][name]}")
    for column, kind in TABLES[name].items():
        cells.convert(column, kind)
    table, required = cells.table, always_reports(record["config"])
    order = np.lexsort([table[column] for column in reversed(_ORDER[name])])
    if name == "evaluations":
        _check_evaluations(cells, order, len(record["config"]["tasks"]), required)
    elif required and (blank := np.isnan(table["value"])).any():  # a user's environment may give NaN, stored as a blank
        cells.refuse(blank & np.isin(table["name"], _NEVER_BLANK), "value", "a number")
    return pd.DataFrame({column: values[order] for column, values in table.items()}, copy=False)


_NEVER_BLANK = ("parameter_count", "stored_transitions", "mean_drift", "std_drift", "utilization")


def _parse(path: Path, columns: dict[str, Any], last_row: str | None) -> pd.DataFrame:
    try:
        content = path.read_bytes()
        table = pd.read_csv(
            io.BytesIO(content),
            converters={column: str.strip for column, kind in columns.items() if kind is str},
            keep_default_na=False,
            na_values=[""],
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text. Save it as 'CSV UTF-8'.") from None
    except (OSError, ValueError) as error:
        if not isinstance(error, OSError):
            _refuse_other_separator(path, content)
        raise damaged(path, str(error).strip()) from None
    _refuse_other_separator(path, content)
    table.columns = [column.strip().lower() for column in table.columns]
    if wrong := [column for column in columns if list(table.columns).count(column) != 1]:
        raise damaged(path, f"its first row must name the column {wrong[0]} once")
    if not content.endswith((b"\n", b"\r")):
        end = content.splitlines()[-1].decode()
        if last_row is None:
            raise UserError(f"{path} has no final newline, so its last row may be cut off. If it is whole, add one.")
        if end != last_row and last_row.startswith(end):
            raise damaged(path, "its last line is cut off")
    return table


def _refuse_other_separator(path: Path, content: bytes) -> None:
    header = content.partition(b"\n")[0]
    for separator, name in ((b";", "semicolons"), (b"\t", "tabs")):
        if separator in header and b"," not in header:
            raise UserError(f"{path} is separated by {name}. Save it with commas, and with a point in each decimal.")


def _blank(values: np.ndarray) -> np.ndarray:
    return pd.isna(values) | (values == "") if values.dtype == object else pd.isna(values)


class _Cells:
    """A table's columns without its empty rows, as arrays, which are many times as quick to check as a DataFrame."""

    def __init__(self, path: Path, frame: pd.DataFrame, columns: Collection[str]) -> None:
        table = {column: frame[column].to_numpy() for column in columns}
        kept = ~_blank(table["step"])
        kept = kept if kept.all() else ~np.all([*map(_blank, table.values())], axis=0)
        self.path, self.table = path, {column: values[kept] for column, values in table.items()}
        self.rows = np.flatnonzero(kept) + 2
        """Each row's number in a spreadsheet."""

    def refuse(self, wrong: np.ndarray, column: str, expected: str) -> None:
        if wrong.any():
            row, cell = self.rows[wrong][0], self.table[column][wrong][0]
            found = "blank" if pd.isna(cell) or cell == "" else f"{cell:g}" if isinstance(cell, float) else f"'{cell}'"
            raise UserError(
                f"{self.path}, row {row}: {column} is {found}, and must be {expected}. Restore the file from a copy."
            )

    def convert(self, column: str, kind: type) -> None:
        cells = self.table[column]
        if kind is str:
            self.refuse(_blank(cells), column, "a name")
        elif cells.dtype != kind:
            numbers = pd.to_numeric(cells.astype(str) if cells.dtype == bool else cells, errors="coerce")
            self.refuse(np.isnan(numbers) & ~_blank(cells), column, "a number")
            if kind is int:
                self.refuse(~np.isfinite(numbers) | (numbers != numbers.round()), column, "a whole number")
            self.table[column] = numbers.astype(kind)


def _check_evaluations(cells: _Cells, order: np.ndarray, tasks: int, required: Collection[str]) -> None:
    """`required` names the columns that may have no blank."""
    table, repeated = cells.table, np.zeros(len(order), bool)
    cells.refuse(table["step"] < 0, "step", "0 or more")
    for column in ("training_position", "position"):
        cells.refuse((table[column] < 1) | (table[column] > tasks), column, f"from 1 to {tasks}")
    repeated[order[1:]] = ~np.diff([table[column][order] for column in _ORDER["evaluations"]]).any(axis=0)
    cells.refuse(repeated, "step", "the step of only one evaluation of its task")
    for column in ("success_any", "success_last"):
        rates = table[column]
        cells.refuse(
            (rates < 0) | (rates > 1) | (np.isnan(rates) & (column in required)), column, "a share from 0 to 1"
        )
    blank = np.isnan(table["success_any"]) & ~np.isnan(table["success_last"])
    cells.refuse(blank, "success_any", "a share from 0 to 1")
    if "mean_return" in required:
        cells.refuse(~np.isfinite(table["mean_return"]), "mean_return", "a number")
