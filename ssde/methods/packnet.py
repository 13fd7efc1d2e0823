"""PackNet (Mallya and Lazebnik, 2018), as Continual World applies it."""

import time
from typing import Self

import jax
import numpy as np
import optax
from pydantic import Field

from ssde.config.schema import Section
from ssde.methods.base import Context, Method
from ssde.sac.actor import Array, Layer, Network
from ssde.sac.agent import Agent, Trained
from ssde.sac.hooks import Actor, Tree
from ssde.sac.learning import learn, learning_rate, updates_per_dispatch


class PackNetOptions(Section):
    retrain: float = Field(0.1, ge=0, le=1)
    """Updates after pruning, as a share of the task's."""
    clip: float | None = Field(None, gt=0)
    """If set, the largest norm of the actor's gradient and of the critics'."""


class PackNet(Method):
    """Each task trains all free weights, keeps the largest, retrains those and freezes them."""

    owners: tuple[np.ndarray, ...] = ()
    """For each trunk matrix, the task that owns each weight. Free weights belong to the next task."""
    task: int = 0

    Options = PackNetOptions
    section = "packnet"
    never_forgets = True

    def network(self, params: Actor, task: Array, key: Array) -> Network:
        """Task k sees the weights of tasks 1 to k."""
        pairs = zip(params.trunk, self.owners, strict=True)
        trunk = tuple(layer._replace(weight=layer.weight * (owner <= task)) for layer, owner in pairs)
        return super().network(params._replace(trunk=trunk), task, key)

    def trainable(self, updates: Array) -> Actor:
        head = np.arange(self.spec.tasks) == self.task
        trunk = tuple(Layer(owner == self.task, self.task == 0) for owner in self.owners)
        return Actor(trunk, Layer(head[:, None, None], head[:, None]))

    def adjust_gradient(self, gradient: Tree, gradient_on: object, key: Array) -> Tree:
        if self.options.clip is None:
            return gradient
        return optax.projections.projection_l2_ball(gradient, self.options.clip)

    def begin_task(self, agent: Agent, context: Context) -> tuple[Self, Agent]:
        owners = self.owners or tuple(np.zeros(layer.weight.shape, np.int32) for layer in agent.actor.params.trunk)
        return self.replace(owners=owners, task=context.task), agent

    def end_task(self, agent: Agent, context: Context) -> tuple[Self, Agent]:
        if self.task == self.spec.tasks - 1:
            return self, agent
        start = time.perf_counter()
        new, params = self.pruned(agent.actor.params)
        agent = agent.with_actor(params)._replace(critics=Trained.fresh(agent.critics.params))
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
            mine = np.flatnonzero(owner == self.task)
            by_size = mine[np.argsort(-np.abs(layer.weight.flat[mine]), kind="stable")]
            released = by_size[round(len(mine) / (self.spec.tasks - self.task)) :]
            owner, weight = owner.copy(), layer.weight.copy()
            owner.flat[released], weight.flat[released] = self.task + 1, 0
            owners.append(owner)
            trunk.append(layer._replace(weight=weight))
        return self.replace(owners=tuple(owners)), params._replace(trunk=tuple(trunk))
