from types import SimpleNamespace

import pytest

from ssde.book.stick_pull import Case


@pytest.mark.parametrize(
    ("changes", "raw", "label"),
    [
        ({}, False, []),
        ({"ssde.tau": 0.2}, False, ["ssde.tau=0.2"]),
        ({"protocol.action_repeat": 2, "sac.discount": 0.98}, False, ["protocol.action_repeat=2", "sac.discount=0.98"]),
        ({"protocol.features": "raw", "sac.discount": 0.98}, True, ["raw observation"]),
    ],
)
def test_only_a_policy_on_the_raw_observation_is_called_so(changes, raw, label):
    case = Case(SimpleNamespace(config={"changes": changes}), 1, 0.0, None, None)
    assert (case.on_raw_observation, case.departures) == (raw, label)
