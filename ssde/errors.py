"""The errors that reach a user as one message, with no traceback."""

import warnings
from collections.abc import Iterable
from difflib import get_close_matches

WARNING = "Warning: "


class UserError(ValueError):
    """A mistake in what was asked. The message names the cause and the fix; the command exits 2."""


class RunError(RuntimeError):
    """A valid run could not go on. What it had saved is intact; the command exits 1."""


class Interrupted(KeyboardInterrupt):
    """A signal stopped a run, after it had written a checkpoint."""

    def __init__(self, message: str, signal_number: int) -> None:
        super().__init__(message)
        self.signal_number = signal_number


class Caution(UserWarning):
    """What was asked will be done, but may not be what was meant. The command prints it as one line."""


def unknown(kind: str, name: object, valid: Iterable[str], hint: str = "") -> UserError:
    """The error for a name that is not among `valid`, with the nearest one suggested."""
    names = list(valid)
    near = get_close_matches(str(name).lower(), names, n=1)
    suggestion = f" Did you mean {near[0]!r}?" if near else ""
    return UserError(f"Unknown {kind} {name!r}.{suggestion} Choose from: {', '.join(names)}. {hint}".strip())


def warn(message: str) -> None:
    warnings.warn(message, Caution, stacklevel=2)
