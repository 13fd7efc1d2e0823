"""A notebook's parameters. papermill passes on whatever it is given, so they are checked here, before any work."""

import ast
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, field_validator

from ssde.book.places import root
from ssde.config.presets import find_preset
from ssde.config.schema import Section, build
from ssde.config.settings import MAX_SEED
from ssde.errors import UserError, unknown
from ssde.tasks.sequences import find_sequence

Seed = Annotated[int, Field(ge=0, le=MAX_SEED)]
_INJECTED = "# Parameters\n"


class Parameters(Section):
    """Every parameter of any notebook. A notebook takes those that its parameters cell sets."""

    preset: str | None = None
    """Replaces the experiment's presets."""
    seeds: list[Seed] | None = Field(None, min_length=1)
    """Replaces the experiment's seeds."""
    results: Path = Path("results")
    """The folder to read runs from. It is never written to, unless it is `out` too."""
    train: bool = False
    """Train the runs that are missing."""
    out: Path = Path("runs")
    """The folder to train in."""
    data: Path | None = None
    """The folder of GRAPA's images. Only training needs it."""
    seed: Seed = 0
    """For what is computed live."""
    sequence: str = "cw10"
    width: int = Field(1024, ge=16, le=4096)
    layers: int = Field(4, ge=2, le=16)
    betas: list[float] | None = Field(None, min_length=1)
    taus: list[float] | None = Field(None, min_length=1)

    @field_validator("seeds", "betas", "taus", mode="before")
    @classmethod
    def _listed(cls, value: Any) -> Any:
        """`-p seeds 0,1` arrives as text, and `-p seeds 3` as a number."""
        if isinstance(value, str):
            return value.strip("[]() ").replace(",", " ").split()
        return [value] if isinstance(value, int | float) else value


def check_parameters(namespace: Mapping[str, Any]) -> Parameters:
    """The parameters among a notebook's `globals()`, in the cell after they are set. Folders start at the root."""
    cells = namespace.get("In", [])
    if len(cells) > 2 and cells[-2].startswith(_INJECTED):
        valid = assigned_names(cells[-3])
        for name in assigned_names(cells[-2]):
            if name not in valid:
                raise unknown("notebook parameter", name, valid)
    found = build(Parameters, {name: namespace[name] for name in Parameters.model_fields if name in namespace})
    preset = None if found.preset is None else find_preset(found.preset)
    find_sequence(found.sequence)
    results, out = (root() / folder.expanduser() for folder in (found.results, found.out))
    data = found.data and root() / found.data.expanduser()
    if not (results.is_dir() or found.train):
        raise UserError(f"results names {found.results}, which is no folder. Name a sweep's folder, or set train.")
    return found.model_copy(update={"preset": preset, "results": results, "out": out, "data": data})


def assigned_names(cell: str) -> list[str]:
    statements = [statement for statement in ast.parse(cell).body if isinstance(statement, ast.Assign)]
    return [ast.unparse(target) for statement in statements for target in statement.targets]
