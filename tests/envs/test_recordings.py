"""Against episodes that were recorded on the 2020 tasks. They are no part of the project, so this may be skipped."""

from pathlib import Path

import numpy as np
import pytest

from ssde.envs.continual_world import ContinualWorld
from ssde.envs.tasks import TASKS

FILE = Path(__file__).parents[3] / "shared" / "continual-world" / "episodes.npz"
pytestmark = pytest.mark.skipif(not FILE.exists(), reason="the recordings are not here")
STALE_START = ("faucet-close", "window-close")
"""Their recorded first observation is left over from the episode before."""
CHAOS = {
    "window-close": (2e-3, 0.005),
    "shelf-place": (10e-3, 0.02),
    "faucet-close": (20e-3, 0.12),
    "handle-press-side": (20e-3, 0.12),
}
"""Where the median errors of the object and the return may be above 0.1 mm and 0.1%."""
RANDOM = 3


def recorded(task):
    with np.load(FILE) as file:
        index = list(TASKS).index(task)
        return {name: (file[name] if name == "hammer_points" else file[name][index]).astype(float) for name in file}


@pytest.mark.parametrize("task", TASKS)
def test_the_recorded_positions_give_the_recorded_rewards(task):
    then, env = recorded(task), ContinualWorld(task)
    for episode, observations in enumerate(then["observations"]):
        start, _ = env.reset(options={"draw": then["draws"][episode]})
        reward, found = TASKS[task].reward(start[3:6], start[9:]), []
        for step, (left, right) in enumerate(then["fingertips"][episode]):
            seen = observations[step + 1]
            others = then["hammer_points"][episode, step] if task == "hammer" else [seen[6:9]]
            fingers = left if task == "handle-press-side" else (left + right) / 2
            found.append(reward(fingers, [seen[3:6], *others], then["actions"][episode, step, 3]))
        rewards, flags = zip(*found, strict=True)
        np.testing.assert_allclose(rewards, then["rewards"][episode], atol=1e-4, rtol=0)
        assert list(flags) == then["success"][episode].astype(bool).tolist()


@pytest.mark.parametrize("task", TASKS)
def test_the_recorded_actions_give_the_recorded_episodes(task):
    then, env, object_errors, return_errors = recorded(task), ContinualWorld(task), [], []
    for episode, expected in enumerate(then["observations"]):
        start, _ = env.reset(options={"draw": then["draws"][episode]})
        observations, rewards, _, _, infos = zip(*map(env.step, then["actions"][episode]), strict=True)
        errors = np.abs(np.array(observations) - expected[1:])
        assert task in STALE_START or np.abs(start - expected[0]).max() < 0.05e-3
        assert errors[: 200 if episode == RANDOM else 10].max() < 0.2e-3
        assert task == "handle-press-side" or infos[-1]["success_any"] == then["success"][episode].any()
        earned = then["rewards"][episode].sum()
        object_errors.append(errors[:, 3:9].max())
        return_errors.append(abs(sum(rewards) - earned) / max(1000, abs(earned)))
    most_object, most_return = CHAOS.get(task, (0.1e-3, 0.001))
    assert np.median(object_errors[:RANDOM]) < most_object
    assert np.median(return_errors[:RANDOM]) < most_return
