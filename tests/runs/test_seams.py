"""A benchmark and a kind of run, each in one file that the package has never heard of."""

import json

import pytest

import ssde
from ssde.runs.experiments import read_experiment
from ssde.training.rollout import rollout
from tests.helpers import ROOT, outcome
from tools.released_runs import stop_after

EXPERIMENTS = {
    "benchmark": "methods: packnet\nsequences: lines.yaml\nset: {steps_per_task: 100}\nreferences: false",
    "kind of run": "command: tests.toy_run:Coins\nmethods: counting\nsequences: coins",
}


@pytest.mark.parametrize("seam", EXPERIMENTS)
def test_it_trains_resumes_sweeps_and_reports(seam, tmp_path, cli, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    (tmp_path / "lines.yaml").write_text("benchmark: tests.toy_benchmark:Lines\ntasks: [left, right]")
    (experiment := tmp_path / "e.yaml").write_text(f"preset: smoke\n{EXPERIMENTS[seam]}")
    (job,), out = read_experiment(experiment), tmp_path / "out"
    whole = ssde.run(job.config, tmp_path / "whole")
    assert whole.evaluations["position"].max() == 2

    stop_after(13, job.config, out / job.folder)
    assert 0 < ssde.load_run(out / job.folder).record["steps"] < whole.record["steps"]
    assert cli("sweep", experiment, "--out", out, "--dry-run")[0] == 0
    code, printed, _ = cli("sweep", experiment, "--out", out)
    assert (code, "1 done" in printed) == (0, True), printed
    assert outcome(out / job.folder) == outcome(whole.folder)
    (group,) = json.loads(cli("report", out, "--format", "json")[1])["groups"]
    assert group["P"]["value"] == pytest.approx(whole.evaluations.groupby("position")["success_any"].last().mean())
    if seam == "benchmark":
        assert "toy_benchmark.py" in whole.record["environment"] and group["freshness"] == "fresh"
        assert rollout(whole, 2)[0][0].observations.shape == (11, 1)
