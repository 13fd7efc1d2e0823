import csv
import io
import json
import subprocess
import sys

import numpy as np
import pytest

from ssde.analysis import metrics, tables
from ssde.analysis.groups import group_runs
from tests.helpers import write_record

CURVES = [[0.2, 1.0], [0.6, 0.8], [0.0, 0.6]]


def test_p_f_and_the_area_by_hand(tmp_path):
    (group,) = group_runs([write_record(tmp_path, CURVES, finals=[0.4, 0.9])])
    assert metrics.performance(group).estimate == pytest.approx(((0.4 + 0.9 + 0.6) / 3, None, None, 1))
    assert metrics.forgetting(group).per_task == pytest.approx([0.6, -0.1, 0])
    assert metrics.area(group).per_task == pytest.approx([0.6, 0.7, 0.3])
    assert metrics.forward_transfer(group, [group]) is None


@pytest.mark.parametrize(
    ("resets", "mean"), [([], "0"), ([[1, 1, "reset_units", 99], [2, 1, "reset_units", 30]], "10")]
)
def test_the_mechanisms_by_hand_count_a_task_with_no_reset_as_zero(tmp_path, resets, mean):
    logged = [[0, k, "free_weights", 1000 * k] for k in (1, 2, 3)]
    logged += [[step, k, "dormant_share", share] for k in (1, 2, 3) for step, share in ((1, 0.9), (2, k / 10))]
    (group,) = group_runs([write_record(tmp_path, CURVES, finals=[0.1, 0.2], diagnostics=logged + resets)])
    assert tables.mechanisms({"ours": group, "not run": None})[1:] == [["ours", "1", "2,000", mean, "20%", "33%"]]


def test_ft_averages_seeds_before_dividing_and_skips_tasks_with_no_room(tmp_path):
    runs = [write_record(tmp_path / "ours", CURVES)]
    for seed, first in enumerate([0.0, 0.8]):
        runs.append(
            write_record(tmp_path / str(seed), [[first] * 2, [0.96] * 2, [0.5] * 2], method="single-task", seed=seed)
        )
    reference, ours = groups = group_runs(runs)
    transfer = metrics.forward_transfer(ours, groups)
    np.testing.assert_allclose(transfer.per_task, [(0.6 - 0.4) / 0.6, np.nan, (0.3 - 0.5) / 0.5])
    assert transfer.estimate.value == pytest.approx((1 / 3 - 0.4) / 2)
    assert metrics.forward_transfer(reference, groups) is None


@pytest.mark.parametrize("other", [{"preset": "quick"}, {"options": {"sac.discount": 0.5}}, {"mujoco": "9"}])
def test_a_reference_under_other_conditions_is_not_used(tmp_path, other):
    groups = group_runs(
        [write_record(tmp_path / "a", CURVES), write_record(tmp_path / "b", CURVES, method="single-task", **other)]
    )
    assert metrics.forward_transfer(groups[1], groups) is None


def test_cw10_s_reference_serves_both_passes_of_cw20(tmp_path):
    reference = write_record(tmp_path / "a", [[k / 20] for k in range(10)], method="single-task", sequence="cw10")
    groups = group_runs([reference, write_record(tmp_path / "b", [[0.5]] * 20, sequence="cw20")])
    assert metrics.forward_transfer(groups[1], groups).per_task == pytest.approx(
        [(10 - k) / (20 - k) for k in range(10)] * 2
    )


@pytest.mark.parametrize(
    ("other", "named"),
    [
        ({"preset": "quick"}, "preset (smoke against quick)"),
        ({"mujoco": "9"}, "simulator version"),
        ({"seed": 0}, "both are seed 0"),
    ],
)
def test_a_report_refuses_to_pool_and_says_why(tmp_path, cli, other, named):
    write_record(tmp_path / "a", CURVES)
    write_record(tmp_path / "b", CURVES, **{"seed": 1} | other)
    code, _, error = cli("report", tmp_path)
    assert (code, named in error) == (2, True), error


def test_reward_versions_are_not_pooled(tmp_path, cli):
    for seed, version in enumerate(["v1", "v2"]):
        (tmp_path / "mine.yaml").write_text(f"reward_version: {version}\ntasks: [push]")
        write_record(tmp_path / version, [[1]], seed=seed, sequence=tmp_path / "mine.yaml")
    assert "reward version" in cli("report", tmp_path)[2]


def test_every_format_gives_the_values_names_unfinished_runs_and_keeps_text_as_text(tmp_path, cli):
    sequence = tmp_path / "=50%_a&b.yaml"
    sequence.write_text("tasks: [push]")
    for seed, value in enumerate([0.2, 0.4, 0.9, 0.0]):
        write_record(
            tmp_path / str(seed), [[value]], seed=seed, sequence=sequence, status="running" if seed == 3 else "finished"
        )
    outputs = {
        name: cli("report", tmp_path, tmp_path / "0", "--format", name) for name in ("table", "csv", "latex", "json")
    }
    assert all(code == 0 and str(tmp_path / "3") in out + error for code, out, error in outputs.values())

    (group,) = json.loads(outputs["json"][1])["groups"]
    assert (group["n"], group["P"]["value"], group["FT"]) == (3, pytest.approx(0.5), None)
    assert [seed["P"] for seed in group["seeds"]] == [0.2, 0.4, 0.9]
    rows = list(csv.DictReader(io.StringIO(outputs["csv"][1])))
    assert (rows[0]["sequence"], float(rows[0]["value"]), rows[0]["n"]) == ("'=50%_a&b", pytest.approx(0.5), "3")
    assert {row["value"] for row in rows if row["metric"] == "FT"} == {"unavailable"}
    assert r"Scores on =50\%\_a\&b, smoke" in outputs["latex"][1] and r"\textbf{0.50 [" in outputs["latex"][1]
    assert "unavailable" in outputs["table"][1]


def test_reading_results_imports_neither_jax_nor_a_simulator(smoke_run):
    script = f"""
import sys, numpy, ssde, ssde.analysis.claims
from ssde.cli.main import main
assert main(["report", {str(smoke_run.folder)!r}]) == main(["status", {str(smoke_run.folder)!r}]) == 0
ssde.load_run({str(smoke_run.folder)!r}).policy(1)(numpy.zeros(39))
assert not {{"jax", "mujoco", "metaworld", "gymnasium", "torch"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
