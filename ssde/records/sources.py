"""A user's own Python files: which belong to a method or an environment, and a digest of each."""

import ast
import hashlib
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path


def digest(path: Path) -> str:
    """The same for a file that was saved with other line endings."""
    return hashlib.sha256(b"\n".join(path.read_bytes().splitlines())).hexdigest()[:16]


def is_installed(path: Path) -> bool:
    """Whether `path` is part of Python, or of a package that a version number identifies."""
    return bool({"site-packages", "dist-packages"} & set(path.parts)) or path.is_relative_to(
        Path(sysconfig.get_path("stdlib")).resolve()
    )


def imports(file: Path) -> Iterator[tuple[int, list[str]]]:
    """Each name that the file imports: its number of leading dots, and its parts."""
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from ((0, alias.name.split(".")) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = node.module.split(".") if node.module else []
            yield from ((node.level, [*module, alias.name]) for alias in node.names)


def with_imports(*files: Path) -> dict[str, Path]:
    """These files, and the user's own that they import, however indirectly. The keys hold no folder of this machine."""
    search_path = [folder for entry in sys.path if not is_installed(folder := Path(entry).resolve())]
    found: dict[str, Path] = {}
    queue = [(file.name, file.resolve()) for file in files]
    for name, file in queue:  # it grows
        if file in found.values():
            continue
        found[name if name not in found else f"{file.parent.name}/{name}"] = file
        for dots, parts in imports(file):
            roots = file.parents[dots - 1 : dots] if dots else [] if parts[0] == "ssde" else search_path
            modules = ["/".join(parts[:count]) for count in range(1, len(parts) + 1)]
            names = [module + ending for module in modules for ending in (".py", "/__init__.py")]
            queue += [(name, (root / name).resolve()) for root in roots for name in names if (root / name).is_file()]
    return found
