import jax
import numpy as np
import pytest

import ssde
from ssde.records import checkpoint
from ssde.records.policy import PolicyStore
from ssde.sac.update import jitted_update
from ssde.tasks.episodes import Episode, score
from ssde.training.loop import Trainer
from tests.helpers import outcome, probe_sequence


def probe_run(tmp_path, name, method="ssde", seed=0, tasks=("Follow", "Oppose"), **options):
    config = ssde.Config(method, probe_sequence(tmp_path, *tasks), "smoke", seed, {"steps_per_task": 200} | options)
    return ssde.run(config, tmp_path / name)


def test_the_record_has_the_documented_rows(smoke_run):
    rows = smoke_run.evaluations[["step", "training_position", "position", "episodes"]].to_numpy().tolist()
    assert rows[:7] == [
        [400, 1, 1, 1],
        [800, 1, 1, 1],
        [1000, 1, 1, 2],
        [1400, 2, 2, 1],
        [1800, 2, 2, 1],
        [2000, 2, 1, 2],
        [2000, 2, 2, 2],
    ]
    assert smoke_run.record["cpu_seconds"] > 0
    assert smoke_run.record["provenance"]["packages"]["mujoco"]
    assert str(smoke_run.folder.parent) not in (smoke_run.folder / "run.json").read_text()
    assert len(checkpoint.load(smoke_run.folder / "checkpoint.npz")["buffer"][0].reward) == 0


def test_evaluation_never_changes_training_and_the_seed_does(tmp_path):
    plain = probe_run(tmp_path, "plain")
    watched = probe_run(
        tmp_path, "watched", eval_every=10, **{"evaluation.sampled": True, "evaluation.all_tasks": True}
    )
    assert plain.policy(2).digest == watched.policy(2).digest != probe_run(tmp_path, "other", seed=1).policy(2).digest
    assert watched.evaluations.query("training_position == 1")["position"].max() == 2


@pytest.mark.parametrize("method", ["cotasp", "hat", "packnet", "single-task"])
def test_tasks_not_yet_begun_can_be_scored(tmp_path, method):
    run = probe_run(tmp_path, "run", method, **{"evaluation.all_tasks": True})
    assert run.evaluations.query("training_position == 1 and position == 2")["mean_return"].notna().sum() == 4
    if method in ("cotasp", "hat"):
        assert run.masks[1].sum(-1).tolist() == [len(layer.bias) for layer in run.policy(2).network.layers[:-1]]


def test_success_at_any_step_and_at_the_last():
    episodes = [
        Episode(None, None, np.ones(3), np.array(flags), False, 3)
        for flags in ([0, 1, 0], [0, 0, 1], [0, 0, 0], [0, 0, 0])
    ]
    assert score(episodes)[:4] == (4, 0.5, 0.25, 3)


def test_a_task_with_no_success_flag_is_scored_by_return(tmp_path, cli):
    run = probe_run(tmp_path, "run", "finetune", tasks=("Endless",))
    assert run.evaluations["success_any"].isna().all()
    assert ", by return  1  5.00" in cli("report", run.folder)[1]


@pytest.mark.parametrize("reset", [True, False])
def test_the_protocol_decides_what_a_switch_resets(tmp_path, reset):
    options = {f"protocol.reset_{part}": reset for part in ("critic", "optimizer", "buffer", "temperature")}
    plan = ssde.Config("finetune", probe_sequence(tmp_path, "Follow", "Oppose"), "smoke", 0, options).resolve()
    trainer = Trainer(plan, PolicyStore(tmp_path))
    while trainer.clock.task == 0:
        trainer.advance()
    before = trainer.agent
    trainer.advance()  # a warm-up episode, so no update
    after = trainer.agent
    kept = [
        np.array_equal(after.critics.params[0].trunk[0].weight, before.critics.params[0].trunk[0].weight),
        after.actor.adam.count > 0,
        len(trainer.buffer) > 10,
        after.log_temperatures.params[1] == before.log_temperatures.params[0],
    ]
    assert kept == [not reset] * 4
    assert jax.tree.all(jax.tree.map(np.array_equal, before.actor.params, after.actor.params))


@pytest.mark.parametrize("method", ["ssde", "single-task", "l2", "clonex"])
def test_a_run_compiles_its_update_once(tmp_path, method):
    compiles = []

    def listen(event, seconds, fun_name="", **_):
        compiles.extend([fun_name] if event.endswith("backend_compile_duration") and "update" in fun_name else [])

    jitted_update(ssde.Config(preset="smoke").resolve().sac).clear_cache()
    jax.monitoring.register_event_duration_secs_listener(listen)
    try:
        probe_run(tmp_path, "run", method, tasks=("Follow", "Oppose", "Follow", "Oppose"))
    finally:
        jax.monitoring.unregister_event_duration_listener(listen)
    assert len(compiles) == 1


