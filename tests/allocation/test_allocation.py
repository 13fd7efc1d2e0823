import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ssde
from ssde.allocation import embeddings, masks
from ssde.allocation.capacity import trainable_shares, trained_share, utilization
from ssde.allocation.coding import draw_dictionary, sparse_code
from ssde.allocation.dictionary_learning import refit
from ssde.allocation.embeddings import embed, shorten
from ssde.allocation.masks import AllocationOptions, allocate
from ssde.allocation.ownership import weights_in_use
from ssde.config.presets import PRESETS
from ssde.tasks.descriptions import BUILT_IN, CW10, EXAMPLES

TEXTS = list(CW10.values())


def assert_optimal(embedding, dictionary, sparsity, code):
    """Eq. 3's own conditions: D'(e - D a) is lambda sign(a) on the support, and at most lambda off it."""
    pull = dictionary.T @ (embedding - dictionary @ code) / sparsity
    np.testing.assert_allclose(pull[code != 0], np.sign(code[code != 0]), atol=1e-4)
    assert np.abs(pull).max() <= 1 + 1e-4


@given(st.sampled_from(TEXTS), st.integers(16, 200), st.floats(1e-4, 0.1), st.booleans(), st.integers(0, 99))
def test_a_code_meets_the_lasso_s_optimality_conditions(text, width, sparsity, unit_atoms, seed):
    embedding = shorten(embed(text), width)
    dictionary = draw_dictionary(np.random.default_rng(seed), len(embedding), width, unit_atoms)
    assert_optimal(embedding, dictionary, sparsity, sparse_code(embedding, dictionary, sparsity))


@pytest.mark.parametrize("method", ["ssde", "ssde-released"])
@pytest.mark.parametrize(("preset", "tasks"), [("quick", 10), ("paper", 1)])
def test_every_code_behind_a_run_s_masks_is_optimal(monkeypatch, method, preset, tasks):
    positive = []

    def checked(*problem):
        assert_optimal(*problem, code := sparse_code(*problem))
        positive.append(code > 0)
        return code

    monkeypatch.setattr(masks, "sparse_code", checked)
    plan = ssde.Config(method, "cw10", preset).resolve()
    layers, width = plan.sac.actor_layers, plan.sac.sparse_width
    units = [task.units for task in allocate(TEXTS[:tasks], layers, width, 0, plan.options, cached=False)]
    np.testing.assert_array_equal(units, np.reshape(positive, (tasks, 2, layers, width)).any(axis=1))


@pytest.mark.parametrize("preset", PRESETS)
def test_about_a_third_of_the_units_are_active_at_every_width(preset):
    width = ssde.Config(preset=preset).resolve().sac.sparse_width
    assert 0.28 < np.mean([task.units for task in allocate(TEXTS[:2], 2, width, 0, AllocationOptions())]) < 0.39


def test_a_repeated_task_shares_gamma_and_gets_a_new_lambda():
    first, second = allocate(TEXTS[:1] * 2, 2, 96, 0, AllocationOptions())
    assert (first.shared == second.shared).all()
    assert (first.own != second.own).any()
    assert (first.shared[0] != first.shared[1]).any()
    (coarse,) = allocate(TEXTS[:1], 2, 96, 0, AllocationOptions(task_dictionary=False))
    assert (coarse.units == first.shared).all()


def test_nothing_is_solved_twice_and_a_damaged_cache_does_no_harm(monkeypatch, tmp_path):
    calls = []
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(masks, "sparse_code", lambda *problem: calls.append(1) or sparse_code(*problem))

    def units(seed):
        return np.array([task.units for task in allocate(TEXTS[:1] * 2, 1, 48, seed, AllocationOptions())])

    first = units(0)
    assert (units(0) == first).all()
    assert len(calls) == 3
    assert (units(1) != first).any()
    for path in tmp_path.rglob("*.npz"):
        path.write_bytes(path.read_bytes()[:100])
    assert (units(0) == first).all()


def test_weights_freeze_one_by_one_not_by_unit():
    units = np.array([[[1, 0, 0], [1, 0, 0]], [[0, 1, 0], [0, 1, 0]], [[1, 1, 0], [1, 0, 1]]], bool)
    first, hidden, last = weights_in_use(units[:2], 2, 1)
    assert hidden.tolist() == [[1, 0, 0], [0, 1, 0], [0, 0, 0]]
    assert (first.tolist(), last.tolist()) == ([[1, 1, 0]] * 2, [[1], [1], [0]])
    assert utilization(units[:2], 2, 1) == (4 + 2 + 2) / (6 + 9 + 3)
    assert trainable_shares(units, 2) == [0, 3 / 4, 1 / 2]
    assert trainable_shares(units, 0) == [1, 1, 1]


def test_dictionary_learning_by_hand():
    """With one task and a code of (2, 0), the first atom must become e / 2."""
    embedding = np.array([[0.6, 0.8]])
    learned = refit(np.eye(2), embedding, np.array([[2.0, 0.0]]), np.random.default_rng(0))
    np.testing.assert_allclose(learned[:, 0], [0.3, 0.4])
    assert np.linalg.norm(learned[:, 1]) <= 1 + 1e-12
    assert learned[:, 1] @ embedding[0] > 0.9


def test_built_in_descriptions_need_no_model_and_a_new_one_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    embeddings._model.cache_clear()
    np.testing.assert_allclose([np.linalg.norm(embed(text)) for text in BUILT_IN.values()], 1, atol=1e-5)
    with pytest.raises(ssde.UserError, match=r"pip install '\.\[text\]'"):
        embed("Juggle three pucks.")


def test_the_shipped_embeddings_are_the_live_model_s():
    pytest.importorskip("sentence_transformers")
    texts = [*BUILT_IN.values(), *EXAMPLES]
    np.testing.assert_allclose(embeddings.embed_live(texts), [embed(text) for text in texts], atol=1e-5)
    assert embed("Shove the puck to the goal.") @ embed(CW10["push"]) > 0.8


def units_of(texts, seed=0, **options):
    return np.array([task.units for task in allocate(texts, 2, 128, seed, AllocationOptions(**options), cached=False)])


def test_the_size_matched_control_has_one_dictionary_and_the_size_of_two():
    texts = [*TEXTS[:3], TEXTS[0]]
    both, one, matched = units_of(texts), units_of(texts, task_dictionary=False), units_of(texts, size_matched=True)
    np.testing.assert_array_equal(matched.sum(axis=2), both.sum(axis=2))
    assert (matched >= one).all() and matched.sum() > 1.5 * one.sum()
    for first, repeat in zip(matched[0], matched[3], strict=True):  # no dictionary of its own sets a repeat apart
        assert (first & repeat).sum() == min(first.sum(), repeat.sum())


@given(st.integers(0, 100))
def test_shuffled_descriptions_all_move_and_repeats_stay_repeats(seed):
    shuffled = masks._shuffled(TEXTS * 2, seed)
    assert sorted(shuffled[:10]) == sorted(TEXTS) and shuffled[:10] == shuffled[10:]
    assert all(new != old for new, old in zip(shuffled, TEXTS, strict=False))


def test_the_shuffled_control_allocates_from_the_other_description():
    np.testing.assert_array_equal(units_of(TEXTS[:2], shuffle_descriptions=True), units_of(TEXTS[1::-1]))


def test_the_paper_s_utilization_counts_biases():
    """Two inputs, three units of which one is used, and two outputs: 2 + 1 + 2 + 2 of 6 + 3 + 6 + 2."""
    assert trained_share(np.array([[[True, False, False]]]), 2, 2) == 7 / 17
