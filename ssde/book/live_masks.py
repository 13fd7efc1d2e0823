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
from ssde.analysis.verdicts import NEEDS_SCALE, Finding
from ssde.book import places
from ssde.book.parameters import Parameters
from ssde.config.run_settings import Sequence
from ssde.config.settings import Sac
from ssde.methods.ssde_options import RELEASED
from ssde.tasks.envs import sizes
from ssde.tasks.sequences import find_sequence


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

    @classmethod
    def as_released(cls, given: Parameters) -> Self:
        options = {name.removeprefix("ssde."): value for name, value in RELEASED.items()}
        return cls.solve(
            given, True, **{name: options[name] for name in options.keys() & AllocationOptions.model_fields}
        )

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
        """Claims 8 and 9. The first is about CW10 at the paper's size, and no other size decides it."""
        correlation = self.rank_correlation(capacity.mask_similarity(self.units).mean(axis=0))
        used = claims.on_utilization(self.utilization()[-1], self.scale, places.paper())
        full = self.units.shape == (10, Sac().actor_layers, Sac().sparse_width)
        return [used if full else used._replace(verdict=NEEDS_SCALE), claims.on_similarity(correlation, self.scale)]

    def utilization_evidence(self, released: Self) -> list[Finding]:
        """Claim 8 under the released settings, and both under the paper's definition, which counts biases too."""
        size, found = sizes(self.sequence), self.findings()[0]
        shares = {"share used, as released": released.utilization()[-1]}
        for name, masks in (("trained parameters over all", self), ("the same, as released", released)):
            shares[name] = capacity.trained_share(masks.units, size.observation, 2 * size.action)
        each = [
            claims.on_utilization(share, self.scale, places.paper())._replace(part=name)
            for name, share in shares.items()
        ]
        return [
            claims.beside(one._replace(verdict=NEEDS_SCALE) if found.verdict == NEEDS_SCALE else one) for one in each
        ]
