import dataclasses

import jax
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import ssde
from ssde.methods import csp, rewire
from ssde.methods.base import NO_KEY
from ssde.methods.soft_sort import order_of, permutation, scores_of
from ssde.nn.actor import Layer, gaussian
from ssde.records.policy import PolicyStore
from ssde.training.fixed_data import context_at, start_of_task
from ssde.training.loop import Trainer
from tests.helpers import probe_sequence


def second_task(method, **options):
    plan = ssde.Config(method, "cw3", "smoke", 0, options).resolve()
    method, agent, buffer = start_of_task(plan, 1)
    return method, agent, context_at(plan, buffer, 1, 1)


def shaken(tree, seed=0, scale=0.3):
    rng = np.random.default_rng(seed)
    return jax.tree.map(lambda leaf: (leaf + rng.normal(0, scale, leaf.shape)).astype(np.float32), tree)


def scripted(context, returns):
    """A context whose trials give `returns` in turn, and the list of the networks that were tried."""
    tried = []
    return dataclasses.replace(context, try_out=lambda network: tried.append(network) or returns[len(tried) - 1]), tried


def same(a, b):
    return jax.tree.all(jax.tree.map(np.array_equal, a, b))


@pytest.mark.parametrize(("peaked", "newest"), [(False, 1), (True, 9)])
def test_mixes_follow_their_dirichlet(peaked, newest):
    mixes = np.array(csp.draw_mixes(NO_KEY, 4000, 3, peaked))
    np.testing.assert_allclose(mixes.sum(1), 1, atol=1e-6)
    for column, own in zip(mixes.T, (1, 1, newest), strict=True):
        assert stats.kstest(column, stats.beta(own, newest + 2 - own).cdf).pvalue > 1e-3


def test_in_an_update_each_row_acts_as_its_own_mix_of_the_weights():
    method, agent, context = second_task("csp")
    assert same(agent.actor.params, method.anchors[0])  # a new anchor starts at the others' mean
    params, rows = shaken(agent.actor.params), context.buffer.latest(6)
    for_critics, for_actor = (method.condition(rows, NO_KEY, flag) for flag in (False, True))
    assert np.array_equal(for_critics.observation[:, -3:], for_critics.next_observation[:, -3:])
    assert (for_critics.observation[:, -2] == 0).sum() == 3 and (for_actor.observation[:, -2] > 0).all()
    outputs = np.array(method.distribution(params, for_actor.observation, 1, NO_KEY))
    for row, share in enumerate(np.array(for_actor.observation[:, -2])):
        layers = jax.tree.map(lambda old, new, s=share: (1 - s) * old + s * new, method.anchors[0], params)
        expected = gaussian(csp.Network(layers), method.spec.form, rows.observation[row])
        np.testing.assert_allclose(outputs[:, row], expected, atol=1e-4)


@pytest.mark.parametrize(("new", "old", "anchors"), [(111, 100, 2), (109, 100, 1), (-89, -100, 2), (-91, -100, 1)])
def test_an_anchor_stays_only_if_it_gains_a_tenth(new, old, anchors):
    method, agent, context = second_task("csp")
    agent = agent.with_actor(shaken(agent.actor.params))
    context, tried = scripted(context, [-999, new, -999, -999, -999, -999, old, -999])
    ended, _ = method.end_task(agent, context)
    assert len(ended.anchors) == anchors and len(tried) == 8
    assert same(ended.policy(agent.actor.params, 1), tried[1 if anchors == 2 else 6])
    one = sum(leaf.size for leaf in jax.tree.leaves(agent.actor.params))
    assert ended.parameter_count(agent.actor.params) == anchors * one + 1 + anchors


def test_the_critic_chooses_the_finalists(monkeypatch):
    method, agent, context = second_task("csp")
    monkeypatch.setattr(csp, "_values", lambda method, agent, states, mixes: -np.abs(mixes[:, 1] - 0.7))
    ended, _ = method.end_task(agent, scripted(context, [2, 2, 2, 2, 1, 1, 1, 1])[0])
    assert ended.chosen[1] == pytest.approx([0.3, 0.7], abs=0.03)


def test_csp_grows_for_an_opposite_task_and_not_for_a_repeated_one(tmp_path):
    options = {"steps_per_task": 4000, "eval_every": 4000, "sac.discount": 0.0, "csp.threshold": 0.5}
    options |= {"sac.entropy_per_action": -1.5, "sac.reward_scale": 1, "sac.critic_layers": 2}
    options |= {"evaluation.final_episodes": 20}
    sequence = probe_sequence(tmp_path, "Follow", "Oppose", "Follow")
    run = ssde.run(ssde.Config("csp", sequence, "smoke", 0, options), tmp_path / "run")
    assert run.diagnostic("anchors")["value"].tolist() == [1, 2, 2]
    assert (run.evaluations["mean_return"].tail(3) > -1.5).all()  # standing still earns -3.3


@pytest.mark.parametrize("method", ["csp", "rewire"])
def test_trials_are_paid_for_from_the_budget(tmp_path, method):
    plan = ssde.Config(method, probe_sequence(tmp_path, "Follow", "Oppose"), "smoke").resolve()
    trainer, played = Trainer(plan, PolicyStore(tmp_path)), []
    for task in (0, 1):
        env = trainer.collector._env(task, evaluating=False)
        step = env.step
        env.step = lambda action, task=task, step=step: played.append(task) or step(action)
        while trainer.clock.task == task:
            trainer.advance()
    assert played.count(1) == 1000 and played.count(0) <= 1000 and trainer.clock.total == 2000


