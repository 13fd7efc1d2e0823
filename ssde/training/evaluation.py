"""Evaluating a run's policies, in environments and with random streams that training never touches."""

from dataclasses import replace

import numpy as np

from ssde.config.run_settings import RunSettings
from ssde.nn.actor import Layer, Network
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
        seed, sampled = self._plan.seed, self._plan.evaluation.sampled
        key = task, episodes, (policy if sampled else _without_std(policy)).digest if policy else "uniform actions"
        if key not in self._scores:
            self._scores[key] = score(self._collector.evaluate(task, policy, seed, episodes, sampled))
        return self._scores[key]


def _without_std(policy: Policy) -> Policy:
    """What decides its mean actions. Some methods go on training a standard deviation that all tasks share."""
    if not isinstance(policy.network, Network):
        return policy
    *trunk, head = policy.network.layers
    means = Layer(*(np.split(each, 2, axis=-1)[0] for each in head))
    return replace(policy, network=policy.network._replace(layers=(*trunk, means)))


def drift(before: Policy, now: Policy) -> tuple[float, float]:
    """The largest changes of the action's mean and of its standard deviation, over fixed random observations."""
    probes = stream(0, "probes").uniform(-1, 1, (256, now.observation_size))
    mean, std = (float(np.abs(a - b).max()) for a, b in zip(before(probes), now(probes), strict=True))
    return mean, std
