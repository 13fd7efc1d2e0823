"""Finding a user's class by its import path."""

from pkgutil import resolve_name
from typing import Any

from ssde.errors import UserError


def import_subclass(path: str, base: type) -> Any:
    """The subclass of `base` that `module:Class` names."""
    try:
        found = resolve_name(path)
    except Exception as error:
        raise UserError(f"Cannot import {path}: {type(error).__name__}: {error}. Is it on PYTHONPATH?") from None
    if not (isinstance(found, type) and issubclass(found, base)):
        raise UserError(f"{path} is no subclass of {base.__module__}.{base.__name__}.")
    return found
