import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

import ssde
from ssde.cli import sweeping
from ssde.errors import Caution
from ssde.records import checkpoint
from ssde.records.provenance import usable_cores
from ssde.records.status import run_status, statuses
from ssde.revisions import REVISIONS
from ssde.runs import slurm
from ssde.runs.experiments import read_experiment
from ssde.runs.sweep import choose_cores, run_locally
from ssde.runs.worker import Worker
from tests.helpers import ROOT, contents, outcome, probe_sequence, start, steps_saved, wait_until, write_record
from tools import keep_runs

BASE = "methods: [ssde]\nsequences: [cw3]\npreset: smoke\n"


def folders(tmp_path, text, **replace):
    (tmp_path / "e.yaml").write_text(text)
    return [job.folder.as_posix() for job in read_experiment(tmp_path / "e.yaml", **replace)]


def test_grids_expand_each_run_is_done_once_and_references_follow_shared_settings(tmp_path):
    text = "Methods: [ssde, finetune]\nsequence: cw3\npreset: smoke\ngrid: {ssde.beta: [3e-1, 0.5]}\n"
    text += "groups:\n- {}\n- {methods: l2, grid: , set: {sac: {learning_rate: 3e-4}}, seed: 7}"
    assert folders(tmp_path, text) == [
        "cw3/smoke/ssde/seed0",
        "cw3/smoke/single-task/seed0",
        "cw3/smoke/ssde+ssde.beta=0.5/seed0",
        "cw3/smoke/finetune/seed0",
        "cw3/smoke/l2+sac.learning_rate=0.0003/seed7",
        "cw3/smoke/single-task+sac.learning_rate=0.0003/seed7",
    ]


