"""The bookkeeping of a method that adds a network for each task, and freezes the earlier ones."""

from typing import ClassVar, Self

import numpy as np

from ssde.methods.base import Context, Method
from ssde.nn.actor import AnyNetwork, Array, Layers, Network
from ssde.nn.initial import new_actor_layers
from ssde.sac.agent import Agent, size
from ssde.sac.hooks import Tree


class GrowingMethod(Method):
    """The first task has a plain actor. A subclass says what a later task adds, and how the parts act together.

    The update grows with the network, so each task compiles it anew.
    """

    earlier: tuple[Tree, ...] = ()
    """The parameters of each task before the current one."""

    never_forgets: ClassVar[bool] = True

    def new_part(self, rng: np.random.Generator) -> Tree:
        raise NotImplementedError

    def joined(self, first: Layers, later: tuple[Tree, ...]) -> AnyNetwork:
        """The policy of the last of these parts."""
        raise NotImplementedError

    def new_actor(self, rng: np.random.Generator) -> Layers:
        return new_actor_layers(rng, self.spec.inputs, self.width, self.spec.sac.actor_layers, self.spec.actions)

    def network(self, params: Tree, task: Array, key: Array) -> AnyNetwork:
        return self.policy(params, len(self.earlier))

    def policy(self, params: Tree, task: int) -> AnyNetwork:
        first, *later = (*self.earlier, params)[: task + 1]
        return self.joined(first, tuple(later)) if later else Network(first)

    def begin_task(self, agent: Agent, context: Context) -> tuple[Self, Agent]:
        if context.task == 0:
            return self, agent
        new = self.replace(earlier=(*self.earlier, agent.actor.params))
        return new, agent.with_actor(new.new_part(context.rng))

    def parameter_count(self, params: Tree) -> int:
        return size((self.earlier, params))
