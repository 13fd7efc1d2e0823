"""Brax takes long to compile, so each test here does all that needs its compiled program."""

import json
import math

import jax
import numpy as np
import pytest
from jax.interpreters import partial_eval

import ssde
from ssde.nn.features import features
from ssde.records import checkpoint
from ssde.records.policy import PolicyStore
from ssde.tasks import cheetah, cheetah_tasks
from ssde.tasks.cheetah_tasks import STEP_SECONDS, Changes, changes_of
from ssde.tasks.sequences import find_sequence
from ssde.training.loop import Trainer
from ssde.training.rollout import rollout

STILL = np.zeros(6)


def started(name, height=0.0, pitch=0.0, speed=0.0):
    env, start = ssde.make_env(f"halfcheetah:{name}"), np.zeros((2, 9))
    start[0, 1], start[0, 2], start[1, 0] = height, pitch, speed
    env.reset(options={"start": start})
    return env


def after(env, steps, action=STILL):
    return [env.step(action) for _ in range(steps)][-1][0]


def test_each_change_reaches_the_physics(subtests):
    with subtests.test("free fall"):
        for name, g in (("normal", 9.81), ("moon", 1.4715), ("carry_stuff_hugegravity", 14.715)):
            assert after(started(name, height=20), 10)[9] == pytest.approx(-g * 10 * STEP_SECONDS, rel=1e-2)

    with subtests.test("masses: kicking in mid-air cannot move the centre of mass"):
        plain = np.array(started("normal").state.mass)
        factors = {"carry_stuff": [4, 1, 1, 1, 1, 1, 1], "tinyfoot": [1, 1, 1, 0.5, 1, 1, 0.5], "normal": [1] * 7}
        for name in factors:
            env = started(name, height=20)
            before = np.array(env.state.x_i.pos[:, 0])
            after(env, 3, np.array([1, -1, 1, 1, -1, 1]))
            moved = np.array(env.state.x_i.pos[:, 0]) - before
            drifts = {other: abs(np.average(moved, weights=plain * each)) for other, each in factors.items()}
            assert drifts.pop(name) < 1e-4 < min(drifts.values()) / 5

    with subtests.test("radii: it comes to rest on its feet, or on its back"):
        for name, radius in (("normal", 0.046), ("tinyfoot", 0.023), ("hugefoot", 0.069)):
            env = started(name)
            after(env, 40)
            half = 0.046 + 0.094 - radius  # of the back foot's axis; from tip to tip it keeps its length
            turn = 2 * math.atan2(env.state.x.rot[3, 2], env.state.x.rot[3, 0]) - 0.27
            assert env.state.x_i.pos[3, 2] - half * abs(math.cos(turn)) == pytest.approx(radius, abs=0.004)
        lying = {name: 0.7 + after(started(name, -0.3, math.pi), 60)[0] for name in ("normal", "carry_stuff")}
        assert lying["normal"] < 0.15 and lying["carry_stuff"] > 0.18

    with subtests.test("friction: sliding on its back, it slows by mu g"):
        for name, mu in (("normal", 0.4), ("rainfall", 0.16)):
            env = started(name, -0.45, math.pi, speed=8)
            first, second = after(env, 12)[8], after(env, 16)[8]
            assert (first - second) / (16 * STEP_SECONDS) == pytest.approx(mu * 9.81, rel=0.1)

    with subtests.test("actions and sensors"):
        action = np.linspace(-1, 0.8, 6)
        usual = after(started("normal"), 3, action)
        assert np.array_equal(after(started("inverted_actions"), 3, -action), usual)
        seen = after(started("defective_module"), 3, action)
        assert (seen == 0).sum() == 8 and np.array_equal(seen[seen != 0], usual[seen != 0])

    with subtests.test("the backend ignores the joints' stiffness and damping, as the Brax chapter says"):
        system, state = cheetah.base_system(), started("normal").state
        traced = jax.make_jaxpr(lambda dof: cheetah.pipeline.step(system.replace(dof=dof), state, STILL))(system.dof)
        read = partial_eval.dce_jaxpr(traced.jaxpr, [True] * len(traced.jaxpr.outvars))[1]
        inputs = jax.tree.unflatten(jax.tree.structure(system.dof), read)
        assert system.dof.stiffness.any() and inputs.limit[0] and not (inputs.stiffness or inputs.damping)

    with subtests.test("the ordinary cheetah is Brax's own"):
        from brax.envs.base import State

        env = ssde.make_env("halfcheetah:normal", seed=0)
        stock, step = State(env.state, None, 0.0, 0.0), jax.jit(cheetah.stock_env().step)
        for action in np.random.default_rng(0).uniform(-1, 1, (20, 6)).astype(np.float32):
            theirs = step(stock.replace(pipeline_state=env.state, metrics={}), action)
            observation, reward, *_ = env.step(action)
            np.testing.assert_allclose([*observation, reward], [*theirs.obs, theirs.reward], atol=0.02)
        assert [env.step(STILL)[3] for _ in range(980)] == [False] * 979 + [True]


