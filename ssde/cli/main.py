"""The `ssde` command: it finds the subcommand, and turns errors into messages and exit codes."""

import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from ssde.cli.parser import make_parser
from ssde.errors import Interrupted, RunError, UserError

# Each subcommand's module is imported alone, so that `report` and `status` load no JAX.
_HOMES = {
    "run": "training",
    "check-method": "training",
    "grapa": "training",
    "sweep": "sweeping",
    "allocate": "allocating",
    "report": "reading",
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
        code = getattr(module, f"{parsed.command.replace('-', '_')}_command")(parsed)
        sys.stdout.flush()
        return code
    except (UserError, RunError) as error:
        print(f"ssde: {error}", file=sys.stderr)
        return 2 if isinstance(error, UserError) else 1
    except KeyboardInterrupt as stop:
        print(f"ssde: {str(stop) or 'Stopped.'}", file=sys.stderr)
        return 128 + (stop.signal_number if isinstance(stop, Interrupted) else signal.SIGINT)
    except BrokenPipeError:  # as in `ssde report DIR | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
