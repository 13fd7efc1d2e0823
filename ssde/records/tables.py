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
    table = _parse(path, TABLES[name], record.get("last_rows", {}).get(name))
    if record["status"] == "finished" and len(table) != record["rows"][name]:
        raise damaged(path, f"it has {len(table)} rows of {record['rows'][name]}")
    cells = _Cells(path, table)
    for column, kind in TABLES[name].items():
        cells.convert(column, kind)
    required = always_reports(record["config"])
    if name == "evaluations":
        _check_evaluations(cells, len(record["config"]["tasks"]), required)
    elif required:  # a user's environment may give NaN, which is stored as a blank
        cells.refuse(table["value"].isna() & table["name"].isin(_NEVER_BLANK), "value", "a number")
    return table.sort_values(_ORDER[name], kind="stable", ignore_index=True)


_NEVER_BLANK = ("parameter_count", "stored_transitions", "mean_drift", "std_drift", "utilization")


def _parse(path: Path, columns: dict[str, Any], last_row: str | None) -> pd.DataFrame:
    """The rows that are not empty. The index is each row's number in a spreadsheet."""
    texts = {column: str for column, kind in columns.items() if kind is str}
    try:
        content = path.read_bytes()
        table = pd.read_csv(
            io.BytesIO(content), dtype=texts, keep_default_na=False, na_values=[""], skip_blank_lines=False
        )
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text. Save it as 'CSV UTF-8'.") from None
    except (OSError, ValueError) as error:
        if not isinstance(error, OSError):
            _refuse_other_separator(path, content)
        raise damaged(path, str(error).strip()) from None
    _refuse_other_separator(path, content)
    table.columns = table.columns.str.strip().str.lower()
    if wrong := [column for column in columns if list(table.columns).count(column) != 1]:
        raise damaged(path, f"its first row must name the column {wrong[0]} once")
    if not content.endswith((b"\n", b"\r")):
        end = content.splitlines()[-1].decode()
        if last_row is None:
            raise UserError(f"{path} has no final newline, so its last row may be cut off. If it is whole, add one.")
        if end != last_row and last_row.startswith(end):
            raise damaged(path, "its last line is cut off")
    table.index += 2
    return table[list(columns)].dropna(how="all")


def _refuse_other_separator(path: Path, content: bytes) -> None:
    header = content.partition(b"\n")[0]
    for separator, name in ((b";", "semicolons"), (b"\t", "tabs")):
        if separator in header and b"," not in header:
            raise UserError(f"{path} is separated by {name}. Save it with commas, and with a point in each decimal.")


class _Cells:
    """Converts a table's columns in place, and names the first cell that is wrong."""

    def __init__(self, path: Path, table: pd.DataFrame) -> None:
        self.path, self.table = path, table

    def refuse(self, wrong: Any, column: str, expected: str) -> None:
        if wrong.any():
            row = self.table.index[np.asarray(wrong)][0]
            cell = self.table.at[row, column]
            found = "blank" if pd.isna(cell) else f"{cell:g}" if isinstance(cell, float) else repr(str(cell))
            raise UserError(
                f"{self.path}, row {row}: {column} is {found}, and must be {expected}. Restore the file from a copy."
            )

    def convert(self, column: str, kind: type) -> None:
        cells = self.table[column]
        if kind is str:
            self.refuse(cells.isna(), column, "a name")
        elif cells.dtype != kind:
            numbers = pd.to_numeric(cells.astype(str) if cells.dtype == bool else cells, errors="coerce")
            self.refuse(numbers.isna() & cells.notna(), column, "a number")
            if kind is int:
                self.refuse(numbers % 1 != 0, column, "a whole number")
            self.table[column] = numbers.astype(kind)


def _check_evaluations(cells: _Cells, tasks: int, required: Collection[str]) -> None:
    """`required` names the columns that may have no blank."""
    table = cells.table
    cells.refuse(table["step"] < 0, "step", "0 or more")
    for column in ("training_position", "position"):
        cells.refuse(~table[column].between(1, tasks), column, f"from 1 to {tasks}")
    cells.refuse(table.duplicated(_ORDER["evaluations"]), "step", "the step of only one evaluation of its task")
    for column in ("success_any", "success_last"):
        wrong = ~table[column].between(0, 1) & (table[column].notna() | (column in required))
        cells.refuse(wrong, column, "a share from 0 to 1")
    cells.refuse(table["success_any"].isna() & table["success_last"].notna(), "success_any", "a share from 0 to 1")
    if "mean_return" in required:
        cells.refuse(~np.isfinite(table["mean_return"]), "mean_return", "a number")
