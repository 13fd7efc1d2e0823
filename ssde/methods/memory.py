"""A rehearsal memory of fixed shape, so that filling it recompiles nothing."""

from typing import NamedTuple

import jax
import numpy as np

from ssde.nn.actor import Array
from ssde.sac.hooks import Tree


class Memory(NamedTuple):
    rows: Tree
    """Arrays with one row for each place."""
    filled: int

    @classmethod
    def empty(cls, like: Tree, places: int) -> "Memory":
        return cls(jax.tree.map(lambda leaf: np.zeros((places, *leaf.shape[1:]), leaf.dtype), like), 0)

    def with_rows(self, new: Tree) -> "Memory":
        end = self.filled + len(jax.tree.leaves(new)[0])
        rows = jax.tree.map(lambda old, added: np.concatenate([old[: self.filled], added, old[end:]]), self.rows, new)
        return Memory(rows, end)

    def sample(self, key: Array, count: int) -> Tree:
        """Inside `jit`. While the memory is empty the rows are zeros, which the caller must ignore."""
        index = jax.random.randint(key, (count,), 0, self.filled)
        return jax.tree.map(lambda leaf: leaf[index], self.rows)
