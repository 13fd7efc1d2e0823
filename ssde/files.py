"""Writing files so that a crash or a full disk leaves the old version whole."""

import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import numpy as np

from ssde.errors import RunError, UserError


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is wholly on disk. One writer at a time."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise RunError(
            f"Cannot write {path}: {error.strerror}. What was saved before is intact. "
            "Make room or fix the folder, then give the same command."
        ) from None


def cache_folder() -> Path:
    """For what saves time, and can be deleted at any moment."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "ssde"


def write_text(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())


def read_arrays(path: Path, advice: str) -> dict[str, np.ndarray]:
    """An `.npz` file's arrays, checked against its checksums. `advice` ends the error for a damaged one."""
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            return {name: archive[name] for name in archive.files}
    except (OSError, ValueError, EOFError, NotImplementedError, zipfile.BadZipFile, zlib.error) as error:
        raise damaged(path, str(error), advice) from None


def damaged(path: Path, why: str, advice: str = "Restore it from a copy, or run again in a new folder.") -> UserError:
    return UserError(f"{path} is truncated or damaged ({why}). Nothing was changed. {advice}")
