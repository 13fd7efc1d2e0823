"""Co-allocation: which units a task gets, decided from its description alone."""

import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field
from tqdm import tqdm

from ssde.allocation.cache import remembered
from ssde.allocation.coding import draw_dictionary, sparse_code
from ssde.allocation.embeddings import embed, shorten
from ssde.config.schema import Section
from ssde.errors import UserError
from ssde.seeds import stream

SHARED = 0
"""The number of the dictionary that all tasks use. Each task's own has the task's position."""


class AllocationOptions(Section):
    lambda_shared: float = Field(1e-3, ge=1e-6, le=1)
    """Sparsity weight for the dictionary that all tasks share (Gamma)."""
    lambda_task: float = Field(1e-3, ge=1e-6, le=1)
    """Sparsity weight for a task's own dictionary (Lambda)."""
    lambda_task_last: float | None = Field(None, ge=1e-6, le=1)
    """If set, that weight moves linearly to this value along the sequence."""
    task_dictionary: bool = True
    """Use each task's own dictionary too. False is Table 4's "w/o fine-grained"."""
    unit_atoms: bool = False
    """Scale the dictionaries' atoms to length 1."""
    size_matched: bool = False
    """A control: the shared dictionary alone picks the units, but as many as both dictionaries would."""
    shuffle_descriptions: bool = False
    """A control: each task is allocated from another task's description."""


class Allocation(NamedTuple):
    """One task's units, as booleans of shape (layers, width)."""

    shared: np.ndarray
    own: np.ndarray
    seconds: float
    """Time that its codes took to solve. With the cache, that may have been on another day or machine."""

    @property
    def units(self) -> np.ndarray:
        return self.shared | self.own


def allocate(
    descriptions: Sequence[str | None],
    layers: int,
    width: int,
    seed: int,
    options: AllocationOptions,
    cached: bool = True,
) -> Iterator[Allocation]:
    """Each task's units in turn: those with a positive coefficient in either of its two codes."""
    solve = remembered(_codes) if cached else _codes
    texts = require_descriptions(descriptions)
    if options.shuffle_descriptions:
        texts = _shuffled(texts, seed)
    lambdas = np.linspace(options.lambda_task, options.lambda_task_last or options.lambda_task, len(texts))
    for position, (text, lambda_task) in enumerate(zip(texts, lambdas, strict=True), 1):
        problem = shorten(embed(text), width), layers, width, seed, options.unit_atoms
        shared, seconds = solve(*problem, SHARED, options.lambda_shared)
        own, more_seconds = np.zeros_like(shared), 0.0
        if options.task_dictionary or options.size_matched:
            own, more_seconds = solve(*problem, position, float(lambda_task))
        allocation = Allocation(shared > 0, own > 0, seconds + more_seconds)
        if options.size_matched:
            units = _strongest(shared, allocation.units.sum(axis=1))
            allocation = allocation._replace(shared=units, own=np.zeros_like(units))
        if not allocation.units.any(axis=1).all():
            raise UserError(f"Task {position} gets no unit in one layer. Widen the actor or lower the lambdas.")
        yield allocation


def with_progress(tasks: Iterable[Any], count: int) -> Iterable[Any]:
    """A bar that appears only once allocating has taken a while."""
    return tqdm(tasks, "allocating", count, unit="task", delay=5, mininterval=0.2 if sys.stderr.isatty() else 10)


def require_descriptions(descriptions: Sequence[str | None]) -> list[str]:
    """The descriptions, once it is certain that each exists and can be embedded."""
    for position, text in enumerate(descriptions, 1):
        if not text:
            raise UserError(f"Task {position} has no description, which allocation needs. Add one to its entry.")
        embed(text)
    return [str(text) for text in descriptions]


def _shuffled(texts: list[str], seed: int) -> list[str]:
    """The distinct descriptions, passed on along a random cycle. None stays, and a repeated task stays a repeat."""
    distinct = list(dict.fromkeys(texts))
    cycle = [distinct[index] for index in stream(seed, "shuffled descriptions").permutation(len(distinct))]
    return [cycle[cycle.index(text) - 1] for text in texts]


def _strongest(codes: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """`counts` units of each layer: those with a positive coefficient, then those with the most negative one."""
    order = np.argsort(np.where(codes > 0, -np.inf, codes), axis=1, kind="stable")
    return np.argsort(order, axis=1) < counts[:, None]


def _codes(
    embedding: np.ndarray, layers: int, width: int, seed: int, unit_atoms: bool, dictionary: int, sparsity: float
) -> tuple[np.ndarray, float]:
    start = time.perf_counter()
    codes = np.empty((layers, width))
    for layer in range(layers):
        atoms = draw_dictionary(stream(seed, "dictionary", dictionary, layer), len(embedding), width, unit_atoms)
        codes[layer] = sparse_code(embedding, atoms, sparsity)
    return codes, time.perf_counter() - start
