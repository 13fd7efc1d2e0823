"""A record describes what ran: the code that was loaded, the files that were read, the values that were meant."""

import errno
import fcntl
import hashlib
import importlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import gymnasium
import pytest

import ssde
from ssde.records.freshness import freshness
from ssde.records.sources import digest
from ssde.runs.experiments import read_experiment
from ssde.tasks.sequences import find_sequence
from ssde.training.origin import origin_of
from tests.helpers import ENVIRONMENT, contents, start, write_record

TOYS = """
import gymnasium as gym
import numpy as np

PAY = 1.0

class Steady(gym.Env):
    observation_space, action_space = gym.spaces.Box(-1, 1, (2,)), gym.spaces.Box(-1, 1, (1,))

    def __init__(self, solved=False, table=None, limits=()):
        self.solved, self.pay = solved, float(open(f"{table}.txt").read()) if table else PAY

    def reset(self, *, seed=None, options=None):
        return np.zeros(2, np.float32), {}

    def step(self, action):
        return np.zeros(2, np.float32), self.pay, False, False, {"success": True} if self.solved else {}

gym.register("Steady-v0", entry_point=Steady, max_episode_steps=10)
"""
STEADY, SHORT = "gym:toys:Steady-v0", {"steps_per_task": 80}
pytestmark = pytest.mark.filterwarnings("ignore:.*Overriding environment")


@pytest.fixture
def tasks(tmp_path, monkeypatch):
    """Writes a task file beside `toys.py`, in the working folder, and gives a config for it."""
    (tmp_path / "toys.py").write_text(TOYS)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def write(*entries, seed=0):
        (tmp_path / "t.yaml").write_text(f"tasks: [{', '.join(entries)}]")
        return ssde.Config("finetune", tmp_path / "t.yaml", "smoke", seed, SHORT)

    yield write
    sys.modules.pop("toys", None)


def test_a_sweep_trains_on_the_module_beside_its_task_file(tasks, tmp_path):
    (hard := tmp_path / "hard").mkdir()
    (hard / "toys.py").write_text(TOYS.replace("PAY = 1.0", "PAY = -5.0"))
    (hard / "t.yaml").write_text(f"tasks: ['{STEADY}']")
    (hard / "e.yaml").write_text(f"methods: finetune\nsequences: t.yaml\npreset: smoke\nset: {SHORT}\nreferences: no")
    sweep = start("sweep", "hard/e.yaml", "--out", "runs", cwd=tmp_path)
    assert sweep.wait() == 0, sweep.stdout.read()
    run = ssde.load_run(next(tmp_path.glob("runs/*/*/*/seed0")))
    assert set(run.evaluations["mean_return"]) == {-50}
    assert run.record["environment"] == {"toys.py": digest(hard / "toys.py")}

    tasks(STEADY).resolve()
    with pytest.raises(ssde.UserError, match="has its name"):
        find_sequence(hard / "t.yaml")


@pytest.mark.parametrize("seen_before", [True, False])
def test_a_module_that_was_edited_since_its_import_is_refused(tasks, tmp_path, monkeypatch, seen_before):
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    plan = tasks(STEADY).resolve()
    if seen_before:
        origin_of(plan)
    (tmp_path / "toys.py").write_text(TOYS.replace("PAY = 1.0", "PAY = 25.0"))
    os.utime(tmp_path / "toys.py", (0, 0))
    with pytest.raises(ssde.UserError, match="edited after Python had imported it"):
        origin_of(plan)
    importlib.reload(sys.modules["toys"])
    assert origin_of(plan).environment == {"toys.py": digest(tmp_path / "toys.py")}


