import itertools
from types import SimpleNamespace

import jax
import numpy as np
import pytest

import ssde
from ssde.allocation import masks
from ssde.allocation.subnetwork import gather, scatter
from ssde.analysis.paper import ABLATIONS
from ssde.bench.masked import MaskedSsde
from ssde.config.presets import PRESETS
from ssde.methods import subnetworks
from ssde.methods.base import NO_KEY
from ssde.methods.ssde import redo_scores, sensitivity_scores
from ssde.methods.ssde_options import RELEASED
from ssde.methods.ssde_released import released_weights
from ssde.nn.actor import ActorConfig, Layer, Network, gaussian
from ssde.sac.agent import TrainState
from ssde.sac.learning import learn
from ssde.training.fixed_data import context_at, start_of_task
from tests.helpers import ROOT, outcome, probe_sequence

UNPADDED = {"steps_per_task": 10**6}
RELEASE_FORM = {"sac.double_tanh": True, "sac.mean_bias": False, "sac.std_range": "narrow", "sac.average_tails": True}


def third_task(method="ssde", **options):
    plan = ssde.Config(method, "cw3", "smoke", 0, options).resolve()
    return plan, *start_of_task(plan, task=2)


def noisy(tree):
    rng = np.random.default_rng(0)
    return jax.tree.map(lambda leaf: leaf + 0.3 * rng.standard_normal(leaf.shape, np.float32), tree)


@pytest.mark.parametrize("options", [{}, RELEASE_FORM, RELEASE_FORM | UNPADDED])
def test_the_gathered_network_gives_the_masked_one_s_outputs_and_update(options):
    _, method, agent, buffer = third_task(**options)
    agent, masked, units = agent.with_actor(noisy(agent.actor.params)), MaskedSsde.of(method, 2), method.units[2]
    full, x = scatter(method.full(2), units, agent.actor.params), buffer.latest(50).observation
    expected = masked.distribution(full, x, 2, NO_KEY)
    np.testing.assert_allclose(method.distribution(agent.actor.params, x, 2, NO_KEY), expected, atol=1e-5)
    np.testing.assert_allclose(gaussian(method.policy(agent.actor.params, 2), method.spec.form, x), expected, atol=1e-5)

    small, losses = learn(agent, method, buffer, 2, np.random.default_rng(0), 1, 1e-3)
    large, full_losses = learn(agent.with_actor(full), masked, buffer, 2, np.random.default_rng(0), 1, 1e-3)
    np.testing.assert_allclose(losses, full_losses, rtol=1e-4)
    for ours, theirs, before in zip(scatter(full, units, small.actor.params), large.actor.params, full, strict=True):
        assert np.abs(ours.weight - before.weight).max() > 1e-3
        np.testing.assert_allclose(ours.weight, theirs.weight, atol=2e-5)
        np.testing.assert_allclose(ours.bias, theirs.bias, atol=2e-5)


def test_beta_scales_exactly_the_weights_of_earlier_tasks():
    _, method, agent, _ = third_task(**{"ssde.beta": 0.25})
    units = method.units
    factors = method.policy(agent.actor.params, 2).layers[1].weight / gather(method.full(2), units[2])[1].weight
    for row, i in enumerate(np.flatnonzero(units[2, 0])):
        for column, j in enumerate(np.flatnonzero(units[2, 1])):
            assert factors[row, column] == (0.25 if any(units[k, 0, i] and units[k, 1, j] for k in (0, 1)) else 1)
    first = method.policy(agent.actor.params, 0).layers[1].weight
    np.testing.assert_array_equal(first, gather(method.full(0), units[0])[1].weight)


def test_a_finished_task_stays_bit_identical_through_later_training_and_resets(smoke_run):
    observations = np.random.default_rng(0).uniform(-1, 1, (64, 39))
    for position, after in ((1, 2), (1, 3), (2, 3)):
        then, now = smoke_run.policy(position, position)(observations), smoke_run.policy(position, after)(observations)
        np.testing.assert_array_equal(then, now)
    assert not np.array_equal(smoke_run.policy(1)(observations), smoke_run.policy(2)(observations))
    assert (smoke_run.diagnostic("reset_units").groupby("position")["value"].sum() > 0).tolist() == [True] * 3


