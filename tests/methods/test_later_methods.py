"""What defines Reset & Distill, Progressive Networks, CompoNet and RECALL."""

import dataclasses
import subprocess
import sys

import jax
import numpy as np
import pytest
from scipy.special import softmax

import ssde
from ssde.methods.base import NO_KEY
from ssde.methods.cloning import divergence, labelled
from ssde.nn.actor import gaussian
from ssde.nn.policy import Policy
from ssde.sac import losses
from ssde.sac.learning import learn
from ssde.sac.update import draw
from ssde.tasks.cheetah_collector import CheetahCollector
from ssde.training.fixed_data import context_at, start_of_task
from tests.helpers import ROOT, probe_sequence

PLAIN = {"sac.actor_norm": False}


def at_task(method, task, options=(), sequence="cw3"):
    plan = ssde.Config(method, sequence, "smoke", 0, dict(options)).resolve()
    return plan, *start_of_task(plan, task)


def scrambled(tree):
    """With biases that are not 0, and heads that are not tiny."""
    rng = np.random.default_rng(0)
    return jax.tree.map(lambda leaf: rng.normal(0, 0.3, leaf.shape).astype(np.float32), tree)


def linear(layer, x):
    return x @ layer.weight + layer.bias


def relu(z):
    return np.maximum(z, 0.01 * z)


def mlp(layers, x):
    return linear(layers[2], relu(linear(layers[1], relu(linear(layers[0], x)))))


def test_a_progressive_column_reads_the_first_layer_of_every_earlier_one():
    _, method, agent, buffer = at_task("progressive", 2, PLAIN)
    (first, second), third = earlier, params = scrambled((method.earlier, agent.actor.params))
    x, (from_first, from_second) = buffer.latest(5).observation, np.split(third.lateral, 2)
    own, *others = (relu(linear(layers[0], x)) for layers in (third.layers, first, second.layers))
    hidden = relu(linear(third.layers[1], own) + others[0] @ from_first + others[1] @ from_second)
    mean, _ = method.replace(earlier=earlier).distribution(params, x, 2, NO_KEY)
    np.testing.assert_allclose(mean, linear(third.layers[2], hidden)[:, :4], atol=1e-5)


def test_componet_by_its_equations_as_they_are_printed():
    _, method, agent, buffer = at_task("componet", 2, PLAIN)
    earlier, params = scrambled((method.earlier, agent.actor.params))
    s = buffer.latest(1).observation[0]
    code = np.array([[np.sin(row), np.cos(row), np.sin(row / 100), np.cos(row / 100)] for row in range(3)])

    def attention(query, key, rows):
        keys = (rows + code[: len(rows)]) @ key + 0.7  # any bias
        return softmax(keys @ linear(query, s) / 4)

    phi = mlp(earlier[0], s)[None, :4]
    for module in (earlier[1], params):
        v = attention(module.output_query, module.output_key, phi) @ phi
        p = np.vstack([phi, v])
        c = attention(module.input_query, module.input_key, p) @ linear(module.input_value, p)
        phi = np.vstack([phi, v + mlp(module.mean, np.concatenate([c, s]))])
    mean, std = gaussian(method.replace(earlier=earlier).policy(params, 2), method.spec.form, s)
    np.testing.assert_allclose(mean, phi[2], atol=1e-5)
    np.testing.assert_allclose(np.log(std), 2.5 * np.tanh(mlp(params.std, s)) - 1.5, atol=1e-5)


WITHOUT_JAX = """
import sys
sys.modules["jax"] = None
import numpy as np
from pathlib import Path
from ssde.nn.policy import Policy
policy = Policy.load(Path(sys.argv[1]))
print(policy.digest, *np.concatenate(policy(np.linspace(-1, 1, policy.observation_size))))
"""


@pytest.mark.parametrize("name", ["progressive", "componet"])
def test_a_stored_policy_of_several_networks_acts_without_jax_as_it_was_trained(name, tmp_path):
    _, method, agent, _ = at_task(name, 2, {"protocol.features": "raw", "sac.double_tanh": True})
    earlier, params = scrambled((method.earlier, agent.actor.params))
    method = method.replace(earlier=earlier)
    policy = Policy(method.policy(params, 2), method.spec.form, "raw", method.spec.inputs)
    policy.save(tmp_path / "policy.npz")
    command = [sys.executable, "-c", WITHOUT_JAX, tmp_path / "policy.npz"]
    digest, *outputs = subprocess.run(command, cwd=ROOT, check=True, capture_output=True, text=True).stdout.split()
    trained = jax.jit(type(method).distribution)(method, params, np.linspace(-1, 1, method.spec.inputs), 2, NO_KEY)
    assert digest == policy.digest
    np.testing.assert_allclose(np.array(outputs, float), np.concatenate(trained), atol=1e-5)


def test_a_policy_of_several_networks_acts_on_brax_as_it_does_in_numpy():
    plan, method, agent, _ = at_task("componet", 1, sequence="halfcheetah-compositionality")
    policy = Policy(scrambled(method.policy(agent.actor.params, 1)), method.spec.form, plan.protocol.features, 17)
    collector = CheetahCollector(plan.sequence.envs, plan.protocol, plan.sac)
    (episode,) = collector.evaluate(0, policy, 0, 1, sampled=False)
    np.testing.assert_allclose(episode.actions, policy.act(episode.observations[:-1]), atol=1e-4)