def test_a_file_that_a_task_reads_is_part_of_the_experiment(tasks, tmp_path, cli):
    for seed, pay in enumerate((2, 3)):
        (tmp_path / "pay.txt").write_text(str(pay))
        run = ssde.run(tasks(f"{{env: '{STEADY}', kwargs: {{table: pay}}}}", seed=seed), f"runs/{seed}")
        assert set(run.evaluations["mean_return"]) == {10 * pay}
    assert [freshness(ssde.load_run(f"runs/{seed}")).state for seed in (0, 1)] == ["stale", "fresh"]
    assert "differ in source of pay.txt" in cli("report", "runs")[2]


def test_a_mujoco_model_counts_with_the_files_that_it_includes(tasks, tmp_path):
    shutil.copy(Path(gymnasium.__file__).parent / "envs/mujoco/assets/inverted_pendulum.xml", tmp_path / "part.xml")
    (tmp_path / "cart.xml").write_text('<mujoco><include file="part.xml"/></mujoco>')
    plan = tasks("{env: 'gym:InvertedPendulum-v5', kwargs: {xml_file: ./cart.xml}}").resolve()
    assert origin_of(plan).environment == {name: digest(tmp_path / name) for name in ("cart.xml", "part.xml")}


@pytest.mark.parametrize(
    ("edited", "same"),
    [
        ('"""Why."""\n\ndef f(x):  # a note\n\n    """What."""\n    return (x +\n        1)\r\n', True),
        ("def f(x):\n    return x + 2\n", False),
        ("def f(x):\n    return x + 1 +\n", False),
    ],
)
def test_only_an_edit_of_the_code_changes_a_digest(tmp_path, edited, same):
    (tmp_path / "a.py").write_text("def f(x):\n    return x + 1\n")
    (tmp_path / "b.py").write_text(edited)
    assert (digest(tmp_path / "a.py") == digest(tmp_path / "b.py")) == same


def test_a_record_with_the_digest_of_a_file_s_text_stays_fresh_and_is_skipped(tasks, tmp_path):
    run, old = ssde.run(tasks(STEADY), "run"), hashlib.sha256("\n".join(TOYS.splitlines()).encode()).hexdigest()[:16]
    (run.folder / "run.json").write_text(json.dumps(run.record | {"environment": {"toys.py": old}}))
    assert freshness(ssde.load_run("run")).state == "fresh"
    (run.folder / "sources.json").unlink()
    assert ssde.run(tasks(STEADY), "run").record["cpu_seconds"] == run.record["cpu_seconds"]


@pytest.mark.parametrize(("typed", "advice"), [("no", "false"), ("Yes", "true"), ("[off]", "false"), ("None", "null")])
def test_an_argument_that_yaml_would_pass_as_text_is_refused(tasks, typed, advice):
    with pytest.raises(ssde.UserError, match=f"solved: .* Write {advice},"):
        tasks(f"{{env: '{STEADY}', kwargs: {{solved: {typed}}}}}").resolve()
    assert tasks(f"{{env: '{STEADY}', kwargs: {{solved: '{typed}'}}}}").resolve()


def test_a_wrong_argument_is_named_and_infinity_is_a_number(tasks):
    for kwargs, message in (("g: '4.5'", "argument g, which is '4.5'"), ("gg: 4.5", r"argument 'gg'\.$")):
        with pytest.raises(ssde.UserError, match=message):
            ssde.run(tasks(f"{{env: 'gym:Pendulum-v1', kwargs: {{{kwargs}}}}}"), "run")
    (name,) = tasks(f"{{env: '{STEADY}', kwargs: {{limits: [-.inf, 0.7, .inf]}}}}").resolve().sequence.envs
    assert ssde.make_env(name).spec.kwargs["limits"] == [-float("inf"), 0.7, float("inf")]


@pytest.mark.parametrize("typed", ["1.10", "1e3", "true", "007", "2027-01-04"])
def test_a_label_stays_as_typed(tmp_path, typed):
    (tmp_path / "e.yaml").write_text(f"methods: l2\nsequences: cw3\npreset: smoke\nLabel: {typed}")
    assert read_experiment(tmp_path / "e.yaml")[0].config.label == typed


