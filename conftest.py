"""nbval compares each output's plain text, which holds its numbers. The HTML's links depend on where a notebook ran."""

from typing import Any


def pytest_collectstart(collector: Any) -> None:
    if collector.path.suffix == ".ipynb":
        collector.skip_compare += ("text/html",)
