"""Typed, frozen groups of settings, and one clear error for a bad value."""

from collections.abc import Mapping
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, ValidationError, ValidationInfo, field_validator

from ssde.errors import UserError, unknown


class Section(BaseModel):
    """A group of settings. Unknown names and non-finite numbers are refused."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True, defer_build=True
    )

    @field_validator("*", mode="before")
    @classmethod
    def _read_as_typed(cls, value: Any, info: ValidationInfo) -> Any:
        """Read `1e6` as a whole number and `Mean` as `mean`, but never `true` as 1."""
        annotation = cls.model_fields[str(info.field_name)].annotation
        kinds = {annotation, *get_args(annotation)}
        if type(None) in kinds and str not in kinds and str(value).strip().lower() in ("none", "null"):
            return None
        if kinds & {int, float}:
            if isinstance(value, bool):
                raise ValueError("it must be a number")
            if isinstance(value, str):
                try:
                    return float(value)
                except ValueError:
                    raise ValueError("it must be a number, such as 40000, 0.3 or 1e6") from None
        if isinstance(value, str) and value.strip().lower() in kinds:
            return value.strip().lower()
        return value


S = TypeVar("S", bound=Section)


def build(section: type[S], values: Any, prefix: str = "") -> S:
    """Check `values` against `section`. `prefix` goes before a setting's name in an error."""
    if not isinstance(values, Mapping):
        raise UserError(f"Expected 'name: value' lines ({', '.join(section.model_fields)}), found {values!r:.60}.")
    for name in values:
        if name not in section.model_fields:
            raise unknown("key", f"{prefix}{name}", (prefix + field for field in section.model_fields))
    try:
        return section.model_validate(dict(values))
    except ValidationError as error:
        first = error.errors()[0]
        name = prefix + ".".join(part for part in first["loc"] if isinstance(part, str))
        if first["type"] == "missing":
            raise UserError(f"The key {name!r} is missing.") from None
        reason = first["msg"].removeprefix("Value error, ").replace("Input should", "it must")
        raise UserError(f"Bad value {first['input']!r:.60} for {name}: {reason}.") from None
