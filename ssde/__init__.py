"""SSDE: continual reinforcement learning with sparse sub-networks, reproduced in JAX.

Names load on first use, so that reading results needs neither JAX nor a simulator.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ssde import old_names

if TYPE_CHECKING:
    from ssde.analysis.comparison import compare
    from ssde.analysis.plots.kinds import plot
    from ssde.errors import RunError, UserError
    from ssde.methods.base import Method
    from ssde.records.run import Run, load_run
    from ssde.runs.launch import run
    from ssde.tasks.envs import make_env
    from ssde.training.plan import Config

__all__ = ["Config", "Method", "Run", "RunError", "UserError", "compare", "load_run", "make_env", "plot", "run"]
__version__ = "0.1.0"
old_names.install()

_HOMES = {
    "Config": "training.plan",
    "Method": "methods.base",
    "Run": "records.run",
    "RunError": "errors",
    "UserError": "errors",
    "compare": "analysis.comparison",
    "plot": "analysis.plots.kinds",
    "load_run": "records.run",
    "make_env": "tasks.envs",
    "run": "runs.launch",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'ssde' has no attribute {name!r}")
    return getattr(import_module(f"ssde.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
