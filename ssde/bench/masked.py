"""SSDE's equations taken literally, on the full network: what the gathered one is tested and timed against."""

from functools import partial

import jax
import numpy as np

from ssde.allocation.ownership import weights_in_use
from ssde.methods.ssde import Ssde, effective_weight
from ssde.nn.actor import Array, Layer, Network
from ssde.sac.hooks import Hooks, Tree


class MaskedSsde(Hooks):
    """One task of SSDE as printed. Its parameters are `Ssde.full(task)`."""

    trained: Tree
    frozen: Tree
    beta: np.float32
    first_units: np.ndarray

    @classmethod
    def of(cls, method: Ssde, task: int) -> "MaskedSsde":
        sizes = method.spec.inputs, 2 * method.spec.actions
        mine, earlier = (
            weights_in_use(method.units[task : task + 1], *sizes),
            weights_in_use(method.units[:task], *sizes),
        )
        used = tuple(map(Layer, mine, [*method.units[task], np.ones(sizes[1], bool)]))
        taken = tuple(map(Layer, earlier, [*np.zeros_like(method.units[task]), np.full(sizes[1], task > 0)]))
        trained = jax.tree.map(lambda used, taken: used & ~taken, used, taken)
        frozen = jax.tree.map(np.logical_and, used, taken)
        return cls(
            method.spec, trained, frozen, np.float32(method.options.beta), method.units[task, 0].astype(np.float32)
        )

    def network(self, params: Tree, task: Array, key: Array) -> Network:
        weights = jax.tree.map(partial(effective_weight, beta=self.beta), params, self.trained, self.frozen)
        return Network(weights, self.first_units)

    def trainable(self, updates: Array) -> Tree:
        return self.trained
