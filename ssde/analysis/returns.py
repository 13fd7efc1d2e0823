"""Table 9's metrics, for tasks that are measured by their return. Each is in units of single-task SAC's."""

from collections.abc import Sequence

import numpy as np

from ssde.analysis import intervals
from ssde.analysis.groups import Group
from ssde.analysis.intervals import Estimate
from ssde.analysis.metrics import reference_of

NAMES = ("performance", "transfer", "forgetting", "model size")
LOWEST_REFERENCE = 100.0
"""A cheetah that earns less than this all but stands still, and dividing by its return would blow up noise."""


def normalised(group: Group, among: Sequence[Group]) -> dict[str, Estimate | None]:
    """With r the single-task return on a task, averaged over seeds before dividing:

    performance is the mean of final / r; transfer is that of own / r, less 1; forgetting is that of
    (own - final) / r. So performance = 1 + transfer - forgetting. Model size is in single-task actors.
    All are None without single-task runs, and the first three are if any r is near or below zero.
    """
    found: dict[str, Estimate | None] = dict.fromkeys(NAMES)
    if (match := reference_of(group, among)) is None:
        return found
    reference, tasks = match
    one_actor = reference.logged("parameter_count")[0, 0]
    found["model size"] = intervals.mean(group.logged("parameter_count")[:, -1] / one_actor)
    if (base := _reference_returns(reference, tasks)) is None:
        return found
    final, own, _ = group.scores

    def ratio(returns: np.ndarray, less: float = 0.0) -> Estimate:
        if group is reference:  # it is its own unit, so only its seeds' variation about that is left
            return intervals.mean(_share(returns, base.mean(axis=0)) - less)
        return intervals.estimate(lambda a, b: _share(a, b) - less, returns, base)

    found["performance"] = ratio(final)
    if not group.config["interleaved"]:
        found["transfer"], found["forgetting"] = ratio(own, 1), ratio(own - final)
    return found


def performance_difference(ours: Group, theirs: Group, among: Sequence[Group]) -> Estimate | None:
    """One group's performance minus another's. The seeds of their shared reference count once for both."""
    if (match := reference_of(ours, among)) is None or (base := _reference_returns(*match)) is None:
        return None
    return intervals.estimate(lambda a, b, r: _share(a - b, r), ours.scores.final, theirs.scores.final, base)


def reused_share(group: Group, frozen: Group, among: Sequence[Group]) -> Estimate | None:
    """The performance of `frozen`, a first task's policy that learns no more, over the group's."""
    if (match := reference_of(group, among)) is None or (base := _reference_returns(*match)) is None:
        return None
    return intervals.estimate(
        lambda a, b, r: _share(a, r) / _share(b, r), frozen.scores.final, group.scores.final, base
    )


def performance_against(group: Group, reference: Group) -> Estimate | None:
    """Performance in units of other single-task runs on the same tasks, such as longer ones."""
    base = _reference_returns(reference, list(range(len(group.tasks))))
    return None if base is None else intervals.estimate(_share, group.scores.final, base)


def _reference_returns(reference: Group, tasks: list[int]) -> np.ndarray | None:
    """Of shape (seeds, tasks), or None if any task's mean is too low to divide by."""
    found = reference.scores.own[:, tasks]
    return None if found.mean(axis=0).min() < LOWEST_REFERENCE else found


def _share(returns: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """Leaving out a seed may leave only failed ones, so the floor holds here too."""
    return (returns / np.maximum(reference, LOWEST_REFERENCE)).mean(axis=-1)


def early_gain(group: Group, position: int, after: int) -> np.ndarray | None:
    """For each seed, a task's return once position `after` has ended, less its return before the first step."""
    gains = []
    for run in group.runs:
        table = run.evaluations
        table = table[(table["position"] == position) & (table["training_position"] <= after)]
        if not len(table) or table["step"].iloc[0] != 0:
            return None
        gains.append(table["mean_return"].iloc[-1] - table["mean_return"].iloc[0])
    return np.array(gains)
