"""A user's own images: a folder for each class, either directly or below both `train` and `test` (or `val`)."""

import os
import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ssde.errors import UserError, warn
from ssde.grapa.data.images import Images, brightest, decode

SUFFIXES = (".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".bmp", ".gif", ".tif", ".tiff", ".webp", ".pgm", ".ppm")
TEST_NAMES = ("test", "val", "valid", "validation")
FEWEST, MOST, MOST_CLASSES = 5, 200_000, 1000
TEST_SHARE = 0.2
Listing = dict[str, list[Path]]


def _name(path: Path) -> str:
    """An old archive's names may not be UTF-8, and macOS writes an accent as a character of its own."""
    return unicodedata.normalize("NFC", os.fsencode(path.name).decode(errors="backslashreplace"))


def _visible(folder: Path) -> list[Path]:
    try:
        found = [path for path in folder.iterdir() if not path.name.startswith((".", "__MACOSX", "Thumbs.db"))]
    except OSError as error:
        raise UserError(f"Cannot read the folder {folder}: {error.strerror}.") from None
    return sorted(found, key=lambda path: (_name(path).casefold(), path.name))


def _files(folder: Path, seen: set[Path]) -> list[Path]:
    """In the folder and below it. A link back to a folder is not followed twice."""
    if (real := folder.resolve()) in seen:
        return []
    seen.add(real)
    return [file for path in _visible(folder) for file in (_files(path, seen) if path.is_dir() else [path])]


def _classes(root: Path, fewest: int, passed_over: list[Path]) -> Listing:
    folders = [path for path in _visible(root) if path.is_dir()]
    passed_over += [path for path in _visible(root) if not path.is_dir()]
    if not 2 <= len(folders) <= MOST_CLASSES:
        raise UserError(f"{root} needs a folder for each class, from 2 to {MOST_CLASSES}, and has {len(folders)}.")
    found, total = {}, 0
    for folder in folders:
        if _name(folder) in found:
            raise UserError(
                f"{root} has two folders named {_name(folder)!r}, spelled with other characters. Join them."
            )
        every = _files(folder, {root.resolve()})
        found[_name(folder)] = files = [path for path in every if path.suffix.lower() in SUFFIXES]
        passed_over += [path for path in every if path.suffix.lower() not in SUFFIXES]
        if len(files) < fewest:
            raise UserError(f"{folder} needs at least {fewest} images ({', '.join(SUFFIXES)}), and has {len(files)}.")
        if (total := total + len(files)) > MOST:
            raise UserError(f"{root} holds more than the limit of {MOST:,} images. Take a part of them.")
    return found


def listing(root: Path) -> tuple[Listing, Listing | None]:
    """The training files by class, in alphabetical order; and the test files, if they have their own folder."""
    parts, passed_over = {path.name.lower(): path for path in _visible(root) if path.is_dir()}, list[Path]()
    for_test = next((parts[name] for name in TEST_NAMES if name in parts), None)
    if "train" not in parts or for_test is None:
        train, test = _classes(root, FEWEST, passed_over), None
    else:
        train, test = _classes(parts["train"], FEWEST, passed_over), _classes(for_test, 1, passed_over)
        passed_over += [path for path in _visible(root) if path not in (parts["train"], for_test)]
        if odd := sorted({name.casefold() for name in train} ^ {name.casefold() for name in test}):
            raise UserError(
                f"The class {odd[0]!r} is in only one of {parts['train']} and {for_test}. Add or remove it."
            )
    if passed_over:
        warn(f"Passed over {len(passed_over)} entries that are no pictures of a class, such as {passed_over[0]}.")
    return train, test


def read_own(root: Path, side: int) -> tuple[Images, Images]:
    """Training and test images. With no folder of its own, the test is the last fifth of each class."""
    parts = [classes for classes in listing(root) if classes]
    top = max(_read(path, brightest) for classes in parts for files in classes.values() for path in files)

    def images(classes: Listing) -> Images:
        labelled = ((path, label) for label, files in enumerate(classes.values()) for path in files)
        return Images.of((_read(path, decode, side, top), label) for path, label in labelled)

    return images(parts[0]).split(TEST_SHARE) if len(parts) == 1 else (images(parts[0]), images(parts[1]))


def _read(path: Path, function: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return function(path.read_bytes(), *arguments)
    except (OSError, ValueError) as error:
        raise UserError(f"Cannot read {path} ({error}). Fix it or remove it.") from None
