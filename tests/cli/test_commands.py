import json
import os
import subprocess
import sys
from ctypes.util import find_library

import jax
import pytest
from PIL import Image

import ssde
from ssde.bench.learner import measure_updates, needed_flops
from ssde.bench.simulator import measure_steps
from ssde.config.settings import Sac
from ssde.errors import UserError
from ssde.methods import METHODS
from ssde.sac.hooks import Spec
from ssde.tasks.episodes import score
from ssde.training.rollout import rollout
from tests.helpers import ROOT, probe_sequence


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        (["--method", "pakcnet"], "packnet"),
        (["--sequence", "absent.yaml"], "absent.yaml"),
        (["--preset", "tiny"], "smoke"),
        (["--set", "beta"], "NAME=VALUE"),
        (["--set", "beta=1"], "ssde.beta"),
        (["--seed", "x"], "--seed"),
        (["--checkpoint-seconds", "nan"], "seconds"),
        (["--sed", "1"], "--sed"),
    ],
)
def test_a_mistake_exits_2_with_one_line_and_leaves_nothing(tmp_path, cli, flags, named):
    code, out, error = cli("run", "--out", tmp_path / "run", *flags)
    assert (code, out, error.count("\n"), named in error) == (2, "", 1, True)
    assert not (tmp_path / "run").exists()


@pytest.mark.skipif(jax.default_backend() != "cpu", reason="there is a GPU")
def test_asking_for_a_gpu_never_gives_a_cpu(tmp_path, cli):
    code, _, error = cli("run", "--out", tmp_path / "run", "--device=gpu")
    assert (code, "no GPU" in error, (tmp_path / "run").exists()) == (2, True, False)


@pytest.mark.parametrize("what", ["core", "peer", "brax", "device"])
@pytest.mark.parametrize("device", ["cpu", "gpu"])
def test_only_a_cpu_s_benchmark_is_pinned_to_one_core(what, device, cli, monkeypatch):
    def no_device(name):
        raise UserError("stopped before timing")

    pinned = []
    monkeypatch.setattr("os.sched_setaffinity", lambda _, cores: pinned.append(len(cores)), raising=False)
    monkeypatch.setattr("ssde.bench.suite.find_device", no_device)
    assert "stopped before timing" in cli("bench", what, "--device", device)[2]
    assert pinned == ([1] if device == "cpu" else [])


def test_a_task_without_a_description_is_refused_by_the_methods_that_need_one(tmp_path, cli):
    (tmp_path / "s.yaml").write_text("tasks: ['gym:Pendulum-v1']")
    command = "run", "--preset=smoke", "--sequence", tmp_path / "s.yaml", "--out", tmp_path / "run"
    assert "no description" in cli(*command)[2]
    assert cli(*command, "--method=finetune")[0] == 0


def test_the_progress_bar_shows_the_task_the_success_and_the_time_left(tmp_path, cli):
    code, out, error = cli(
        "run", "--preset=smoke", "--sequence", probe_sequence(tmp_path, "Follow"), "--out", tmp_path / "run"
    )
    success = ssde.load_run(tmp_path / "run").evaluations["success_any"].iloc[-1]
    assert (code, "unavailable" in out) == (0, True)
    assert all(part in error for part in ("task 1/1 gym:tests.probes:Follow-v0", f"success {success:.2f}", "left"))


def test_allocate_agrees_with_a_run_and_warns_when_a_layer_runs_out(smoke_run, cli):
    code, out, _ = cli("allocate", "--sequence=cw3", "--preset=smoke", "--json")
    summary = json.loads(out)
    assert (code, summary["utilization"]) == (0, smoke_run.diagnostic("utilization")["value"].iloc[-1])
    assert summary["tasks"][2]["active_units"] == [len(layer.bias) for layer in smoke_run.policy(3).network.layers[:-1]]
    assert summary["tasks"][0]["seconds"] > 0
    assert cli("allocate", "--sequence", ROOT / "examples/my_tasks.yaml")[2] == ""
    assert "Layer 1 is running out of free weights" in cli("allocate", "--sequence=cw20", "--preset=smoke")[2]


def test_list(cli):
    assert all(name in cli("list")[1] for name in (*METHODS, "cw20-v1", "paper"))
    assert "drawer-close" in cli("list", "tasks")[1]
    assert "Factor on frozen weights" in cli("list", "options")[1]


def test_a_rollout_replays_the_stored_evaluation(smoke_run, cli):
    row = smoke_run.evaluations.query("position == 2").iloc[-1]
    assert score(rollout(smoke_run, 2, episodes=2)[0]).mean_return == row["mean_return"]
    assert "handle-press-side" in cli("rollout", smoke_run.folder, "--position=2", "--episodes=1")[1]
    assert "positions 1 to 3" in cli("rollout", smoke_run.folder, "--position=4")[2]
    assert "had not been trained" in cli("rollout", smoke_run.folder, "--position=3", "--after=1")[2]
    with pytest.raises(ssde.UserError, match="39 values"):
        smoke_run.policy(1)([0.0] * 12)


def film(run, path, **environment):
    command = [sys.executable, "-m", "ssde", "rollout", run.folder, "--position=3", "--episodes=1", "--video", path]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)


@pytest.mark.skipif(not find_library("OSMesa"), reason="needs OSMesa")
def test_a_video_shows_something_that_moves(smoke_run, tmp_path):
    assert film(smoke_run, tmp_path / "a.gif").returncode == 0
    with Image.open(tmp_path / "a.gif") as video:
        assert video.n_frames > 10  # equal frames are merged
        assert len(video.convert("RGB").getcolors()) > 50


def test_a_video_where_nothing_can_render_says_what_to_install(smoke_run, tmp_path):
    result = film(smoke_run, tmp_path / "a.gif", MUJOCO_GL="disable")
    assert (result.returncode, "libosmesa6" in result.stderr, "Traceback" in result.stderr) == (2, True, False)


def test_the_benchmark_s_count_by_hand_and_its_ratios():
    """Actor 2-3-2 and one critic 3-5-1, on a batch of 2: matrices of 6 and 6, and of 15 and 5."""
    spec = Spec(Sac(batch_size=2, critics=1, critic_layers=1, critic_width=5), inputs=2, actions=1, tasks=1)
    critic_step = 12 + 20 + (20 + 20 + 5)
    actor_step = (12 + 12 + 6) + (20 + 5 + 5)
    assert needed_flops(spec, [3]) == 2 * 2 * (critic_step + actor_step)
    record = measure_updates("smoke", turns=1) | measure_steps(["push"], turns=1)
    assert record["compact_over_dense"] == record["update_seconds"]["masked"] / record["update_seconds"]["compact"]
    assert record["env_over_stock"] == record["step_seconds"]["stock"] / record["step_seconds"]["ours"]
