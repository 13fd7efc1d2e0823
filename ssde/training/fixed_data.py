"""A method driven through its hooks on made-up transitions, with no simulator: for timings and tests."""

from typing import Any

import numpy as np

from ssde.config.run_settings import RunSettings
from ssde.methods.base import Context
from ssde.nn.actor import ActorConfig, AnyNetwork, gaussian
from ssde.sac.agent import Agent
from ssde.sac.hooks import Spec
from ssde.sac.learning import new_agent
from ssde.sac.replay import Buffer, n_step_transitions
from ssde.seeds import stream
from ssde.training.loop import make_spec

TRANSITIONS = 500


def _rewards(observations: np.ndarray, actions: np.ndarray, task: int) -> np.ndarray:
    return -np.abs(actions[:, 0] - np.tanh(observations[:, task % observations.shape[1]]))


def made_up_buffer(spec: Spec, task: int) -> Buffer:
    """Random observations and actions, with a reward that depends on both."""
    rng = stream(0, "fixed data", task)
    observations = rng.normal(0.3, 1, (TRANSITIONS + 1, spec.inputs))
    actions = rng.uniform(-1, 1, (TRANSITIONS, spec.actions))
    rewards = _rewards(observations[:-1], actions, task)
    buffer = Buffer(TRANSITIONS, spec.inputs, spec.actions)
    discounting: dict[str, Any] = {"n": spec.sac.n_step, "discount": spec.sac.discount}
    buffer.add(n_step_transitions(observations, actions, rewards, terminated=False, task=task, **discounting))
    return buffer


def context_at(plan: RunSettings, buffer: Buffer, task: int, share: float = 0.0) -> Context:
    """The context of one long episode that has used `share` of the task's budget."""
    step, rng = round(share * plan.budget(task)), stream(plan.seed, "fixed hooks", task)

    def try_out(network: AnyNetwork) -> float:
        observations = buffer.latest(TRANSITIONS).observation
        return float(
            _rewards(observations, np.tanh(gaussian(network, ActorConfig.of(plan.sac), observations)[0]), task).sum()
        )

    return Context(plan, task, step, 0, 0.0, buffer, rng, lambda name, value: None, try_out)


def start_of_task(plan: RunSettings, task: int = 0) -> tuple[Any, Agent, Buffer]:
    """The method and agent as `task` begins, with earlier tasks passed over untrained."""
    spec = make_spec(plan)
    method = plan.method_class.create(spec, plan, stream(plan.seed, "method"))
    agent = new_agent(method, stream(plan.seed, "agent"))
    for index in range(task + 1):
        method, agent = method.begin_task(agent, context_at(plan, made_up_buffer(spec, max(index - 1, 0)), index))
        buffer = made_up_buffer(spec, index)
        if index < task:
            method, agent = method.end_task(agent, context_at(plan, buffer, index, 1))
    return method, agent, buffer if plan.protocol.reset_buffer else _all_tasks(spec, task)


def _all_tasks(spec: Spec, last: int) -> Buffer:
    buffer = Buffer(TRANSITIONS * (last + 1), spec.inputs, spec.actions)
    for task in range(last + 1):
        buffer.add(made_up_buffer(spec, task).latest(TRANSITIONS))
    return buffer
