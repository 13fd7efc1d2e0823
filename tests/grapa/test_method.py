import copy
import signal
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax

import ssde
from ssde.errors import Interrupted
from ssde.grapa import a2c, descriptors, fitting, masks, search
from ssde.grapa.data.images import Images
from ssde.grapa.data.loading import load
from ssde.grapa.fitting import Fitter, Teacher, distillation
from ssde.grapa.journal import Journal
from ssde.grapa.networks import ResNet18, new_model
from ssde.grapa.plan import Config
from ssde.grapa.search import Trial
from ssde.grapa.settings import METHODS, GrapaOptions
from ssde.grapa.trainer import ImageTrainer
from ssde.runs.launch import run
from ssde.sac.agent import size
from tests.helpers import outcome


def trainer_of(method="grapa", **options):
    plan = Config(method, "digits", "smoke", 0, options).resolve()
    return ImageTrainer(plan, load(plan.sequence, plan.data, None))


def logged(trainer, name):
    return [row[3] for row in trainer.rows["diagnostics"] if row[2] == name]


def test_complexity_by_hand():
    stripes = np.zeros((1, 2, 2, 3))
    stripes[0, 0] = 1  # grey, half white: a spatial spread of 0.5, and none between channels
    red = np.broadcast_to([1.0, 0, 0], (1, 2, 2, 3))  # no spatial spread, and root(2) / 3 between channels
    assert descriptors.complexity(stripes) == pytest.approx(0.5)
    assert descriptors.complexity(np.concatenate([stripes, red])) == pytest.approx((0.5 + 2 * 2**0.5 / 3) / 2)


def test_separability_by_hand():
    # The centroids are (0, 0), (3, 0) and (0, 4), which lie 3, 4 and 5 apart. Members lie 1, 2 and 3 from theirs.
    features = np.array([[0, 1], [0, -1], [3, 2], [3, -2], [3, 4], [-3, 4]])
    assert descriptors.separability(features, np.array([0, 0, 1, 1, 2, 2])) == pytest.approx(4 / 2, rel=1e-5)


def test_shuffled_labels_are_less_separable():
    train = trainer_of().tasks[0].data.train
    shuffled = train._replace(labels=np.random.default_rng(0).permutation(train.labels))
    (classes, _, apart), (_, _, mixed) = descriptors.describe(train, 2), descriptors.describe(shuffled, 2)
    assert classes == 0.02 and apart > 2 * mixed


@pytest.mark.parametrize(
    ("rate", "delta", "reward"), [(0.25, 1, 0.125), (0.64, 0.9, 0.30233), (0.9, 0.59, -1), (1, 0.6, 0.07776)]
)
def test_the_reward_by_hand(rate, delta, reward):
    assert Trial(rate, 0, delta).reward == pytest.approx(reward, abs=1e-5)


def test_the_chosen_rate_keeps_enough_accuracy():
    modest, greedy, poor = Trial(0.3, 0, 1), Trial(0.99, 0, 0.9), Trial(0.5, 0, 0.8)
    assert greedy.reward > modest.reward
    assert search.best([greedy, modest, poor], 0.95) == modest and search.best([poor, greedy], 0.95) == greedy


def cliff_at(edge):
    """Accuracy holds up to the rate `edge` and then falls, so that `edge` earns the most."""
    return lambda rate: Trial(rate, delta := min(1, 1 - 1.5 * (rate - edge)), delta)


def test_the_agent_learns_the_best_rate_of_each_kind_of_task():
    rng, options = np.random.default_rng(0), GrapaOptions(patience=20)
    agent, kinds = a2c.new_agent(rng), {0.35: (0.02, 0.9, 0.2), 0.8: (0.02, 0.3, 1.5)}
    assert 6500 < size(agent.params) < 7500
    rates = {edge: [] for edge in kinds}
    for _ in range(25):
        for edge, about in kinds.items():
            agent, trials = search.agent_search(agent, cliff_at(edge), 1.0, about, options, rng)
            rates[edge].append([search.best(trials, options.floor).rate, *(trial.rate for trial in trials)])
    for edge, found in rates.items():
        late = np.array(found[-5:])
        assert np.median(np.abs(late[:, 0] - edge)) < 0.03
        assert np.median(np.abs(late[:, 1:] - edge)) < 0.12  # uniform draws would give 0.25 or more


