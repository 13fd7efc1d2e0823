"""The bookkeeping of a method that gives each task a fixed set of units.

SAC trains only the current task's weights, gathered into a small dense network and padded to a common width.
"""

import time
from collections.abc import Iterable
from typing import ClassVar, Self

import jax
import numpy as np

from ssde.allocation.capacity import trainable_shares, utilization
from ssde.allocation.masks import with_progress
from ssde.allocation.subnetwork import gather, padded_width, scatter
from ssde.config.run_settings import RunSettings
from ssde.errors import UserError
from ssde.methods.base import Context, Method
from ssde.nn.actor import Array, Layer, Layers, Network
from ssde.nn.initial import HEAD_VARIANCE, new_layer, new_trunk
from ssde.nn.padding import pad, padded_network
from ssde.old_names import OldSsdeNames
from ssde.sac.agent import Agent
from ssde.sac.hooks import Spec, Tree
from ssde.seeds import stream

LONG_TASK = 200_000
"""A task with this many updates gains more from having no padding than from sharing a compilation."""


class SubnetworkMethod(Method, OldSsdeNames):
    """A subclass says which units a task gets, which weights are frozen, and how both kinds count."""

    units: np.ndarray
    """Booleans of shape (tasks, layers, width)."""
    seconds: np.ndarray
    """What choosing each task's units took."""
    weights: tuple[np.ndarray, ...]
    """The full actor, as the latest finished task left it."""
    biases: tuple[np.ndarray, ...]
    """For each layer, a row for each task, or one row that all share."""

    # The task being trained. These are gathered and padded, like the parameters that SAC trains.
    task: int = 0
    free: Layers = ()
    """Its trainable weights. Checkpoints know them by this name."""
    frozen: Layers = ()
    start: Layers = ()
    """The parameters that it began with."""
    active: np.ndarray | None = None

    sparse = True
    never_forgets: ClassVar[bool] = True

    @classmethod
    def choose_units(cls, plan: RunSettings, rng: np.random.Generator) -> Iterable[np.ndarray]:
        """For each task in turn, booleans of shape (layers, width)."""
        raise NotImplementedError

    def frozen_weights(self, task: int) -> Layers:
        """Booleans shaped like the full actor."""
        raise NotImplementedError

    def effective(self, params: Layers, trainable: Layers, frozen: Layers) -> Layers:
        """The weights as the forward pass uses them. Padding is neither trainable nor frozen."""
        raise NotImplementedError

    @classmethod
    def create(cls, spec: Spec, plan: RunSettings, rng: np.random.Generator) -> Self:
        layers, width = spec.sac.actor_layers, spec.sac.sparse_width
        units, times = [], [time.perf_counter()]
        for chosen in with_progress(cls.choose_units(plan, stream(plan.seed, "units")), spec.tasks):
            units.append(np.asarray(chosen, bool))
            times.append(time.perf_counter())
        if len(units) != spec.tasks or any(each.shape != (layers, width) or not each.any(1).all() for each in units):
            raise UserError(
                f"choose_units must give {spec.tasks} arrays of shape ({layers}, {width}), with a unit in every layer."
            )
        head = new_layer(rng, width, 2 * spec.actions, variance=HEAD_VARIANCE)
        trunk = new_trunk(rng, spec.inputs, width, layers)
        weights = tuple(layer.weight for layer in (*trunk, head))
        # The output bias is shared: the paper has no task-specific head (Appendix A.1).
        biases = *(np.tile(layer.bias, (spec.tasks, 1)) for layer in trunk), head.bias[None]
        return cls(spec, plan.options, np.array(units), np.diff(times), weights, biases)

    def new_actor(self, rng: np.random.Generator) -> Layers:
        return ()  # `begin_task` gathers it

    def network(self, params: Layers, task: Array, key: Array) -> Network:
        return Network(self.effective(params, self.free, self.frozen), self.active)

    def begin_task(self, agent: Agent, context: Context) -> tuple[Self, Agent]:
        task, units = context.task, self.units[context.task]
        width = padded_width(self.units) if context.updates(1) < LONG_TASK else None
        trainable, frozen = self.masks(task)
        start, active = padded_network(gather(self.full(task), units), width)
        context.log("allocation_seconds", self.seconds[task])
        context.log("utilization", utilization(self.units[: task + 1], self.spec.inputs, 2 * self.spec.actions))
        context.log("free_weights", sum(layer.weight.sum() for layer in trainable))
        context.log("trainable_share_first_layer", trainable_shares(self.units, task)[0])
        new = self.replace(task=task, free=pad(trainable, width), frozen=pad(frozen, width), start=start, active=active)
        return new, agent.with_actor(start)

    def end_task(self, agent: Agent, context: Context) -> tuple[Self, Agent]:
        return self._with_trained(agent.actor.params), agent

    def policy(self, params: Layers, task: int) -> Network:
        weights = gather(self._with_trained(params).full(task), self.units[task])
        return Network(self.effective(weights, *self.masks(task)))

    def unit_masks(self, params: Tree) -> np.ndarray:
        return self.units

    def parameter_count(self, params: Tree) -> int:
        return sum(array.size for array in self.weights + self.biases)

    def full(self, task: int) -> Layers:
        """The full actor, with `task`'s biases."""
        return tuple(Layer(weight, _row(rows, task)) for weight, rows in zip(self.weights, self.biases, strict=True))

    def masks(self, task: int) -> tuple[Layers, Layers]:
        """Which of `task`'s gathered weights are trainable, and which are frozen."""
        frozen = gather(self.frozen_weights(task), self.units[task])
        return jax.tree.map(np.logical_not, frozen), frozen

    def among_trainable(self, chosen: Layers) -> Layers:
        """Those of the `chosen` weights of the current task's policy that it may change, padded."""
        return jax.tree.map(np.logical_and, pad(chosen, None if self.active is None else len(self.active)), self.free)

    def _with_trained(self, params: Layers) -> Self:
        """The method with the current task's parameters scattered into the full actor."""
        full = scatter(self.full(self.task), self.units[self.task], params)
        biases = tuple(rows.copy() for rows in self.biases)
        for rows, layer in zip(biases, full, strict=True):
            _row(rows, self.task)[:] = layer.bias
        return self.replace(weights=tuple(layer.weight for layer in full), biases=biases)


def _row(biases: np.ndarray, task: int) -> np.ndarray:
    return biases[task if len(biases) > 1 else 0]
