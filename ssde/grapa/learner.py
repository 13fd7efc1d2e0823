"""What a run asks of a method for images."""

from collections.abc import Callable
from typing import Protocol

from ssde.grapa.fitting import Fitter
from ssde.grapa.networks import Model

Log = Callable[[str, float], None]


class Learner(Protocol):
    """A dataclass, whose fields after `plan` are checkpointed. Tasks count from 0."""

    def learn(self, task: int, fresh: Callable[..., Model], fitter: Fitter, log: Log) -> None:
        """Learn the next task. `fresh(heads=1)` gives a newly drawn model."""

    def model(self, task: int) -> tuple[Model, int]:
        """The model that classifies a learned task now, and which of its heads."""

    def parameter_count(self) -> int:
        """The numbers needed to classify every task so far, masks aside."""