def test_a_search_ends_early_and_bisection_finds_the_floor():
    rng, options = np.random.default_rng(0), GrapaOptions(patience=2)
    assert len(search.agent_search(a2c.new_agent(rng), cliff_at(0.8), 1.0, (0, 0, 0), options, rng)[1]) < 12
    assert len(search.agent_search(a2c.new_agent(rng), cliff_at(-1), 1.0, (0, 0, 0), options, rng)[1]) == 20
    assert (
        0
        <= 0.6 + 0.05 / 1.5 - max(t.rate for t in search.binary_search(cliff_at(0.6), options) if t.delta >= 0.95)
        < 1 / 64
    )


def test_reuse_needs_agreement_in_more_than_half_of_the_epochs():
    owners, stored = {"a": np.array([0, 0, 1, 1, 2, -1])}, {"a": np.array([3.0, 4, 1, 0, 1, 0])}
    epochs = [{"a": np.array([4.0, 3, -1, 5, sign, 9])} for sign in (1, 1, -1, -1)]
    assert masks.cosines(owners["a"], stored["a"], epochs[0]["a"], 3) == pytest.approx([0.96, -(26**-0.5), 1])
    assert masks.reused(owners, stored, epochs, 3)["a"].tolist() == [True, False, False]
    assert masks.reused(owners, stored, epochs[:3], 3)["a"].tolist() == [True, False, True]


def test_a_planted_conflicting_gradient_is_not_reused(monkeypatch):
    trainer, seen, real = trainer_of(), [], masks.reused
    trainer.advance()
    monkeypatch.setattr(masks, "reused", lambda *given: seen.append(given[2][0]) or real(*given))
    copy.deepcopy(trainer).advance()  # to learn what the second task's gradient will be
    conflicting = "Conv_2/kernel"
    trainer.learner.gradients = {name: -each if name == conflicting else each for name, each in seen[0].items()}
    trainer.advance()
    for name, kernel in trainer.learner.model(1)[0].weights.kernels.items():
        of_the_first = kernel[trainer.learner.owners[name] == 0]
        assert of_the_first.size and (not of_the_first.any() if name == conflicting else of_the_first.all())


@given(st.floats(0.01, 0.99), st.integers(0, 1000))
def test_pruning_keeps_the_largest_free_weights(rate, seed):
    rng = np.random.default_rng(seed)
    kernel, free = rng.normal(size=(5, 8)), rng.uniform(size=(5, 8)) < 0.7
    kept = masks.survivors({"a": kernel}, {"a": free}, rate)["a"]
    assert not (kept & ~free).any() and -1e-5 <= kept.sum() - (1 - rate) * free.sum() < 1
    assert np.abs(kernel[kept]).min() >= np.abs(kernel[free & ~kept]).max(initial=0)


@pytest.mark.parametrize("method", METHODS)
def test_earlier_logits_stay_bit_identical_in_all_but_lwf(method):
    trainer, first = trainer_of(method), []
    for task in range(3):
        trainer.advance()
        first.append(trainer.logits(task))
    unchanged = [np.array_equal(trainer.logits(task), first[task]) for task in (0, 1)]
    assert unchanged == [method != "lwf"] * 2 and any(logged(trainer, "logit_drift")) == (method == "lwf")
    if method == "packnet":
        assert logged(trainer, "free_share") == pytest.approx([0.75, 0.75**2, 0.75**3], abs=0.002)
    if method in ("packnet", "grapa-reuse-all"):
        assert logged(trainer, "reused_share") == [1, 1]


def test_test_images_never_reach_the_search():
    plain, spoiled = trainer_of(), trainer_of()
    spoiled.tasks = [task._replace(test=Images(255 - task.test.pixels, 1 - task.test.labels)) for task in plain.tasks]
    for trainer in (plain, spoiled) * 2:
        trainer.advance()
    assert plain.rows["evaluations"] != spoiled.rows["evaluations"]
    assert plain.rows["diagnostics"] == spoiled.rows["diagnostics"] and len(logged(plain, "tried_rate")) == 6
    for task in plain.tasks:
        parts = [{image.tobytes() for image in part.pixels} for part in (*task.data[:2], task.test)]
        assert len(set.union(*parts)) == sum(map(len, parts))


