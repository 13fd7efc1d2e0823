"""Groups of runs that may be compared: those on one sequence at one preset."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ssde.analysis.groups import Group, group_runs
from ssde.records.freshness import FRESH
from ssde.records.run import Run


@dataclass(frozen=True)
class Setting:
    sequence: str
    preset: str
    groups: tuple[Group, ...]
    """The finished runs of this sequence. There may be none."""
    at_preset: tuple[Group, ...]
    """Those of every sequence at this preset, among which FT finds its reference."""

    def __str__(self) -> str:
        """Runs that today's code may not give again are labelled wherever their setting is named."""
        old = [group.freshness.state != FRESH for group in self.groups]
        label = "" if not any(old) else " (earlier code)" if all(old) else " (partly earlier code)"
        return f"{self.sequence}, {self.preset}{label}"

    def find(self, method: str, options: Mapping[str, Any] | None = None) -> Group | None:
        """The runs of `method` with these options, and all else as the preset has it."""
        wanted = options or {}
        for group in self.groups:
            same = group.config["method"] == method and group.config["changes"].keys() <= wanted.keys()
            if same and all(group.option(name) == value for name, value in wanted.items()):
                return group
        return None

    def along(self, method: str, option: str) -> dict[Any, Group]:
        """The runs of `method` that differ from the preset in `option` at most, by its value."""
        found = [g for g in self.groups if g.config["method"] == method and g.config["changes"].keys() <= {option}]
        values = sorted({group.option(option) for group in found})
        return {value: next(group for group in found if group.option(option) == value) for value in values}


def sort_into_settings(runs: Iterable[Run], planned: Iterable[tuple[str, str]] = ()) -> list[Setting]:
    """A setting for each planned (sequence, preset), run or not, and for any other that `runs` hold."""
    runs = list(runs)
    keys = dict.fromkeys([*planned, *((run.config["sequence"], run.config["preset"]) for run in runs)])
    groups = {
        preset: tuple(group_runs(run for run in runs if run.config["preset"] == preset))
        for preset in {preset for _, preset in keys}
    }
    return [
        Setting(sequence, preset, tuple(g for g in groups[preset] if g.config["sequence"] == sequence), groups[preset])
        for sequence, preset in keys
    ]
