"""Settings by their dotted names, as `--set` takes them."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any

from ssde.config.schema import Section, build
from ssde.config.settings import MAX_SEED
from ssde.errors import UserError, unknown

Schema = dict[str, type[Section]]
"""Each section by its prefix."""


def dotted(section: str, name: str) -> str:
    return f"{section}.{name}" if section else name


def by_name(options: Mapping[str, Any]) -> dict[str, Any]:
    """A user's options, with their names as the package spells them."""
    return {str(key).strip().lower(): value for key, value in options.items()}


def build_sections(schema: Schema, values: dict[str, Any]) -> dict[str, Section]:
    homes = {dotted(section, name): (section, name) for section in schema for name in schema[section].model_fields}
    grouped: dict[str, dict[str, Any]] = {section: {} for section in schema}
    for key, value in values.items():
        if key not in homes:
            raise unknown("option", key, homes)
        section, name = homes[key]
        grouped[section][name] = value
    return {section: build(schema[section], grouped[section], dotted(section, "")) for section in schema}


def flatten(sections: dict[str, Section]) -> dict[str, Any]:
    return {
        dotted(section, name): value
        for section, values in sections.items()
        for name, value in values.model_dump(mode="json").items()
    }


def changed(chosen: dict[str, Any], usual: dict[str, Any]) -> dict[str, Any]:
    """A plan's `changes`. They are sorted, since they name its folder."""
    return {key: value for key, value in sorted(chosen.items()) if value != usual[key]}


def table_of(schema: Schema, presets: dict[str, dict[str, Any]]) -> list[list[str]]:
    """A header, then every option with its value in each preset, and its meaning."""
    columns = [flatten(build_sections(schema, values)) for values in presets.values()]
    rows = [["option", *presets, "meaning"]]
    for section, kind in schema.items():
        for name, about in kind.model_fields.items():
            key = dotted(section, name)
            rows.append([key, *(_shown(values[key]) for values in columns), str(about.description)])
    return rows


def _shown(value: Any) -> str:
    return str(float(f"{value:.6g}") if isinstance(value, float) else value).lower()


def check_seed(seed: Any) -> int:
    if isinstance(seed, bool) or not isinstance(seed, Integral) or not 0 <= int(seed) <= MAX_SEED:
        raise UserError(f"The seed must be a whole number from 0 to {MAX_SEED}, not {seed!r}.")
    return int(seed)
