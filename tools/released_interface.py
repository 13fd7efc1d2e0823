"""Add today's interface to the list that later versions are held to: python -m tools.released_interface

A line states one thing that a user's program, or a stored checkpoint, may rely on. Lines are only ever added.
"""

import argparse
import inspect
from collections.abc import Iterable, Iterator
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import ssde
from ssde.cli.parser import make_parser
from ssde.config.options import table_of
from ssde.config.presets import PRESETS
from ssde.grapa import settings as grapa
from ssde.grapa.data.sequences import SEQUENCES as IMAGE_SEQUENCES
from ssde.methods import METHODS, find_method
from ssde.methods.base import stored_fields
from ssde.old_names import RETIRED_FIELDS
from ssde.records.checkpoint_tags import FORMAT_1, TAGS, class_of
from ssde.tasks.sequences import SEQUENCES
from ssde.training.plan import option_rows

LIST = Path(__file__).parents[1] / "tests/released/interface.txt"
DOCUMENTED = "ssde.methods.base.Context", "ssde.records.policy.Policy", "ssde.sac.agent.Agent"
"""Classes that the guide names, by their released paths."""


def signature(name: str, function: Any) -> Iterator[str]:
    """Each argument with its place and default. The first line changes if a new argument is required."""
    parameters = inspect.signature(function).parameters.values()
    variable = inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD
    required = [each.name for each in parameters if each.default is each.empty and each.kind not in variable]
    yield f"{name}({', '.join(required)})"
    for place, each in enumerate(parameters, 1):
        if each.default is not each.empty and not each.name.startswith("_"):
            where = "by name" if each.kind is each.KEYWORD_ONLY else f"in place {place}"
            yield f"{name} takes {each.name}={each.default!r} {where}"


def _python() -> Iterator[str]:
    for name in (*(f"ssde.{name}" for name in ssde.__all__), *DOCUMENTED):
        thing = resolve_name(name)
        yield name
        if not inspect.isclass(thing):
            yield from signature(name, thing)
        elif not issubclass(thing, BaseException):
            yield from signature(name, thing)
            for member, value in inspect.getmembers(thing):
                if not member.startswith("_") and not hasattr(tuple, member):
                    ours = inspect.isroutine(value) and value.__module__.startswith("ssde.")
                    yield from signature(f"{name}.{member}", value) if ours else [f"{name}.{member}"]


def _commands() -> Iterator[str]:
    (commands,) = (action for action in make_parser()._actions if isinstance(action, argparse._SubParsersAction))
    for command, parser in commands.choices.items():
        for action in parser._actions:
            for flag in action.option_strings or [action.dest]:
                yield f"ssde {command} {flag}"
                yield from (f"ssde {command} {flag} {choice}" for choice in action.choices or ())


def _names() -> Iterator[str]:
    kinds: dict[str, Iterable[str]] = {
        "method": METHODS,
        "sequence": SEQUENCES,
        "preset": PRESETS,
        "option": [row[0] for row in option_rows()[1:]],
        "grapa method": grapa.METHODS,
        "grapa sequence": IMAGE_SEQUENCES,
        "grapa option": [row[0] for row in table_of(grapa.SCHEMA, grapa.PRESETS)[1:]],
    }
    return (f"{kind} {name}" for kind, names in kinds.items() for name in names)


def _checkpoints() -> Iterator[str]:
    """A checkpoint names each field of its method, and each named tuple by a tag, or in format 1 by its path."""
    for method in METHODS:
        names = *stored_fields(find_method(method)[1]), *RETIRED_FIELDS.get(method, ())
        yield from (f"checkpoint field {method}.{name}" for name in names)
    yield from (f"checkpoint tuple {path}({', '.join(class_of(tag)._fields)})" for path, tag in FORMAT_1.items())
    yield from (f"checkpoint tag {tag} has {len(class_of(tag)._fields)} fields" for tag in TAGS)


def current() -> set[str]:
    return {*_python(), *_commands(), *_names(), *_checkpoints()}


def released() -> set[str]:
    return set(LIST.read_text().splitlines())


if __name__ == "__main__":
    LIST.write_text("".join(f"{line}\n" for line in sorted(released() | current())))
