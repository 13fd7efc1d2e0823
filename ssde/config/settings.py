"""Every setting that the methods share. The defaults are the `paper` preset on Meta-World."""

import math
from typing import Literal

from pydantic import Field

from ssde.config.schema import Section

MAX_STEPS = 10**9
MAX_SEED = 2**32 - 1


class Sac(Section):
    """The learner. Where the paper's Table 5 is silent, the defaults follow the authors' release."""

    actor_layers: int = Field(4, ge=1, le=16)
    """Hidden layers of the actor."""
    sparse_width: int = Field(1024, ge=16, le=4096)
    """Units a layer for methods that give each task a part of the actor."""
    dense_width: int = Field(256, ge=2, le=4096)
    """Units a layer for the other methods."""
    critics: int = Field(2, ge=1, le=10)
    """Number of critics."""
    critic_layers: int = Field(4, ge=1, le=16)
    """Hidden layers of a critic, each with layer norm."""
    critic_width: int = Field(256, ge=2, le=4096)
    """Units a layer of a critic."""
    critic_reduce: Literal["min", "mean"] = "min"
    """How the critics' values are combined."""
    batch_size: int = Field(256, ge=2, le=8192)
    """Transitions an update."""
    learning_rate: float = Field(3e-4, gt=0, le=1)
    """Adam's step size."""
    final_learning_rate: float = Field(1.0, ge=0, le=1)
    """Share of the step size left at a task's end. It falls linearly over the task's last third."""
    discount: float = Field(0.99, ge=0, lt=1)
    """Discount a decision."""
    n_step: int = Field(1, ge=1, le=50)
    """Rewards summed before the critic's own estimate takes over."""
    target_rate: float = Field(0.005, gt=0, le=1)
    """How fast the target critics follow."""
    entropy_per_action: float = Field(-0.5, ge=-10, le=0.69)
    """Target entropy for each action dimension (Meta-World has four)."""
    initial_temperature: float = Field(math.e, gt=0, le=100)
    """Weight of the entropy when a task begins."""
    reward_scale: float = Field(0.005, gt=0, le=1e6)
    """Factor on the rewards that the learner sees."""
    log_rewards: bool = False
    """Learn from sign(r) log(1 + |r|), taken before the factor."""
    buffer_size: int = Field(1_000_000, ge=2, le=20_000_000)
    """Transitions kept for replay."""
    updates_per_decision: float = Field(1.0, gt=0, le=64)
    """Critic updates for each decision."""
    actor_every: int = Field(1, ge=1, le=16)
    """Critic updates for each update of the actor and the temperature."""
    precision: Literal["float32", "bfloat16"] = "float32"
    """Of an update's products between hidden layers. Weights stay in float32, and so does acting."""
    actor_norm: bool = True
    """The actor's first layer is normalised over its active units, then goes through tanh."""
    double_tanh: bool = True
    """The action mean has a tanh of its own, which keeps mean actions within 0.762."""
    mean_bias: bool = False
    """The action mean has a bias."""
    std_range: Literal["narrow", "wide"] = "narrow"
    """The action's standard deviation lies in 0.127 to 2.127 (narrow) or 0.018 to 2.718 (wide)."""
    average_tails: bool = True
    """Actions beyond 0.999 get the average density of their tail."""


class Protocol(Section):
    """How episodes are collected, and what starts afresh when the task changes."""

    action_repeat: int = Field(1, ge=1, le=20)
    """Simulator steps that an action is held for."""
    features: Literal["raw", "relative", "scaled"] = "raw"
    """What the networks see: the observation, its differences (Meta-World), or it at about unit size (Brax)."""
    envs: int = Field(128, ge=1, le=4096)
    """Environments that are stepped at once (Brax only)."""
    stretch: int = Field(10, ge=1, le=1000)
    """Decisions that each environment takes between two rounds of updates (Brax only)."""
    warmup: float = Field(0.01, ge=0, lt=1)
    """Share of a task's steps collected before learning starts; never less than one batch."""
    reset_critic: bool = True
    """Each task gets new critics."""
    reset_optimizer: bool = True
    """Each task starts with no Adam state."""
    reset_buffer: bool = True
    """Each task starts with an empty replay buffer."""
    reset_temperature: bool = True
    """Each task starts at the initial temperature."""
    permute: bool = False
    """Each seed takes the tasks in an order of its own."""
    freeze_after: int | None = Field(None, ge=1)
    """A control: learning stops when this position ends, and its policy is used for all the later tasks."""


class Evaluation(Section):
    """How policies are evaluated."""

    episodes: int = Field(10, ge=1, le=10_000)
    """Episodes for a point of the learning curve."""
    final_episodes: int = Field(50, ge=1, le=10_000)
    """Episodes for each task when a task ends."""
    sampled: bool = False
    """Sample actions instead of taking their mean."""
    all_tasks: bool = False
    """Evaluate every task before the first step and at every point, those not yet begun included."""


class Budget(Section):
    """The top-level keys. A step is always one control step of the simulator."""

    steps_per_task: int = Field(1_000_000, ge=1, le=MAX_STEPS)
    """Steps for each task that does not name its own."""
    eval_every: int = Field(50_000, ge=1, le=MAX_STEPS)
    """Steps between points of the learning curve. Unless set, it scales with steps_per_task."""


SECTIONS: dict[str, type[Section]] = {"sac": Sac, "protocol": Protocol, "evaluation": Evaluation}


def is_shared(option: str) -> bool:
    """Whether a dotted option is one that all methods have, not a method's own."""
    return option in Budget.model_fields or option.partition(".")[0] in SECTIONS
