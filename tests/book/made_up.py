"""A whole results folder of made-up records, in which SSDE is plainly the best."""

import numpy as np

from ssde.records.policy import PolicyStore
from tests.helpers import write_record

SUCCESS = {"ssde": 0.9, "single-task": 0.6}
SECONDS = {"ssde": 1.0, "cotasp": 3.0, "packnet": 40.0}


def write_job(root, job, policy=None):
    plan, rng = job.plan, np.random.default_rng(job.plan.seed)
    top = (SUCCESS.get(plan.method, 0.4) - 0.2 * bool(plan.changes)) * rng.uniform(0.95, 1, len(plan.sequence.tasks))
    diagnostics = [
        [position * plan.steps_per_task, position, name, value]
        for position in range(1, len(top) + 1)
        for name, value in {
            "mean_drift": 0.0,
            "std_drift": 0.0,
            "parameter_count": 1000.0 * len(plan.method),
            "stored_transitions": 0.0,
            "free_weights": 500.0 / position,
            "utilization": position * (0.05 if plan.method == "ssde" else 0.02),
            "allocation_seconds": SECONDS.get(plan.method, 0.0),
            "coding_seconds": 1.0,
            "dictionary_seconds": 2.0,
        }.items()
    ]
    about = plan.method, plan.seed, plan.sequence.name, plan.preset, plan.changes
    run = write_record(root / job.folder, [[0.0, end / 2, end, end] for end in top], None, *about, diagnostics)
    if policy is not None:
        PolicyStore(run.folder).save(5, {5: policy})
    return run
