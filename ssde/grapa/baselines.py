"""The methods that prune nothing."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from ssde.grapa.fitting import Fitter, Teacher
from ssde.grapa.learner import Log
from ssde.grapa.networks import Model
from ssde.grapa.settings import ImageSettings
from ssde.sac.agent import size


def epochs_of_a_baseline(plan: ImageSettings) -> int:
    """As many as go into the model that GRAPA keeps."""
    return plan.grapa.reuse_epochs + plan.training.epochs + plan.training.retrain_epochs


@dataclass
class Separate:
    """A new network for each task."""

    plan: ImageSettings
    models: list[Model] = field(default_factory=list)

    def learn(self, task: int, fresh: Callable[..., Model], fitter: Fitter, log: Log) -> None:
        self.models.append(fitter.fit(fresh(), None, epochs_of_a_baseline(self.plan)))

    def model(self, task: int) -> tuple[Model, int]:
        return self.models[task], 0

    def parameter_count(self) -> int:
        return size(self.models)


@dataclass
class Lwf:
    """Learning without forgetting (Li and Hoiem, 2016). Tasks share all but their heads, batch norms included.

    The old heads are held to what they said of the new task's images before it began.
    """

    plan: ImageSettings
    network: Model | None = None

    def learn(self, task: int, fresh: Callable[..., Model], fitter: Fitter, log: Log) -> None:
        classes = np.array([len(each.classes) for each in self.plan.sequence.tasks])
        network = self.network or fresh(heads=len(classes))
        old = (np.arange(classes.max()) < classes[:, None]) & (np.arange(len(classes)) < task)[:, None]
        teacher = Teacher(network, old, self.plan.lwf.coefficient, self.plan.lwf.temperature)
        self.network = replace(fitter, head=task).fit(network, None, epochs_of_a_baseline(self.plan), teacher)

    def model(self, task: int) -> tuple[Model, int]:
        assert self.network
        return self.network, task

    def parameter_count(self) -> int:
        return size(self.network)
