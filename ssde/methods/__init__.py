"""The continual-learning methods, and how a name finds one."""

import importlib
import importlib.util
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from ssde.errors import UserError, unknown

if TYPE_CHECKING:
    from ssde.methods.base import Method

METHODS = {
    "ssde": "ssde:Ssde",
    "ssde-released": "ssde:SsdeReleased",
    "finetune": "finetune:Finetune",
    "single-task": "single_task:SingleTask",
}
"""Each built-in name, with its module in this folder and its class."""


def find_method(name: str) -> "tuple[str, type[Method]]":
    """The name that results carry and the class, for a built-in name or `file.py:Class`."""
    key = str(name).strip().lower()
    if key in METHODS:
        module, _, class_name = METHODS[key].partition(":")
        return key, getattr(importlib.import_module(f"ssde.methods.{module}"), class_name)
    file, _, class_name = str(name).strip().rpartition(":")
    if not file.lower().endswith(".py"):
        raise unknown("method", name, METHODS, "For your own, write file.py:Class.")
    return f"{Path(file).name}:{class_name}", _load_class(Path(file), class_name)


def _load_class(path: Path, class_name: str) -> "type[Method]":
    from ssde.methods.base import Method

    if not path.is_file():
        raise UserError(f"The method's file {path} does not exist.")
    module_name = f"ssde_user_{path.stem}"
    spec = importlib.util.spec_from_file_location(module_name, path)
    assert spec is not None
    module = sys.modules[module_name] = importlib.util.module_from_spec(spec)
    try:
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    except Exception as error:
        raise UserError(f"{path} fails when it is imported: {type(error).__name__}: {error}") from None
    found = {
        name: value
        for name, value in vars(module).items()
        if isinstance(value, type) and issubclass(value, Method) and value.__module__ == module_name
    }
    if not found:
        raise UserError(f"{path} defines no subclass of ssde.Method.")
    if class_name not in found:
        raise unknown(f"class in {path}:", class_name, found)
    return found[class_name]
