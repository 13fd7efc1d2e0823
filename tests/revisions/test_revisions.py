"""Behaviour never changes without a new revision."""

import json
import subprocess

import numpy as np
import pytest

from ssde.methods.ssde import Ssde
from ssde.revisions import REVISIONS
from ssde.tasks import collectors
from ssde.tasks.envs import BENCHMARKS
from ssde.tasks.metaworld import ContinualWorldEnv
from ssde.training import evaluation
from tools import reference_runs
from tools.reference_runs import CASES, FILE, changed, revisions, stored

LINES = FILE.read_text().splitlines()


@pytest.mark.parametrize("case", CASES)
def test_a_run_gives_what_its_revisions_gave(case):
    reference = stored(case, LINES)
    assert reference, "These revisions have no reference yet: python -m tools.reference_runs"
    assert changed(case, reference) == [], f"Raise the revision of the part that changed, among {revisions(case)}."


def test_every_revision_is_tied_to_a_run():
    assert {part for case in CASES for part in revisions(case)} == set(REVISIONS)


def test_a_subclass_depends_on_its_parent_s_revision():
    assert set(revisions("ewc")) == {"learner", "benchmark/metaworld-v2", "method/l2", "method/ewc"}


def weaker_actions(monkeypatch):
    step = ContinualWorldEnv.step
    monkeypatch.setattr(ContinualWorldEnv, "step", lambda env, action: step(env, 0.9 * action))


def no_resets(monkeypatch):
    monkeypatch.setattr(Ssde, "reset", lambda method, actor, network, units: actor)


def other_episodes(monkeypatch):
    play = collectors.evaluation_episode
    monkeypatch.setattr(collectors, "evaluation_episode", lambda env, policy, seed, *rest: play(env, policy, 1, *rest))


def last_step_counts_as_any(monkeypatch):
    score = evaluation.score
    monkeypatch.setattr(evaluation, "score", lambda each: score(each)._replace(success_any=score(each).success_last))


@pytest.mark.parametrize(
    ("plant", "case"),
    [
        (weaker_actions, "ssde"),
        (no_resets, "ssde"),
        (other_episodes, "ssde"),
        (last_step_counts_as_any, "the paper's form"),
    ],
)
def test_a_planted_change_is_noticed(monkeypatch, plant, case):
    plant(monkeypatch)
    assert changed(case, stored(case, LINES))


def test_an_old_revision_s_values_cannot_be_made_again(tmp_path, monkeypatch):
    monkeypatch.setattr(reference_runs, "CASES", {"finetune": CASES["finetune"]})
    counter, file = iter(range(100)), tmp_path / "references.jsonl"
    monkeypatch.setattr(reference_runs, "measure", lambda case: {"behaviour": [next(counter)]})

    def regenerated():
        reference_runs.main(file)
        return [json.loads(line)["values"]["behaviour"][0] for line in file.read_text().splitlines()]

    assert regenerated() == regenerated() == [0]
    for command in ("init", "add .", "-c user.name=a -c user.email=a@example.org commit -m a"):
        subprocess.run(["git", *command.split()], cwd=tmp_path, check=True, capture_output=True)
    file.unlink()
    assert regenerated() == [0]
    monkeypatch.setitem(REVISIONS, "learner", REVISIONS["learner"] + 2)
    assert regenerated() == [0, 1]
    monkeypatch.setitem(REVISIONS, "learner", REVISIONS["learner"] - 1)
    with pytest.raises(SystemExit, match="only go up"):
        regenerated()


def test_a_missing_or_moved_series_is_a_departure():
    found = reference_runs.departures({"a": [1, 2.1], "b": [1], "new": [5]}, {"a": [1, 2], "b": [1, 1], "c": [0]})
    assert found == {"a": pytest.approx(0.05), "b": np.inf, "c": np.inf}


def test_every_built_in_benchmark_has_a_revision():
    assert {f"benchmark/{name}" for name in BENCHMARKS} < set(REVISIONS)
