"""Methods of a user's class that look like hooks, and that nothing would ever call."""

import ast
import sys
from difflib import get_close_matches
from pathlib import Path

from ssde.errors import UserError

_LIKE_A_HOOK = ("before_", "after_", "begin_", "end_", "on_")


def refuse_false_hooks(method: type) -> None:
    """A misspelt hook would leave a run that trains without its method, and says nothing."""
    ours = [kind for kind in method.__mro__ if kind.__module__.startswith("ssde.")]
    theirs = [kind for kind in method.__mro__[:-1] if not kind.__module__.startswith(("ssde.", "flax."))]
    hooks = sorted({name for kind in ours for name in dir(kind) if not name.startswith("_")})
    files = {file for kind in theirs if (file := getattr(sys.modules.get(kind.__module__), "__file__", None))}
    nodes = (node for file in files for node in ast.walk(ast.parse(Path(file).read_bytes())))
    used = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    wrong = []
    for kind in theirs:
        for name in vars(kind).keys() - {*hooks, *used}:
            if name.startswith("_") or not callable(getattr(kind, name)):
                continue
            if (near := get_close_matches(name, hooks, 1, 0.8)) or name.startswith(_LIKE_A_HOOK):
                wrong.append(name + "".join(f" (did you mean {each}?)" for each in near))
    if wrong:
        raise UserError(
            f"{method.__name__} defines {' and '.join(sorted(wrong))}, which nothing would call: it is no hook. "
            "The guide's page on your own method lists the hooks. Begin a helper's name with an underscore."
        )