def test_the_paper_preset_trains_at_table_5_s_sizes(tmp_path):
    (tmp_path / "one.yaml").write_text("reward_version: v1\ntasks: [window-close]")
    options = {"steps_per_task": 280, "evaluation.episodes": 1, "evaluation.final_episodes": 1}
    options["sac.updates_per_decision"] = 1 / 8  # each takes up to a second
    run = ssde.run(ssde.Config("ssde", tmp_path / "one.yaml", "paper", 0, options), tmp_path / "run")
    state = checkpoint.load(run.folder / "checkpoint.npz")
    assert [w.shape for w in state["method"]["weights"]] == [(12, 1024), *[(1024, 1024)] * 3, (1024, 8)]
    assert [[layer.weight.shape[1] for layer in c.trunk] for c in state["agent"].critics.params] == [[256] * 4] * 2
    assert state["agent"].critics.adam.count == 10


def test_quick_learns_a_task_under_v1_rewards(tmp_path):
    # Another CPU's rounding acts as another seed. Not handle-press-side: on some seeds its v1 return stays high
    # while its success falls.
    (tmp_path / "one.yaml").write_text("reward_version: v1\ntasks: [window-close]")
    run = ssde.run(ssde.Config("ssde", tmp_path / "one.yaml", "quick", 0, {"eval_every": 10**6}), tmp_path / "run")
    assert run.evaluations["success_any"].iloc[-1] >= 0.8
    assert run.evaluations["mean_return"].iloc[-1] > 100_000


def test_tensorboard_logs_what_the_record_holds(tmp_path):
    config = ssde.Config("ssde", probe_sequence(tmp_path, "Follow"), "smoke", 0, {"steps_per_task": 200})
    logged, plain = ssde.run(config, tmp_path / "logged", tensorboard=True), ssde.run(config, tmp_path / "plain")
    events = b"".join(path.read_bytes() for path in (logged.folder / "tensorboard").iterdir())
    assert all(
        tag in events for tag in (b"success/1-", b"critic_loss", b"actor_loss", b"temperature", b"dormant_share")
    )
    assert outcome(logged.folder) == outcome(plain.folder)


def test_a_success_within_a_held_action_counts_in_any_environment(tmp_path):
    run = probe_run(tmp_path, "run", "finetune", tasks=("Blink",), **{"protocol.action_repeat": 4})
    assert run.evaluations[["success_any", "success_last"]].drop_duplicates().to_numpy().tolist() == [[1, 0]]


@pytest.mark.parametrize("method", ["single-task", "ssde"])
def test_a_frozen_policy_plays_every_later_task(tmp_path, method):
    tasks = "Follow", "Oppose", "Follow"
    whole, frozen = (
        probe_run(tmp_path, "whole", method, tasks=tasks),
        probe_run(tmp_path, "frozen", method, tasks=tasks, **{"protocol.freeze_after": 1}),
    )
    assert (
        {frozen.policy(position).digest for position in (1, 2, 3)}
        == {whole.policy(1).digest}
        != {whole.policy(2).digest}
    )
    assert frozen.evaluations.tail(3)[["step", "position"]].to_numpy().tolist() == [[600, 1], [600, 2], [600, 3]]
    with pytest.raises(ssde.UserError, match="freeze_after=3"):
        probe_run(tmp_path, "never", method, tasks=tasks, **{"protocol.freeze_after": 3})


def test_a_run_stores_its_masks_and_dormant_scores(smoke_run, tmp_path):
    widths = [[len(layer.bias) for layer in smoke_run.policy(position).network.layers[:-1]] for position in (1, 2, 3)]
    assert smoke_run.masks.shape == (3, 2, 48) and smoke_run.masks.sum(-1).tolist() == widths
    scores = smoke_run.dormant_scores(2)
    assert list(map(len, scores)) == widths[1] and np.allclose([each.mean() for each in scores], 1)
    plain = probe_run(tmp_path, "run", "finetune", tasks=("Follow",))
    assert [each.shape for each in plain.dormant_scores(1)] == [(16,), (16,)]
    for missing, message in ((lambda: plain.masks, "no masks"), (lambda: plain.dormant_scores(2), "position 2")):
        with pytest.raises(ssde.UserError, match=message):
            missing()
