"""The presets: how each differs from `paper`, whose values are the defaults in `settings.py`.

A benchmark may replace some of them. The stored results depend on these values. A change here makes them stale.
"""

from typing import Any

from ssde.errors import unknown

Values = dict[str, Any]

_LEAN: Values = {
    "sac.actor_layers": 2,
    "sac.sparse_width": 384,
    "sac.dense_width": 128,
    "sac.critics": 1,
    "sac.critic_layers": 2,
    "sac.critic_width": 128,
    "sac.batch_size": 128,
    "sac.learning_rate": 2e-3,
    "sac.final_learning_rate": 0.1,
    "sac.discount": 0.96,
    "sac.n_step": 3,
    "sac.target_rate": 0.02,
    "sac.entropy_per_action": 0.0,
    "sac.initial_temperature": 0.02,
    "sac.reward_scale": 0.1,
    "sac.updates_per_decision": 1.0,
    "sac.actor_every": 2,
    "sac.double_tanh": False,
    "sac.mean_bias": True,
    "sac.std_range": "wide",
    "sac.average_tails": False,
    "protocol.action_repeat": 4,
    "protocol.features": "relative",
    "evaluation.final_episodes": 20,
}

_LAPTOP: Values = _LEAN | {
    "steps_per_task": 160_000,
    "eval_every": 8_000,
    "sac.discount": 0.9,
    "protocol.warmup": 0.03,
    "evaluation.final_episodes": 50,
}

_MATCHED: Values = _LAPTOP | {"evaluation.episodes": 5, "evaluation.final_episodes": 30}

PRESETS: dict[str, Values] = {
    "smoke": _LEAN
    | {
        "steps_per_task": 1_000,
        "eval_every": 400,
        "sac.sparse_width": 48,
        "sac.dense_width": 16,
        "sac.critic_layers": 1,
        "sac.critic_width": 16,
        "sac.batch_size": 16,
        "protocol.warmup": 0.2,
        "evaluation.episodes": 1,
        "evaluation.final_episodes": 2,
    },
    "quick": _LEAN | {"steps_per_task": 24_000, "eval_every": 1_200, "protocol.warmup": 0.05, "evaluation.episodes": 5},
    "matched": _MATCHED | {"steps_per_task": 104_000, "eval_every": 5_200},
    "laptop": _LAPTOP,
    "full": _MATCHED | {"steps_per_task": 1_000_000, "eval_every": 50_000},
    "paper": {"steps_per_task": 1_000_000, "eval_every": 50_000},
}

_SEARCHED: Values = {"l2.coefficient": 0.1, "ewc.coefficient": 1e4, "vcl.coefficient": 1e-5, "clonex.coefficient": 0.01}
METHOD_OPTIONS: dict[str, Values] = {"matched": _SEARCHED, "full": _SEARCHED}
"""Where a preset replaces a method's default: the winners of `experiments/coefficients_matched.yaml`."""

PURPOSES = {
    "smoke": "tests; seconds a run, and never a result",
    "quick": "a first run; about half a minute a task",
    "matched": "comparing methods: stopped where CW10-v1 is as hard for our learner as it was for Continual World's",
    "laptop": "the best success within half an hour of one core for CW10",
    "full": "matched's learner with the paper's million steps a task",
    "paper": "the paper's Table 5; for a GPU or a cluster",
}


def find_preset(name: str) -> str:
    """A preset's name as the package spells it."""
    if (key := str(name).strip().lower()) not in PRESETS:
        raise unknown("preset", name, PRESETS)
    return key
