"""nbval compares each output's plain text, which holds its numbers. The HTML's links depend on where a notebook ran."""


def pytest_collectstart(collector):
    if collector.path.suffix == ".ipynb":
        collector.skip_compare += ("text/html",)
