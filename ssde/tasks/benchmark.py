"""The benchmark seam: all that the package needs to know of a suite of tasks."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ssde.config.presets import METHOD_OPTIONS, PRESETS, Values
from ssde.config.settings import Protocol, Sac
from ssde.errors import UserError
from ssde.tasks.collectors import Collector, GymCollector

if TYPE_CHECKING:  # the analysis reads task names without loading a simulator
    import gymnasium as gym


class Sizes(NamedTuple):
    observation: int
    action: int


class Benchmark(ABC):
    """Only `make_env` is required. The defaults suit any Gymnasium environments."""

    prefix = ""
    """What its tasks' names begin with, as in `gym:Pendulum-v1`."""
    sequences: dict[str, tuple[str, ...]] = {}
    """Its built-in sequences."""
    simulator: tuple[str, ...] = ()
    """The packages whose versions decide what its tasks are."""
    features: tuple[str, ...] = ("raw",)
    """The values of `protocol.features` that fit its observations."""
    own_options: tuple[str, ...] = ()
    """The settings that no other benchmark reads."""
    always_reports: tuple[str, ...] = ()
    """The columns of `evaluations.csv` that it never leaves blank."""
    batched = False
    """Its collector steps `protocol.envs` environments at once."""
    evaluates_random_policy = False
    """Log what uniform actions earn on each task, as a floor for the returns."""

    @property
    def name(self) -> str:
        """What records call it. By default its import path, by which it is found again."""
        return f"{type(self).__module__}:{type(self).__name__}"

    @abstractmethod
    def make_env(self, task: str, action_repeat: int) -> "gym.Env":
        """An environment that behaves as `ssde.tasks.gym_env.GymEnv` does, which can wrap any other."""

    def task_name(self, name: str) -> str:
        """The one spelling of what a user wrote, or a `UserError` if there is no such task."""
        return name.strip()

    def with_arguments(self, task: str, arguments: Mapping[str, Any]) -> str:
        """The name of the task with a task file's `kwargs` and `max_episode_steps`."""
        raise UserError(f"{task} takes no kwargs and no max_episode_steps. Those are for gym: tasks.")

    def preset_values(self, preset: str) -> Values:
        """The settings of `preset` on this benchmark, by their dotted names."""
        plain = {"protocol.action_repeat": 1, "protocol.features": "raw", "sac.reward_scale": 1.0}
        small = {} if preset == "paper" else {"sac.discount": 0.99, "sac.updates_per_decision": 0.5}
        return PRESETS[preset] | plain | small

    def method_options(self, preset: str) -> Values:
        """Where `preset` replaces a method's own default on this benchmark."""
        return METHOD_OPTIONS.get(preset, {})

    def require(self) -> None:  # noqa: B027
        """Raise a `UserError` if its simulator is not installed."""

    def try_out(self, tasks: Sequence[str]) -> None:  # noqa: B027
        """Take a few steps of each task before training, and refuse or warn of what is wrong with it."""

    def sizes(self, tasks: Sequence[str]) -> Sizes:
        """The sizes that all of the tasks share, since one network serves them all."""
        from gymnasium.spaces import flatdim

        found = {}
        for task in dict.fromkeys(tasks):
            with self.make_env(task, 1) as env:
                found[task] = Sizes(flatdim(env.observation_space), flatdim(env.action_space))
        if len(set(found.values())) > 1:
            listing = "; ".join(f"{task} has {size.observation} and {size.action}" for task, size in found.items())
            raise UserError(f"All tasks need the same numbers of observation values and actions, but {listing}.")
        return next(iter(found.values()))

    def collector(self, tasks: Sequence[str], protocol: Protocol, sac: Sac, at_once: int = 1) -> Collector:
        """What runs its episodes. `at_once` is the number of tasks that take turns."""
        return GymCollector(tasks, partial(self.make_env, action_repeat=protocol.action_repeat), at_once)

    def modules(self, tasks: Sequence[str]) -> list[str]:
        """The modules outside this package that define the tasks. A run records their sources or versions."""
        kinds = [kind for kind in type(self).__mro__ if issubclass(kind, Benchmark)]
        return [kind.__module__ for kind in kinds if not kind.__module__.startswith("ssde.")]

    def data_files(self, tasks: Sequence[str], homes: Sequence[Path]) -> list[Path]:
        """The files besides code that the tasks read. `homes` are the folders of the user's own modules."""
        return []
