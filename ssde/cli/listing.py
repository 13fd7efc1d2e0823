"""`ssde list`."""

from argparse import Namespace

from ssde.analysis.text import aligned
from ssde.config.presets import PURPOSES
from ssde.methods import METHODS, summary
from ssde.tasks.descriptions import BUILT_IN
from ssde.tasks.sequences import SEQUENCES

Rows = list[list[str]]


def _sequences() -> Rows:
    return [
        [name, benchmark, ", ".join(dict.fromkeys(envs)) + (", twice" if envs == 2 * envs[: len(envs) // 2] else "")]
        for name, (benchmark, envs) in SEQUENCES.items()
    ]


def _lists(what: str | None) -> dict[str, Rows]:
    """By their headings. Only the lists of options load JAX."""
    if what == "options":
        from ssde.training.plan import option_rows

        return {what: option_rows()}
    if what == "grapa":
        from ssde.config.options import table_of
        from ssde.grapa import settings as grapa
        from ssde.grapa.data.sequences import SEQUENCES as IMAGE_SEQUENCES

        return {
            "methods for images": [[name, about] for name, (about, _) in grapa.METHODS.items()],
            "sequences of images": [[name, net, ", ".join(sets)] for name, (net, sets) in IMAGE_SEQUENCES.items()],
            "options for images": table_of(grapa.SCHEMA, grapa.PRESETS),
        }
    if what == "tasks":
        return {what: [list(item) for item in sorted(BUILT_IN.items())]}
    usual = {
        "methods": [[name, summary(name)] for name in METHODS],
        "sequences": _sequences(),
        "presets": [list(item) for item in PURPOSES.items()],
    }
    return {what: usual[what]} if what else usual


def list_command(args: Namespace) -> int:
    for name, rows in _lists(args.what).items():
        print(f"{name.capitalize()}\n{aligned([['', *row] for row in rows])}\n")
    if not args.what:
        print("See also 'ssde list tasks', 'ssde list options' and 'ssde list grapa'.")
    return 0
