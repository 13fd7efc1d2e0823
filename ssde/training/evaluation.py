"""Evaluating a run's policies, in environments and with random streams that training never touches."""

import numpy as np

from ssde.config.run_settings import RunSettings
from ssde.nn.policy import Policy
from ssde.seeds import stream
from ssde.tasks.envs import find_benchmark
from ssde.tasks.episodes import Score, score


class Evaluator:
    def __init__(self, plan: RunSettings) -> None:
        self._plan = plan
        self._collector = find_benchmark(plan.sequence.benchmark).collector(plan.sequence.envs, plan.protocol, plan.sac)
        self._scores: dict[tuple[int, int, str], Score] = {}

    def __call__(self, policy: Policy | None, task: int, episodes: int) -> Score:
        """The same weights on the same episodes score the same, so an unchanged policy is not evaluated again."""
        key = task, episodes, policy.digest if policy else "uniform actions"
        if key not in self._scores:
            seed, sampled = self._plan.seed, self._plan.evaluation.sampled
            self._scores[key] = score(self._collector.evaluate(task, policy, seed, episodes, sampled))
        return self._scores[key]


def drift(before: Policy, now: Policy) -> tuple[float, float]:
    """The largest changes of the action's mean and of its standard deviation, over fixed random observations."""
    probes = stream(0, "probes").uniform(-1, 1, (256, now.observation_size))
    mean, std = (float(np.abs(a - b).max()) for a, b in zip(before(probes), now(probes), strict=True))
    return mean, std
