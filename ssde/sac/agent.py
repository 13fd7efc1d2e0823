"""The learner's state, and one Adam step on a part of it."""

from typing import NamedTuple

import jax
import numpy as np
import optax

from ssde.sac.actor import Array
from ssde.sac.hooks import Tree

_ADAM = optax.scale_by_adam()


def size(tree: Tree) -> int:
    """How many numbers a tree holds."""
    return sum(leaf.size for leaf in jax.tree.leaves(tree))


class Trained(NamedTuple):
    """Parameters with their Adam state."""

    params: Tree
    adam: optax.ScaleByAdamState

    @classmethod
    def fresh(cls, params: Tree) -> "Trained":
        zeros = jax.tree.map(lambda leaf: np.zeros(leaf.shape, np.float32), params)
        return cls(params, optax.ScaleByAdamState(np.zeros((), np.int32), zeros, zeros))

    def step(self, gradient: Tree, rate: Array, trainable: Tree | None = None) -> "Trained":
        """One step, on the trainable weights alone (Eq. 7).

        The mask applies to the step itself. Zeroing the gradient would leave Adam's momentum at work.
        """
        direction, adam = _ADAM.update(gradient, self.adam)
        if trainable is None:
            trainable = jax.tree.map(lambda _: True, direction)
        # A rate of 0 for each frozen weight. With `where` instead, XLA does not vectorise Adam's division on a CPU.
        params = jax.tree.map(lambda old, way, mask: old - (rate * mask) * way, self.params, direction, trainable)
        return Trained(params, adam)  # type: ignore[arg-type]


class Agent(NamedTuple):
    actor: Trained
    critics: Trained
    slow_critics: Tree
    log_temperatures: Trained
    """One for each task."""

    def with_actor(self, params: Tree) -> "Agent":
        """The agent with other actor parameters, and no Adam state for them."""
        return self._replace(actor=Trained.fresh(params))
