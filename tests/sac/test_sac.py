import jax
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm

import ssde
from ssde.nn.actor import ActorConfig, Layer, Network, gaussian
from ssde.nn.initial import new_layer
from ssde.records.policy import PolicyStore
from ssde.sac.agent import TrainState
from ssde.sac.critic import normalised_units
from ssde.sac.learning import learn
from ssde.sac.losses import squash
from ssde.sac.precision import product
from ssde.sac.replay import Buffer, n_step_transitions
from ssde.training.fixed_data import start_of_task
from ssde.training.loop import Trainer
from tests.helpers import probe_sequence

PROBING = {
    "steps_per_task": 1500,
    "sac.discount": 0.5,
    "sac.learning_rate": 5e-3,
    "sac.final_learning_rate": 0.02,
    "sac.updates_per_decision": 2,
    "sac.critics": 2,
    "sac.critic_reduce": "min",
    "sac.target_rate": 0.1,
    "sac.initial_temperature": 1e-6,
    "sac.entropy_per_action": -10,  # never reached, so the temperature stays near 0
    "sac.n_step": 1,
}
X = np.linspace(-0.8, 0.8, 9, dtype=np.float32)


def trained(tmp_path, probe, **changes):
    plan = ssde.Config("finetune", probe_sequence(tmp_path, probe), "smoke", 0, PROBING | changes).resolve()
    trainer = Trainer(plan, PolicyStore(tmp_path))
    while not trainer.finished:
        trainer.advance()
    return trainer


def values(trainer):
    """Q at an episode's first step, for the policy's own actions."""
    observations = np.stack([X, np.ones_like(X)], axis=1)
    actions = trainer.policies.load(1, 1).act(observations)
    return trainer.method.q_values(trainer.agent.critics.params, observations, actions, 0)


@pytest.mark.parametrize(
    ("probe", "expected"),
    [("Constant", 1), ("Observed", X), ("Delayed", 1.5), ("Endless", 1 / (1 - 0.5))],
)
def test_the_critics_find_known_values(tmp_path, probe, expected):
    """Endless is only ever cut off by a time limit, so its value is the whole discounted sum."""
    np.testing.assert_allclose(values(trained(tmp_path, probe)), np.broadcast_to(expected, (2, 9)), atol=0.06)


def test_the_soft_value_counts_the_entropy(tmp_path):
    """Q = 1 + gamma (Q + alpha H), with alpha and H read from the trained agent."""
    trainer = trained(tmp_path, "Endless", **{"sac.initial_temperature": 100, "sac.entropy_per_action": 0.68})
    last = {name: value for _, _, name, value in trainer.rows["diagnostics"]}
    bonus = last["temperature"] * last["entropy"]
    assert bonus > 0.5
    assert values(trainer).mean() == pytest.approx((1 + 0.5 * bonus) / (1 - 0.5), rel=0.1)


def test_the_actor_finds_the_best_action_and_the_temperature_its_entropy(tmp_path):
    trainer = trained(tmp_path, "Follow", **{"sac.initial_temperature": 0.1, "sac.entropy_per_action": -0.5})
    mean, _ = trainer.policies.load(1, 1)(np.stack([X, np.full_like(X, 0.5)], axis=1))
    np.testing.assert_allclose(2 * np.tanh(mean[:, 0]), X, atol=0.15)
    assert [row[3] for row in trainer.rows["diagnostics"] if row[2] == "entropy"][-1] == pytest.approx(-0.5, abs=0.25)


def test_the_log_density_by_the_change_of_variables():
    action, log_density = squash(np.float32([0.3, -1]), np.float32([0.5, 2]), np.float32([1, 0.25]), False)
    u = np.array([0.8, -0.5])
    np.testing.assert_allclose(action, np.tanh(u), rtol=1e-6)
    assert log_density == pytest.approx(
        np.log(norm.pdf(u, [0.3, -1], [0.5, 2]) / (1 - np.tanh(u) ** 2)).sum(), rel=1e-5
    )
    _, in_tail = squash(np.float32([1]), np.float32([2]), np.float32([-3]), True)
    assert in_tail == pytest.approx(np.log(norm.cdf(-np.arctanh(0.999), 1, 2) / 0.001), rel=1e-4)


def test_the_release_s_actor_by_hand():
    layers = Layer(np.array([[1.0, 3.0]]), np.zeros(2)), Layer(np.array([[0.0, 0.0], [1.0, 0.0]]), np.array([5.0, 0.0]))
    mean, std = gaussian(Network(layers), ActorConfig(True, True, False, "narrow"), np.array([1.0]))
    assert (mean[0], std[0]) == pytest.approx((np.tanh(np.tanh(1)), np.log(2)), rel=1e-5)