def test_an_unpaid_trial_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(rewire.Rewire, "trial_count", classmethod(lambda cls, plan, task: 2))
    with pytest.raises(ssde.RunError, match="trial_count"):
        ssde.run(ssde.Config("rewire", probe_sequence(tmp_path, "Follow", "Oppose"), "smoke"), tmp_path / "run")


@given(st.permutations(range(5)))
def test_a_soft_sort_permutes_exactly(order):
    scores, x = scores_of(np.array(order)), np.arange(5.0) ** 2
    assert order_of(scores).tolist() == order
    assert np.array_equal(x @ np.array(permutation(scores, 1.0)), x[order])


def test_a_permutation_can_be_learned():
    x, wanted, scores = np.arange(4.0), np.array([1.0, 0, 3, 2]), np.arange(4.0)
    gradient = jax.jit(jax.grad(lambda scores: ((x @ permutation(scores, 1.0) - wanted) ** 2).sum()))
    for _ in range(100):
        scores = scores - 0.1 * np.array(gradient(scores))
    assert order_of(scores).tolist() == [1, 0, 3, 2]


def test_a_trunk_that_was_only_permuted_costs_nothing_and_old_tasks_follow_it():
    method, agent, context = second_task("rewire", **{"sac.actor_layers": 3, "rewire.noise": 0})
    rng, x, form = np.random.default_rng(0), context.buffer.latest(5).observation, method.spec.form
    wiring, columns, rows = (np.array([rng.permutation(16) for _ in range(count)]) for count in (3, 3, 2))
    method = method.replace(previous=shaken(method.previous), kept=(rewire.Kept(wiring, shaken(method.kept[0].head)),))
    params = agent.actor.params._replace(trunk=method.previous)
    before = gaussian(method.policy(params, 0), form, x)
    inputs = [slice(None), *rows]
    trunk = tuple(
        Layer(old.weight[r][:, c], old.bias[c]) for old, r, c in zip(params.trunk, inputs, columns, strict=True)
    )
    params = params._replace(trunk=trunk)
    assert method.penalty(params, 1, NO_KEY) > 1
    params = params._replace(columns=scores_of(columns), rows=scores_of(rows))
    assert method.penalty(params, 1, NO_KEY) < 1e-4
    np.testing.assert_allclose(gaussian(method.policy(params, 0), form, x), before, atol=1e-4)

    # A wiring makes another function of the same weights, and training sees the one that is scored.
    rewired = params._replace(wirings=np.tile(scores_of(wiring), (3, 1, 1)), head=method.kept[0].head)
    assert same(method.network(rewired, 1, NO_KEY), method.policy(rewired, 1))
    other = rewired._replace(wirings=params.wirings)
    assert not np.allclose(*(gaussian(method.policy(each, 1), form, x) for each in (rewired, other)), atol=0.01)
    mixed = rewired._replace(wirings=np.stack([rewired.wirings[0], *params.wirings[1:]]))
    batch = context.buffer.latest(5)
    assert method.penalty_on(rewired, batch, NO_KEY) == 0 < method.penalty_on(mixed, batch, NO_KEY)


def test_under_a_steady_pull_the_trunk_settles_where_a_spring_would():
    """Adam gives a faint but steady gradient full steps, so any slack in the alignment is soon taken up."""
    method, agent, _ = second_task("rewire")
    trunk = agent.actor.params.trunk
    pull = shaken(jax.tree.map(np.zeros_like, trunk), scale=0.02)

    def loss(params):
        pulled = sum(jax.tree.leaves(jax.tree.map(lambda a, b: (a * b).sum(), params.trunk, pull)))
        return method.penalty(params, 1, NO_KEY) + pulled

    actor = jax.lax.fori_loop(0, 10_000, lambda _, now: now.step(jax.grad(loss)(now.params), 2e-3), agent.actor)
    for now, old, force in zip(*map(jax.tree.leaves, (actor.params.trunk, trunk, pull)), strict=True):
        np.testing.assert_allclose(now, old - force / (2 * 0.1), atol=0.01)  # 0.1 is the reward scale


@pytest.mark.parametrize(("before", "winner"), [(2, 1), (3, 3)])
def test_rewire_keeps_the_best_wiring_or_rolls_back(before, winner):
    method, agent, context = second_task("rewire")
    params = agent.actor.params
    trained = shaken(params)._replace(wirings=shaken(params.wirings, scale=3), columns=params.columns, rows=params.rows)
    context, tried = scripted(context, [1, 3, 2, before])
    ended, agent = method.end_task(agent.with_actor(trained), context)
    assert same(ended.policy(agent.actor.params, 1), tried[winner])
    assert same(tried[3], method.policy(params, 0))
    assert same(ended.policy(agent.actor.params, 0), tried[3]) == (winner == 3)


def test_rewire_resumes_a_repeated_task_from_its_own_head():
    plan = ssde.Config("rewire", "halfcheetah-robustness", "smoke").resolve()
    method, agent, buffer = start_of_task(plan, 1)
    method = method.replace(kept=(method.kept[0], method.kept[0]._replace(head=shaken(method.kept[0].head))))
    _, agent = method.begin_task(agent, context_at(plan, buffer, 2))
    assert same(agent.actor.params.head, method.kept[0].head)
