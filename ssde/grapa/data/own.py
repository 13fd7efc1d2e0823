"""A user's own images: a folder for each class, either directly or below both `train` and `test`."""

import os
from pathlib import Path

from ssde.errors import UserError
from ssde.grapa.data.images import Images, decode

SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".webp")
FEWEST, MOST, MOST_CLASSES = 5, 200_000, 1000
TEST_SHARE = 0.2
Listing = dict[str, list[Path]]


def _visible(folder: Path) -> list[Path]:
    try:
        found = [path for path in folder.iterdir() if not path.name.startswith((".", "__MACOSX"))]
    except OSError as error:
        raise UserError(f"Cannot read the folder {folder}: {error.strerror}.") from None
    return sorted(found, key=lambda path: (path.name.casefold(), path.name))


def _classes(root: Path, fewest: int) -> Listing:
    folders = [path for path in _visible(root) if path.is_dir()]
    if not 2 <= len(folders) <= MOST_CLASSES:
        raise UserError(f"{root} needs a folder for each class, from 2 to {MOST_CLASSES}, and has {len(folders)}.")
    found, total = {}, 0
    for folder in folders:
        name = os.fsencode(folder.name).decode(errors="backslashreplace")  # an old archive's names may not be UTF-8
        found[name] = files = [path for path in _visible(folder) if path.suffix.lower() in SUFFIXES]
        if len(files) < fewest:
            raise UserError(f"{folder} needs at least {fewest} images ({', '.join(SUFFIXES)}), and has {len(files)}.")
        if (total := total + len(files)) > MOST:
            raise UserError(f"{root} holds more than the limit of {MOST:,} images. Take a part of them.")
    return found


def listing(root: Path) -> tuple[Listing, Listing | None]:
    """The training files by class, in alphabetical order; and the test files, if they have their own folder."""
    parts = {path.name.lower(): path for path in _visible(root) if path.is_dir()}
    if not {"train", "test"} <= parts.keys():
        return _classes(root, FEWEST), None
    train, test = _classes(parts["train"], FEWEST), _classes(parts["test"], 1)
    if odd := sorted({name.casefold() for name in train} ^ {name.casefold() for name in test}):
        raise UserError(
            f"The class {odd[0]!r} is in only one of {parts['train']} and {parts['test']}. Add or remove it."
        )
    return train, test


def read_own(root: Path, side: int) -> tuple[Images, Images]:
    """Training and test images. With no folder of its own, the test is the last fifth of each class."""
    train, test = listing(root)
    return _read(train, side).split(TEST_SHARE) if test is None else (_read(train, side), _read(test, side))


def _read(classes: Listing, side: int) -> Images:
    pairs = []
    for label, files in enumerate(classes.values()):
        for path in files:
            try:
                pairs.append((decode(path.read_bytes(), side), label))
            except (OSError, ValueError) as error:
                raise UserError(f"Cannot read {path} ({error}). Fix it or remove it.") from None
    return Images.of(pairs)
