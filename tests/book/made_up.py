"""A whole results folder of made-up records, in which SSDE is plainly the best."""

import numpy as np

import ssde
from ssde.book.stick_pull import STATES
from ssde.records.policy import PolicyStore
from ssde.records.writer import RecordWriter
from tests.helpers import write_record

SUCCESS = {"ssde": 0.9, "ssde-released": 0.9, "grapa": 0.9, "single-task": 0.6}
SECONDS = {"ssde": 1.0, "ssde-released": 1.0, "cotasp": 3.0, "packnet": 40.0}
OTHER_DIAGNOSTICS = (
    *("parameter_count", "speed", "random_speed", "random_return", "anchors", "rewired_share"),
    *("free_share", "reused_share", "tried_rate", "pruning_rate", "base_accuracy", "separability", "complexity"),
)


def write_table_run(folder, plan, own, final, diagnostics=None, before=0.0):
    """A run that scores every task at each task's end, with the same figure as success and as return.

    A task not yet begun scores 0 at the start, and then `before`. Only images have a success flag.
    """
    config, rows = plan.record(), []
    names, budget = [task["env"] for task in config["tasks"]], config["tasks"][0]["steps"]
    for ended in range(len(names) + 1):
        for task, name in enumerate(names):
            value = (final if ended == len(names) else own)[task] if task < ended else before * bool(ended)
            success = value if config["benchmark"] == "images" else np.nan
            rows.append([ended * budget, max(ended, 1), task + 1, name, 10, success, success, value])
    made_up = {"packages": {}, "hardware": {"cpu": "made up", "cores": 1, "device": "cpu"}}
    writer = RecordWriter(folder, config, made_up, None)
    logged = [[0, i + 1, name, value] for name, values in (diagnostics or {}).items() for i, value in enumerate(values)]
    writer.publish({"evaluations": rows, "diagnostics": logged}, budget * len(names), len(names))
    writer.write("finished")
    return ssde.load_run(folder)


def write_job(root, job, policy=None):
    plan, rng = job.plan, np.random.default_rng(job.plan.seed)
    if not plan.record()["benchmark"].startswith(("metaworld", "continual-world")):
        noise = rng.uniform(0.95, 1, len(plan.sequence.tasks))
        top = noise * SUCCESS.get(plan.method, 0.4) * (1 if job.config.command == "grapa" else 1000)
        logged = dict.fromkeys(OTHER_DIAGNOSTICS, noise) | {"logit_drift": 0 * noise}
        return write_table_run(root / job.folder, plan, top, top, logged, before=top[0] / 10)
    top = (SUCCESS.get(plan.method, 0.4) - 0.2 * bool(plan.changes)) * rng.uniform(0.95, 1, len(plan.sequence.tasks))
    diagnostics = [
        [position * plan.steps_per_task, position, name, value]
        for position in range(1, len(top) + 1)
        for name, value in {
            "mean_drift": 0.0,
            "std_drift": 0.0,
            "parameter_count": len(plan.method) * (plan.sac.sparse_width + plan.sac.dense_width) ** 2 / 4,
            "stored_transitions": 0.0,
            "dormant_share": 0.3,
            "free_weights": 500.0 / position,
            "utilization": position * (0.05 if plan.method.startswith("ssde") else 0.02),
            "allocation_seconds": SECONDS.get(plan.method, 0.0),
            "update_seconds": 10.0,
            "coding_seconds": 1.0,
            "dictionary_seconds": 2.0,
        }.items()
    ]
    about = plan.method, plan.seed, job.config.sequence, plan.preset, plan.changes
    run = write_record(root / job.folder, [[0.0, end / 2, end, end] for end in top], None, *about, diagnostics)
    if policy is not None:
        PolicyStore(run.folder).save(5, {5: policy})
        if plan.sequence.name != "cw10":  # the policy cannot act on these observations
            np.savez(run.folder / STATES, observations=rng.uniform(-1, 1, (20, policy.observation_size)))
    return run
