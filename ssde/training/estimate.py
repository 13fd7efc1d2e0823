"""What a run will cost: its memory from its sizes, and its time from a few seconds' measurement on this machine."""

import math
import time
from dataclasses import replace
from typing import NamedTuple

import jax
import numpy as np

from ssde.config.run_settings import RunSettings
from ssde.config.settings import is_shared
from ssde.methods.base import NO_KEY
from ssde.nn.policy import Policy
from ssde.plan import Cost, Memo
from ssde.sac.learning import learn, updates_per_dispatch
from ssde.sac.update import DRAWS
from ssde.tasks.envs import find_benchmark, sizes
from ssde.training.fixed_data import start_of_task
from ssde.training.loop import make_spec

PROCESS_BYTES = 750e6
"""Python, JAX and a simulator, as the book's smallest runs measure them."""
COPIES = 12
"""Of each trained weight: Adam's moments, gradients, target critics, and the same on the host and in a checkpoint."""


class _Simulator(NamedTuple):
    step_seconds: float
    evaluation_seconds: float
    """For one episode."""
    start_seconds: float


class _Learner(NamedTuple):
    update_seconds: float
    decision_seconds: float
    """For choosing one action."""
    start_seconds: float
    policy: Policy
    checkpoint_bytes: int


def memory_bytes(plan: RunSettings) -> float:
    """It builds nothing, so that it can refuse at once."""
    sac, spec = plan.sac, make_spec(plan)
    width = sac.sparse_width if plan.method_class.sparse else sac.dense_width
    actor = spec.inputs * width + (sac.actor_layers - 1) * width**2
    critics = sac.critics * sac.critic_width * (spec.inputs + (sac.critic_layers - 1) * sac.critic_width)
    units = sac.actor_layers * width + sac.critics * sac.critic_layers * sac.critic_width
    return PROCESS_BYTES + 4 * (COPIES * (actor + critics) + 4 * sac.batch_size * units) + _buffer_bytes(plan)


def _buffer_bytes(plan: RunSettings) -> float:
    spec = make_spec(plan)
    held = max(map(plan.budget, range(spec.tasks))) if plan.protocol.reset_buffer else plan.total_steps
    return min(held / plan.protocol.action_repeat, plan.sac.buffer_size) * 4 * (2 * spec.inputs + spec.actions + 3)


def estimate(plan: RunSettings, memo: Memo) -> Cost:
    """Each method's update is timed, and each sequence's simulator. Work at a task switch is left out."""
    shared = plan.sequence.name, plan.preset, *(item for item in plan.changes.items() if is_shared(item[0]))
    if (key := (plan.method_class, *shared)) not in memo:
        memo[key] = _time_learner(plan)
    learner: _Learner = memo[key]
    if shared not in memo:
        memo[shared] = _time_simulator(plan, learner)
    simulator: _Simulator = memo[shared]

    tasks, repeat = len(plan.sequence.tasks), plan.protocol.action_repeat
    policies = tasks if plan.method_class.never_forgets else tasks * (tasks + 1) // 2
    policies = tasks**2 if plan.method_class.interleaved else policies
    points = sum((plan.budget(task) - 1) // plan.eval_every for task in range(tasks))
    if plan.evaluation.all_tasks:
        points, policies = points * (tasks + 1) // 2 if plan.method_class.never_forgets else points * tasks, tasks**2
    episodes = points * plan.evaluation.episodes + policies * plan.evaluation.final_episodes
    updates = (plan.total_steps - sum(map(plan.warmup, range(tasks)))) / repeat * plan.sac.updates_per_decision
    seconds = (
        plan.total_steps * (simulator.step_seconds + learner.decision_seconds / repeat)
        + episodes * simulator.evaluation_seconds
        + updates * learner.update_seconds
        + learner.start_seconds
        + simulator.start_seconds
    )
    policy_bytes = sum(leaf.nbytes for leaf in jax.tree.leaves(learner.policy.network))
    return Cost(
        seconds, policies * policy_bytes + learner.checkpoint_bytes, 2 * _buffer_bytes(plan), memory_bytes(plan)
    )


def _time_learner(plan: RunSettings) -> _Learner:
    """In the second task, where a method's extra terms are at work. The first is cut short, and not trained."""
    two = tuple(task.model_copy(update={"steps": None}) for task in plan.sequence.tasks[:2])
    short = replace(plan, sequence=replace(plan.sequence, tasks=two), steps_per_task=100)
    start, task, rng = time.process_time(), len(two) - 1, np.random.default_rng(0)
    method, agent, buffer = start_of_task(short, task)
    hooks = jax.device_put(method.for_updates())
    learn(agent, hooks, buffer, task, rng, 1, 0.0)
    compiled, dispatches = time.process_time(), 0
    while time.process_time() - compiled < 0.2:
        learn(agent, hooks, buffer, task, rng, DRAWS, 0.0)
        dispatches += DRAWS
    update_seconds = (time.process_time() - compiled) / dispatches / updates_per_dispatch(method)

    params, before = agent.actor.params, 0.0
    for _ in range(21 * method.random_weights):  # the first compiles
        jax.device_get(method.network(params, task, NO_KEY))
        before = before or time.process_time()
    decision_seconds = before and (time.process_time() - before) / 20
    network = jax.tree.map(np.asarray, method.policy(params, task))
    policy = Policy(network, method.spec.form, plan.protocol.features, sizes(plan.sequence).observation)
    stored = sum(np.asarray(leaf).nbytes for leaf in jax.tree.leaves((method, agent)))
    return _Learner(update_seconds, decision_seconds, compiled - start, policy, stored)


def _time_simulator(plan: RunSettings, learner: _Learner) -> _Simulator:
    tasks = list({task.env: index for index, task in enumerate(plan.sequence.tasks)}.values())[:10]
    benchmark = find_benchmark(plan.sequence.benchmark)
    collector = benchmark.collector(plan.sequence.envs, plan.protocol, plan.sac)
    rng, seconds, steps = np.random.default_rng(0), np.zeros(3), 0
    episodes = min(plan.evaluation.episodes, plan.protocol.envs if benchmark.batched else 1)
    for task in tasks:
        marks = [time.process_time()]
        collector.collect(task, [learner.policy], rng, 1)  # builds the simulator, or compiles it
        marks.append(time.process_time())
        while time.process_time() - marks[-1] < 0.05:
            steps += sum(episode.steps for episode in collector.collect(task, [learner.policy], rng, math.inf))
        marks.append(time.process_time())
        collector.evaluate(task, learner.policy, 0, episodes, sampled=True)
        seconds += np.diff([*marks, time.process_time()])
    return _Simulator(seconds[1] / steps, seconds[2] / len(tasks) / episodes, seconds[0])