def test_a_run_on_cheetahs(subtests, tmp_path, cli):
    (tmp_path / "two.yaml").write_text(json.dumps({"tasks": ["halfcheetah:moon", "HalfCheetah: Tinyfoot-Moon"]}))
    options = {"steps_per_task": 2301, "eval_every": 5000, "sac.n_step": 1}
    config = ssde.Config("ssde", tmp_path / "two.yaml", "smoke", 0, options)
    run = ssde.run(config, tmp_path / "run")

    with subtests.test("the record"):
        rows = run.evaluations[["step", "position"]].to_numpy().tolist()
        assert rows == [[0, 1], [0, 2], [2301, 1], [2301, 2], [4602, 1], [4602, 2]]
        assert run.config["benchmark"] == "brax-spring" and run.record["provenance"]["packages"]["brax"]
        assert run.diagnostic("random_speed")["position"].tolist() == [1, 2]
        assert run.diagnostic("mean_drift")["value"].tolist() == [0]

    with subtests.test("a rollout replays the evaluation, with the stored policy's own actions"):
        first, second = rollout(run, 2, episodes=2)[0]
        assert np.mean([first.rewards.sum(), second.rewards.sum()]) == pytest.approx(run.evaluations.iloc[-1, -1])
        np.testing.assert_allclose(first.actions, run.policy(2).act(first.observations[:-1]), atol=1e-5)
        speed = np.mean([each.rewards + 0.1 * (each.actions**2).sum(1) for each in (first, second)])
        assert run.diagnostic("speed")["value"].iloc[-1] == pytest.approx(speed, abs=1e-4)
        assert (
            "Meta-World's tasks only" in cli("rollout", run.folder, "--position", 1, "--video", tmp_path / "a.gif")[2]
        )

    plan, store = config.resolve(), PolicyStore(tmp_path / "again")
    trainer = Trainer(plan, store)
    while trainer.clock.step < 2200:
        trainer.advance()

    with subtests.test("episodes start differently, and no transition crosses a reset"):
        rows = trainer.buffer.latest(2200)
        shape = -1, plan.protocol.envs, plan.protocol.stretch, 17
        now, later = (np.concatenate(each.reshape(shape), axis=1) for each in (rows.observation, rows.next_observation))
        breaks = np.argwhere((later[:, :-1] != now[:, 1:]).any(-1))
        assert breaks.tolist() == [[0, 999], [1, 999]]
        starts = now[:, [0, 1000]].reshape(4, 17) / features("scaled", np.ones(17))
        assert len(np.unique(starts, axis=0)) == 4 and np.abs(starts).max() < 0.5
        assert np.abs(later[:, 999] / features("scaled", np.ones(17))).max() > 1  # still in full swing
        assert (rows.discount > 0).all()

    with subtests.test("it resumes exactly in the middle of an episode"):
        checkpoint.save(tmp_path / "state.npz", trainer.state())
        trainer = Trainer(plan, store, checkpoint.load(tmp_path / "state.npz"))
        while not trainer.finished:
            trainer.advance()
        assert store.load(2, after=2).digest == run.policy(2).digest

    with subtests.test("a trial is the start of an episode with mean actions"):
        rng, policy = ssde.seeds.stream(0, "evaluation", 1, 0), run.policy(2)
        assert trainer.collector.try_out(1, policy, rng, 70) == pytest.approx(first.rewards[:70].sum(), abs=1e-4)


def test_the_scenarios_and_their_names():
    tasks = find_sequence("halfcheetah-compositionality").tasks
    assert [changes_of(task.env) for task in tasks] == [
        Changes(feet=0.5),
        Changes(gravity=0.15),
        Changes(torso=4, gravity=1.5),
        Changes(feet=0.5, gravity=0.15),
    ]
    for scenario in ("compositionality", "forgetting", "transfer", "robustness"):
        plan = ssde.Config("ssde", f"halfcheetah-{scenario}", "paper").resolve()
        assert plan.total_steps == 4_000_000 and all(task.description for task in plan.sequence.tasks)


@pytest.mark.parametrize(
    ("tasks", "options", "message"),
    [
        (["halfcheetah:mon"], {}, "Did you mean 'moon'"),
        (["halfcheetah:"], {}, "Unknown cheetah"),
        (["halfcheetah:moon_hugegravity"], {}, "gravity twice"),
        (["halfcheetah:moon", "push"], {}, "different spaces"),
        (["halfcheetah:moon"], {"protocol.features": "relative"}, "Use raw or scaled"),
        (["push"], {"protocol.features": "scaled"}, "Use raw or relative"),
        (["push"], {"protocol.envs": 2}, "brax-spring tasks"),
    ],
)
def test_a_mistake_is_named(tmp_path, tasks, options, message):
    (tmp_path / "mine.yaml").write_text(json.dumps({"tasks": tasks}))
    with pytest.raises(ssde.UserError, match=message):
        ssde.Config("ssde", tmp_path / "mine.yaml", "smoke", 0, options).resolve()


def test_without_brax_a_cheetah_gives_the_install_command(monkeypatch, tmp_path, cli):
    monkeypatch.setattr(cheetah_tasks, "find_spec", lambda name: None)
    code, _, error = cli("run", "--sequence", "halfcheetah-transfer", "--out", tmp_path / "run")
    assert code == 2 and "pip install '.[brax]'" in error and not (tmp_path / "run").exists()
    with pytest.raises(ssde.UserError, match="brax"):
        ssde.make_env("halfcheetah:moon")
