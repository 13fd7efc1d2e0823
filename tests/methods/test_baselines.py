"""What defines each baseline, beyond that it runs."""

import dataclasses

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import ssde
from ssde.config.settings import Sac
from ssde.methods.agem import project
from ssde.methods.base import NO_KEY
from ssde.methods.ewc import Ewc
from ssde.methods.mas import Mas
from ssde.nn.actor import Layer, gaussian
from ssde.nn.policy import Policy
from ssde.records.policy import PolicyStore
from ssde.sac.hooks import Actor, Spec
from ssde.sac.learning import learn
from ssde.training.fixed_data import context_at, made_up_buffer, start_of_task
from ssde.training.loop import Trainer
from tests.helpers import probe_sequence


def fingerprint(plan):
    """The losses of a few updates in each of two tasks, with every host hook called on the way."""
    method, agent, buffer = start_of_task(plan)
    found = []
    for task in (0, 1):
        if task:
            method, agent = method.end_task(agent, context_at(plan, buffer, task - 1, 1))
            method, agent = method.begin_task(agent, context_at(plan, buffer, task))
            buffer = made_up_buffer(method.spec, task)
        for share in (0.5, 1.0):
            context = context_at(plan, buffer, task, share)
            agent, losses = learn(agent, method.for_updates(), buffer, task, context.rng, 1, plan.sac.learning_rate)
            method, agent = method.after_episode(agent, context)
            found += losses
    return found


def at_task(method, task, **options):
    plan = ssde.Config(method, "cw3", "smoke", 0, options).resolve()
    return plan, *start_of_task(plan, task)


def one_unit(kind):
    """h = 2 x, mean = h / 4, and log std = 2.5 tanh(h / 10) - 1.5."""
    sac = Sac(actor_layers=1, actor_norm=False, double_tanh=False, std_range="wide")
    params = Actor(
        (Layer(np.float32([[2]]), np.float32([0])),), Layer(np.float32([[[0.25, 0.1]]]), np.float32([[0, 0]]))
    )
    x = np.float32([1, 3])
    importance = kind(Spec(sac, 1, 1, 1), None).task_importance(params, x.reshape(2, 1, 1), 0)[0]
    mean, log_std = np.tanh(x / 2), 2.5 * np.tanh(x / 5) - 1.5
    return importance, x, mean, log_std, (1 - mean**2) / 4, 0.25 * (1 - np.tanh(x / 5) ** 2)


def test_fisher_information_by_hand():
    importance, x, _, log_std, d_mean, d_log_std = one_unit(Ewc)
    of_bias = d_mean**2 / np.exp(2 * log_std) + 2 * d_log_std**2
    assert (importance.bias[0], importance.weight[0, 0]) == pytest.approx(
        (of_bias.mean(), (of_bias * x**2).mean()), rel=1e-4
    )


def test_mas_importance_by_hand():
    importance, x, mean, log_std, d_mean, d_log_std = one_unit(Mas)
    of_bias = np.abs(2 * mean * d_mean + 2 * log_std * d_log_std)
    assert (importance.bias[0], importance.weight[0, 0]) == pytest.approx(
        (of_bias.mean(), (of_bias * x).mean()), rel=1e-4
    )


def test_l2_pulls_once_for_each_finished_task_and_on_the_trunk_alone():
    _, method, agent, _ = at_task("l2", 2, **{"l2.coefficient": 3})
    moved = jax.tree.map(lambda leaf: leaf + 0.5, agent.actor.params)
    count = sum(leaf.size for leaf in jax.tree.leaves(moved.trunk))
    assert method.penalty(moved, 2, NO_KEY) == pytest.approx(3 * 2 * 0.25 * count, rel=1e-4)


@pytest.mark.parametrize("name", ["l2", "ewc", "mas"])
def test_a_penalty_of_zero_is_fine_tuning(name):
    def losses(method, **options):
        return fingerprint(ssde.Config(method, "cw3", "smoke", 0, options).resolve())

    np.testing.assert_allclose(losses(name, **{f"{name}.coefficient": 0}), losses("finetune"), rtol=1e-5)


def test_vcl_s_divergence_by_hand_and_its_draws():
    _, method, agent, _ = at_task("vcl", 1, **{"vcl.coefficient": 2})
    mean, log_variance = params = agent.actor.params
    moved = params._replace(
        mean=jax.tree.map(lambda x: x + 0.1, mean), log_variance=jax.tree.map(lambda x: x + 1, log_variance)
    )
    each, count = (-1 + np.e + 0.01 * np.exp(6) - 1) / 2, sum(leaf.size for leaf in jax.tree.leaves(mean.trunk))
    assert method.penalty(moved, 1, NO_KEY) == pytest.approx(2 * each * count, rel=1e-4)
    assert method.replace(has_prior=False).penalty(moved, 0, NO_KEY) == 0
    noise = method.network(params, 1, NO_KEY).layers[0].weight - mean.trunk[0].weight
    assert noise.std() == pytest.approx(np.exp(-3), rel=0.15)


