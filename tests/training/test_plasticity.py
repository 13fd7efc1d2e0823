import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ssde.nn.actor import Layer
from ssde.training.plasticity import dormant_share, feature_rank, weight_norm


def test_the_measures_by_hand():
    first, second = np.array([[3.0, 0.09, -3.0], [-3.0, 0.11, 0.0]]), np.array([[1.0, 0.06]])
    assert dormant_share([first, second]) == 1 / 5  # 0.1 of a mean of 1.53 is dormant, and 0.06 of 0.53 is not
    assert [feature_rank(np.diag([90, 9.5 - rest, rest])) for rest in (0.9, 1.1)] == [2, 3]
    assert feature_rank(np.zeros((4, 3))) == 0
    assert weight_norm([Layer(np.full((2, 2), 2.0), np.array([3.0]))]) == 5


@given(st.integers(1, 12), st.floats(1e-3, 1e3))
def test_the_rank_of_equally_strong_directions_is_their_number(count, scale):
    rotation, _ = np.linalg.qr(np.random.default_rng(count).normal(size=(20, 20)))
    assert feature_rank(scale * rotation[:count]) == count


def test_a_run_logs_each_measure_at_each_evaluation_of_its_own_policy(smoke_run):
    steps = smoke_run.evaluations["step"].unique().tolist()
    for part in ("actor", "critic"):
        for name in ("dormant_share", "weight_norm", "feature_rank"):
            assert smoke_run.diagnostic(f"{part}_{name}")["step"].tolist() == steps
    squares = sum(np.square(each).sum() for layer in smoke_run.policy(3).network.layers for each in layer)
    assert smoke_run.diagnostic("actor_weight_norm")["value"].iloc[-1] == pytest.approx(squares**0.5, rel=1e-4)
