"""The `ssde` command: it finds the subcommand, and turns errors into messages and exit codes."""

import errno
import os
import signal
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import Any

from ssde.cli.parser import make_parser
from ssde.errors import WARNING, Caution, Interrupted, RunError, UserError

# Each subcommand's module is imported alone, so that `report` and `status` load no JAX.
_HOMES = {
    "run": "training",
    "check-method": "training",
    "grapa": "training",
    "sweep": "sweeping",
    "allocate": "allocating",
    "report": "reporting",
    "compare": "reporting",
    "plot": "reporting",
    "status": "reading",
    "rollout": "reading",
    "list": "listing",
    "bench": "benching",
}


def main(arguments: Sequence[str] | None = None) -> int:
    """0 on success, 1 when a run or check fails, 2 for a user's mistake, 128 + N after signal N."""
    try:
        parsed = make_parser().parse_args(arguments)
        module = import_module(f"ssde.cli.{_HOMES[parsed.command]}")
        with _cautions_as_lines():
            code = getattr(module, f"{parsed.command.replace('-', '_')}_command")(parsed)
        sys.stdout.flush()
        return code
    except (UserError, RunError) as error:
        print(f"ssde: {error}", file=sys.stderr)
        return 2 if isinstance(error, UserError) else 1
    except KeyboardInterrupt as stop:
        print(f"ssde: {str(stop) or 'Stopped.'}", file=sys.stderr)
        return 128 + (stop.signal_number if isinstance(stop, Interrupted) else signal.SIGINT)
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python tries again as it exits
        if error.errno == errno.EPIPE:  # as in `ssde report DIR | head`
            return 0
        print(f"ssde: Cannot write {error.filename or 'the output'}: {error.strerror}.", file=sys.stderr)
        return 1


@contextmanager
def _cautions_as_lines() -> Iterator[None]:
    """Each of our own warnings once, with no file name or source line."""
    usual, seen = warnings.showwarning, set()

    def show(message: Any, category: type[Warning], *where: Any) -> None:
        if category is not Caution:
            usual(message, category, *where)
        elif str(message) not in seen:
            seen.add(str(message))
            print(f"{WARNING}{message}", file=sys.stderr)

    with warnings.catch_warnings(action="always", category=Caution):
        warnings.showwarning = show  # type: ignore[assignment]
        yield
