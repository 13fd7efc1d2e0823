"""Nothing is lost: kills, signals, second writers, full disks and damaged files."""

import errno
import json
import os
import resource
import shutil
import signal
from pathlib import Path

import numpy as np
import pytest

import ssde
from ssde.records import checkpoint
from ssde.records.status import run_status
from ssde.records.writer import differences, sole_writer
from tests.helpers import ROOT, contents, outcome, probe_sequence, start, steps_saved, wait_until

SMOKE = ssde.Config("ssde", "cw3", "smoke", 0)
COMMAND = "run", "--method=ssde", "--sequence=cw3", "--preset=smoke", "--seed=0"


def test_signals_and_kills_lose_nothing(smoke_run, tmp_path):
    for number, status in (
        (signal.SIGTERM, "interrupted"),
        (signal.SIGKILL, "running"),
        (signal.SIGINT, "interrupted"),
    ):
        before = steps_saved(tmp_path)
        process = start(*COMMAND, "--out", tmp_path, "--checkpoint-seconds=0")
        wait_until(lambda before=before: steps_saved(tmp_path) > before, pause=0.002)
        process.send_signal(number)
        output = process.communicate()[0]
        assert process.returncode == (-9 if number == signal.SIGKILL else 128 + number), output
        assert "Traceback" not in output
        assert (ssde.load_run(tmp_path).status, run_status(tmp_path).state) == (status, "interrupted")
    assert outcome(ssde.run(SMOKE, tmp_path).folder) == outcome(smoke_run.folder)


def test_a_crash_before_any_one_write_resumes_to_the_same_result(tmp_path, monkeypatch):
    """The folder is copied just before each file is renamed into place: every state that a kill can leave."""
    config = ssde.Config("ssde", probe_sequence(tmp_path, "Follow", "Oppose"), "smoke", 0, {"steps_per_task": 30})
    replace, copies = Path.replace, []

    def copy_first(partial, target):
        copies.append(shutil.copytree(tmp_path / "whole", tmp_path / f"copy{len(copies)}"))
        os.truncate(copies[-1] / partial.relative_to(tmp_path / "whole"), 10)
        return replace(partial, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", copy_first)
        whole = ssde.run(config, tmp_path / "whole", checkpoint_seconds=0)
    assert len(copies) > 25
    for copy in copies:
        assert outcome(ssde.run(config, copy).folder) == outcome(whole.folder)
        assert not list(copy.rglob("*.partial"))


def test_a_finished_run_is_skipped_and_opens_after_a_move(smoke_run, tmp_path):
    moved = shutil.copytree(smoke_run.folder, tmp_path / "elsewhere")
    before = contents(moved)
    assert ssde.run(SMOKE, moved).policy(1).digest == smoke_run.policy(1).digest
    assert contents(moved) == before


@pytest.mark.parametrize(
    ("flag", "named"),
    [
        ("--seed=1", "seed is 0 there and 1 here"),
        ("--set=ssde.beta=0.5", "beta is 0.3 there and 0.5 here"),
        ("--method=l2", "method is 'ssde'"),
    ],
)
def test_a_changed_config_is_refused_with_the_difference(smoke_run, cli, flag, named):
    before = contents(smoke_run.folder)
    code, _, error = cli(*COMMAND, "--out", smoke_run.folder, flag)
    assert (code, named in error) == (2, True)
    assert contents(smoke_run.folder) == before


def test_a_second_writer_is_refused(tmp_path, cli):
    with sole_writer(tmp_path):
        assert run_status(tmp_path).state == "running"
        code, _, error = cli(*COMMAND, "--out", tmp_path)
    assert (code, "Another process" in error, contents(tmp_path)) == (2, True, {})


def test_a_nan_stops_the_run_and_keeps_the_last_good_checkpoint(tmp_path, cli):
    sequence, out = probe_sequence(tmp_path, "Follow", "Poison"), tmp_path / "run"
    code, _, error = cli("run", "--preset=smoke", "--sequence", sequence, "--out", out, "--checkpoint-seconds=0")
    assert (code, "NaN" in error, run_status(out).state) == (1, True, "failed")
    state = checkpoint.load(out / "checkpoint.npz")
    assert state["clock"]["task"] == 1
    assert np.isfinite(state["agent"].critics.params[0].trunk[0].weight).all()
    assert np.isfinite(ssde.load_run(out).policy(1)(np.zeros(2))).all()


@pytest.fixture
def half_done(smoke_run, tmp_path, monkeypatch):
    """A run that met a full disk at its second checkpoint."""
    fsync = os.fsync

    def full(descriptor):
        if (tmp_path / "policies/units-2.npz").exists():
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        fsync(descriptor)

    with monkeypatch.context() as patch, pytest.raises(ssde.RunError, match=r"checkpoint\.npz: No space left"):
        patch.setattr(os, "fsync", full)
        ssde.run(SMOKE, tmp_path, checkpoint_seconds=1e6)
    return tmp_path


def test_a_full_disk_and_a_damaged_checkpoint_destroy_nothing(half_done, smoke_run, cli):
    path = half_done / "checkpoint.npz"
    whole = path.read_bytes()
    process = start(
        *COMMAND, "--out", half_done, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000,) * 2)
    )
    output = process.communicate()[0]
    assert (process.returncode, "Cannot write" in output, "Traceback" in output) == (1, True, False), output
    assert path.read_bytes() == whole

    middle = len(whole) // 2
    for broken in (b"", whole[:middle], whole[:-1], whole[:middle] + bytes(range(200)) + whole[middle + 200 :]):
        path.write_bytes(broken)
        before = contents(half_done)
        code, _, error = cli(*COMMAND, "--out", half_done)
        assert (code, "checkpoint.npz is truncated or damaged" in error) == (2, True)
        assert contents(half_done) == before
    path.write_bytes(whole)
    assert outcome(ssde.run(SMOKE, half_done).folder) == outcome(smoke_run.folder)


