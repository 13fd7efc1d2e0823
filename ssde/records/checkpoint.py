"""A nested state as one `.npz` file: its arrays, and its structure in JSON. There is no pickle."""

import json
from pathlib import Path
from typing import Any

import jax
import numpy as np

from ssde.errors import UserError
from ssde.files import damaged, read_arrays, replacing
from ssde.records.checkpoint_tags import class_of, format_1_tag, tag_of

_FIX = "Restore it from a copy, or delete it to start this run again from its first step."


def save(path: Path, state: Any) -> None:
    arrays: dict[str, np.ndarray] = {}
    structure = json.dumps(_pack(state, arrays)).encode()
    with replacing(path) as file:
        np.savez(file, allow_pickle=False, structure=np.frombuffer(structure, np.uint8), **arrays)


def load(path: Path) -> Any:
    arrays = read_arrays(path, _FIX)
    try:
        return _unpack(json.loads(arrays["structure"].tobytes()), arrays)
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise damaged(path, f"{type(error).__name__}: {error}", _FIX) from None


def load_if_there(path: Path) -> Any:
    return load(path) if path.exists() else None


def _pack(node: Any, arrays: dict[str, np.ndarray]) -> Any:
    if isinstance(node, np.ndarray | np.generic | jax.Array):
        name = f"array{len(arrays)}"
        arrays[name] = np.asarray(node)
        return {"array": name}
    if node is None or isinstance(node, bool | int | float | str):
        return node
    if isinstance(node, dict):
        return {"dict": [[_pack(key, arrays), _pack(value, arrays)] for key, value in node.items()]}
    if isinstance(node, list | tuple):
        items = [_pack(item, arrays) for item in node]
        if hasattr(node, "_fields"):
            return {"tuple": items, "tag": tag_of(type(node))}
        return items if isinstance(node, list) else {"tuple": items}
    raise UserError(
        f"A method's fields cannot hold a {type(node).__name__}, since it cannot be checkpointed. "
        "Use arrays, numbers, and tuples, named tuples, lists or dicts of them."
    )


def _unpack(node: Any, arrays: dict[str, np.ndarray]) -> Any:
    if isinstance(node, list):
        return [_unpack(item, arrays) for item in node]
    if not isinstance(node, dict):
        return node
    if "array" in node:
        return arrays[node["array"]]
    if "dict" in node:
        return dict(_unpack(node["dict"], arrays))
    items = _unpack(node["tuple"], arrays)
    tag = format_1_tag(node["module"], node["class"]) if "class" in node else node.get("tag")
    if tag is None:
        return tuple(items)
    kind = class_of(tag)
    if len(items) != len(kind._fields):
        raise ValueError(f"{tag} has other fields now")
    return tuple.__new__(kind, items)  # no code of the class runs