def test_the_paper_s_scale_and_replaced_seeds(tmp_path):
    text = BASE + "references: no\npaper: {sequences: [cw10-v1], seeds: [3, 4]}"
    assert folders(tmp_path, text, preset="paper") == ["cw10-v1/paper/ssde/seed3", "cw10-v1/paper/ssde/seed4"]
    assert folders(tmp_path, text, preset="quick", seeds=[9]) == ["cw3/quick/ssde/seed9"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("methods: [ssde]", "'sequences' is missing"),
        (BASE + "sedes: [1]", "Did you mean"),
        (BASE + "keep_policy: push", "keep_policy"),
        (BASE + "blocks: [{nmae: a}]", "Did you mean 'name'"),
        (BASE + "command: grappa", "Did you mean 'grapa'"),
        (BASE + "method: l2", "given twice"),
        (BASE + "references: maybe", "references"),
        (BASE + "grid: {ssde.beta: []}", "empty"),
        (BASE + "set: {ssde.beta: 0.1, ssde: {beta: 0.7}}", "ssde.beta twice"),
        (BASE + "blocks: []", "empty"),
        (BASE + "seeds: 3", "takes a list"),
        (BASE + "seeds: []", "empty"),
        (BASE + "seeds: [one]", "whole number"),
        (BASE + "grid: {ssde.beta: [.inf]}", "ssde.beta"),
        (BASE + "grid: [1]", "option: value"),
        (BASE + "set: {ewc.coefficient: 1}", "Unknown option"),
        (BASE + "set: {steps_per_task: 10}", "warm-up"),
        (BASE + "grid: {" + ", ".join(f"a{i}: [1, 2, 3, 4]" for i in range(30)) + "}", "limit is 10,000"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_bad_experiment_is_refused_before_any_work(tmp_path, cli, text, message):
    (tmp_path / "e.yaml").write_text(text)
    code, _, error = cli("sweep", tmp_path / "e.yaml", "--out", tmp_path / "out")
    assert (code, message in error, (tmp_path / "out").exists()) == (2, True, False), error


@pytest.mark.parametrize("path", sorted((ROOT / "experiments").glob("*.yaml")), ids=lambda path: path.stem)
def test_a_shipped_experiment_resolves_at_both_scales(path):
    assert {job.plan.preset for job in read_experiment(path)} <= {"quick", "matched", "laptop", "full", "paper"}
    assert {job.plan.preset for job in read_experiment(path, "paper")} == {"paper"}


BLOCKS = (
    BASE
    + """seeds: [0, 1]
references: false
blocks:
- {name: first, methods: [ssde, l2], keep_policy: Window-Close, decides: [1, 4b]}
- {name: second, groups: [{methods: [finetune, ssde]}, {set: {ssde.beta: 1}, seeds: [0]}]}
"""
)


def test_blocks_run_in_order_and_seed_by_seed_within_one(tmp_path):
    assert [folder.removeprefix("cw3/smoke/") for folder in folders(tmp_path, BLOCKS)] == [
        *("ssde/seed0", "l2/seed0", "ssde/seed1", "l2/seed1"),
        *("finetune/seed0", "ssde+ssde.beta=1.0/seed0", "finetune/seed1"),
    ]


def test_a_kept_run_is_not_left_to_do_unless_it_is_stale(tmp_path, smoke_run, cli, monkeypatch):
    (experiment := tmp_path / "e.yaml").write_text(BLOCKS)
    out, stored = tmp_path / "out", tmp_path / "stored"
    write_record(stored / "cw3/smoke/ssde/seed0", [[1]] * 3, revisions=False)
    shutil.copytree(smoke_run.folder, out / "cw3/smoke/ssde/seed0")
    keep_runs.main(out, stored, tmp_path)
    assert ssde.load_run(stored / "cw3/smoke/ssde/seed0").policy(3).digest == smoke_run.policy(3).digest
    shutil.rmtree(out)

    def left():
        lines = cli("sweep", experiment, "--out", out, "--stored", stored, "--left")[1].splitlines()
        return [line.split()[-4:-1] for line in lines[-3:]]

    assert left() == [["4", "1", "3"], ["3", "0", "3"], ["7", "1", "6"]]
    started = []
    monkeypatch.setattr(
        sweeping, "run_locally", lambda jobs, *rest: started.extend(job.folder.parts[2] for job in jobs)
    )
    cli("sweep", experiment, "--out", out, "--stored", stored, "--blocks", 2, "--seeds", 0)
    assert started == ["finetune", "ssde+ssde.beta=1.0"]
    assert "no block 3" in cli("sweep", experiment, "--out", out, "--blocks", 3)[2]
    monkeypatch.setitem(REVISIONS, "method/ssde", 99)
    assert left()[-1] == ["7", "0", "7"]


def test_a_dry_run_estimates_shows_the_script_and_writes_nothing(tmp_path, cli):
    (tmp_path / "e.yaml").write_text(BASE)
    command = "sweep", tmp_path / "e.yaml", "--out", tmp_path / "out", "--dry-run", "--slurm-partition=cpu"
    code, out, _ = cli(*command, "--slurm-option", "mem=4G", "wckey=")
    assert (code, (tmp_path / "out").exists(), "wckey" in out) == (0, False, False)
    assert all(
        part in out for part in ("single-task/seed0", "2 of 2 runs to do", "0.8 GB", "#SBATCH --mem=4G", "array=0-1")
    )
    assert "--wckey=submitit" in slurm.script(1, tmp_path, "cpu", 5, {})


def test_an_option_that_does_not_arrive_is_warned_of(tmp_path):
    (tmp_path / "mine.py").write_text("from ssde.methods.ssde import Ssde\nclass Mine(Ssde):\n    section = 'mine'")
    with pytest.warns(Caution, match=r"ssde\.beta does not reach mine\.py:Mine, which calls that option mine\.beta"):
        folders(tmp_path, BASE + "set: {ssde.beta: 0.7}\ngroups: [{methods: [ssde, 'mine.py:Mine']}]")
    with pytest.warns(Caution, match=r"ssde\.beta is not set there"):
        folders(tmp_path, BASE + "set: {ssde.beta: 0.7}\ngroups: [{set: {ssde.tau: 0.1}}]")


def test_a_job_that_gets_nowhere_stops_requeueing(tmp_path):
    task = slurm.ArrayTask(Worker((), tmp_path))

    def job(task, saves=None):
        task.began_at = task._progress()
        if saves:
            checkpoint.save(tmp_path / "checkpoint.npz", saves)
        return (again := task.checkpoint()) and again.function

    task = job(job(job(task)), {"epoch": 1})
    task = job(job(task, {"epoch": 1}))
    assert task and job(task) is None and "no progress" in run_status(tmp_path).detail


@pytest.mark.parametrize(("visible", "expected"), [(None, ["A", "B", "A"]), ("3", ["3"] * 3), ("", [None] * 3)])
def test_workers_take_the_gpus_in_turn(tmp_path, monkeypatch, visible, expected):
    (tool := tmp_path / "nvidia-smi").write_text("#!/bin/sh\necho A; echo B")
    tool.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    if visible is not None:
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible)
    given = []
    monkeypatch.setattr(Worker, "start", lambda worker, gpu: given.append(gpu) or subprocess.Popen(["true"]))
    monkeypatch.setattr(os, "sched_setaffinity", lambda *_: None, raising=False)
    (tmp_path / "e.yaml").write_text(BASE + "references: no\nseeds: [0, 1, 2]")
    run_locally(read_experiment(tmp_path / "e.yaml"), tmp_path, [0, 1, 2], say=lambda line: None)
    assert given == expected


def test_a_crash_fails_one_run_alone_and_a_second_sweep_skips_what_is_done(tmp_path, cli):
    awkward = probe_sequence(tmp_path, "Follow", file="it's $(odd).yaml").name
    probe_sequence(tmp_path, "Dies", file="dies.yaml")
    shutil.copy(ROOT / "examples/shrink_and_perturb.py", tmp_path / "mine.py")
    text = f'methods: mine.py:ShrinkAndPerturb\nsequences: [dies.yaml, "{awkward}"]\npreset: smoke\nreferences: false\n'
    (tmp_path / "e.yaml").write_text(text + "set: {shrink.pull: 0.5}")
    out = tmp_path / "out"
    sweep = start("sweep", tmp_path / "e.yaml", "--out", out)
    output = sweep.communicate()[0]
    assert sweep.returncode == 1, output
    (crashed, failure), (done, success) = statuses(out).items()
    assert (failure, success.state) == (("failed", "Killed by signal 9."), "done")
    assert ssde.load_run(done).config["options"]["pull"] == 0.5
    assert ssde.load_run(done).record["provenance"]["hardware"]["cores"] == 1

    shutil.rmtree(crashed)
    assert "1 done, 0 running, 0 interrupted, 0 failed, 1 missing" in cli("status", out)[1]
    before = contents(done)
    (tmp_path / "e.yaml").write_text(text.replace("dies.yaml, ", "") + "set: {shrink.pull: 0.5}")
    assert cli("sweep", tmp_path / "e.yaml", "--out", out)[0] == 0
    assert contents(done) == before


def test_a_stopped_sweep_stops_its_workers_and_resumes(tmp_path, smoke_run, cli):
    (tmp_path / "e.yaml").write_text(BASE + "references: false")
    command, run = (
        ("sweep", tmp_path / "e.yaml", "--out", tmp_path, "--checkpoint-seconds=0"),
        tmp_path / "cw3/smoke/ssde/seed0",
    )
    sweep = start(*command)
    wait_until(lambda: steps_saved(run) > 0)
    sweep.terminate()
    output = sweep.communicate()[0]
    assert (sweep.returncode, run_status(run).state) == (128 + signal.SIGTERM, "interrupted"), output
    assert cli(*command)[0] == 0
    assert outcome(run) == outcome(smoke_run.folder)


@pytest.mark.skipif(len(usable_cores()) < 2, reason="needs two cores")
def test_two_sweeps_take_different_cores_and_share_only_when_none_is_free(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(Worker, "start", lambda worker, gpu: subprocess.Popen(["true"]))
    (tmp_path / "e.yaml").write_text(BASE + "references: no")
    jobs, cores, taken = read_experiment(tmp_path / "e.yaml"), usable_cores(), []

    def pin(pid, given):
        taken.extend(given)
        if len(taken) <= len(cores):  # a further sweep begins while this one runs
            run_locally(jobs, tmp_path, choose_cores(1), say=lambda line: None)

    monkeypatch.setattr(os, "sched_setaffinity", pin, raising=False)
    for _ in range(2):
        taken.clear()
        run_locally(jobs, tmp_path, choose_cores(1), say=lambda line: None)
        assert taken == [*cores, cores[0]]


def test_more_workers_than_cores_are_refused(tmp_path, cli):
    (tmp_path / "e.yaml").write_text(BASE)
    code, _, error = cli("sweep", tmp_path / "e.yaml", "--out", tmp_path / "out", "--workers", len(usable_cores()) + 1)
    assert (code, "a core of its own" in error) == (2, True)


PARTITION = os.environ.get("SSDE_TEST_PARTITION")


def queued(job, *flags):
    return job in subprocess.run(["squeue", "--array", "--format=%i", *flags], capture_output=True, text=True).stdout


def starts_again(job, run):
    wait_until(lambda: ssde.load_run(run).status == "interrupted")
    wait_until(lambda: queued(job, "--states=PENDING"), pause=0.2)
    time.sleep(2)  # SLURM may drop a job that starts again in the second of its requeue

    def release():  # SLURM holds a requeued job for two minutes
        subprocess.run(["scontrol", "update", f"JobId={job}", "StartTime=now"], capture_output=True)
        return ssde.load_run(run).status != "interrupted"

    wait_until(release, pause=1)


@pytest.mark.skipif(not PARTITION, reason="needs SLURM: run the tests under tools/with_slurm.sh")
def test_on_slurm(tmp_path, cli):
    """In one test, since both need the one node to themselves."""
    an_array_with_a_job_that_is_interrupted_resumes(tmp_path, cli)
    a_preempted_job_is_requeued_and_a_cancelled_one_is_not(tmp_path, cli)


def a_preempted_job_is_requeued_and_a_cancelled_one_is_not(tmp_path, cli):
    (tmp_path / "e.yaml").write_text(BASE + "set: {steps_per_task: 10000000}\nreferences: false")
    out, flags = tmp_path / "long", ("--checkpoint-seconds=1", "--no-wait", "--slurm-option", "exclusive")
    _, said, _ = cli("sweep", tmp_path / "e.yaml", "--out", out, "--slurm-partition", PARTITION, *flags)
    job, (run,) = re.search(r"SLURM job (\d+)", said)[1], statuses(out)
    wait_until(lambda: steps_saved(run) > 0)
    subprocess.run(["sbatch", "--partition=urgent", "--output=/dev/null", "--wrap=true"], check=True)
    starts_again(job, run)
    stopped_at = steps_saved(run)
    wait_until(lambda: steps_saved(run) > stopped_at)
    subprocess.run(["scancel", job], check=True)
    wait_until(lambda: not queued(job), pause=0.2)
    assert ssde.load_run(run).status == "interrupted"


def an_array_with_a_job_that_is_interrupted_resumes(tmp_path, cli):
    options = {"steps_per_task": 4000}
    (tmp_path / "e.yaml").write_text(BASE + f"set: {options}")
    out = tmp_path / "it's 100%all here"
    command, run = ("sweep", tmp_path / "e.yaml", "--out", out), out / "cw3/smoke/ssde+steps_per_task=4000/seed0"
    code, _, error = cli(*command, "--slurm-partition=absent")
    assert (code, "invalid partition" in error) == (2, True), error

    sweep = start(*command, "--slurm-partition", PARTITION, "--checkpoint-seconds=0", "--slurm-option=job-name=mine")
    wait_until(lambda: steps_saved(run) > 0 or sweep.poll() is not None)
    job = min(path.name for path in Path(out, "slurm").glob("*_0_submitted.pkl")).removesuffix("_submitted.pkl")
    subprocess.run(["scancel", "--signal=USR2", job], check=True)  # the warning of a time limit
    starts_again(job, run)
    output = sweep.communicate(timeout=240)[0]
    assert (sweep.returncode, "2 done" in output) == (0, True), output
    assert (run / "log.txt").read_text().count("$ ssde run") == 2
    assert outcome(run) == outcome(ssde.run(ssde.Config("ssde", "cw3", "smoke", 0, options), tmp_path / "whole").folder)
