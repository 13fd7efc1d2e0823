"""Scoring a run's policies, in environments and with random streams that training never touches."""

import numpy as np

from ssde.config.plan import Plan
from ssde.records.policy import Policy
from ssde.seeds import stream
from ssde.tasks.envs import EnvPool
from ssde.training.episodes import Score, evaluation_episode, score


class Evaluator:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._envs = EnvPool(plan.sequence, plan.protocol.action_repeat, keep=1)
        self._scores: dict[tuple[int, int, str], Score] = {}

    def __call__(self, policy: Policy, task: int, episodes: int) -> Score:
        """The same weights on the same episodes score the same, so an unchanged policy is not played again."""
        key = task, episodes, policy.digest
        if key not in self._scores:
            env, seed, sampled = self._envs[task], self._plan.seed, self._plan.evaluation.sampled
            self._scores[key] = score(
                [evaluation_episode(env, policy, seed, task, i, sampled) for i in range(episodes)]
            )
        return self._scores[key]


def drift(before: Policy, now: Policy) -> tuple[float, float]:
    """The largest changes of the action's mean and of its spread, over fixed random observations."""
    probes = stream(0, "probes").uniform(-1, 1, (256, now.observation_size))
    mean, std = (float(np.abs(a - b).max()) for a, b in zip(before(probes), now(probes), strict=True))
    return mean, std
