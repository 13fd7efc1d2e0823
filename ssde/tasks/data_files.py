"""The files that an environment reads. A run records their digests, as it does those of its code."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

_watching: list[list[str]] = []


def named_in(value: Any, folder: Path = Path()) -> Iterator[Path]:
    """The files among a task's arguments, and those that a MuJoCo model among them names in turn."""
    if isinstance(value, dict | list | tuple):
        for each in value.values() if isinstance(value, dict) else value:
            yield from named_in(each, folder)
    elif isinstance(value, str) and os.path.isfile(folder / os.path.expanduser(value)):
        found = [(folder / os.path.expanduser(value)).resolve()]
        for path in found:  # it grows
            found += [each for each in _parts_of(path, found[0].parent) if each not in found]
        yield from found


def _parts_of(path: Path, home: Path) -> set[Path]:
    """The includes, meshes and textures of an MJCF file. MuJoCo opens them where Python cannot see it."""
    if path.suffix.lower() == ".xml":
        with suppress(ElementTree.ParseError):
            elements = list(ElementTree.parse(path).iter())
            folders = ["", *(each.get(key, "") for each in elements for key in ("meshdir", "texturedir", "assetdir"))]
            names = {each.attrib["file"] for each in elements if "file" in each.attrib}
            places = {root / folder / name for root in (home, path.parent) for folder in {*folders} for name in names}
            return {place.resolve() for place in places if place.is_file()}
    return set()


@contextmanager
def opened() -> Iterator[list[str]]:
    """Collects the names of the files that Python opens for reading meanwhile."""
    _listen()
    _watching.append(names := list[str]())
    try:
        yield names
    finally:
        _watching.pop()


@cache
def _listen() -> None:
    def note(event: str, arguments: tuple) -> None:
        if _watching and event == "open":
            file, _, flags = arguments
            if not (isinstance(file, int) or flags & (os.O_WRONLY | os.O_RDWR)):
                _watching[-1].append(os.path.abspath(os.fsdecode(file)))

    sys.addaudithook(note)
