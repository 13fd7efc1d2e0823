"""Reading the YAML files that users write."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, MappingNode, ScalarNode, SequenceNode, YAMLError
from ruamel.yaml.reader import Reader, ReaderError

from ssde.errors import UserError

MAX_BYTES = 200_000
MAX_VALUES = 300_000
_LOOK_ALIKES = {"yes": "true", "on": "true", "no": "false", "off": "false", "none": "null", "inf": ".inf"}


def read_yaml(path: Path) -> Any:
    """The file's content, with keys in lower case. YAML 1.2, so `1e6` is a number and `no` is text."""
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UserError(f"The file cannot be read: {error.strerror}.") from None
    if len(raw) > MAX_BYTES:
        raise UserError(f"The file is larger than the limit of {MAX_BYTES:,} bytes. Split it.")
    try:
        yaml = YAML(typ="safe", pure=True)
        _check_size(node := yaml.compose(_text(raw)), iter(range(MAX_VALUES)))
        _read_as_meant(node)
        content = node and _tidy(yaml.constructor.construct_document(node))
    except RecursionError:
        raise UserError("The file is nested too deeply, or refers to itself.") from None
    except ReaderError:
        raise UserError("The file is not UTF-8 or UTF-16 text. Save it as UTF-8.") from None
    except UserError:
        raise
    except (YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 1}" if mark else ""
        problem = getattr(error, "problem", None) or str(error).splitlines()[0]
        raise UserError(f"Not valid YAML{where}: {problem}. Indent with spaces, and quote odd text.") from None
    if content is None:
        raise UserError("The file is empty.")
    return content


@contextmanager
def blame(where: object) -> Iterator[None]:
    """Put `where` in front of any user's error raised inside."""
    try:
        yield
    except UserError as error:
        raise UserError(f"{where}: {error}") from None


def _text(raw: bytes) -> str:
    """Without the no-break spaces and trailing tabs that pasted text brings, which YAML refuses."""
    lines = Reader(raw).prefix(len(raw)).rstrip("\0").replace("\N{NO-BREAK SPACE}", " ").splitlines()
    return "".join(line.rstrip() + "\n" for line in lines)


def _check_size(node: Any, allowance: Iterator[int]) -> None:
    """Count before anything is built: a few nested aliases or merges can stand for billions of values."""
    if next(allowance, None) is None:
        raise UserError(f"The file holds more than the limit of {MAX_VALUES:,} values.")
    children = node if isinstance(node, tuple) else getattr(node, "value", "")
    for child in () if isinstance(children, str) else children:
        _check_size(child, allowance)


def _read_as_meant(node: Any, key: str = "", is_argument: bool = False) -> None:
    """Keep a label as it was typed. Refuse an argument that YAML 1.2 takes as text, and most people do not."""
    if isinstance(node, MappingNode):
        for name, value in node.value:
            key = str(name.value).strip().lower()
            _read_as_meant(value, key, is_argument or key == "kwargs")
    elif isinstance(node, SequenceNode):
        for item in node.value:
            _read_as_meant(item, key, is_argument)
    elif isinstance(node, ScalarNode) and node.style is None:
        if is_argument and (meant := _LOOK_ALIKES.get(node.value.lower())):
            raise UserError(f"{key}: {node.value} would be passed as text. Write {meant}, or put it in quotes.")
        if not is_argument and key in ("label", "description", "name") and not str(node.tag).endswith(":null"):
            node.tag = "tag:yaml.org,2002:str"


def _tidy(node: Any) -> Any:
    if isinstance(node, list):
        return list(map(_tidy, node))
    if isinstance(node, dict):
        keys = [str(key).strip().lower() for key in node]
        if len(set(keys)) < len(keys):
            raise UserError(f"Two of the keys {', '.join(map(str, node))} differ only in letter case. Keep one.")
        # What is under `kwargs` goes to a user's own code as it stands.
        return {key: value if key == "kwargs" else _tidy(value) for key, value in zip(keys, node.values(), strict=True)}
    return node
