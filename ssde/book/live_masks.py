"""A sequence's masks, solved live for a notebook."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.stats import spearmanr

from ssde.allocation import capacity
from ssde.allocation.embeddings import embed
from ssde.allocation.masks import Allocation, AllocationOptions, allocate, require_descriptions
from ssde.analysis import claims
from ssde.analysis.verdicts import REDUCED, Finding
from ssde.book import places
from ssde.book.parameters import Parameters
from ssde.config.settings import Sac
from ssde.tasks.envs import sizes
from ssde.tasks.sequences import Sequence, find_sequence


@dataclass(frozen=True)
class Masks:
    sequence: Sequence
    allocations: list[Allocation]

    @classmethod
    def solve(cls, given: Parameters, cached: bool = True, **options: object) -> Self:
        """For the notebook's `sequence`, `layers`, `width` and `seed`. `options` are SSDE's, without `ssde.`."""
        sequence = find_sequence(given.sequence)
        texts, chosen = [task.description for task in sequence.tasks], AllocationOptions.model_validate(options)
        return cls(sequence, list(allocate(texts, given.layers, given.width, given.seed, chosen, cached)))

    @property
    def tasks(self) -> list[str]:
        return [task.env for task in self.sequence.tasks]

    @cached_property
    def units(self) -> np.ndarray:
        """Booleans of shape (tasks, layers, width)."""
        return np.array([allocation.units for allocation in self.allocations])

    @property
    def scale(self) -> str:
        return f"{self.sequence.name}, {self.units.shape[1]} x {self.units.shape[2]}"

    def utilization(self) -> list[float]:
        """The share of the actor's weights in use after each task."""
        units, size = self.units, sizes(self.sequence)
        return [capacity.utilization(units[: i + 1], size.observation, 2 * size.action) for i in range(len(units))]

    def trainable_shares(self) -> np.ndarray:
        """Of shape (tasks, matrices)."""
        return np.array([capacity.trainable_shares(self.units, task) for task in range(len(self.tasks))])

    def description_similarity(self) -> np.ndarray:
        texts = require_descriptions([task.description for task in self.sequence.tasks])
        embeddings = np.array([embed(text) for text in texts], float)
        return embeddings @ embeddings.T

    def rank_correlation(self, similarity: np.ndarray) -> float:
        """Between the descriptions' similarity and another, over all pairs of tasks."""
        pairs = np.triu_indices(len(self.tasks), 1)
        return float(spearmanr(self.description_similarity()[pairs], similarity[pairs]).statistic)

    def findings(self) -> list[Finding]:
        """Claims 8 and 9. Both are about CW10 at the paper's size, so any other size is a reduced scale."""
        correlation = self.rank_correlation(capacity.mask_similarity(self.units).mean(axis=0))
        found = [
            claims.on_utilization(self.utilization()[-1], self.scale, places.paper()),
            claims.on_similarity(correlation, self.scale),
        ]
        full = self.units.shape == (10, Sac().actor_layers, Sac().sparse_width)
        return found if full else [finding._replace(verdict=finding.verdict + REDUCED) for finding in found]
