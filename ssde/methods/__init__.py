"""The continual-learning methods, and how a name finds one."""

import ast
import importlib
import sys
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from ssde.errors import UserError, unknown

if TYPE_CHECKING:
    from ssde.methods.base import Method

METHODS = {
    "ssde": "ssde:Ssde",
    "ssde-released": "ssde_released:SsdeReleased",
    "ssde-plus": "ssde_plus:SsdePlus",
    "finetune": "finetune:Finetune",
    "single-task": "single_task:SingleTask",
    "l2": "l2:L2",
    "ewc": "ewc:Ewc",
    "mas": "mas:Mas",
    "vcl": "vcl:Vcl",
    "packnet": "packnet:PackNet",
    "hat": "hat:Hat",
    "cotasp": "cotasp:CoTasp",
    "reservoir": "reservoir:Reservoir",
    "agem": "agem:AGem",
    "clonex": "clonex:ClonEx",
    "mtl": "mtl:MultiTask",
    "mtl-popart": "mtl_popart:MultiTaskPopArt",
    "csp": "csp:Csp",
    "rewire": "rewire:Rewire",
    "reset-distill": "reset_distill:ResetDistill",
    "progressive": "progressive:Progressive",
    "componet": "componet:CompoNet",
    "recall": "recall:Recall",
}
"""Each built-in name, with its module in this folder and its class."""
REFERENCE = "single-task"
"""The method that forward transfer is measured against."""


def find_method(name: str) -> "tuple[str, type[Method]]":
    """The name that results carry and the class, for a built-in name or `file.py:Class`."""
    key = str(name).strip().lower()
    if key in METHODS:
        module, _, class_name = METHODS[key].partition(":")
        return key, getattr(importlib.import_module(f"ssde.methods.{module}"), class_name)
    file, _, class_name = str(name).strip().rpartition(":")
    if not file.lower().endswith(".py"):
        raise unknown("method", name, METHODS, "For your own, write file.py:Class. For images, see 'ssde grapa'.")
    return f"{Path(file).name}:{class_name}", _load_class(Path(file), class_name)


def summary(name: str) -> str:
    """The first line of a built-in method's docstring. It is read from the source, since importing that loads JAX."""
    module, _, class_name = METHODS[name].partition(":")
    body = ast.parse(Path(__file__).with_name(f"{module}.py").read_bytes()).body
    (kind,) = (node for node in body if isinstance(node, ast.ClassDef) and node.name == class_name)
    return str(ast.get_docstring(kind)).splitlines()[0]


def class_for(method: Any, options: object) -> Any:
    """`method`, joined with any built-in subclass that these options need (their `implemented_by`)."""
    name = getattr(options, "implemented_by", None)
    other: Any = name and find_method(name)[1]
    return _joined(method, other) if other else method


@cache
def _joined(method: type, other: type) -> type:
    if issubclass(method, other):
        return method
    return other if issubclass(other, method) else type(method.__name__, (method, other), {})


def plugin_file(name: str) -> Path | None:
    """The file of `file.py:Class`, and None for a built-in name."""
    file = str(name).strip().rpartition(":")[0]
    return Path(file).resolve() if file else None


def lineage(method: type) -> list[str]:
    """The built-in methods that a class is, or subclasses."""
    paths = {f"{kind.__module__.removeprefix('ssde.methods.')}:{kind.__name__}" for kind in method.__mro__}
    return [name for name, path in METHODS.items() if path in paths]


def _load_class(path: Path, class_name: str) -> "type[Method]":
    from ssde.methods.base import Method

    if not path.is_file():
        raise UserError(f"The method's file {path} does not exist.")
    module_name = f"ssde_user_{path.stem}"
    try:
        module = sys.modules[module_name] = _import(module_name, path.resolve(), path.read_bytes())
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


@cache
def _import(name: str, path: Path, source: bytes) -> ModuleType:
    """Run a user's file, once for each version of it."""
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    exec(compile(source, path, "exec"), vars(module))
    return module
