import ast
import gc
import inspect
import re
import textwrap
import weakref

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from metaworld.env_dict import ALL_V3_ENVIRONMENTS
from metaworld.policies import ENV_POLICY_MAP
from metaworld.utils import reward_utils

import ssde
from ssde.bench.simulator import reset_like, stock_env
from ssde.nn.features import features
from ssde.tasks.descriptions import CW10, DESCRIPTIONS
from ssde.tasks.metaworld import ContinualWorldEnv
from ssde.tasks.metaworld_fast import FAST_TASKS

pytestmark = pytest.mark.filterwarnings("ignore:Constant:UserWarning")  # the experts' own warning
V1 = [0, 1, 2, 4, 5, 6, 11, 12, 13, 36, 37, 38]
REPAIRED = "stick-pull", "hammer", "window-close"


def expert(task):
    policy = ENV_POLICY_MAP[f"{task}-v3"]()
    return lambda observation: policy.get_action(observation.copy())


@pytest.mark.parametrize(
    ("task", "version"),
    [(task, "v2") for task in [*sorted(FAST_TASKS), "drawer-close"]] + [(t, "v1") for t in CW10 if t not in REPAIRED],
)
def test_equal_to_the_stock_simulator_under_random_and_expert_actions(task, version):
    ours, stock = ssde.make_env(task, reward_version=version), stock_env(task, version)
    rng, shown = np.random.default_rng(0), V1 if version == "v1" else slice(None)
    actors = [lambda _: rng.uniform(-1.2, 1.2, 4).astype(np.float32), expert(task)]
    for seed, act in enumerate(actors):
        found, expected = [ours.reset(seed=seed)[0]], [(observation := reset_like(stock, ours))[shown]]
        for _ in range(200):
            action = np.clip(act(observation), -1, 1)
            mine, reward, _, _, info = ours.step(action)
            found.append([*mine, reward, info["success"]])
            observation, reward, _, _, info = stock.step(action)
            expected.append([*observation[shown], reward, info["success"]])
        np.testing.assert_allclose(np.concatenate(found), np.concatenate(expected), rtol=0, atol=1e-6)


@pytest.mark.parametrize("task", CW10)
def test_the_scripted_expert_succeeds_through_the_wrapper(task):
    """Most experts steer by the goal, so this fails if a step hides it."""
    env, act, wins = ssde.make_env(task, seed=0), expert(task), 0
    for _ in range(5):
        observation, over, info = env.reset()[0], False, {"success": 0}
        while not (over or info["success"]):
            observation, _, _, over, info = env.step(act(observation))
        wins += info["success"]
    assert wins >= 3


@pytest.mark.parametrize("task", ["push", "drawer-close"])
def test_an_episode_is_200_steps_with_a_new_visible_goal(task):
    env = ssde.make_env(task, seed=0)
    goals = {tuple(env.reset()[0][-3:]) for _ in range(3)}
    results = [env.step(np.zeros(4)) for _ in range(200)]
    assert len(goals) == 3
    assert results[-1][0][-3:].any()
    assert [result[2:4] for result in results] == [(False, False)] * 199 + [(False, True)]
    with pytest.raises(gym.error.ResetNeeded):
        env.step(np.zeros(4))


@pytest.mark.parametrize("task", sorted(DESCRIPTIONS))
def test_an_episode_depends_on_its_seed_and_not_on_earlier_ones(task):
    """A resumed run rebuilds its environment, so nothing may carry over."""
    env, state = ssde.make_env(task), np.random.get_state()[1].copy()

    def episode(seed):
        actions = np.random.default_rng(seed).uniform(-1, 1, (15, 4))
        return np.concatenate([env.reset(seed=seed)[0], *(np.append(*env.step(a)[:2]) for a in actions)])

    first, other, again = episode(1), episode(2), episode(1)
    np.testing.assert_array_equal(first, again)
    assert not np.array_equal(first[:39], other[:39])
    np.testing.assert_array_equal(state, np.random.get_state()[1])


@pytest.mark.parametrize("fast", [True, False])
def test_a_held_action_is_so_many_single_steps(fast):
    held, single = ContinualWorldEnv("push", action_repeat=3, fast=fast), ssde.make_env("push")
    previous, _ = held.reset(seed=0)
    single.reset(seed=0)
    counts = []
    for action in np.random.default_rng(0).uniform(-1, 1, (67, 4)):
        observation, reward, _, over, info = held.step(action)
        expected, last_reward, *_ = [single.step(action) for _ in range(info["steps"])][-1]
        np.testing.assert_allclose(observation, [*expected[:18], *previous[:18], *expected[36:]], atol=1e-9)
        assert reward == pytest.approx(last_reward * info["steps"])
        previous = observation
        counts.append(info["steps"])
    assert over
    assert counts == [3] * 66 + [2]


