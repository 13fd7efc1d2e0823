"""What defines SSDE+: which earlier policy guides a task, how strongly, and that nothing else changes."""

import dataclasses

import jax
import numpy as np
import pytest

import ssde
from ssde.methods.base import NO_KEY
from ssde.methods.ssde_options import PLUS
from ssde.nn.actor import gaussian
from ssde.training import method_check
from ssde.training.fixed_data import context_at, start_of_task
from tests.helpers import outcome, probe_sequence

GUIDED = {"ssde.guidance": 10, "ssde.guide_until": 0.5, "ssde.resets": False}


def after_trials(returns, share, **options):
    """The third task, once the earlier policies have earned these returns and `share` of it has passed."""
    plan = ssde.Config("ssde", "cw3", "smoke", 0, GUIDED | options).resolve()
    method, agent, buffer = start_of_task(plan, 2)
    rng = np.random.default_rng(0)
    method = method.replace(weights=tuple(rng.normal(0, 0.3, w.shape).astype(np.float32) for w in method.weights))
    for each in returns:
        context = context_at(plan, buffer, 2, share)
        context = dataclasses.replace(context, previous_step=context.step - 1, episode_return=each)
        method, agent = method.after_episode(agent, context)
    return method, agent.actor.params, buffer.latest(20)


@pytest.mark.parametrize("options", [{}, {"steps_per_task": 10**6}], ids=["padded", "unpadded"])
@pytest.mark.parametrize(("returns", "best"), [((5, 1), 0), ((1, 5), 1), ((4, 5, 1), 0)])
def test_the_penalty_is_the_distance_to_the_policy_with_the_best_mean_return(returns, best, options):
    method, params, batch = after_trials(returns, 0.125, **options)
    own = np.tanh(method.distribution(params, batch.observation, 2, NO_KEY)[0])
    guide = np.tanh(gaussian(method.policy(params, best), method.spec.form, batch.observation)[0])
    expected = 10 * 0.02 * 0.75 * np.square(own - guide).sum(1).mean()
    assert expected > 1e-3
    penalty = jax.jit(type(method).penalty_on)(method.for_updates(), params, batch, NO_KEY)
    assert penalty == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize(("returns", "share"), [((5,), 0.1), ((5, 1), 0.5)], ids=["before", "after"])
def test_nothing_is_imitated_until_all_are_tried_or_once_the_time_is_up(returns, share):
    method, params, batch = after_trials(returns, share)
    assert method.penalty_on(params, batch, NO_KEY) == 0


@pytest.mark.parametrize(
    ("own", "guided"), [((), True), ((4,), True), ((6,), False), ((6, 3), True), ((0, 6, 6, 6), False)]
)
def test_a_policy_whose_latest_episodes_beat_its_guide_s_is_left_alone(own, guided):
    method, params, batch = after_trials((1, 5, 5, 5, 5, *own), 0.3, **{"ssde.guide_if_behind": True})
    assert (method.penalty_on(params, batch, NO_KEY) > 0) == guided


@pytest.mark.parametrize(("share", "explorers", "trials"), [(0.1, 2, ((), ())), (0.3, 1, ((5,), (1,)))])
def test_the_trials_follow_a_warm_up_by_all_earlier_policies(share, explorers, trials):
    mixed = {"ssde.explore_with_earlier": True}
    method, params, _ = after_trials((5, 1), share, **mixed)
    plan = ssde.Config("ssde", "cw3", "smoke", 0, GUIDED | mixed).resolve()
    assert len(method.explorers(params, context_at(plan, None, 2, share))) == explorers
    assert method.trials == trials and method.still_exploring()


@pytest.mark.parametrize(("share", "chance"), [(0.01, 0), (0.4, 0.5), (0.6, 0.25), (0.8, 0)])
def test_after_the_warm_up_fewer_and_fewer_episodes_are_shared_with_an_earlier_policy(share, chance):
    plan = ssde.Config("ssde", "cw3", "smoke", 0, {"ssde.reuse_until": 0.8, "ssde.resets": False}).resolve()
    method, agent, buffer = start_of_task(plan, 2)
    context = context_at(plan, buffer, 2, share)
    drawn = [method.after_episode(agent, context)[0] for _ in range(1000)]
    for task in (0, 1):
        assert np.mean([each.reused == task for each in drawn]) == pytest.approx(chance / 2, abs=0.04)
    assert all(each.still_exploring() == (each.reused is not None) for each in drawn)
    acting = method.replace(reused=1).explorers(agent.actor.params, context)
    np.testing.assert_equal(acting, [method.policy(agent.actor.params, task) for task in (1, 2)])


def trained(folder, name, tasks, method="ssde", **options):
    config = ssde.Config(method, probe_sequence(folder, *tasks), "smoke", 0, options)
    return ssde.run(config, folder / name)


def test_without_guidance_it_is_ssde(tmp_path):
    off = {name: ssde.Config().resolve().record()["options"][name.partition(".")[2]] for name in PLUS}
    off |= {"steps_per_task": 100}
    runs = [trained(tmp_path, method, ("Follow", "Oppose"), method, **off) for method in ("ssde", "ssde-plus")]
    assert outcome(runs[0].folder) == outcome(runs[1].folder)


def test_a_task_is_guided_by_its_like_and_not_by_its_opposite_and_learns_sooner(tmp_path):
    settings = {"steps_per_task": 2000, "eval_every": 100, "evaluation.episodes": 10, "protocol.warmup": 0.05}
    settings |= {"sac.learning_rate": 5e-3, "sac.discount": 0.3, "sac.n_step": 1, "ssde.resets": False}
    tasks = "Follow", "Oppose", "Follow"
    plain, guided = (trained(tmp_path, str(g), tasks, **settings, **{"ssde.guidance": g}) for g in (0, 100))
    last = guided.diagnostics.query("position == 3").groupby("name")["value"].last()
    assert (last["guide_position"], last["stored_transitions"]) == (1, 0)
    assert last["parameter_count"] == plain.diagnostics.query("name == 'parameter_count'")["value"].iloc[-1]
    early = [run.evaluations.query("4100 < step <= 4400")["mean_return"].mean() for run in (plain, guided)]
    assert early[1] > early[0] / 2  # returns are negative, and 0 at best
    assert guided.evaluations.tail(3)["mean_return"].min() > -1


@pytest.mark.parametrize("mixed", [False, True])
def test_a_guided_run_repeats_resumes_and_never_forgets(mixed, tmp_path, monkeypatch):
    monkeypatch.setattr(method_check, "TWO_TASKS", probe_sequence(tmp_path, "Follow", "Oppose").read_text())
    options = GUIDED | {"ssde.guide_until": 1, "ssde.guide_if_behind": mixed, "ssde.explore_with_earlier": mixed}
    options |= {"ssde.reuse_until": float(mixed)}
    options |= {"steps_per_task": 250, "eval_every": 100, "sac.updates_per_decision": 1}
    assert [finding.passed for finding in method_check.check_method("ssde-plus", options)] == [True] * 5
