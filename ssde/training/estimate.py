"""What a run will cost, from a few seconds' measurement on this machine."""

import math
import time
from typing import NamedTuple

import jax
import numpy as np

from ssde.config.run_settings import RunSettings
from ssde.config.schema import Section
from ssde.config.settings import is_shared
from ssde.methods.single_task import SingleTask
from ssde.plan import Cost, Memo
from ssde.sac.learning import learn, new_agent, updates_per_dispatch
from ssde.tasks.envs import find_benchmark
from ssde.training.fixed_data import made_up_buffer
from ssde.training.loop import make_spec


class _Rates(NamedTuple):
    step_seconds: float
    episode_steps: float
    update_seconds: float
    compile_seconds: float
    policy_bytes: int
    agent_bytes: int
    transition_bytes: int


def estimate(plan: RunSettings, memo: Memo) -> Cost:
    """Plain SAC is timed once for each sequence and shared setting. A method's own work is not counted."""
    key = "rates", plan.sequence, plan.preset, *(item for item in plan.changes.items() if is_shared(item[0]))
    if key not in memo:
        memo[key] = _measure(plan)
    return _cost(plan, memo[key])


def _cost(plan: RunSettings, rates: _Rates) -> Cost:
    tasks, repeat = len(plan.sequence.tasks), plan.protocol.action_repeat
    policies = tasks if plan.method_class.never_forgets else tasks * (tasks + 1) // 2
    points = sum((plan.budget(task) - 1) // plan.eval_every for task in range(tasks))
    points *= tasks if plan.evaluation.all_tasks else 1
    episodes = points * plan.evaluation.episodes + policies * plan.evaluation.final_episodes
    learning = plan.total_steps - sum(map(plan.warmup, range(tasks)))
    seconds = (
        (plan.total_steps + episodes * rates.episode_steps) * rates.step_seconds
        + learning / repeat * plan.sac.updates_per_decision * rates.update_seconds
        + rates.compile_seconds
    )
    full_actor = (plan.sac.sparse_width / plan.sac.dense_width) ** 2 if plan.method_class.sparse else 0
    held = max(map(plan.budget, range(tasks))) if plan.protocol.reset_buffer else plan.total_steps
    buffer = min(held / repeat, plan.sac.buffer_size) * rates.transition_bytes
    return Cost(seconds, (policies + full_actor) * rates.policy_bytes + rates.agent_bytes, buffer)


def _measure(plan: RunSettings) -> _Rates:
    spec, rng = make_spec(plan), np.random.default_rng(0)
    tasks = list({task.env: index for index, task in enumerate(plan.sequence.tasks)}.values())[:10]
    benchmark, seconds, steps, episode_steps = find_benchmark(plan.sequence.benchmark), 0.0, 0, 0
    collector = benchmark.collector(plan.sequence.envs, plan.protocol, plan.sac)
    for task in tasks:
        collector.collect(task, [], rng, 1)  # builds the simulator, or compiles it
        start = time.process_time()
        episodes = collector.collect(task, [], rng, math.inf)
        seconds, steps = seconds + time.process_time() - start, steps + sum(episode.steps for episode in episodes)
        episode_steps += benchmark.episode_steps or episodes[0].steps

    method = SingleTask(spec=spec, options=Section())
    agent, buffer = new_agent(method, rng), made_up_buffer(spec, 0)
    start = time.perf_counter()
    learn(agent, method, buffer, 0, rng, 1, 0.0)
    compiled, dispatches = time.perf_counter(), 0
    while time.perf_counter() - compiled < 1:
        learn(agent, method, buffer, 0, rng, 1, 0.0)
        dispatches += 1
    update_seconds = (time.perf_counter() - compiled) / dispatches / updates_per_dispatch(method)
    sizes = (
        sum(leaf.nbytes for leaf in jax.tree.leaves(part)) for part in (agent.actor.params, agent, buffer.latest(1))
    )
    return _Rates(seconds / steps, episode_steps / len(tasks), update_seconds, compiled - start, *sizes)
