"""PackNet (Mallya and Lazebnik, 2018), as Continual World applies it."""

import time
from typing import Self

import jax
import numpy as np
import optax
from pydantic import Field

from ssde.allocation.ownership import UNUSED, largest
from ssde.config.schema import Section
from ssde.methods.base import Context, Method
from ssde.nn.actor import Array, Layer, Network
from ssde.sac.agent import Agent, TrainState
from ssde.sac.hooks import Actor, Tree
from ssde.sac.learning import learn, learning_rate, updates_per_dispatch


class PackNetOptions(Section):
    retrain: float = Field(0.1, ge=0, le=1)
    """Updates after pruning, as a share of the task's."""
    clip: float | None = Field(None, gt=0)
    """If set, the largest norm of the actor's gradient and of the critics'."""


class PackNet(Method):
    """Each task trains all unused weights, keeps the largest, retrains those and freezes them."""

    owners: tuple[np.ndarray, ...] = ()
    """For each trunk matrix, the task that owns each weight. A task claims the unused ones when it begins."""
    task: int = 0

    Options = PackNetOptions
    section = "packnet"
    never_forgets = True

    def network(self, params: Actor, task: Array, key: Array) -> Network:
        """Task k sees the weights of tasks 1 to k. The unused ones are 0."""
        pairs = zip(params.trunk, self.owners, strict=True)
        trunk = tuple(layer._replace(weight=layer.weight * (owner <= task)) for layer, owner in pairs)
        return params._replace(trunk=trunk).network(task)

    def trainable(self, updates: Array) -> Actor:
        head = np.arange(self.spec.tasks) == self.task
        trunk = tuple(Layer(owner == self.task, self.task == 0) for owner in self.owners)
        return Actor(trunk, Layer(head[:, None, None], head[:, None]))

    def adjust_gradient(self, gradient: Tree, gradient_on: object, key: Array) -> Tree:
        if self.options.clip is None:
            return gradient
        return optax.projections.projection_l2_ball(gradient, self.options.clip)

    def begin_task(self, agent: Agent, context: Context) -> tuple[Self, Agent]:
        owners = self.owners or [np.full(layer.weight.shape, UNUSED, np.int32) for layer in agent.actor.params.trunk]
        claimed = tuple(np.where(owner == UNUSED, context.task, owner) for owner in owners)
        return self.replace(owners=claimed, task=context.task), agent

    def end_task(self, agent: Agent, context: Context) -> tuple[Self, Agent]:
        if self.task == self.spec.tasks - 1:
            return self, agent
        start = time.perf_counter()
        new, params = self.pruned(agent.actor.params)
        agent = agent.with_actor(params)._replace(critics=TrainState.fresh(agent.critics.params))
        hooks, sac = jax.device_put(new), self.spec.sac
        dispatches = -(-context.updates(self.options.retrain) // updates_per_dispatch(self))
        for done in range(dispatches):
            rate = learning_rate(sac, done / dispatches)
            agent, _ = learn(agent, hooks, context.buffer, self.task, context.rng, 1, rate)
        context.log("allocation_seconds", time.perf_counter() - start)
        return new, agent.with_actor(agent.actor.params)

    def pruned(self, params: Actor) -> tuple[Self, Actor]:
        """Keep the largest 1 / (tasks left) of this task's weights, so that each task ends with 1 / N."""
        owners, trunk = [], []
        for layer, owner in zip(params.trunk, self.owners, strict=True):
            mine = owner == self.task
            released = mine & ~largest(layer.weight, mine, round(int(mine.sum()) / (self.spec.tasks - self.task)))
            owners.append(np.where(released, UNUSED, owner))
            trunk.append(layer._replace(weight=np.where(released, 0, layer.weight)))
        return self.replace(owners=tuple(owners)), params._replace(trunk=tuple(trunk))