def test_eq_8_by_hand():
    """Without the norm and on the positive side, a unit's change is |w . Delta|."""
    network = Network(
        (Layer(np.array([[1.0, 2.0, 0.0], [0.0, 1.0, 1.0]]), np.ones(3)), Layer(np.ones((3, 2)), np.zeros(2)))
    )
    x, form = np.array([[1.0, 2.0], [3.0, 6.0]]), ActorConfig(False, False, True, "wide")
    np.testing.assert_allclose(sensitivity_scores(network, form, x)[0], np.array([2, 8, 4]) * 3 / 14)
    np.testing.assert_allclose(redo_scores(network, form, x)[0], np.array([3, 9, 5]) * 3 / 17)


def test_a_planted_dormant_unit_and_only_it_is_reset():
    plan, method, agent, buffer = third_task(**{"ssde.tau": 1e-6})
    params = noisy(agent.actor.params)
    count = method.units[2, 1].sum()
    unit = int(np.flatnonzero(method.free[2].weight[:count, 0])[0])
    params[1].weight[:, unit], params[1].bias[unit] = 0, 5  # loud, but deaf to the input
    ones = jax.tree.map(np.ones_like, params)
    agent = agent._replace(actor=TrainState(params, agent.actor.adam._replace(mu=ones, nu=ones)))

    actor = method.after_episode(agent, context_at(plan, buffer, 2, 0.5))[1].actor
    expected = jax.tree.map(lambda leaf: np.zeros(leaf.shape, bool), params)
    expected[1].weight[:, unit] = expected[1].bias[unit] = expected[2].weight[unit] = True
    expected = jax.tree.map(np.logical_and, expected, method.free)
    assert not expected[1].weight[:count, unit].all(), "the case must include frozen weights"
    for where, new, start, old, mu, nu in zip(
        *map(jax.tree.leaves, (expected, actor.params, method.start, params, *actor.adam[1:])), strict=True
    ):
        np.testing.assert_array_equal(new, np.where(where, start, old))
        np.testing.assert_array_equal([mu, nu], [~where, ~where])

    def untouched(share, **options):
        other = method.replace(options=method.options.model_copy(update=options))
        after = other.after_episode(agent, context_at(plan, buffer, 2, share))[1].actor.params
        return jax.tree.all(jax.tree.map(np.array_equal, after, params))

    assert untouched(0.5, score="redo"), "ReDo sees nothing wrong with a loud unit"
    assert untouched(0.5, resets=False)
    assert untouched(0.7)
    assert untouched(0.05)


def test_the_released_reset_restores_more_than_the_paper_says():
    network = Network(tuple(Layer(np.ones((2, n)), np.ones(n)) for n in (2, 2, 4)))
    first, second, head = released_weights(network, [np.array(u) for u in ([True, False], [False] * 2, [False, True])])
    assert first.weight.tolist() == [[True, False]] * 2
    assert second.weight.all()
    assert head.weight.tolist() == [[False, True, True, True]] * 2
    assert first.bias.all()


def test_the_release_shares_biases_and_the_spread_and_distils():
    plan, method, agent, buffer = third_task("ssde-released", **{"ssde.distil": 1})
    used = method.units[:2, 0].any(axis=0)[method.units[2, 0]]
    np.testing.assert_array_equal(method.frozen[0].bias[: len(used)], used)
    assert method.free[-1].weight[: method.units[2, -1].sum(), 4:].all()
    _, std = gaussian(method.policy(agent.actor.params, 2), method.spec.form, buffer.latest(50).observation)
    assert 0.6 < std.mean() < 1.2  # from 0.22
    assert len(method.explorers(agent.actor.params, context_at(plan, buffer, 2))) == 2


def test_in_the_release_s_warm_up_beta_follows_the_new_task():
    plan, method, agent, buffer = third_task("ssde-released")
    (first, _), units = method.explorers(agent.actor.params, context_at(plan, buffer, 2)), method.units
    shared = np.outer(units[2, 0], units[2, 1])[np.ix_(units[0, 0], units[0, 1])]
    own = method.policy(agent.actor.params, 0).layers[1].weight
    assert 0 < shared.mean() < 1
    np.testing.assert_allclose(first.layers[1].weight, own * np.where(shared, 0.3, 1), rtol=1e-6)


