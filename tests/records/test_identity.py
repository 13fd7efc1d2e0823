"""Runs that are not alike are never skipped, resumed, pooled or compared in silence."""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import ssde
from ssde import methods
from ssde.analysis import metrics
from ssde.analysis.groups import group_runs
from ssde.records import provenance, sources
from ssde.records.status import announce
from ssde.revisions import REVISIONS
from ssde.runs.experiments import Job, expand
from ssde.training.origin import origin_of
from tests.helpers import contents, write_record
from tools.released_runs import stop_after

CURVES = [[0.2, 1.0], [0.6, 0.8], [0.0, 0.6]]
PLUGIN = "import ssde\nimport my_helper\n\nclass Mine(ssde.Method):\n    pass\n"
ENVIRONMENT = "import mujoco\nfrom tests import probes\n\nprobes.register('Own-v0', reward=lambda x, a: x)\n"


def freshness(cli, folder):
    return [run["freshness"] for run in json.loads(cli("status", folder, "--json")[1])["runs"]]


@pytest.fixture
def own_code(tmp_path, monkeypatch):
    """A plug-in with a helper, and an environment, in files that a user may edit."""
    for name, text in {"mine.py": PLUGIN, "my_helper.py": "RATE = 1\n", "my_world.py": ENVIRONMENT}.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "tasks.yaml").write_text("tasks: ['gym:my_world:Own-v0', 'gym:my_world:Own-v0']")
    monkeypatch.syspath_prepend(tmp_path)
    yield lambda seed: ssde.Config(
        f"{tmp_path}/mine.py:Mine", tmp_path / "tasks.yaml", "smoke", seed, {"steps_per_task": 20}
    )
    as_in_a_new_process()


def as_in_a_new_process():
    methods._import.cache_clear()
    for module in ("my_helper", "my_world"):
        sys.modules.pop(module, None)


@pytest.mark.parametrize("edited", ["mine.py", "my_helper.py", "my_world.py"])
def test_an_edit_of_a_user_s_code_is_refused_on_skip_resume_and_report(own_code, tmp_path, cli, edited):
    (tmp_path / "e.yaml").write_text(
        "methods: mine.py:Mine\nsequences: tasks.yaml\npreset: smoke\nreferences: false\nset: {steps_per_task: 20}"
    )
    out = tmp_path / "runs"
    done, half, later = (out / Job.of(own_code(seed)).folder for seed in range(3))
    ssde.run(own_code(0), done)
    stop_after(5, own_code(1), half)
    assert freshness(cli, out) == ["fresh", "fresh"]
    assert str(tmp_path) not in (done / "run.json").read_text()

    original = (tmp_path / edited).read_text()
    (tmp_path / edited).write_bytes(original.replace("\n", "\r\n").encode())
    assert freshness(cli, out) == ["fresh", "fresh"]
    (tmp_path / edited).write_text(original + "EDITED = True\n")
    before = contents(out)
    as_in_a_new_process()
    for seed, folder in enumerate((done, half)):
        with pytest.raises(ssde.UserError, match=f"source of {edited}"):
            ssde.run(own_code(seed), folder)
    code, _, error = cli("sweep", tmp_path / "e.yaml", "--out", out, "--seeds", 0, 2)
    assert (code, f"source of {edited}" in error, contents(out)) == (2, True, before)
    assert freshness(cli, out) == ["stale", "stale"]
    assert "[stale]" in cli("report", out)[1]

    ssde.run(own_code(2), later)
    code, _, error = cli("report", out)
    assert (code, f"differ in source of {edited}" in error) == (2, True)
    (tmp_path / edited).write_text(original)
    as_in_a_new_process()
    assert ssde.run(own_code(1), half).finished
    (tmp_path / edited).unlink()
    assert freshness(cli, out) == ["unknown"] * 3


def test_the_simulator_is_every_package_behind_the_task(own_code, tmp_path):
    def simulator(sequence):
        return set(origin_of(ssde.Config("finetune", sequence).resolve()).simulator)

    for name, expected in (("Pendulum-v1", {"gymnasium"}), ("HalfCheetah-v5", {"gymnasium", "mujoco"})):
        (tmp_path / "stock.yaml").write_text(f"tasks: ['gym:{name}']")
        assert simulator(tmp_path / "stock.yaml") - {"mujoco-mjx"} == expected
    assert "mujoco" in simulator(tmp_path / "tasks.yaml")
    assert simulator("halfcheetah-transfer") == {"brax", "mujoco", "mujoco-mjx"}


def test_a_user_s_imports_are_followed_and_installed_ones_are_not(tmp_path, monkeypatch):
    files = {"main.py": "import numpy, json, ssde\nfrom kit.a import x", "kit/__init__.py": "", "kit/unused.py": ""}
    files |= {"kit/a.py": "from . import b\nimport main", "kit/b.py": "def f():\n    import late", "late.py": ""}
    (tmp_path / "kit").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    found = sources.with_imports(tmp_path / "main.py")
    assert set(found.values()) == {tmp_path / name for name in files if "unused" not in name}


@pytest.mark.parametrize("part", ["learner", "method/ssde", "benchmark/metaworld-v2", "mujoco"])
def test_a_new_revision_or_simulator_makes_a_run_stale(smoke_run, tmp_path, cli, monkeypatch, part):
    shutil.copytree(smoke_run.folder, tmp_path / "old")
    monkeypatch.setitem(REVISIONS, "method/l2", 99)
    assert freshness(cli, tmp_path) == ["fresh"]
    version = provenance._version
    monkeypatch.setattr(provenance, "_version", lambda name: "99" if name == part else version(name))
    monkeypatch.setitem(REVISIONS, part, 99)
    assert freshness(cli, tmp_path) == ["stale"]
    with pytest.raises(ssde.UserError, match=f"of {part} is .* there and 99 here"):
        ssde.run(ssde.Config("ssde", "cw3", "smoke", 0), tmp_path / "old")
    write_record(tmp_path / "new", CURVES, seed=1, mujoco=provenance._version("mujoco"))
    code, _, error = cli("report", tmp_path)
    assert (code, part in error) == (2, True)


