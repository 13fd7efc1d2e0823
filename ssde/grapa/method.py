"""GRAPA. With its two switches it is also its ablations, and PackNet."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ssde.allocation.ownership import UNUSED, owned_by
from ssde.errors import RunError
from ssde.grapa import a2c, masks, search
from ssde.grapa.descriptors import describe
from ssde.grapa.fitting import Fitter
from ssde.grapa.learner import Log
from ssde.grapa.networks import Arrays, Model
from ssde.grapa.settings import ImageSettings
from ssde.sac.agent import TrainState, size


class Finished(NamedTuple):
    model: Model
    """The task's norms, statistics and head, with no kernels."""
    reused: Arrays
    """By layer, the earlier tasks whose weights it uses."""


@dataclass
class Grapa:
    plan: ImageSettings
    kernels: Arrays = field(default_factory=dict)
    """The frozen weights. An unused one is 0."""
    owners: Arrays = field(default_factory=dict)
    gradients: Arrays = field(default_factory=dict)
    """For each frozen weight, its owner's gradient when that task ended."""
    finished: list[Finished] = field(default_factory=list)
    agent: TrainState | None = None

    def learn(self, task: int, fresh: Callable[..., Model], fitter: Fitter, log: Log) -> None:
        model, training = fresh(), self.plan.training
        unused = self._unused(model)
        model = model.with_kernels(
            {n: np.where(unused[n], k, self.kernels[n]) for n, k in model.weights.kernels.items()}
        )

        stage = fitter.journal.stage
        model, reused = stage(lambda: self._choose_reuse(task, model, unused, fitter))
        shared = {name: owned_by(self.owners[name], reused[name]) for name in unused}

        def restricted(model: Model, own: Arrays) -> Model:
            return model.with_kernels(masks.zeroed(model.weights.kernels, {n: own[n] | shared[n] for n in own}))

        def pruned(rate: float, epochs: int) -> tuple[Model, Arrays]:
            own = masks.survivors(base.weights.kernels, unused, rate)
            return fitter.fit(restricted(base, own), own, epochs), own

        base = stage(lambda: fitter.fit(restricted(model, unused), unused, training.epochs))
        rate = self._choose_rate(base, lambda rate: pruned(rate, self.plan.grapa.search_epochs)[0], fitter, log)
        model, own = stage(lambda: pruned(rate, training.retrain_epochs))
        self._freeze(task, model, own, fitter.gradient(model))
        self.finished.append(Finished(model.with_kernels({}), reused))

        log("pruning_rate", rate)
        log("free_share", (masks.count(unused) - masks.count(own)) / size(unused))
        if task:
            log("reused_share", masks.count(shared) / (size(unused) - masks.count(unused)))

    def model(self, task: int) -> tuple[Model, int]:
        model, reused = self.finished[task]
        used = {name: owned_by(owners, np.append(reused[name], True)) for name, owners in self.owners.items()}
        return model.with_kernels(masks.zeroed(self.kernels, used)), 0

    def parameter_count(self) -> int:
        return size(self.kernels) + size([each.model for each in self.finished])

    def _unused(self, model: Model) -> Arrays:
        if not self.owners:
            self.kernels = {name: np.zeros_like(kernel) for name, kernel in model.weights.kernels.items()}
            self.gradients = dict(self.kernels)
            self.owners = {name: np.full(kernel.shape, UNUSED, np.int16) for name, kernel in self.kernels.items()}
        unused = {name: owners == UNUSED for name, owners in self.owners.items()}
        if not masks.count(unused):
            raise RunError(
                f"The network is full: the first {len(self.finished)} tasks have frozen all {size(unused):,} weights. "
                "Their results are kept. To fit more, raise network.width or prune harder, in a new folder."
            )
        return unused

    def _choose_reuse(self, task: int, model: Model, unused: Arrays, fitter: Fitter) -> tuple[Model, Arrays]:
        """Train the unused weights beside all the frozen ones, and see whose gradients agree.

        These epochs are trained even when everything is reused, so that the ablation changes nothing else.
        """
        options = self.plan.grapa
        model, gradients = fitter.epochs(model, unused, options.reuse_epochs, fitter.options.learning_rate)
        reused = masks.reused(self.owners, self.gradients, gradients, task)
        for name in reused:
            cut_off = not (unused[name] | owned_by(self.owners[name], reused[name])).any()
            reused[name] |= options.reuse == "all" or cut_off  # a layer with no weight at all would pass nothing on
        return model, reused

    def _choose_rate(self, base: Model, briefly_retrained: Callable[[float], Model], fitter: Fitter, log: Log) -> float:
        options, base_accuracy = self.plan.grapa, fitter.accuracy(base)
        about = describe(fitter.data.train, fitter.data.classes)
        for name, value in (("base_accuracy", base_accuracy), ("complexity", about[1]), ("separability", about[2])):
            log(name, value)

        def try_rate(rate: float) -> search.Trial:
            accuracy = fitter.journal.stage(lambda: fitter.accuracy(briefly_retrained(rate)))
            log("tried_rate", rate)
            log("tried_accuracy", accuracy)
            return search.Trial(rate, accuracy, accuracy / base_accuracy if base_accuracy else 1.0)

        if options.search == "fixed":
            return options.rate
        if options.search == "binary":
            trials = search.binary_search(try_rate, options)
        else:
            agent = self.agent or a2c.new_agent(fitter.rng)
            self.agent, trials = search.agent_search(agent, try_rate, base_accuracy, about, options, fitter.rng)
        return search.best(trials, options.floor).rate

    def _freeze(self, task: int, model: Model, own: Arrays, gradient: Arrays) -> None:
        for name, mask in own.items():
            self.kernels[name] = np.where(mask, model.weights.kernels[name], self.kernels[name])
            self.gradients[name] = np.where(mask, gradient[name], self.gradients[name])
            self.owners[name] = np.where(mask, np.int16(task), self.owners[name])
