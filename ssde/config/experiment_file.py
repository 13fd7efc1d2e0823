"""The keys of an experiment file. A group inherits its block's, and a block the file's."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, ConfigDict

from ssde.config.schema import Section, build
from ssde.errors import UserError

_OTHER_NAMES = {"method": "methods", "sequence": "sequences", "options": "set", "seed": "seeds"}


def _one_or_many(value: Any) -> list[Any]:
    if value is None or value == []:
        raise ValueError("it is empty, and needs at least one value")
    return list(value) if isinstance(value, list | tuple) else [value]


def _many(value: Any) -> list[Any]:
    """`seeds: 3` could mean three seeds or the seed 3."""
    if not isinstance(value, list | tuple):
        raise ValueError("it takes a list, such as [0, 1, 2]")
    return _one_or_many(value)


def _dotted(node: Any) -> dict[str, Any]:
    """Options by their dotted names, whether they were written so or nested."""
    if not isinstance(node or {}, dict):
        raise ValueError("it takes 'option: value' lines, such as 'ssde.beta: ...'")
    flat: dict[str, Any] = {}
    for key, value in (node or {}).items():
        new = {f"{key}.{inner}": item for inner, item in value.items()} if isinstance(value, dict) else {key: value}
        if twice := flat.keys() & new.keys():
            raise ValueError(f"it gives {twice.pop()} twice")
        flat |= new
    return flat


Names = Annotated[list[str], BeforeValidator(_one_or_many)]
Entries = Annotated[list[Any], BeforeValidator(_one_or_many)]


class GroupKeys(Section):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    methods: Names = []
    sequences: Names = []
    preset: str = ""
    seeds: Annotated[list[Any], BeforeValidator(_many)] = [0]
    set: Annotated[dict[str, Any], BeforeValidator(_dotted)] = {}
    grid: Annotated[dict[str, Entries], BeforeValidator(_dotted)] = {}
    references: bool = True
    command: str = "run"
    keep_policy: str | None = None
    label: str | None = None


class GroupsKeys(GroupKeys):
    groups: Entries = []


class BlockKeys(GroupsKeys):
    name: str = ""
    decides: Names = []


class FileKeys(GroupsKeys):
    blocks: Entries = []
    paper: Any = None


class Group(GroupKeys):
    """A group with all that it inherits."""

    methods: Names
    sequences: Names
    preset: str

    @property
    def options(self) -> dict[str, list[Any]]:
        return {key: [value] for key, value in self.set.items()} | self.grid

    @property
    def axes(self) -> list[list[Any]]:
        """The lists that its runs range over."""
        return [self.seeds, self.sequences, self.methods, *self.options.values()]

    def with_grid(self, grid: Mapping[str, Any]) -> Self:
        """With other values for the options that it ranges over."""
        return build(type(self), dict(self) | {"grid": {key: grid.get(key, own) for key, own in self.grid.items()}})


def given(level: type[GroupKeys], node: Any) -> dict[str, Any]:
    """The keys that one level of the file sets, checked."""
    if isinstance(node, dict):
        if twice := [name for name, key in _OTHER_NAMES.items() if {name, key} <= node.keys()]:
            raise UserError(f"{_OTHER_NAMES[twice[0]]} is given twice, once as {twice[0]}. Keep one.")
        node = {
            _OTHER_NAMES.get(name, name): [value] if name == "seed" and not isinstance(value, list) else value
            for name, value in node.items()
        }
    return build(level, node).model_dump(exclude_unset=True)