@pytest.mark.parametrize("name", ["run.json", "evaluations.csv", "diagnostics.csv"])
def test_a_record_cut_anywhere_is_noticed(smoke_run, tmp_path, cli, name):
    folder = shutil.copytree(smoke_run.folder, tmp_path / "run")
    whole = (folder / name).read_bytes()
    for length in (0, 20, whole.index(b"\n") + 1, len(whole) // 2, whole.rindex(b"\n", 0, -1) + 1, len(whole) - 3):
        (folder / name).write_bytes(whole[:length])
        code, _, error = cli("report", folder)
        assert (code, f"{name} is truncated or damaged" in error) == (2, True)


def test_a_newer_format_is_refused_and_left_alone(smoke_run, tmp_path, cli):
    folder = shutil.copytree(smoke_run.folder, tmp_path / "run")
    (folder / "run.json").write_text(json.dumps({"format_version": 99}))
    before = contents(folder)
    for command in ([*COMMAND, "--out", folder], ["report", folder], ["rollout", folder, "--position=1"]):
        code, _, error = cli(*command)
        assert (code, "format version 99" in error) == (2, True)
    assert contents(folder) == before


def test_no_file_holds_a_pickle(smoke_run):
    for path in smoke_run.folder.rglob("*.npz"):
        assert all(array.dtype != object for array in np.load(path, allow_pickle=False).values())


def test_a_record_that_is_older_than_a_setting_is_the_same_run_unless_that_setting_is_changed():
    def config(**options):
        return ssde.Config("ssde", "cw3", "smoke", 0, options).resolve().record()

    older = config()
    del older["sac"]["n_step"], older["options"]["tau"]
    assert differences(older, config()) == []
    assert differences(older, config(**{"ssde.tau": 0.1})) == [("ssde.tau", None, 0.1)]
    assert [name for name, *_ in differences(older | {"tasks": older["tasks"][:2]}, config())] == ["tasks.3"]


def test_another_kind_of_run_s_checkpoint_is_named(half_done, cli):
    shutil.copy(ROOT / "tests/released/format2/images/checkpoint.npz", half_done)
    code, _, error = cli(*COMMAND, "--out", half_done)
    assert (code, "is not a checkpoint of this run" in error) == (2, True)


def test_networks_that_no_memory_holds_are_refused_before_they_are_built(tmp_path, cli, monkeypatch):
    monkeypatch.setattr(resource, "getrlimit", lambda kind: (8 * 10**9, -1))
    sizes = "sac.critics=10", "sac.critic_layers=16", "sac.critic_width=4096"
    code, _, error = cli(*COMMAND, "--out", tmp_path / "run", "--set", *sizes)
    assert (code, "GB of memory" in error, (tmp_path / "run").exists()) == (2, True, False)
