"""Table 9's metrics and the claims on Brax and on images, against cases worked by hand."""

import json

import numpy as np
import pytest

import ssde
from ssde.analysis import cheetahs, images, returns
from ssde.analysis.setting import sort_into_settings
from ssde.book import places
from ssde.grapa.plan import Config
from tests.book.made_up import write_table_run

REFERENCE = np.array([1000, 2000, 500, 4000])


def cheetah_runs(root, method, own, final=None, size=1, before=0.0, options=()):
    """Five seeds, which earn from 10% less to 10% more."""
    runs = []
    for seed, luck in enumerate((0.9, 0.95, 1, 1.05, 1.1)):
        plan = ssde.Config(method, "halfcheetah-compositionality", "smoke", seed, dict(options)).resolve()
        counts = {"parameter_count": [100, 200, 300, 400] if method == "single-task" else [100 * size] * 4}
        scores = luck * own, luck * (own if final is None else final)
        runs.append(write_table_run(root / f"{method}{seed}", plan, *scores, counts, luck * before))
    return runs


def test_the_normalised_metrics_by_hand(tmp_path, cli):
    own, final = REFERENCE * [1, 1.5, 0.5, 1.4], REFERENCE * [0.5, 1.2, 0.5, 1.4]
    runs = cheetah_runs(tmp_path, "rewire", own, final, size=2.5) + cheetah_runs(tmp_path, "single-task", REFERENCE)
    (setting,) = sort_into_settings(runs)
    found = returns.normalised(setting.find("rewire"), setting.groups)
    assert [each.value for each in found.values()] == pytest.approx([0.9, 0.1, 0.2, 2.5])
    assert 0.9 * 0.9 / 1.1 < found["performance"].low < 0.9 < found["performance"].high < 0.9 * 1.1 / 0.9
    own = returns.normalised(setting.find("single-task"), setting.groups)
    assert [each.value for each in own.values()] == pytest.approx([1, 0, 0, 4])
    assert json.loads(cli("report", tmp_path, "--format", "json")[1])["groups"][0]["normalised"]["model size"]["n"] == 5
    for form in ("table", "csv", "latex"):
        assert "model size" in cli("report", tmp_path, "--format", form)[1]


def test_the_controls_by_hand(tmp_path):
    frozen, longer = {"protocol.freeze_after": 1}, {"steps_per_task": 4000}
    runs = cheetah_runs(tmp_path, "csp", 2 * REFERENCE) + cheetah_runs(tmp_path, "single-task", REFERENCE)
    runs += cheetah_runs(tmp_path / "frozen", "single-task", REFERENCE * [1, 2, 1, 2], options=frozen)
    runs += cheetah_runs(tmp_path / "longer", "single-task", 4 * REFERENCE, options=longer)
    (setting,) = sort_into_settings(runs)
    controls = (setting.find("single-task", options) for options in (frozen, longer))
    rows = cheetahs.controls({"CSP": setting.find("csp")}, *controls, setting)
    assert [[cell.split()[0] for cell in row[2:]] for row in rows[1:]] == [
        ["2.00", "0.75", "0.50"],
        ["1.50", "-", "0.38"],
    ]


@pytest.mark.parametrize("weakest", [None, -50, 0, 30])
def test_a_reference_that_stands_still_gives_no_ratio(tmp_path, weakest):
    runs = cheetah_runs(tmp_path, "ssde", REFERENCE) + cheetah_runs(tmp_path, "csp", REFERENCE / 2)
    if weakest is not None:
        runs += cheetah_runs(tmp_path, "single-task", np.array([1000, weakest, 500, 4000]))
    (setting,) = sort_into_settings(runs)
    assert cheetahs.normalised({"SSDE": setting.find("ssde")}, setting)[1][2:5] == ["-"] * 3
    assert [finding.claim for finding in cheetahs.findings([setting], places.paper())] == [15]


def test_the_verdicts_on_brax(tmp_path):
    runs = cheetah_runs(tmp_path, "ssde", REFERENCE, before=-200) + cheetah_runs(tmp_path, "single-task", REFERENCE)
    runs += cheetah_runs(tmp_path, "csp", REFERENCE / 2) + cheetah_runs(tmp_path, "rewire", REFERENCE)
    found = cheetahs.findings(sort_into_settings(runs), places.paper())
    assert [(each.claim, each.paper[:4], each.ours[:4], each.verdict) for each in found] == [
        (14, "0.35", "0.50", "supported"),
        (14, "0.16", "0.00", "not supported: no gain of the printed size"),
        (15, "abov", "-200", "not supported: reversed"),
    ]


@pytest.mark.parametrize(("drift", "verdict"), [(0, "supported"), (1e-7, "not supported")])
def test_the_verdicts_on_images(tmp_path, drift, verdict):
    runs = []
    for method, accuracy in (("grapa", 0.8), ("lwf", 0.6), ("grapa-reuse-all", 0.9), ("grapa-binary", 0.8)):
        for seed in range(5):
            plan, scores = Config(method, "digits", "paper", seed).resolve(), np.full(5, accuracy + seed / 100)
            runs.append(write_table_run(tmp_path / f"{method}{seed}", plan, scores, scores, {"logit_drift": [drift]}))
    found = images.findings(sort_into_settings(runs), places.paper())
    expected = [(17, verdict), (18, "supported"), (19, "not supported: reversed"), (20, "inconclusive")]
    assert [(each.claim, each.verdict) for each in found] == expected


def test_the_tried_rates_are_those_of_the_first_tasks(tmp_path):
    runs = []
    for seed, rates in enumerate(([0.2, 0.4, 0.9], [0.6, 0.8, 0.9])):
        plan, scores = Config("grapa", "digits", "paper", seed).resolve(), np.ones(5)
        runs.append(write_table_run(tmp_path / str(seed), plan, scores, scores, {"tried_rate": rates}))
    (setting,) = sort_into_settings(runs)
    assert images.tried_rates(setting.find("grapa"), 2) == pytest.approx(0.5)