def test_distillation_by_hand():
    old, new = np.array([[[2.0, 0, 9]], [[5, 1, 0]]]), np.array([[[0.0, 0, -9]], [[0, 7, 3]]])
    teacher = Teacher(None, np.array([[True, True, False], [False] * 3]), 3.0, 2.0)
    p = softmax([1, 0])
    assert distillation(new, old, teacher) == pytest.approx(3 * 4 * (p * np.log(p / 0.5)).sum(), rel=1e-5)


def test_resnet_18_has_its_known_size_and_trains():
    full = new_model(ResNet18(64), np.random.default_rng(0), 10)
    assert size(full.weights) == 11_173_962
    trainer = trainer_of()
    fitter = Fitter(ResNet18(2), trainer.plan.training, trainer.tasks[0].data, Journal(np.random.default_rng(0)))
    model = new_model(fitter.backbone, fitter.rng, 2)
    trained = fitter.fit(model, None, 12)
    assert fitter.accuracy(trained) >= 0.85
    assert all((trained.weights.kernels[name] != kernel).any() for name, kernel in model.weights.kernels.items())


def test_the_command_learns_digits_and_the_report_reads_it(tmp_path, cli):
    options = "data.train_per_class=100", "training.epochs=6", "training.retrain_epochs=3", "grapa.search_epochs=2"
    code, out, error = cli("grapa", "--sequence", "Digits", "--preset", "smoke", "--out", tmp_path, "--set", *options)
    assert code == 0 and "by accuracy" in out and "5/5" in error
    assert ssde.load_run(tmp_path).evaluations["success_any"].tail(5).mean() > 0.8
    assert "digits 8-9" in cli("report", tmp_path)[1]


def test_a_full_network_says_so_and_keeps_its_results(tmp_path, cli):
    flags = "--method", "packnet", "--preset", "smoke", "--set", "grapa.rate=0.01", "--quiet"
    code, _, error = cli("grapa", *flags, "--out", tmp_path)
    assert code == 1 and "The network is full" in error and "network.width" in error
    stopped = ssde.load_run(tmp_path)
    assert stopped.status == "failed" and stopped.evaluations["position"].max() == 2


@pytest.mark.parametrize("method", ["grapa", "lwf", "separate"])
def test_a_run_that_is_stopped_again_and_again_within_its_tasks_gets_there(tmp_path, monkeypatch, method):
    """No job lasts as long as a task, nor even as two epochs."""
    config, update, calls = Config(method, "digits", "smoke", 0, {"data.classes_per_task": 5}), fitting._update, []
    whole = run(config, tmp_path / "whole")

    def stop_at_the_twelfth(*arguments):
        calls.append(None)
        if len(calls) % 12 == 0:
            signal.raise_signal(signal.SIGTERM)
        return update(*arguments)

    monkeypatch.setattr(fitting, "_update", stop_at_the_twelfth)
    stops = []
    for _ in range(25):
        with suppress(Interrupted):
            run(config, tmp_path / "broken")
            break
        stops.append(ssde.load_run(tmp_path / "broken").record["tasks_finished"])
    assert min(stops.count(0), stops.count(1)) >= 3
    assert outcome(tmp_path / "broken") == outcome(whole.folder)


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        (["--method", "ssde"], "grapa-binary"),
        (["--sequence", "mnst"], "Did you mean 'mnist'"),
        (["--sequence", "mfkt-c"], "--data DIR"),
        (["--sequence", "folders"], "--data DIR"),
        (["--sequence", "mnist", "--data", "absent"], "not a folder"),
        (["--set", "grapa.rate=1"], "grapa.rate"),
        (["--set", "sac.discount=1"], "Unknown option"),
        (["--seed", "-1"], "seed"),
    ],
)
def test_a_mistake_exits_2_and_leaves_nothing(tmp_path, cli, flags, named):
    code, _, error = cli("grapa", *flags, "--out", tmp_path / "run")
    assert code == 2 and named in error and not (tmp_path / "run").exists()
