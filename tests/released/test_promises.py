"""What a released version offered and stored still works. Never edit the files beside this one to pass."""

import csv
import shutil

import numpy as np
import pytest

import ssde
from ssde.records.run import FORMAT_VERSION, TABLES
from tools import released_interface
from tools.released_runs import OUTPUTS, RUNS, STORED

FORMATS = [STORED / f"format{version}" for version in range(1, FORMAT_VERSION + 1)]


def test_nothing_is_gone_from_the_interface():
    released = released_interface.released()
    assert "ssde.run(config, out)" in released
    assert sorted(released - released_interface.current()) == []


def test_all_of_today_s_interface_is_listed():
    assert sorted(released_interface.current() - released_interface.released()) == [], (
        "python -m tools.released_interface"
    )


@pytest.mark.parametrize(
    ("later", "breaks"),
    [
        (lambda a, b=1, c=2, *, d=3, e=4: None, False),
        (lambda a, c=2, b=1, *, d=3: None, True),
        (lambda a, b=2, *, d=3: None, True),
        (lambda a, b=1, *, d=3, e: None, True),
        (lambda a, *, b=1, d=3: None, True),
        (lambda x, b=1, *, d=3: None, True),
        (lambda a, b=1: None, True),
    ],
)
def test_the_list_tells_a_break_from_an_addition(later, breaks):
    before = set(released_interface.signature("f", lambda a, b=1, *, d=3: None))
    assert bool(before - set(released_interface.signature("f", later))) == breaks


@pytest.mark.parametrize("stored", FORMATS, ids=lambda path: path.name)
def test_a_stored_policy_acts_as_it_did(stored):
    with np.load(stored / OUTPUTS) as then:
        now = ssde.load_run(stored / "robot").policy(position=1)(then["observations"])
        np.testing.assert_allclose(now, [then["mean"], then["std"]], rtol=1e-4, atol=1e-5)


@pytest.mark.parametrize("name", RUNS)
@pytest.mark.parametrize("stored", FORMATS, ids=lambda path: path.name)
def test_a_stored_run_opens_whole_and_goes_on(stored, name, tmp_path, cli):
    before = ssde.load_run(stored / name)
    assert before.status == "interrupted"
    train, settings = RUNS[name]
    after = train(settings, shutil.copytree(stored / name, tmp_path / name))
    assert after.finished
    for table in TABLES:
        header, *rows = csv.reader((stored / name / f"{table}.csv").read_text().splitlines())
        old, new = getattr(before, table)[header], getattr(after, table)[header]
        assert 0 < len(rows) == len(old) < len(new)
        assert new[: len(old)].equals(old)
    assert cli("report", tmp_path)[0] == 0
