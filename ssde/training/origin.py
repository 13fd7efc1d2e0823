"""The code that would decide a plan's result today."""

import sys
from functools import cache
from importlib.metadata import packages_distributions
from pathlib import Path

from ssde.config.plan import Plan
from ssde.methods import lineage
from ssde.records import sources
from ssde.records.identity import Origin, simulators
from ssde.records.provenance import installed_versions
from ssde.revisions import revisions_of
from ssde.tasks.envs import make_env

_NO_SIMULATORS = {"ssde", "numpy", "scipy", "typing_extensions", "packaging"}
_NO_SIMULATORS |= {"PIL", "cv2", "glfw", "imageio", "matplotlib", "pygame"}  # for drawing
_distributions = cache(packages_distributions)


def origin_of(plan: Plan) -> Origin:
    benchmark = plan.sequence.benchmark
    methods = [f"method/{name}" for name in lineage(plan.method_class)]
    packages, environment = _gym_code(plan) if benchmark == "gym" else ([], {})
    origin = Origin(
        revisions_of("learner", f"benchmark/{benchmark}", *methods),
        installed_versions(*simulators(benchmark), *packages),
    )
    return origin.with_files(sources.with_imports(plan.plugin) if plan.plugin else {}, environment)


def _gym_code(plan: Plan) -> tuple[list[str], dict[str, Path]]:
    """The packages that the environments' classes come from or import, and the user's own files among them."""
    modules = []
    for name in dict.fromkeys(task.env for task in plan.sequence.tasks):
        with make_env(name) as env:
            modules += [kind.__module__ for kind in type(env.unwrapped).__mro__]
        modules += name.split(":")[1:-1]  # the module that registers `gym:module:ID`
    paths = (Path(getattr(sys.modules.get(module), "__file__", None) or "") for module in modules)
    files = sorted({path.resolve() for path in paths if path.suffix == ".py" and path.is_file()})
    own = sources.with_imports(*(file for file in files if not sources.is_installed(file)))
    names = {module.partition(".")[0] for module in modules}
    names |= {parts[0] for file in {*files, *own.values()} for dots, parts in sources.imports(file) if not dots}
    names -= _NO_SIMULATORS | sys.stdlib_module_names
    return sorted({package for name in names for package in _distributions().get(name, ())}), own
