import pytest
from hypothesis import given
from hypothesis import strategies as st

import ssde
from ssde.config.presets import PRESETS
from ssde.methods import METHODS, find_method
from ssde.training.plan import option_rows


def test_the_paper_preset_is_table_5():
    plan = ssde.Config("ssde", "cw10-v1", "paper").resolve()
    sac, options = plan.sac, plan.options
    assert (sac.actor_layers, sac.sparse_width, sac.critics, sac.critic_layers, sac.critic_width) == (
        4,
        1024,
        2,
        4,
        256,
    )
    assert (sac.batch_size, sac.learning_rate, sac.discount, sac.target_rate) == (256, 3e-4, 0.99, 5e-3)
    assert (sac.entropy_per_action * 4, sac.buffer_size, plan.warmup(0), plan.budget(0)) == (-2, 1e6, 1e4, 1e6)
    assert (options.lambda_shared, options.lambda_task, options.beta, options.tau) == (1e-3, 1e-3, 0.3, 0.6)
    assert options.reset_every * plan.budget(0) == 8e4


@pytest.mark.parametrize("preset", PRESETS)
def test_no_preset_weakens_ssde_and_all_methods_share_the_learner(preset):
    plans = [ssde.Config(method, "cw3", preset).resolve() for method in METHODS]
    assert plans[0].options == ssde.Config("ssde", "cw3", "paper").resolve().options
    assert len({plan.sac.model_copy(update={"buffer_size": 0}) for plan in plans}) == 1
    assert 3 <= plans[0].sac.sparse_width / plans[0].sac.dense_width <= 4


def test_schedules_scale_with_the_budget_and_a_default_is_no_change():
    options = {"Steps_Per_Task": "2e5", "ssde.beta": "0.3", "ssde.score": "ReDo", "ssde.resets": "no"}
    plan = ssde.Config("SSDE", "cw3", "Paper", 0, options).resolve()
    assert (plan.budget(0), plan.warmup(0), plan.eval_every) == (200_000, 2000, 10_000)
    assert plan.changes == {"ssde.resets": False, "ssde.score": "redo", "steps_per_task": 200_000}


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"method": "sdde"}, "Did you mean 'ssde'.*finetune"),
        ({"method": "absent.py:A"}, "does not exist"),
        ({"sequence": "cw11"}, "cw3, easy10"),
        ({"preset": "fast"}, "smoke, quick"),
        ({"seed": -1}, "seed"),
        ({"seed": 1.5}, "seed"),
        ({"options": {"ssde.betta": 1}}, "Did you mean 'ssde.beta'"),
        ({"method": "finetune", "options": {"ssde.beta": 1}}, "Unknown option"),
        ({"options": {"ssde.score": "best"}}, "'sensitivity', 'redo'"),
        ({"options": {"steps_per_task": 100}}, "warm-up"),
        ({"options": {"steps_per_task": 1000.5}}, "steps_per_task"),
        ({"options": {"sac.buffer_size": 10}}, "batch_size"),
    ],
)
def test_a_mistake_is_named_with_the_valid_choices(config, message):
    with pytest.raises(ssde.UserError, match=message):
        ssde.Config(**config).resolve()


@pytest.mark.parametrize("value", ["nan", "inf", "-inf", "-1e30", "", "lots"])
def test_no_option_takes_a_senseless_value(value):
    owners = {find_method(name)[1].section: name for name in METHODS}
    for option, *_ in option_rows()[1:]:
        with pytest.raises(ssde.UserError, match=option):
            ssde.Config(owners.get(option.split(".")[0], "ssde"), options={option: value}).resolve()


def test_the_table_of_options_shows_the_method_options_that_a_run_gets():
    (header, *rows), owners = option_rows(), {find_method(name)[1].section: name for name in reversed(METHODS)}
    for row in (row for row in rows if row[0].partition(".")[0] in owners):
        section, _, name = row[0].partition(".")
        value = getattr(ssde.Config(owners[section], "cw10-v1", "matched").resolve().options, name)
        assert str(value).lower() == row[header.index("matched")].lower(), row[0]


@given(st.floats(0, 1), st.integers(10**4, 10**8))
def test_a_plan_s_changes_give_the_same_plan_again_as_text(beta, steps):
    """A sweep hands them to its workers on a command line."""
    plan = ssde.Config(options={"ssde.beta": beta, "steps_per_task": steps}).resolve()
    assert ssde.Config(options={key: str(value) for key, value in plan.changes.items()}).resolve() == plan
