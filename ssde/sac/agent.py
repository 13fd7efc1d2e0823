"""The learner's state, and one Adam step on a part of it."""

from typing import NamedTuple

import jax
import numpy as np
import optax

from ssde.nn.actor import Array
from ssde.sac.hooks import Tree

_ADAM = optax.scale_by_adam()


def size(tree: Tree) -> int:
    """How many numbers a tree holds."""
    return sum(leaf.size for leaf in jax.tree.leaves(tree))


class TrainState(NamedTuple):
    """Parameters with their Adam state."""

    params: Tree
    adam: optax.ScaleByAdamState

    @classmethod
    def fresh(cls, params: Tree) -> "TrainState":
        zeros = jax.tree.map(lambda leaf: np.zeros(leaf.shape, np.float32), params)
        return cls(params, optax.ScaleByAdamState(np.zeros((), np.int32), zeros, zeros))

    def step(self, gradient: Tree, rate: Array, trainable: Tree | None = None) -> "TrainState":
        """One step, on the trainable weights alone (Eq. 7).

        The mask applies to the step itself. Zeroing the gradient would leave Adam's momentum at work.
        """
        direction, adam = _ADAM.update(gradient, self.adam)
        if trainable is None:
            trainable = jax.tree.map(lambda _: True, direction)
        # A rate of 0 for each frozen weight. With `where` instead, XLA does not vectorise Adam's division on a CPU.
        params = jax.tree.map(lambda old, step, mask: old - (rate * mask) * step, self.params, direction, trainable)
        return TrainState(params, adam)  # type: ignore[arg-type]

    def restored(self, where: Tree, values: Tree) -> "TrainState":
        """With `values` in the places marked true, and no momentum there."""
        mu, nu = (jax.tree.map(lambda a, b: np.where(a, np.float32(0), b), where, each) for each in self.adam[1:])
        return TrainState(jax.tree.map(np.where, where, values, self.params), self.adam._replace(mu=mu, nu=nu))


class Agent(NamedTuple):
    actor: TrainState
    critics: TrainState
    slow_critics: Tree
    """The target critics, under their released name."""
    log_temperatures: TrainState
    """One for each task."""

    @property
    def target_critics(self) -> Tree:
        return self.slow_critics

    def with_critics(self, critics: TrainState, target_critics: Tree) -> "Agent":
        return self._replace(critics=critics, slow_critics=target_critics)

    def with_actor(self, params: Tree) -> "Agent":
        """The agent with other actor parameters, and no Adam state for them."""
        return self._replace(actor=TrainState.fresh(params))
