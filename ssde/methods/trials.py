"""A warm-up that finds the earlier policy which does best on a new task. Each acts for one episode, then the best."""

import numpy as np

from ssde.methods.base import Context

Trials = tuple[tuple[float, ...], ...]
"""Each earlier policy's returns on this task."""

FEWEST_BEST_EPISODES = 3
"""The best policy acts at least this often, even if trying them all has used up the warm-up."""


def unfinished(trials: Trials) -> bool:
    return bool(trials) and sum(map(len, trials)) < len(trials) + FEWEST_BEST_EPISODES


def next_to_act(trials: Trials) -> int:
    """The first that has not been tried, or else the one with the best mean return."""
    return int(np.argmax([sum(returns) / len(returns) if returns else np.inf for returns in trials]))


def with_latest(trials: Trials, context: Context) -> Trials:
    """With the latest episode's return, if that episode was a trial."""
    if not trials or not (context.previous_step < context.plan.warmup(context.task) or unfinished(trials)):
        return trials
    acted = next_to_act(trials)
    return *trials[:acted], (*trials[acted], context.episode_return), *trials[acted + 1 :]