def test_packnet_keeps_the_largest_and_gives_each_task_an_equal_share():
    _, method, agent, _ = at_task("packnet", 0)
    pruned, params = method.pruned(agent.actor.params)
    kept, sizes = pruned.owners[0] == 0, np.abs(agent.actor.params.trunk[0].weight)
    assert sizes[kept].min() > sizes[~kept].max()
    assert not params.trunk[0].weight[~kept].any()
    for owners in at_task("packnet", 2)[1].owners:
        np.testing.assert_allclose(np.bincount(owners.ravel()), [owners.size / 3] * 3, atol=1)


def test_packnet_retrains_only_what_it_kept_and_can_clip():
    plan, method, agent, buffer = at_task("packnet", 0)
    ended, after = method.end_task(agent, context_at(plan, buffer, 0, 1))
    new, old, kept = after.actor.params.trunk[1].weight, agent.actor.params.trunk[1].weight, ended.owners[1] == 0
    assert (new[kept] != old[kept]).any()
    assert not new[~kept].any()
    clipping = method.replace(options=method.options.model_copy(update={"clip": 1.0}))
    np.testing.assert_allclose(clipping.adjust_gradient(jnp.array([3.0, 4.0]), None, NO_KEY), [0.6, 0.8], rtol=1e-6)


def test_hat_anneals_to_its_hard_gates_and_charges_for_unused_units_alone():
    plan, method, agent, buffer = at_task("hat", 1, **{"hat.coefficient": 1})
    params, x = agent.actor.params, buffer.latest(20).observation
    np.testing.assert_allclose(method.gates(params, 1), 0.5, atol=1e-2)
    method, _ = method.after_episode(agent, context_at(plan, buffer, 1, 1))
    assert method.slope == 200
    for wanted, cost in ((method.used, 0), (~method.used, 1)):
        params.embeddings[1] = np.where(wanted, 1, -1)
        assert method.penalty(params, 1, NO_KEY) == pytest.approx(cost, abs=1e-6)
        hard = gaussian(method.policy(params, 1), method.spec.form, x)
        np.testing.assert_allclose(method.distribution(params, x, 1, NO_KEY), hard, atol=1e-5)


def test_cotasp_alternates_freezes_by_unit_and_learns_its_dictionary():
    plan, method, agent, buffer = at_task("cotasp", 2, **{"cotasp.prompt_share": 0.05})
    assert [bool(method.trainable(jnp.int32(n)).prompts) for n in range(200)] == ([False] * 95 + [True] * 5) * 2
    used, mine = (method.codes[:2] > 0).any(axis=0), method.codes[2] > 0
    free = method.free[1].weight[: mine[0].sum(), : mine[1].sum()]
    np.testing.assert_array_equal(free, ~np.outer(used[0][mine[0]], used[1][mine[1]]))
    means, stds = np.split(method.free[-1].weight[: mine[1].sum()], 2, axis=1)
    assert (~used[1][mine[1]] == means.T).all() and stds.all() and not means.all()
    assert method.parameter_count(()) == sum(leaf.size for leaf in jax.tree.leaves(method.actor))
    assert method.actor[-1].weight.shape == (48, 8), "one head serves all tasks"

    before, rng = agent.actor.params, np.random.default_rng(0)
    weights_only, _ = learn(agent, method, buffer, 2, rng, 19, 1e-3)
    prompts_only, _ = learn(weights_only, method, buffer, 2, rng, 1, 1e-3)
    np.testing.assert_array_equal(weights_only.actor.params.prompts, before.prompts)
    np.testing.assert_array_equal(
        weights_only.actor.params.layers[-1].weight, prompts_only.actor.params.layers[-1].weight
    )
    assert ((prompts_only.actor.params.prompts != before.prompts) == (before.prompts > 0)).all()

    ended, _ = method.end_task(prompts_only, context_at(plan, buffer, 2, 1))
    errors = [
        np.square(ended.embeddings - ended.codes[:, 0] @ each.dictionaries[0].T).sum() for each in (method, ended)
    ]
    assert errors[1] < errors[0]


def test_a_gem_s_projection_by_hand():
    np.testing.assert_allclose(project(jnp.array([1.0, -1.0]), jnp.array([0.0, 2.0])), [1, 0])
    np.testing.assert_allclose(project(jnp.array([1.0, 1.0]), jnp.array([0.0, 2.0])), [1, 1])
    _, method, *_ = at_task("agem", 1, **{"agem.memory": 30})
    assert method.stored_transitions() == 30
    on_memory = lambda batch: jnp.array([(batch.task != 0).sum(), (batch.discount > 0).mean()])  # noqa: E731
    np.testing.assert_allclose(
        jax.device_put(method).adjust_gradient(jnp.array([1.0, -1.0]), on_memory, NO_KEY), [1, 0]
    )


@given(arrays(np.float32, (2, 5), elements=st.integers(-9, 9)))
def test_a_projected_gradient_never_opposes_the_reference(pair):
    assert project(*jnp.asarray(pair)) @ pair[1] >= -1e-3


