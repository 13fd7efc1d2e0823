"""A separate agent for each task: the reference for forward transfer."""

from typing import Self

import numpy as np

from ssde.methods.base import Context, Method
from ssde.nn.actor import Array, Layer, Network
from ssde.nn.initial import new_actor_layers
from ssde.sac.agent import Agent, size
from ssde.sac.hooks import Tree
from ssde.sac.learning import new_agent


class SingleTask(Method):
    """A fresh agent for each task. Every finished actor is kept."""

    finished: tuple[Network, ...] = ()

    never_forgets = True

    def new_actor(self, rng: np.random.Generator) -> tuple[Layer, ...]:
        return new_actor_layers(rng, self.spec.inputs, self.width, self.spec.sac.actor_layers, self.spec.actions)

    def network(self, params: Tree, task: Array, key: Array) -> Network:
        return Network(params)

    def for_updates(self) -> Self:
        return self.replace(finished=())

    def begin_task(self, agent: Agent, context: Context) -> tuple[Self, Agent]:
        context.buffer.clear()
        return self, new_agent(self, context.rng)

    def end_task(self, agent: Agent, context: Context) -> tuple[Self, Agent]:
        return self.replace(finished=(*self.finished, Network(agent.actor.params))), agent

    def policy(self, params: Tree, task: int) -> Network:
        return self.finished[task] if task < len(self.finished) else Network(params)

    def parameter_count(self, params: Tree) -> int:
        return size(self.finished)