def test_every_ablation_changes_the_released_method_and_keeps_its_tasks(tmp_path):
    sequence, seen = probe_sequence(tmp_path, "Follow", "Oppose"), []
    controls = [{"ssde.size_matched": True}, {"ssde.shuffle_descriptions": True}, {"ssde.tau": 0.2}]
    for index, options in enumerate([*ABLATIONS.values(), *controls]):
        config = ssde.Config("ssde-released", sequence, "smoke", 0, {"steps_per_task": 100} | options)
        run = ssde.run(config, tmp_path / str(index))
        assert run.diagnostic("mean_drift")["value"].tolist() == [0]
        seen.append(run.policy(2).digest)
    assert len(set(seen)) == len(seen)


@pytest.mark.parametrize("score", ["sensitivity", "redo", "pre-activation"])
def test_the_release_s_reset_scores_the_action_means_under_any_score(score):
    _, method, agent, buffer = third_task("ssde-released", **{"ssde.score": score, "ssde.tau": 1e-6})
    network = method.policy(noisy(agent.actor.params), 2)
    network.layers[-1].weight[:, 1] = 0
    assert method.dormant_units(network, buffer.latest(50).observation)[-1].tolist() == [False, True, False, False]


@pytest.mark.parametrize("preset", PRESETS)
def test_resets_fall_after_the_warm_up_in_every_preset(preset):
    plan = ssde.Config("ssde", "cw3", preset).resolve()
    due = np.arange(1, 9) * plan.options.reset_every * plan.budget(0)
    assert due[-1] < plan.options.reset_until * plan.budget(0)
    assert (due > plan.warmup(0)).sum() >= (3 if preset == "smoke" else 7)


def test_no_parameter_of_the_head_belongs_to_one_task(smoke_run):
    """Appendix A.1. Later tasks see the first task's output bias as any frozen parameter, times beta."""
    first, second, third = (smoke_run.policy(position).network.layers[-1].bias for position in (1, 2, 3))
    assert first.all()
    np.testing.assert_allclose([second, third], [0.3 * first] * 2, rtol=1e-6)


def test_a_run_times_its_own_allocation(monkeypatch):
    third_task()
    monkeypatch.setattr(subnetworks, "time", SimpleNamespace(perf_counter=itertools.count().__next__))
    assert third_task()[1].seconds.tolist() == [1, 1, 1]


def test_the_release_s_switches_work_on_ssde_and_on_its_subclasses(tmp_path):
    (tmp_path / "mine.py").write_text("from ssde.methods.ssde import Ssde\nclass Mine(Ssde):\n    notes: int = 0")
    sequence = probe_sequence(tmp_path, "Follow", "Oppose")

    def trained(name, method, options):
        config = ssde.Config(method, sequence, "smoke", 0, {"steps_per_task": 100} | options)
        return outcome(ssde.run(config, tmp_path / name).folder)

    released = trained("a", "ssde-released", {})
    assert released == trained("b", "ssde", RELEASED) == trained("c", f"{tmp_path}/mine.py:Mine", RELEASED)
    off = {name: ssde.Config().resolve().record()["options"][name.partition(".")[2]] for name in RELEASED}
    assert released != trained("d", "ssde", {}) == trained("e", "ssde-released", off)


@pytest.mark.parametrize("name", [name for name in RELEASED if name[5:] not in masks.AllocationOptions.model_fields])
def test_each_switch_alone_brings_in_the_code_that_reads_it(name):
    assert ssde.Config(options={name: RELEASED[name]}).resolve().method_class.__name__ == "SsdeReleased"


def test_another_allocation_takes_one_method(tmp_path):
    example = ROOT / "examples/random_masks.py"
    _, method, *_ = third_task(f"{example}:RandomMasks")
    assert method.units.shape == (3, 2, 48) and method.units.sum(-1).tolist() == [[16, 16]] * 3
    (tmp_path / "bad.py").write_text(example.read_text().replace("width // 3", "0"))
    with pytest.raises(ssde.UserError, match="a unit in every layer"):
        third_task(f"{tmp_path}/bad.py:RandomMasks")
