"""Each task's start, reward and success, against values worked by hand."""

import re
import subprocess
import sys
from math import dist, exp, hypot

import gymnasium as gym
import mujoco
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given
from hypothesis import strategies as st

import ssde
from ssde.envs.continual_world import ContinualWorld
from ssde.envs.rendering import gl_context
from ssde.envs.tasks import TASKS
from ssde.tasks.descriptions import CW10
from tests.helpers import ROOT

# The draw's u and v, then where the object and the goal start.
STARTS = {
    "hammer": ((0.05, 0.55), (0, 0), (0.05, 0.55, 0.02), (0.24, 0.74, 0.11)),
    "push-wall": ((0.05, 0.6), (0, 0.9), (0.05, 0.6, 0.014995), (0, 0.9, 0.014995)),
    "faucet-close": ((0.1, 0.8), (0, 0), (0.115, 0.7, 0.115), (0, 0.785, 0.115)),
    "push-back": ((0, 0.85), (0, 0.6), (0, 0.85, 0.019996), (0, 0.6, 0.019996)),
    "stick-pull": ((-0.1, 0.6), (0.35, 0.45), (-0.1, 0.6, 0.02), (0.35, 0.45, 0.02)),
    "handle-press-side": ((-0.3, 0.7), (0, 0), (-0.15, 0.7, 0.16), (-0.35, 0.7, 0.04)),
    "push": ((0, 0.6), (0, 0.9), (0, 0.6, 0.014928), (0, 0.9, 0.014928)),
    "shelf-place": ((0, 0.5), (0.1, 0.8), (0, 0.5, 0.019996), (0.1, 0.8, 0.301)),
    "window-close": ((0, 0.8), (0, 0), (0.02, 0.745, 0.15), (-0.18, 0.8, 0.15)),
    "peg-unplug-side": ((-0.2, 0.7), (0, 0), (-0.14, 0.7, 0.02), (0.02, 0.7, 0.02)),
}


def started(task, **arguments):
    env, (u, v, *_) = ContinualWorld(task, **arguments), STARTS[task]
    return env, env.reset(options={"draw": [*u, 0, *v, 0]})[0]


def reward_of(task):
    return TASKS[task].reward(*STARTS[task][2:])


def bonus(span, distance):
    return 1000 * (span - distance + exp(-(distance**2) / 0.01) + exp(-(distance**2) / 0.001))


@pytest.mark.parametrize("task", TASKS)
def test_the_start(task):
    _, observation = started(task)
    second = (0.2, 0.6, 0.08) if task == "stick-pull" else (0, 0, 0)
    np.testing.assert_allclose(observation[:3], (-0.03265, 0.51488, 0.23688), atol=5e-5)
    np.testing.assert_allclose(observation[3:], [*STARTS[task][2], *second, *STARTS[task][3]], atol=1e-6)


@pytest.mark.parametrize(
    ("task", "axis", "span", "radius", "gripping"),
    [
        ("push-wall", 1, hypot(0.05, 0.3), 0.07, False),
        ("faucet-close", 2, 0.120208153, 0.05, False),
        ("push-back", 0, 0.25, 0.07, True),
        ("handle-press-side", 2, 0.12, 0.04, False),
        ("push", 0, 0.3, 0.07, False),
        ("window-close", 0, 0.2, 0.05, False),
        ("peg-unplug-side", 1, 0.2, 0.07, True),
    ],
)
def test_touching_pays_for_progress(task, axis, span, radius, gripping):
    reward, goal, up = reward_of(task), np.array(STARTS[task][3]), np.array([0, 0, 1])
    for distance in (radius - 1e-3, radius + 1e-3):
        place = goal + distance * np.eye(3)[axis]
        expected = -0.04 + 0.01 * gripping + bonus(span, distance)
        assert reward(place + 0.04 * up, [place], 0.5) == (pytest.approx(expected), distance < radius)
        assert reward(place + 0.06 * up, [place], 0.5) == (pytest.approx(-0.06), distance < radius)
    far = goal + 0.5 * np.eye(3)[axis]
    assert reward(far, [far], 0)[0] == pytest.approx(-300 if task == "window-close" else 0, abs=1e-6)
    aside = -0.3 - 2 * abs(goal[2] - 0.2) if gripping else -0.3
    assert reward(goal + np.array([0.3, 0, 0]), [goal], 1)[0] == pytest.approx(aside)