def test_runs_with_no_revisions_are_reported_apart(tmp_path, cli):
    write_record(tmp_path / "a", CURVES, revisions=False)
    write_record(tmp_path / "b", CURVES, seed=1)
    write_record(tmp_path / "c", CURVES, method="single-task", revisions=False)
    assert freshness(cli, tmp_path) == ["unknown", "fresh", "unknown"]
    groups = json.loads(cli("report", tmp_path, "--format", "json")[1])["groups"]
    assert [(group["n"], group["marks"], bool(group["FT"])) for group in groups[1:]] == [
        (1, [], False),
        (1, ["unknown"], True),
    ]


@pytest.mark.parametrize("form", ["table", "csv", "latex", "json"])
def test_methods_under_different_simulators_are_marked(tmp_path, cli, form):
    write_record(tmp_path / "a", CURVES, revisions=False)
    write_record(tmp_path / "b", CURVES, method="l2", mujoco="9", revisions=False)
    out = cli("report", tmp_path, "--format", form)[1]
    assert "simulator version of mujoco: 9" in out and "simulator version of mujoco: 3.3.0" in out


def test_a_reference_must_have_the_settings_that_a_method_sets_by_itself(tmp_path, cli):
    (tmp_path / "fast.py").write_text(
        "import ssde\nclass Fast(ssde.Method):\n    defaults = {'sac.learning_rate': 0.1}"
    )
    method, runs = f"{tmp_path}/fast.py:Fast", tmp_path / "runs"
    write_record(runs / "a", CURVES, method=method)
    write_record(runs / "b", CURVES, method="single-task")
    out = cli("report", runs)[1]
    assert "No reference, since the single-task runs differ in sac.learning_rate (0.1 against 0.002)" in out
    assert "Fast [sac.learning_rate: 0.1]" in out
    _, reference = expand([{"methods": [method], "sequences": ["cw3"], "preset": "smoke"}])
    write_record(runs / "c", CURVES, method="single-task", options=reference.plan.changes)
    assert json.loads(cli("report", runs, "--format", "json")[1])["groups"][0]["FT"]["value"] == 0


@pytest.mark.parametrize(
    ("method", "options"), [("reservoir", {}), ("clonex", {}), ("ssde", {"protocol.freeze_after": 1})]
)
def test_what_happens_at_a_switch_needs_no_reference_of_its_own(tmp_path, method, options):
    jobs = expand([{"methods": [method], "sequences": ["cw3"], "preset": "smoke", "set": options}])
    assert jobs[1].plan.changes == {}
    runs = [write_record(tmp_path / j.plan.method, CURVES, method=j.plan.method, options=j.plan.changes) for j in jobs]
    groups = group_runs(runs)
    assert any(metrics.forward_transfer(group, groups) for group in groups)


def test_other_pictures_under_the_same_class_names_are_another_experiment(tmp_path, cli):
    for seed, name in enumerate(("first", "second")):
        for index, pixels in enumerate(np.random.default_rng(seed).integers(256, size=(12, 8, 8), dtype=np.uint8)):
            (folder := tmp_path / name / "ab"[index % 2]).mkdir(parents=True, exist_ok=True)
            Image.fromarray(pixels).save(folder / f"{index}.png")

    def train(data, seed):
        flags = "--method=separate", "--sequence=folders", "--preset=smoke", "--quiet", f"--seed={seed}"
        return cli(
            "grapa", *flags, "--data", tmp_path / data, "--out", tmp_path / f"runs/folders/smoke/separate/seed{seed}"
        )

    assert train("first", 0)[0] == train("first", 0)[0] == train("second", 1)[0] == 0
    (tmp_path / "e.yaml").write_text("command: grapa\nmethods: separate\nsequences: folders\npreset: smoke")
    sweep = cli("sweep", tmp_path / "e.yaml", "--data", tmp_path / "second", "--out", tmp_path / "runs")
    for code, _, error in (train("second", 0), sweep, cli("report", tmp_path / "runs")):
        assert (code, "digest of the images" in error) == (2, True), error


def test_every_run_is_counted_or_named(tmp_path, cli):
    root = tmp_path / "runs"
    for seed, folder in enumerate((root / "a", tmp_path / "elsewhere/b", root / "lost")):
        write_record(folder, CURVES, seed=seed)
    write_record(root / "quick", CURVES, preset="quick")
    (root / "lost/run.json").unlink()
    for name, target in {"link": "elsewhere", "twice": "runs/a", "loop": "runs", "broken": "absent"}.items():
        (root / name).symlink_to(tmp_path / target)
    announce(root, "e", [Path("never")])
    code, out, error = cli("report", root, "--preset", "smoke", "--format", "json")
    report = json.loads(out)
    assert (code, report["groups"][0]["n"], "1 of 3 runs" in error) == (0, 2, True)
    assert {each["folder"] for each in report["passed_over"]} == {
        str(root / name) for name in ("lost", "broken", "never")
    }
    for form in ("table", "csv", "latex"):
        assert "holds evaluations.csv but no run.json" in "".join(
            cli("report", root, "--preset=smoke", "--format", form)[1:]
        )
    assert "3 done, 0 running, 0 interrupted, 2 failed, 1 missing" in cli("status", root)[1]
    assert "no run.json" in cli("report", root / "lost")[2]
