"""The names that earlier releases had, which go on working. The package itself uses today's.

`install` adds an import hook. For a module listed in `MOVED`, a name that it no longer has is looked up in the modules
beside it there, under its name in `RENAMED`. The module itself need not exist any more.
"""

import sys
from dataclasses import replace
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

MOVED = {
    "allocation.capacity": "allocation.ownership",
    "allocation.subnetwork": "nn.padding",
    "config.plan": "training.plan",
    "config.presets": "",
    "config.request": "training.plan",
    "grapa.config": "grapa.settings grapa.plan",
    "grapa.data.files": "grapa.data.files",
    "grapa.data.loading": "grapa.data.loading",
    "grapa.fitting": "grapa.fitting",
    "grapa.launch": "grapa.trainer",
    "grapa.masks": "allocation.ownership",
    "methods.clonex": "methods.trials",
    "methods.dormant": "methods.ssde methods.ssde_released",
    "methods.gates": "allocation.ownership",
    "methods.ssde": "methods.ssde_released methods.subnetworks",
    "records.files": "files",
    "sac.actor": "nn.actor",
    "sac.agent": "sac.agent",
    "sac.initial": "nn.initial",
    "sac.losses": "sac.losses",
    "sac.norm": "sac.critic",
    "tasks.features": "nn.features",
    "tasks.sequences": "tasks.metaworld_tasks",
    "training.checkpoint": "records.checkpoint",
    "training.cheetah_player": "tasks.cheetah_collector",
    "training.episodes": "tasks.episodes",
    "training.experiments": "runs.experiments",
    "training.launch": "runs.launch",
    "training.players": "tasks.collectors",
    "training.recording": "runs.process records.run",
    "training.slurm": "runs.slurm",
    "training.sweep": "runs.sweep",
    "training.watchers": "runs.watchers",
    "training.worker": "runs.worker",
}

RENAMED = {
    "Chance": "Noise",
    "CheetahPlayer": "CheetahCollector",
    "Coach": "Fitter",
    "Course": "ImageTrainer",
    "FREE": "UNUSED",
    "Form": "ActorConfig",
    "Lessons": "TrainingData",
    "Player": "Collector",
    "Shelf": "DataFolder",
    "Trained": "TrainState",
    "config.plan.Plan": "RlPlan",
    "free_by_unit": "trainable_by_unit",
    "grapa.config.Plan": "ImagePlan",
    "grown": "pad_to",
    "play": "roll_out",
}


def _run_on_images(
    config: Any, out: Any, *, download: bool = False, progress: bool = False, device: str = "auto"
) -> Any:
    config = replace(config, download=download or config.download)
    return _module("runs.launch").run(config, out, progress=progress, device=device)


def _sensitivity_scores(network: Any, form: Any, x: Any, pre_activation: bool = False) -> Any:
    if pre_activation:
        return _module("methods.ssde_released").pre_activation_scores(network, form, x)
    return _module("methods.ssde").sensitivity_scores(network, form, x)


def _preset_values(preset: str, benchmark: str) -> Any:
    return _module("tasks.envs").find_benchmark(benchmark).preset_values(preset)


ADAPTED = {
    "config.presets.preset_values": _preset_values,
    "grapa.launch.run": _run_on_images,
    "methods.dormant.sensitivity_scores": _sensitivity_scores,
}
"""Functions whose successors take other arguments."""

RETIRED_FIELDS = {"ssde": ("strength", "first_head"), "ssde-released": ("strength",)}
"""What earlier checkpoints of a method hold, and today's do not."""


def upgraded_fields(stored: dict[str, Any], fields: list[str]) -> dict[str, Any]:
    """A method's fields from a checkpoint of any release. `fields` are those that its class has today."""
    if "strength" in stored and "strength" not in fields:  # Equation 6's factor: 1, beta, or 0 for padding
        frozen = import_module("jax").tree.map(
            lambda factor, free: (factor > 0) & ~free, stored["strength"], stored["free"]
        )
        stored = stored | {"frozen": frozen}
    return {name: value for name, value in stored.items() if name in fields or name not in RETIRED_FIELDS["ssde"]}


class OldSsdeNames:
    """Attributes that a subclass of `Ssde` may still read."""

    @property
    def strength(self: Any) -> Any:
        ones = import_module("jax").tree.map(lambda free: free | True, self.free)
        return self.effective(ones, self.free, self.frozen)

    def free_weights(self: Any, task: int) -> Any:
        return self.masks(task)[0]


def _module(name: str) -> Any:
    return import_module(f"ssde.{name}")


class _Hook(MetaPathFinder, Loader):
    def find_spec(self, fullname: str, path: Any, target: Any = None) -> ModuleSpec | None:
        if not fullname.startswith("ssde.") or fullname.removeprefix("ssde.") not in MOVED:
            return None
        if spec := PathFinder.find_spec(fullname, path):
            spec.loader.create_module = self.create_module  # type: ignore[union-attr, method-assign]
        return spec or ModuleSpec(fullname, self)

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        old = spec.name.removeprefix("ssde.")

        def look_up(name: str) -> Any:
            if adapted := ADAPTED.get(f"{old}.{name}"):
                return adapted
            new = RENAMED.get(f"{old}.{name}") or RENAMED.get(name, name)
            for home in () if name.startswith("__") else MOVED[old].split():
                if new in (names := vars(_module(home))):
                    return names[new]
            raise AttributeError(f"module {spec.name!r} has no attribute {name!r}")

        module = ModuleType(spec.name)
        vars(module)["__getattr__"] = look_up
        return module

    def exec_module(self, module: ModuleType) -> None:
        """A module that is gone has nothing to run."""


def install() -> None:
    sys.meta_path.insert(0, _Hook())