def test_new_weights_have_the_stated_variance():
    weight = new_layer(np.random.default_rng(0), 200, 500).weight
    assert weight.var() == pytest.approx(2 / 200, rel=0.02)


def test_momentum_cannot_move_a_frozen_weight():
    moving = TrainState.fresh(np.ones(2, np.float32)).step(np.ones(2, np.float32), 0.1)
    after = moving.step(np.zeros(2, np.float32), 0.1, np.array([False, True]))
    assert after.params[0] == moving.params[0] > after.params[1]


@given(st.lists(st.floats(-5, 5), min_size=1, max_size=8), st.integers(1, 10), st.booleans())
def test_n_step_returns_against_a_plain_loop(rewards, n, terminated):
    length = len(rewards)
    observations, actions = np.arange(length + 1.0)[:, None], np.zeros((length, 1))
    batch = n_step_transitions(
        observations, actions, np.array(rewards), terminated=terminated, task=0, n=n, discount=0.9
    )
    for t in range(length):
        ahead = rewards[t : t + n]
        assert batch.reward[t] == pytest.approx(sum(r * 0.9**k for k, r in enumerate(ahead)), abs=1e-4)
        assert batch.next_observation[t] == t + len(ahead)
        assert batch.discount[t] == pytest.approx(0 if terminated and t + n >= length else 0.9 ** len(ahead))


@given(st.lists(st.integers(1, 12), min_size=1, max_size=5), st.integers(2, 9))
def test_the_buffer_keeps_the_latest_and_survives_a_restore(lengths, capacity):
    buffer, count = Buffer(capacity, 1, 1), 0
    for length in lengths:
        columns = np.zeros((length + 1, 1)), np.zeros((length, 1)), np.arange(count, count + length)
        restored = Buffer(capacity, 1, 1)
        restored.restore(*jax.tree.map(np.copy, buffer.state()))
        restored.add(n_step_transitions(*columns, terminated=False, task=0, n=1, discount=0.9))
        buffer, count = restored, count + length
    kept = list(range(count))[-capacity:]
    assert buffer.latest(100).reward.tolist() == kept
    assert set(buffer.sample(np.random.default_rng(0), 500).reward) == set(kept)


def test_the_written_out_layer_norm_has_the_plain_one_s_value_and_gradient():
    z, weights = np.random.default_rng(0).normal(1, 3, (2, 7, 20)).astype(np.float32)
    bias, *norm = np.random.default_rng(1).normal(0, 1, (3, 20)).astype(np.float32)

    def plain(z, bias, norm):
        return jax.nn.leaky_relu(jax.nn.standardize(z + bias, epsilon=1e-6) * norm.weight + norm.bias)

    ours, expected = (
        jax.value_and_grad(lambda each, f=f: (f(*each) * weights).sum())((z, bias, Layer(*norm)))
        for f in (normalised_units, plain)
    )
    jax.tree.map(lambda a, b: np.testing.assert_allclose(a, b, rtol=1e-4, atol=1e-5), ours, expected)


@given(st.integers(0, 1000))
def test_a_bfloat16_product_and_its_gradients_are_those_of_the_rounded_factors(seed):
    rng = np.random.default_rng(seed)
    x, weight, g = (rng.normal(size=shape).astype(np.float32) for shape in ((5, 7), (7, 3), (5, 3)))
    value, backward = jax.vjp(product, x, weight)
    x, weight, rounded = (each.astype(jax.numpy.bfloat16).astype(np.float32) for each in (x, weight, g))
    for found, expected in zip((value, *backward(g)), (x @ weight, rounded @ weight.T, x.T @ rounded), strict=True):
        assert found.dtype == np.float32
        np.testing.assert_allclose(found, expected, atol=1e-5)


def test_bfloat16_moves_an_update_a_little_and_keeps_the_weights_in_float32():
    def weights(precision):
        options = {"sac.precision": precision, "sac.critic_layers": 2}
        method, agent, buffer = start_of_task(ssde.Config("ssde", "cw3", "smoke", 0, options).resolve())
        agent, losses = learn(agent, method, buffer, 0, np.random.default_rng(0), 1, 1e-3)
        return losses, jax.tree.leaves((agent.actor.params, agent.critics.params))

    (exact, _), (lowered, leaves) = weights("float32"), weights("bfloat16")
    assert exact != lowered == pytest.approx(exact, rel=0.02)
    assert {leaf.dtype for leaf in leaves} == {np.dtype(np.float32)}
