"""A user's own files: which belong to a method or an environment, and a digest of each."""

import ast
import hashlib
import json
import sys
import sysconfig
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from ssde.errors import UserError

SOURCES = "sources.json"
"""Where a run's files were last seen, relative to its folder."""
_loaded: dict[Path, tuple[object, str]] = {}
"""For each imported file, its module's spec, which a reload replaces, and its digest when that was first seen."""


def digest(path: Path) -> str:
    """That of Python's code takes no note of comments, docstrings or layout."""
    if path.suffix.lower() == ".py":
        with suppress(SyntaxError, ValueError):
            tree = ast.parse(path.read_bytes())
            for node in ast.walk(tree):
                if isinstance(body := getattr(node, "body", None), list):
                    body[:] = [each for each in body if not _is_text(each)]
            return hashlib.sha256(ast.unparse(tree).encode()).hexdigest()[:20]
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:20]


def _is_text(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def last_seen(folder: Path) -> dict[str, Path]:
    """Those of a run's files that are still where it found them."""
    with suppress(OSError, ValueError, TypeError, AttributeError):
        paths = {name: folder / path for name, path in json.loads((folder / SOURCES).read_bytes()).items()}
        return {name: path for name, path in paths.items() if path.is_file()}
    return {}


def require_as_loaded(files: Collection[Path]) -> None:
    """Python keeps a module as it was imported, so a record must not take the digest of a later edit."""
    names = {file.name for file in files}
    for module in list(sys.modules.values()):
        spec = getattr(module, "__dict__", {}).get("__spec__")
        path = Path(getattr(spec, "origin", None) or "")
        if path.name in names and (path := path.resolve()) in files:
            if _loaded.get(path, (None,))[0] is not spec:
                _loaded[path] = spec, digest(path) if _matches_bytecode(path, getattr(spec, "cached", None)) else ""
            if _loaded[path][1] != digest(path):
                raise UserError(f"{path} was edited after Python had imported it. Restart Python, or reload it.")


def _matches_bytecode(path: Path, cached: str | None) -> bool:
    """An import notes its source's time in the bytecode (PEP 552). That shows an edit from before our first look."""
    with suppress(OSError):
        header = Path(cached or "").read_bytes()[4:12]
        if not (sys.dont_write_bytecode or any(header[:4])):
            return int.from_bytes(header[4:], "little") == int(path.stat().st_mtime) & 0xFFFFFFFF
    return True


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