def test_a_task_that_never_shows_its_environment_s_flag_has_failed(tasks, cli):
    ssde.run(tasks(STEADY, f"{{env: '{STEADY}', kwargs: {{solved: true}}}}"), "run")
    (group,) = json.loads(cli("report", "run", "--format=json")[1])["groups"]
    assert (group["measure"], group["P"]["value"]) == ("success", 0.5)


@pytest.mark.parametrize("name", ["sources.json", "evaluations.csv", "run.json", "sweeps/e.json"])
def test_no_file_of_a_user_s_is_replaced(tasks, tmp_path, cli, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text('{"mine": 1}')
    (tmp_path / "e.yaml").write_text("methods: l2\nsequences: cw3\npreset: smoke")
    tasks(STEADY).resolve()
    before, train = contents(tmp_path), ("run", "--method=finetune", "--preset=smoke", "--sequence=t.yaml")
    code, _, error = cli(*(("sweep", "e.yaml") if "sweeps" in name else train), "--out", ".")
    assert (code, name in error, contents(tmp_path)) == (2, True, before)


def test_a_method_that_looks_like_a_hook_and_is_none_is_named(tmp_path, cli):
    body = "".join(f"    def {name}(self): return self.end_early()\n" for name in ("after_epsiode", "after_update"))
    (tmp_path / "m.py").write_text(f"import ssde\nclass M(ssde.Method):\n{body}    def end_early(self): pass\n")
    for command in (["check-method"], ["run", "--out", tmp_path / "run", "--method"]):
        code, _, error = cli(*command, f"{tmp_path}/m.py:M")
        assert (code, "after_epsiode (did you mean after_episode?) and after_update," in error) == (2, True), error
        assert "end_early" not in error


def test_a_record_s_missing_keys_are_named_together(tmp_path):
    record = write_record(tmp_path, [[1]] * 3).record
    del record["config"]["protocol"], record["config"]["interleaved"], record["config"]["tasks"][1]["steps"]
    (tmp_path / "run.json").write_text(json.dumps(record | {"provenance": {}}))
    with pytest.raises(ssde.UserError, match=r"packages, config.interleaved, config.protocol, config.tasks.2.steps\."):
        ssde.load_run(tmp_path)


def test_a_line_of_spaces_in_a_table_is_an_empty_row(tmp_path):
    expected, path = write_record(tmp_path, [[1]] * 3).evaluations, tmp_path / "evaluations.csv"
    path.write_text(path.read_text().replace("\n2000", "\n   \n2000") + " \n")
    assert ssde.load_run(tmp_path).evaluations.equals(expected)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_output_to_a_full_disk_fails_in_one_line(tmp_path):
    write_record(tmp_path, [[1]] * 3)
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "ssde", "report", tmp_path]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, env=ENVIRONMENT)
    assert (done.returncode, done.stderr) == (1, "ssde: Cannot write the output: No space left on device.\n")


def test_a_file_system_with_no_locks_is_refused_at_the_start(tmp_path, cli, monkeypatch):
    def flock(*_):
        raise OSError(errno.ENOSYS, "Function not implemented")

    monkeypatch.setattr(fcntl, "flock", flock)
    code, _, error = cli("run", "--preset=smoke", "--out", tmp_path)
    assert (code, "no file locks" in error, contents(tmp_path)) == (2, True, {})


def test_no_command_lets_jax_take_most_of_a_gpu_and_listing_loads_no_jax():
    script = (
        "import os, sys; from ssde.cli.main import main; main(['list']); assert 'jax' not in sys.modules;"
        "import ssde.training.method_check; assert os.environ['XLA_PYTHON_CLIENT_PREALLOCATE'] == 'false'"
    )
    environment = {key: value for key, value in ENVIRONMENT.items() if "PREALLOCATE" not in key}
    subprocess.run([sys.executable, "-c", script], env=environment, check=True, capture_output=True)