def test_the_divergence_of_two_normals_by_hand():
    assert divergence((1.0, 1.0), (0.0, 2.0)) == pytest.approx(np.log(2) + 2 / 8 - 0.5)


def test_reset_and_distill_s_two_divergences_point_opposite_ways():
    plan, method, _, buffer = at_task("reset-distill", 1)
    student = jax.device_put(method.student)
    new = labelled(student.network(1), context_at(plan, buffer, 1), 16)
    wider = method.memory._replace(rows=method.memory.rows._replace(std=2 * method.memory.rows.std))
    loss = jax.device_put(method.replace(memory=wider)).student_loss(student, new._replace(std=3 * new.std), NO_KEY)
    assert loss == pytest.approx(4 * ((np.log(1 / 3) + 9 / 2 - 0.5) + (np.log(2) + 1 / 8 - 0.5)), rel=1e-4)


OPPOSED = {"steps_per_task": 2000, "sac.learning_rate": 5e-3, "sac.discount": 0.3, "sac.n_step": 1}
OPPOSED |= {"evaluation.final_episodes": 20}


def on_opposed_tasks(folder, method, **options):
    config = ssde.Config(method, probe_sequence(folder, "Follow", "Oppose"), "smoke", 0, OPPOSED | options)
    return ssde.run(config, folder / method)


def test_reset_and_distill_learns_as_independent_agents_do_and_one_student_keeps_both_tasks(tmp_path):
    ours, apart = (on_opposed_tasks(tmp_path, method) for method in ("reset-distill", "single-task"))
    assert ours.evaluations.query("step < 4000").equals(apart.evaluations.query("step < 4000"))
    assert ours.evaluations.tail(2)["success_last"].min() >= 0.9
    np.testing.assert_array_equal(*(ours.policy(position).network.layers[1].weight for position in (1, 2)))


def test_recall_keeps_two_opposed_tasks(tmp_path):
    """It starts the second from the first one's head, which is the worst there is, so it needs longer."""
    assert on_opposed_tasks(tmp_path, "recall", steps_per_task=5000).evaluations.tail(2)["success_last"].min() >= 0.9


def test_recall_draws_as_many_old_as_new_and_sums_the_tasks_losses():
    _, method, agent, buffer = at_task("recall", 2)
    batch = jax.tree.map(lambda leaf: leaf[0, 0], draw(method, buffer, 2, np.random.default_rng(0)).batches)
    assert np.bincount(batch.task).tolist() == [8, 8, 16]
    values = method.q_values(agent.critics.params, batch.observation, batch.action, batch.task)[0]
    loss = losses.critic_loss(agent.critics.params, method, batch, values + np.array([1, 2, 3])[batch.task])
    assert loss == pytest.approx(1 + 4 + 9, rel=1e-4)
    after, _ = learn(agent, jax.device_put(method), buffer, 2, np.random.default_rng(0), 1, 1e-3)
    assert (after.log_temperatures.params != agent.log_temperatures.params).tolist() == [False, False, True]


def test_recall_s_critics_share_only_a_first_layer_and_start_from_the_best_earlier_task():
    plan, method, agent, buffer = at_task("recall", 2, {"sac.critic_layers": 2})
    critics = scrambled(agent.critics.params)._replace(second=np.float32([4, 9, 1]))
    agent = agent.with_critics(agent.critics._replace(params=critics), critics)
    assert [layer.weight.shape[:-2] for layer in critics.critics[0].trunk] == [(), (3,)]

    def outputs(agent):
        """A row for each task, all on one state."""
        state = buffer.latest(1).rows(np.zeros(32, int))
        both = agent.critics.params, agent.target_critics
        values = [method.q_values(each, state.observation, state.action, None)[0, [0, 8, 16]] for each in both]
        means = [method.distribution(agent.actor.params, state.observation, task, NO_KEY)[0][0] for task in range(3)]
        return np.column_stack([*values, means])

    before = outputs(agent)
    for head, episode_return in enumerate((1, 5)):
        context = dataclasses.replace(context_at(plan, buffer, 2), episode_return=episode_return)
        (explorer,) = method.explorers(agent.actor.params, context)
        np.testing.assert_array_equal(explorer.layers[-1].weight, agent.actor.params.heads.weight[head])
        method, agent = method.after_episode(agent, context)
    assert not method.still_exploring() and (before[1] != before[2]).all()
    np.testing.assert_allclose(outputs(agent), before[[0, 1, 1]], atol=1e-6)


@pytest.mark.parametrize(
    ("method", "option", "value"),
    [
        ("recall", "protocol.reset_buffer", True),
        ("recall", "sac.buffer_size", 100),
        ("progressive", "sac.actor_layers", 1),
    ],
)
def test_a_setting_that_a_method_cannot_run_is_named(method, option, value, tmp_path):
    with pytest.raises(ssde.UserError, match=f"{method}.*{option}"):
        ssde.run(ssde.Config(method, "cw3", "smoke", 0, {option: value}), tmp_path)
