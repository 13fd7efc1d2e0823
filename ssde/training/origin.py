"""The code that would decide a plan's result today."""

import sys
from functools import cache
from importlib.metadata import packages_distributions
from pathlib import Path

from ssde.config.run_settings import RunSettings
from ssde.methods import lineage
from ssde.records import sources
from ssde.records.identity import Origin
from ssde.records.provenance import installed_versions
from ssde.revisions import revisions_of
from ssde.tasks.envs import BENCHMARKS, find_benchmark

_NO_SIMULATORS = {"ssde", "numpy", "scipy", "typing_extensions", "packaging"}
_NO_SIMULATORS |= {"PIL", "cv2", "glfw", "imageio", "matplotlib", "pygame"}  # for drawing
_distributions = cache(packages_distributions)


def origin_of(plan: RunSettings) -> Origin:
    benchmark = find_benchmark(plan.sequence.benchmark)
    parts = ["learner", *[f"benchmark/{benchmark.name}"] * (benchmark.name in BENCHMARKS)]
    parts += [f"method/{name}" for name in lineage(plan.method_class)]
    packages, environment = _code_of(benchmark.modules(plan.sequence.envs))
    plugin = sources.with_imports(plan.plugin) if plan.plugin else {}
    sources.require_as_loaded({*plugin.values(), *environment.values()})
    for path in benchmark.data_files(plan.sequence.envs, [each.parent for each in environment.values()]):
        if not sources.is_installed(path):
            environment[f"{path.parent.name}/{path.name}" if path.name in environment else path.name] = path
    origin = Origin(revisions_of(*parts), installed_versions(*benchmark.simulator, *packages))
    return origin.with_files(plugin, environment)


def _code_of(modules: list[str]) -> tuple[list[str], dict[str, Path]]:
    """The packages that these modules come from or import, and the user's own files among them."""
    paths = (Path(getattr(sys.modules.get(module), "__file__", None) or "") for module in modules)
    files = sorted({path.resolve() for path in paths if path.suffix == ".py" and path.is_file()})
    own = sources.with_imports(*(file for file in files if not sources.is_installed(file)))
    names = {module.partition(".")[0] for module in modules}
    names |= {parts[0] for file in {*files, *own.values()} for dots, parts in sources.imports(file) if not dots}
    names -= _NO_SIMULATORS | sys.stdlib_module_names
    return sorted({package for name in names for package in _distributions().get(name, ())}), own
