"""A study's stick-pull policies, each with the states that it visits."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ssde.analysis import claims
from ssde.analysis.groups import Group
from ssde.analysis.sensitivity import GROUPS, input_sensitivity
from ssde.analysis.setting import Setting
from ssde.analysis.verdicts import Finding
from ssde.files import read_arrays
from ssde.nn.policy import Policy
from ssde.records.run import Run
from ssde.tasks.continual_world import PREFIX
from ssde.training.rollout import rollout

TASK = "stick-pull"
LEARNED = 0.5  # a seed has learned the task if it ends with this success rate or more
EPISODES = 5
STATES = "stick-pull-states.npz"
"""Kept beside a committed policy: an episode replayed on another CPU rounds differently, and drifts."""


class Case(NamedTuple):
    run: Run
    position: int
    success: float
    policy: Policy
    observations: np.ndarray

    @property
    def succeeded(self) -> bool:
        return self.success >= LEARNED

    @property
    def on_raw_observation(self) -> bool:
        """Whether the run swapped its preset's features for the raw observation."""
        return bool(self.run.config["changes"].get("protocol.features") == "raw")

    @property
    def departures(self) -> list[str]:
        """How the run differs from its preset, for a label."""
        changes = self.run.config["changes"]
        return ["raw observation"] if self.on_raw_observation else [f"{key}={value}" for key, value in changes.items()]

    @property
    def shares(self) -> np.ndarray:
        """Each input group's share of the policy's sensitivity."""
        sensitivity = input_sensitivity(self.policy, self.observations)
        return sensitivity / sensitivity.sum()


def visited_states(run: Run, position: int) -> np.ndarray:
    if (path := Path(run.folder, STATES)).exists():
        return read_arrays(path, "Delete it, and the episodes are rolled out again.")["observations"]
    episodes, _ = rollout(run, position, position, EPISODES)
    return np.concatenate([episode.observations for episode in episodes]).astype(np.float32)


def cases(setting: Setting) -> Iterator[Case]:
    """Every stick-pull policy of the setting, as it was when its training ended."""
    for group in setting.groups:
        if TASK in (tasks := [task.removeprefix(PREFIX) for task in group.tasks]):
            position = tasks.index(TASK) + 1
            for run, success in zip(group.runs, group.scores.own[:, position - 1], strict=True):
                yield Case(run, position, success, run.policy(position, position), visited_states(run, position))


def findings(setting: Setting) -> list[Finding]:
    """Claim 13, from SSDE's own seeds: they are all sparse, and were trained equally long."""

    def rule(ssde: Group) -> list[Finding]:
        shares: dict[bool, list[float]] = {True: [], False: []}
        for case in cases(replace(setting, groups=(ssde,))):
            shares[case.succeeded].append(case.shares[GROUPS.index("goal")])
        return claims.on_goal_sensitivity(shares[True], shares[False], setting)

    return list(claims.on_ssde(rule, setting))