def test_shelf_place_pays_for_height_and_then_for_carrying():
    reward, goal, top = reward_of("shelf-place"), STARTS["shelf-place"][3], 0.059995876
    assert reward((0.3, 0.5, 0.1), [(0, 0.5, 0.02)], 1)[0] == pytest.approx(-0.3 - 2 * 0.094918)
    assert reward((0, 0.5, 0.04), [(0, 0.5, 0.04)], 1) == (pytest.approx(0.02 + 4), False)
    for below in (0.079, 0.081):
        cube, span = (0.1, 0.8, 0.301 - below), dist((0, 0.5, top), goal) + top
        assert reward(cube, [cube], -1) == (pytest.approx(100 * top + bonus(span, below)), below < 0.08)


def test_hammer_pays_for_the_nail_once_it_has_been_lifted():
    reward, top = reward_of("hammer"), 0.109999407
    span, head = dist((0.05, 0.55, top), (0.24, 0.65, 0.11)) + top + 0.09, (0.24, 0.64, 0.11)

    def at(height, nail=0.65, reach=0):
        return reward((0, 0.6, height + reach), [(0, 0.6, height), head, (0.24, nail, 0.11)], 0)

    assert at(0.05) == (pytest.approx(5), False)
    assert at(0.1) == at(0.05) == (pytest.approx(100 * top + bonus(span, 0.01 + 0.09)), False)
    assert at(0.05, nail=0.691) == (pytest.approx(100 * top + bonus(span, 0.051 + 0.049)), True)
    assert at(0.02, nail=0.689, reach=0.03) == (pytest.approx(-0.03), False)  # dropped


def test_stick_pull_pays_for_the_jug_once_the_stick_is_at_its_handle():
    reward, top = reward_of("stick-pull"), 0.059992341
    span, handle = dist((0.2, 0.69, top), (-0.1, 0.6, 0.02)) + top, (0.35, 0.52, 0.08)
    pulled = 1000 * (hypot(0.15, 0.24) - 0.07) + 2000 * (exp(-0.49) + exp(-4.9))
    for gap, reach in ((0.06, 0), (0.04, 0), (0.04, 0.06)):
        expected = -reach + 100 * top + bonus(span, gap) + pulled * (gap < 0.05)
        stick, fingers = (0.35 - gap, 0.52, 0.08), (0.35 - gap, 0.52, 0.08 + reach)
        assert reward(fingers, [stick, handle], 0) == (pytest.approx(expected), reach < 0.05)


@pytest.mark.parametrize(
    ("task", "joints"),
    [
        ("hammer", {16: 0.05}),
        ("push-wall", {9: 0, 10: 0.88}),
        ("faucet-close", {9: -1.5}),
        ("push-back", {10: 0.65}),
        ("stick-pull", {9: -0.02, 10: 0.55, 11: 0.2, 16: 0.15, 17: -0.05}),
        ("handle-press-side", {9: -0.1}),
        ("push", {10: 0.85}),
        ("shelf-place", {9: 0.1, 10: 0.8, 11: 0.28}),
        ("window-close", {9: -0.19}),
        ("peg-unplug-side", {9: 0.12}),
    ],
)
def test_a_scene_that_is_put_in_its_solved_state_succeeds(task, joints):
    env, _ = started(task)
    assert env.step(np.zeros(4))[4]["success_any"] == 0
    env.data.qpos[list(joints)] = list(joints.values())
    assert env.step(np.zeros(4))[4] == {"success": 1, "success_any": 1, "steps": 1}


def test_a_success_within_a_held_action_counts_until_the_next_episode():
    env, _ = started("shelf-place", action_repeat=20)
    env.data.qpos[9:12] = 0.1, 0.8, 0.3
    env.data.qvel[10] = -1  # it flies off the shelf
    assert env.step(np.zeros(4))[4] == {"success": 0, "success_any": 1, "steps": 20}
    env.reset()
    assert env.step(np.zeros(4))[4]["success_any"] == 0


