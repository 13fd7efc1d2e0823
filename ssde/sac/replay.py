"""The replay buffer. It lives on the host, where episodes are rolled out."""

from typing import NamedTuple

import numpy as np

from ssde.nn.actor import Array


class Batch(NamedTuple):
    """Transitions over n decisions: the target is `reward + discount * V(next_observation)`."""

    observation: Array
    action: Array
    reward: Array
    discount: Array
    next_observation: Array
    task: Array
    """Each transition's task. In an update it is a single number, unless the method mixes tasks."""

    def rows(self, index: Array) -> "Batch":
        return Batch(*(column[index] for column in self))


def n_step_transitions(
    observations: np.ndarray,
    actions: np.ndarray,
    rewards: np.ndarray,
    *,
    terminated: bool,
    task: int,
    n: int,
    discount: float,
) -> Batch:
    """One episode's transitions. A time limit is no terminal state, so its last observation is bootstrapped."""
    length = len(rewards)
    starts = np.arange(length)
    ends = np.minimum(starts + n, length)
    returns = np.correlate(np.concatenate([rewards, np.zeros(n - 1)]), discount ** np.arange(n))
    discounts = np.where(terminated & (ends == length), 0.0, discount ** (ends - starts))
    columns = observations[:-1], actions, returns, discounts, observations[ends]
    return Batch._make([*(column.astype(np.float32) for column in columns), np.full(length, task, np.int32)])


class Buffer:
    """First in, first out. Memory is committed only as rows are written."""

    def __init__(self, capacity: int, inputs: int, actions: int) -> None:
        self.capacity = capacity
        self.added = 0
        shapes = (inputs,), (actions,), (), (), (inputs,)
        floats = (np.zeros((capacity, *shape), np.float32) for shape in shapes)
        self._data = Batch._make([*floats, np.zeros(capacity, np.int32)])

    def __len__(self) -> int:
        return min(self.added, self.capacity)

    def add(self, batch: Batch) -> None:
        count = len(batch.reward)
        places = (self.added + np.arange(count)) % self.capacity
        for column, new in zip(self._data, batch, strict=True):
            column[places[-self.capacity :]] = new[-self.capacity :]
        self.added += count

    def sample(self, rng: np.random.Generator, *shape: int) -> Batch:
        """Uniformly, with replacement."""
        return self._take(rng.integers(len(self), size=shape))

    def sample_of(self, tasks: np.ndarray, rng: np.random.Generator, *shape: int) -> Batch:
        """Batches with one row of each of `tasks`. The tasks must have been added in order, with nothing dropped."""
        held = self._data.task[: len(self)]
        first, end = (np.searchsorted(held, tasks.astype(held.dtype), side) for side in ("left", "right"))
        return self._take(rng.integers(first, end, size=(*shape, len(tasks))))

    def _take(self, index: np.ndarray) -> Batch:
        return Batch(*(column.take(index, axis=0) for column in self._data))

    def subset(self, rng: np.random.Generator, count: int, task: int) -> Batch:
        """`count` different transitions of `task`, or all if there are fewer."""
        return self._data.rows(rng.permutation(np.flatnonzero(self._data.task[: len(self)] == task))[:count])

    def latest(self, count: int) -> Batch:
        """The newest `count` transitions, or all if there are fewer."""
        return self._data.rows(np.arange(self.added - min(count, len(self)), self.added) % self.capacity)

    def clear(self) -> None:
        self.added = 0

    def state(self) -> tuple[Batch, int]:
        return self._data.rows(slice(len(self))), self.added

    def restore(self, rows: Batch, added: int) -> None:
        self.clear()
        self.add(rows)
        self.added = added
