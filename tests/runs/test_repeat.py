import shutil

import pytest

from ssde.errors import UserError
from tests.helpers import write_record
from tools import keep_runs, repeat_runs

FOLDER = "cw3/smoke/ssde/seed0"


@pytest.mark.parametrize(
    ("success", "logged", "cpu", "agrees"),
    [
        (0.5, (0.1, 99), "made up", True),
        (0.5, (0.2, 1), "made up", False),
        (0.6, (0.1, 1), "made up", False),
        (0.75, (0.2, 1), "another", True),
        (0.25, (0.2, 1), "another", True),
        (0.85, (0.2, 1), "another", False),
        (0.15, (0.2, 1), "another", False),
    ],
)
def test_a_repeat_is_exact_on_the_same_cpu_and_within_the_spread_on_another(tmp_path, success, logged, cpu, agrees):
    def record(name, success, logged=(0.1, 1), seed=0):
        rows = [[1, 1, *pair] for pair in zip(("critic_loss", "update_seconds"), logged, strict=True)]
        return write_record(tmp_path / name, [[success]] * 3, seed=seed, diagnostics=rows)

    seeds = [record(str(seed), value, seed=seed) for seed, value in enumerate((0.5, 0.4, 0.7))]
    repeat = record("again", success, logged)
    repeat.record["resumed_with"] = [{"hardware": {"cpu": cpu}}]
    assert repeat_runs.agreement(seeds[0], repeat, seeds)[0] == agrees


def test_a_record_is_compared_with_a_finished_repeat_and_never_with_itself(tmp_path, smoke_run, capsys, monkeypatch):
    (experiments := tmp_path / "experiments").mkdir()
    (experiments / "e.yaml").write_text("methods: [ssde]\nsequences: [cw3]\npreset: smoke\nseeds: [0]\n")
    out, results, started = tmp_path / "out", tmp_path / "results", []
    shutil.copytree(smoke_run.folder, out / FOLDER)
    keep_runs.main(out, results, experiments)
    monkeypatch.setattr(repeat_runs, "run_locally", lambda jobs, *rest: started.extend(job.folder for job in jobs))

    def repeat(folder, into):
        return repeat_runs.main([str(folder), "--out", str(into)], tmp_path), capsys.readouterr().out.splitlines()[-1]

    assert repeat(results / FOLDER, out) == (0, f"{FOLDER} agrees: identical on the same CPU")
    code, line = repeat(results / FOLDER, tmp_path / "empty")
    assert code == 1 and "did not finish" in line and [folder.as_posix() for folder in started] == [FOLDER]
    with pytest.raises(UserError, match="lies in results/"):
        repeat(results / FOLDER, results)
    with pytest.raises(UserError, match="not one of the fresh runs"):
        repeat(results / "cw3", out)