def test_clonex_clones_by_the_stated_divergence_and_explores_with_the_best_head():
    plan, method, agent, buffer = at_task("clonex", 2, **{"clonex.coefficient": 3})
    params, on_device = jax.device_put((agent.actor.params, method))
    assert on_device.penalty(params, 2, NO_KEY) == pytest.approx(0, abs=1e-5)
    shifted = params._replace(heads=params.heads._replace(bias=params.heads.bias.at[:2, 0].add(0.1)))
    assert on_device.penalty(shifted, 2, NO_KEY) == pytest.approx(3 * 0.1**2 / (2 * np.exp(-1.5) ** 2), rel=0.05)

    chosen = []
    for episode_return in (1, 5, -9, 0):
        chosen.append(method.explorer())
        context = dataclasses.replace(context_at(plan, buffer, 2), episode_return=episode_return)
        method, _ = method.after_episode(agent, context)
    assert chosen == [0, 1, 1, 0]


def test_popart_moves_its_moments_and_no_value():
    _, method, agent, buffer = at_task("mtl-popart", 0, **{"popart.rate": 0.5})
    batch, tasks = buffer.latest(4), np.array([0, 0, 1, 1])
    new = method.see_targets(agent.critics.params, np.float32([10, 30, -4, -4]), tasks)
    np.testing.assert_allclose([new.mean, new.second], [[10, -2, 0], [250.5, 8.5, 1]])
    before, after = (method.q_values(c, batch.observation, batch.action, tasks) for c in (agent.critics.params, new))
    np.testing.assert_allclose(before, after, atol=1e-5)
    assert method.value_scale(new, 0) == pytest.approx(150.5**0.5)


@pytest.mark.parametrize("method", ["reservoir", "mtl"])
def test_learning_from_all_data_keeps_two_opposed_tasks(tmp_path, method):
    options = {"steps_per_task": 2000, "sac.learning_rate": 5e-3, "sac.discount": 0.3, "sac.updates_per_decision": 1}
    options |= {"evaluation.final_episodes": 20, "sac.n_step": 1}
    run = ssde.run(
        ssde.Config(method, probe_sequence(tmp_path, "Follow", "Oppose"), "smoke", 0, options), tmp_path / "run"
    )
    assert run.evaluations.tail(2)["success_last"].min() >= 0.9
    assert run.diagnostic("stored_transitions")["value"].iloc[-1] == 4000


def test_hat_s_gradient_is_compensated_as_in_its_paper():
    """s_max (cosh(s e) + 1) / (s (cosh(e) + 1)) times the gate's own slope is s_max sigmoid'(e), whatever s is."""
    _, method, agent, _ = at_task("hat", 0)
    params = agent.actor.params._replace(embeddings=agent.actor.params.embeddings / 20)
    logistic = 1 / (1 + np.exp(-params.embeddings[0]))
    for slope in (1 / 200, 1, 200):
        annealed = method.replace(slope=slope)
        gates, back = jax.vjp(lambda e, hat=annealed: hat.gates(params._replace(embeddings=e), 0), params.embeddings)
        np.testing.assert_allclose(gates, 1 / (1 + np.exp(-slope * params.embeddings[0])), atol=1e-6)
        np.testing.assert_allclose(back(np.ones_like(gates))[0][0], 200 * logistic * (1 - logistic), rtol=1e-3)


def acting_policies(tmp_path, monkeypatch, method, tasks, **options):
    """A run on probes, and for each task the policies that took its training decisions, in turn."""
    config = ssde.Config(method, probe_sequence(tmp_path, *tasks), "smoke", 0, options)
    trainer, acted, act = Trainer(config.resolve(), PolicyStore(tmp_path)), [[] for _ in tasks], Policy.act

    def noting(policy, observation, rng=None):
        acted[trainer.clock.task] += [policy] * (rng is not None)
        return act(policy, observation, rng)

    monkeypatch.setattr(Policy, "act", noting)
    return trainer, acted


def test_vcl_draws_its_weights_at_each_decision(tmp_path, monkeypatch):
    trainer, acted = acting_policies(tmp_path, monkeypatch, "vcl", ["Follow"], steps_per_task=40)
    while not trainer.finished:
        trainer.advance()
    assert len({policy.digest for policy in acted[0]}) == len(acted[0]) == 20


def test_clonex_reaches_its_best_head_when_the_warm_up_is_shorter_than_the_trials(tmp_path, monkeypatch):
    """The warm-up has two episodes of ten steps, and the last task has four earlier heads."""
    trainer, acted = acting_policies(tmp_path, monkeypatch, "clonex", ["Follow"] * 5, steps_per_task=100)
    heads = []
    while not trainer.finished:
        params, last = trainer.agent.actor.params, trainer.clock.task == 4
        trainer.advance()
        if last:
            played = acted[4][-1].network.layers[-1].weight
            heads += [task for task in range(5) if np.array_equal(played, params.heads.weight[task])]
            returns = trainer.method.trials
    assert heads[:4] == [0, 1, 2, 3] and heads[7:] == [4] * 3
    assert heads[4] == np.argmax([each[0] for each in returns]) and 4 not in heads[4:7]
