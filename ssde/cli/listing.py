"""`ssde list`."""

from argparse import Namespace
from collections.abc import Callable

from ssde.analysis.text import aligned
from ssde.config.options import table_of
from ssde.config.presets import PURPOSES
from ssde.grapa import settings as grapa
from ssde.grapa.data.sequences import SEQUENCES as IMAGE_SEQUENCES
from ssde.methods import METHODS, find_method
from ssde.tasks.descriptions import BUILT_IN
from ssde.tasks.sequences import SEQUENCES
from ssde.training.plan import option_rows


def _methods() -> list[list[str]]:
    classes = {name: find_method(name)[1] for name in METHODS}
    return [
        [name, f"{str(kind.__doc__).splitlines()[0]} Uses {', '.join(kind.uses)}."] for name, kind in classes.items()
    ]


def _sequences() -> list[list[str]]:
    return [
        [name, benchmark, ", ".join(dict.fromkeys(envs)) + (", twice" if len(set(envs)) < len(envs) else "")]
        for name, (benchmark, envs) in SEQUENCES.items()
    ]


_LISTS: dict[str, Callable[[], list[list[str]]]] = {
    "methods": _methods,
    "sequences": _sequences,
    "presets": lambda: [list(item) for item in PURPOSES.items()],
    "tasks": lambda: [list(item) for item in sorted(BUILT_IN.items())],
    "options": option_rows,
    "methods for images": lambda: [[name, about] for name, (about, _) in grapa.METHODS.items()],
    "sequences of images": lambda: [[name, net, ", ".join(sets)] for name, (net, sets) in IMAGE_SEQUENCES.items()],
    "options for images": lambda: table_of(grapa.SCHEMA, grapa.PRESETS),
}
_SEVERAL = {
    None: ["methods", "sequences", "presets"],
    "grapa": ["methods for images", "sequences of images", "options for images"],
}


def list_command(args: Namespace) -> int:
    for name in _SEVERAL.get(args.what, [args.what]):
        print(f"{name.capitalize()}\n{aligned([['', *row] for row in _LISTS[name]()])}\n")
    if not args.what:
        print("See also 'ssde list tasks', 'ssde list options' and 'ssde list grapa'.")
    return 0
