"""The copy of the book's runs that the package carries: their evaluations and sizes, in one archive."""

import json
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ssde.files import replacing
from ssde.records.run import RECORD, Run

ARCHIVE = Path(__file__).with_name("book_runs.zip")
FIRST_TUNING_SEED = 100
_DIAGNOSTICS = (",parameter_count,", ",stored_transitions,")


def book_runs() -> list[Run]:
    archive = zipfile.ZipFile(ARCHIVE)
    folders: list[Any] = [zipfile.Path(archive, name).parent for name in archive.namelist() if name.endswith(RECORD)]
    return [Run(folder, json.loads((folder / RECORD).read_bytes())) for folder in folders]


def archive_contents(runs: Iterable[Run], root: Path) -> dict[str, bytes]:
    """The files for those of the runs below `root` that are on a reported seed."""
    files = {}
    for run in runs:
        if run.config["seed"] < FIRST_TUNING_SEED:
            header, *rows = (run.folder / "diagnostics.csv").read_text().splitlines(keepends=True)
            rows = [row for row in rows if any(name in row for name in _DIAGNOSTICS)]
            record = run.record | {"from_book": True, "rows": run.record["rows"] | {"diagnostics": len(rows)}}
            folder = run.folder.relative_to(root).as_posix()
            files[f"{folder}/{RECORD}"] = json.dumps(record).encode()
            files[f"{folder}/evaluations.csv"] = (run.folder / "evaluations.csv").read_bytes()
            files[f"{folder}/diagnostics.csv"] = "".join([header, *rows]).encode()
    return files


def write_archive(files: dict[str, bytes]) -> None:
    """With no dates in it, so that equal contents give an equal file."""
    with replacing(ARCHIVE) as file, zipfile.ZipFile(file, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
