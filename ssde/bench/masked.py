"""SSDE's equations taken literally, on the full network: what the gathered one is tested and timed against."""

import jax
import numpy as np

from ssde.allocation.capacity import weights_in_use
from ssde.methods.ssde import Ssde
from ssde.sac.actor import Array, Layer, Network
from ssde.sac.hooks import Hooks, Tree


class MaskedSsde(Hooks):
    """One task of SSDE as printed. Its parameters are `Ssde.full(task)`."""

    strength: Tree
    free: Tree
    first_units: np.ndarray

    @classmethod
    def of(cls, method: Ssde, task: int) -> "MaskedSsde":
        sizes = method.spec.inputs, 2 * method.spec.actions
        mine, frozen = (
            weights_in_use(method.units[task : task + 1], *sizes),
            weights_in_use(method.units[:task], *sizes),
        )
        used = tuple(map(Layer, mine, [*method.units[task], np.ones(sizes[1], bool)]))
        taken = tuple(map(Layer, frozen, [*np.zeros_like(method.units[task]), np.full(sizes[1], task > 0)]))
        free = jax.tree.map(lambda used, taken: used & ~taken, used, taken)
        beta = np.float32(method.options.beta)
        strength = jax.tree.map(lambda used, free: free + beta * (used & ~free), used, free)
        return cls(method.spec, strength, free, method.units[task, 0].astype(np.float32))

    def network(self, params: Tree, task: Array, key: Array) -> Network:
        return Network(jax.tree.map(lambda weight, factor: weight * factor, params, self.strength), self.first_units)

    def trainable(self, updates: Array) -> Tree:
        return self.free