@pytest.mark.parametrize("fast", [True, False])
def test_a_success_within_a_held_action_counts(fast, monkeypatch):
    env = ContinualWorldEnv("push", action_repeat=4, fast=fast)
    evaluate, seen = env.simulator.evaluate_state, []

    def succeeds_at_step_6(observation, action):
        reward, info = evaluate(observation, action)
        seen.append(observation)
        return reward, info | {"success": float(len(seen) == 6)}

    monkeypatch.setattr(env.simulator, "evaluate_state", succeeds_at_step_6)
    for _ in range(2):
        env.reset(seed=0)
        seen.clear()
        infos = [env.step(np.zeros(4))[4] for _ in range(3)]
        assert [(info["success"], info["success_any"]) for info in infos] == [(0, 0), (0, 1), (0, 1)]


@pytest.mark.parametrize("task", ["stick-pull", "stick-push"])
def test_a_fixed_stick_reward_pays_for_the_task_and_the_stock_one_does_not(task):
    ours, stock, act = ssde.make_env(task, reward_version="v1"), stock_env(task, "v1"), expert(task)
    assert ours.reset(seed=0)[0].shape == (12,)
    observation, paid = reset_like(stock, ours), []
    for _ in range(200):
        action = np.clip(act(observation), -1, 1)
        observation, stock_reward, *_ = stock.step(action)
        paid.append((ours.step(action)[1], stock_reward))
    fixed, broken = np.max(paid, axis=0)
    assert fixed > 400 > 20 > broken


def up_to_success(task):
    """The v1 rewards of the expert's first successful episode, ours and the library's, and our observations."""
    ours, stock, act = ssde.make_env(task, reward_version="v1"), stock_env(task, "v1"), expert(task)
    for seed in range(10):
        seen, paid = [ours.reset(seed=seed)[0]], []
        observation = reset_like(stock, ours)
        for _ in range(200):
            action = np.clip(act(observation), -1, 1)
            observation, stock_reward, *_ = stock.step(action)
            mine, reward, _, _, info = ours.step(action)
            seen.append(mine), paid.append((reward, stock_reward))
            if info["success"]:
                return *np.transpose(paid), seen
    raise AssertionError("The expert never succeeds.")


@pytest.mark.parametrize("task", CW10)
def test_an_expert_s_v1_reward_does_not_fall_as_it_succeeds_and_no_object_jumps_at_the_start(task):
    ours, stock, (first, second, *_) = up_to_success(task)
    # Stick-pull pays for the cup only with the stick within 5 cm of it, a line that its expert crosses all the way.
    assert ours[-1] > (ours[len(ours) // 2] if task == "stick-pull" else ours[-4] - 0.01)
    assert task != "hammer" or stock[-1] < stock[-4] - 10
    assert np.abs(second - first).max() < 0.02


def test_no_other_v1_reward_reads_across_two_quantities_of_the_observation():
    today = {"0:3", ":3", "3", "4:7", "6", "7:11", "11:14"}
    stale = set()
    for name, kind in ALL_V3_ENVIRONMENTS.items():
        (function,) = ast.parse(textwrap.dedent(inspect.getsource(kind.compute_reward))).body
        (choice,) = (node for node in function.body if isinstance(node, ast.If) and "v2" in ast.unparse(node.test))
        v1 = "\n".join(map(ast.unparse, choice.orelse))
        stale |= {name.removesuffix("-v3") for index in re.findall(r"\bobs\[([-\d:]+)]", v1) if index not in today}
    assert stale == {"stick-pull", "stick-push"}


@pytest.mark.filterwarnings("ignore")
def test_it_is_a_gymnasium_env_and_leaves_the_library_alone():
    check_env(ssde.make_env("push", seed=0), skip_render_check=True)
    assert ALL_V3_ENVIRONMENTS["push-v3"].compute_reward.__globals__["reward_utils"] is reward_utils
    assert reward_utils.tolerance.__module__ == reward_utils.__name__


def test_every_task_has_a_description():
    assert {f"{task}-v3" for task in DESCRIPTIONS} == set(ALL_V3_ENVIRONMENTS)


@pytest.mark.parametrize("version", ["v1", "v2"])
def test_features_are_of_about_unit_size_and_leave_the_observation_alone(version):
    observations = np.float32(
        [ssde.make_env(task, reward_version=version).reset(seed=0)[0] for task in ("push", "hammer")]
    )
    before, batch = observations.copy(), features("relative", observations)
    assert 0.3 < batch.std() < 1.5
    np.testing.assert_array_equal(batch[1], features("relative", observations[1]))
    np.testing.assert_array_equal(observations, before)


@pytest.mark.parametrize("task", ["push", "drawer-close"])
def test_closing_frees_the_simulator_without_the_collector(task):
    gc.disable()
    try:
        env = ssde.make_env(task, seed=0)
        env.step(np.zeros(4))
        simulator = weakref.ref(env.simulator)
        env.close()
        env.close()
        del env
        assert simulator() is None
    finally:
        gc.enable()
