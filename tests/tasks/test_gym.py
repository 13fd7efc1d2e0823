"""A user's own environments, written as users write them."""

import json
import sys

import pytest

import ssde
from ssde.tasks.sequences import find_sequence
from ssde.training.rollout import rollout
from tests.helpers import ROOT


@pytest.fixture
def train(tmp_path, cli):
    def train(env, out="run", steps=60, **keys):
        (tmp_path / "t.yaml").write_text(json.dumps({"tasks": [{"env": f"gym:tests.probes:{env}-v0", **keys}]}))
        flags = "--method=finetune", "--preset=smoke", "--quiet", "--set", f"steps_per_task={steps}"
        code, _, error = cli("run", "--sequence", tmp_path / "t.yaml", "--out", tmp_path / out, *flags)
        return code, error

    return train


@pytest.mark.parametrize(
    ("kwargs", "message"),
    [
        ({}, "under kwargs:"),
        ({"flaw": "none", "gain": 2}, "'gain'"),
        ({"flaw": "wide actions"}, "too wide"),
        ({"flaw": "no space"}, "no observation_space"),
        ({"flaw": "old reset"}, "must return (observation, info)"),
        ({"flaw": "old step"}, "terminated, truncated"),
        ({"flaw": "vector reward"}, "fails in its first steps"),
        ({"flaw": "short observation"}, "1 observation values"),
        ({"flaw": "nan observation"}, "NaN or infinity at step 7"),
        ({"flaw": "nan reward"}, "NaN or infinite at step 1"),
        ({"flaw": "counted success"}, "success flag 2"),
        ({"not a name": 1}, "must be named"),
    ],
    ids=str,
)
def test_a_broken_contract_is_refused_in_one_line_before_any_work(train, tmp_path, kwargs, message):
    code, error = train("Flawed", kwargs=kwargs)
    assert (code, error.count("\n"), message in error, "Flawed-v0" in error) == (2, 1, True, True), error
    assert not (tmp_path / "run").exists()


def test_arguments_reach_the_environment_in_their_own_case_and_in_a_rollout(train, tmp_path):
    assert train("Flawed", kwargs={"flaw": "array reward", "Gain": 3}) == (0, "")
    run = ssde.load_run(tmp_path / "run")
    assert run.evaluations[["success_any", "mean_return"]].iloc[-1].tolist() == [1, 30]
    assert rollout(run, 1)[0][0].rewards.sum() == 30
    code, error = train("Flawed", kwargs={"flaw": "array reward", "Gain": 4})
    assert (code, "other settings" in error) == (2, True)


def test_an_ignored_seed_is_warned_of(train):
    code, error = train("Flawed", kwargs={"flaw": "no seed"})
    assert (code, "ignores its seed" in error) == (0, True)


def test_a_missing_time_limit_is_warned_of_and_can_be_set(train, tmp_path):
    assert "cut at 1,000 steps" in train("Unlimited", "cut")[1]
    assert train("Unlimited", "whole", max_episode_steps=2000) == (0, "")
    assert [ssde.load_run(tmp_path / name).evaluations["mean_return"].iloc[-1] for name in ("cut", "whole")] == [
        1000,
        1440,
    ]


def test_a_flag_that_comes_only_with_success_scores_as_one_that_always_comes(train, tmp_path):
    tables = []
    for always in (True, False):
        train("EndsOnSuccess", str(always), 200, kwargs={"always": always})
        tables.append(ssde.load_run(tmp_path / str(always)).evaluations.drop(columns="task"))
    assert tables[0].equals(tables[1]) and (tables[0]["success_any"] == 0).any()


def test_a_nan_in_evaluation_alone_fails_the_run(tmp_path):
    (tmp_path / "t.yaml").write_text("tasks: ['gym:tests.probes:FailsLate-v0']")
    config = ssde.Config(
        "finetune", tmp_path / "t.yaml", "smoke", 0, {"steps_per_task": 30, "evaluation.final_episodes": 9}
    )
    with pytest.raises(ssde.RunError, match="FailsLate-v0 gave a reward that is NaN"):
        ssde.run(config, tmp_path / "run")
    assert ssde.load_run(tmp_path / "run").status == "failed"


def test_a_module_beside_the_task_file_is_found(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "beside.py").write_text("from tests import probes\nprobes.register('Beside-v0', reward=max)")
    (tmp_path / "t.yaml").write_text("tasks: ['gym:beside:Beside-v0']")
    assert "beside.py" in ssde.Config("finetune", tmp_path / "t.yaml").resolve().origin(True, {}).environment


def test_the_guide_s_pendulums_differ_in_gravity_and_need_no_language_model(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    plan = ssde.Config("ssde", ROOT / "examples/pendulums.yaml").resolve()
    plan.origin(True, {})
    assert [ssde.make_env(env).unwrapped.g for env in plan.sequence.envs] == [10, 4, 14]


def test_arguments_are_never_run_and_are_for_gym_alone(tmp_path):
    with pytest.raises(ssde.UserError, match="must be named"):
        ssde.make_env("gym:Pendulum-v1(g=len('abc'))")
    (tmp_path / "t.yaml").write_text("tasks: [{env: push, kwargs: {g: 1}}]")
    with pytest.raises(ssde.UserError, match="for gym: tasks"):
        find_sequence(tmp_path / "t.yaml")