@pytest.mark.parametrize("task", TASKS)
def test_an_episode_depends_on_its_seed_alone(task):
    env = ssde.make_env(f"cw:{task}")

    def episode(seed):
        actions = np.random.default_rng(seed).uniform(-1, 1, (30, 4))
        return np.concatenate([env.reset(seed=seed)[0], *(np.append(*env.step(a)[:2]) for a in actions)])

    first, other, again = episode(1), episode(2), episode(1)
    np.testing.assert_array_equal(first, again)
    assert not np.array_equal(first[3:6], other[3:6])


@pytest.mark.parametrize("task", ["push", "push-back"])
def test_a_goal_is_never_drawn_near_its_object(task):
    env = ssde.make_env(f"cw:{task}", seed=0)
    assert 0.15 <= min(dist(start[3:5], start[9:11]) for start, _ in (env.reset() for _ in range(200))) < 0.16


HELD, SINGLE = ContinualWorld("push", 7), ContinualWorld("push")


@given(st.integers(0, 2**31))
def test_a_held_action_sums_the_rewards_of_its_single_steps(seed):
    HELD.reset(seed=seed), SINGLE.reset(seed=seed)
    for action in np.random.default_rng(seed).uniform(-2, 2, (29, 4)):
        observation, reward, terminated, truncated, info = HELD.step(action)
        singles = [SINGLE.step(action.clip(-1, 1)) for _ in range(info["steps"])]
        np.testing.assert_array_equal(observation, singles[-1][0])
        assert reward == pytest.approx(sum(each[1] for each in singles))
    assert (terminated, truncated, info["steps"]) == (False, True, 4)
    with pytest.raises(gym.error.ResetNeeded):
        HELD.step(action)


@pytest.mark.parametrize(("task", "lowest"), [("stick-pull", (0.35, 0.05)), ("faucet-close", (0.4, -0.15))])
def test_the_hand_s_target_stays_in_its_box(task, lowest):
    env, _ = started(task, action_repeat=80)
    env.step([-1, -1, -1, 0])
    assert env.data.mocap_pos[0].tolist() == [-0.5, *lowest]
    env.step([0, 1, 1, 0])
    assert env.data.mocap_pos[0].tolist() == [-0.5, 1, 0.5]
    assert not env.data.warning[mujoco.mjtWarning.mjWARN_BADQACC].number


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: SINGLE.step([0, 0, np.nan, 0]), "four numbers"),
        (lambda: SINGLE.step([0, 0, 0]), "four numbers"),
        (lambda: SINGLE.reset(options={"draw": [0, 0.6, 0]}), "six finite"),
        (lambda: SINGLE.reset(options={"draw": [np.inf] * 6}), "six finite"),
        (lambda: SINGLE.reset(options={"draw": list("abcdef")}), "six finite"),
        (lambda: ContinualWorld("push", 0), "action_repeat"),
        (lambda: ssde.make_env("cw:hamer"), "Did you mean 'cw:hammer'"),
    ],
)
def test_bad_input_is_named(call, message):
    SINGLE.reset()
    with pytest.raises(ssde.UserError, match=message):
        call()


@pytest.mark.filterwarnings("ignore:.*infinity")
@pytest.mark.parametrize("task", CW10)
def test_gymnasium_s_checker_passes(task):
    check_env(gym.make(f"ssde.envs:ContinualWorld/{task}-v1").unwrapped, skip_render_check=True)


@pytest.mark.filterwarnings("ignore:.*infinity")
def test_it_renders_what_moves():
    try:
        gl_context()
    except ssde.UserError:
        pytest.skip("nothing here can render")
    with gym.make("ssde.envs:ContinualWorld/push-v1", action_repeat=20, render_mode="rgb_array") as env:
        check_env(env.unwrapped)
        env.reset(seed=0)
        before = env.render()
        env.step(np.ones(4, np.float32))
        assert before.shape == (320, 320, 3) and (env.render() != before).mean() > 0.02


def test_the_guide_s_example_runs_without_jax():
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / "book/guide/continual-world.md").read_text(), re.DOTALL)
    code += "import sys; assert truncated and not {'jax', 'metaworld', 'pandas'} & sys.modules.keys()"
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)
