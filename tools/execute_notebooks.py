"""Execute the notebooks with papermill, each from its `.py` into its `.ipynb`, and write `figures/`.

    python -m tools.execute_notebooks [--copy] [NOTEBOOK ...] [NAME=VALUE ...]

A parameter goes to the notebooks that have it. With `--copy`, the book is first copied to `_build/source`, and all is
written there.
"""

import os
import shutil
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import jupytext
import nbformat
import papermill
from traitlets.config import Config

from ssde.book.parameters import assigned_names
from ssde.book.places import FIGURES_VARIABLE
from ssde.errors import UserError, unknown

ROOT = Path(__file__).parents[1]
NOTEBOOKS, COPY = ROOT / "notebooks", ROOT / "_build" / "source"


def execute(script: Path, parameters: dict[str, str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "in.ipynb")
        nbformat.write(jupytext.read(script), source)
        sockets = Config({"KernelManager": {"transport": "ipc", "ip": f"{folder}/kernel"}})  # no port is opened
        notebook = papermill.execute_notebook(
            source,
            Path(folder, "out.ipynb"),
            parameters,
            progress_bar=False,
            cwd=ROOT,
            config=sockets,
            shutdown_kernel="immediate",  # a graceful end races with the kernel's own threads, and prints their errors
        )
    nbformat.write(_without_traces(notebook), script.with_suffix(".ipynb"))


def _without_traces(notebook: Any) -> Any:
    """Drop times, paths and random ids, so that an unchanged notebook stays an unchanged file."""
    notebook.metadata = {"kernelspec": notebook.metadata.kernelspec, "language_info": {"name": "python"}}
    for index, cell in enumerate(notebook.cells):
        cell.id, tags = f"cell-{index}", cell.metadata.get("tags")
        cell.metadata = {"tags": tags} if tags else {}
    return nbformat.from_dict(notebook)


def _parameters_of(script: Path) -> list[str]:
    (cell,) = (cell for cell in jupytext.read(script).cells if "parameters" in cell.metadata.get("tags", ()))
    return assigned_names(cell.source)


def _copy_the_book() -> None:
    shutil.rmtree(COPY, ignore_errors=True)
    for name in ("book", "notebooks", "figures"):
        shutil.copytree(ROOT / name, COPY / name, symlinks=True)
    for name in ("examples", "experiments", "ssde"):  # the guide shows some of their files
        (COPY / name).symlink_to(ROOT / name)
    shutil.copy(ROOT / "_config.yml", COPY)


def main(arguments: list[str]) -> None:
    home = COPY if "--copy" in arguments else ROOT
    arguments = [argument for argument in arguments if argument != "--copy"]
    given = dict(argument.split("=", 1) for argument in arguments if "=" in argument)
    scripts = {script.stem: script for script in sorted(NOTEBOOKS.glob("*.py"))}
    names = [argument for argument in arguments if "=" not in argument] or list(scripts)
    if wrong := [name for name in names if name not in scripts]:
        raise unknown("notebook", wrong[0], scripts)
    taken = {name: _parameters_of(scripts[name]) for name in names}
    valid = sorted({key for keys in taken.values() for key in keys})
    if wrong := [key for key in given if key not in valid]:
        raise unknown("notebook parameter", wrong[0], valid)

    if home == COPY:
        _copy_the_book()
    os.environ[FIGURES_VARIABLE] = str(home / "figures")
    for number, name in enumerate(names, 1):
        print(f"[{number}/{len(names)}] {name} ...", end=" ", flush=True)
        start = time.monotonic()
        # A page that trains live keeps its own preset: the book's may take days.
        keys = set(taken[name]) - ({"preset"} if "results" not in taken[name] else set())
        execute(home / "notebooks" / f"{name}.py", {key: value for key, value in given.items() if key in keys})
        print(f"{time.monotonic() - start:.0f} s")


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except UserError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
