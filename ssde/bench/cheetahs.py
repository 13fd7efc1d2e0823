"""The time of collecting Brax data, against a bare scan of Brax's own step."""

import copy
import math
from collections.abc import Callable
from typing import Any

import jax
import numpy as np

from ssde.bench.timing import in_turns
from ssde.nn.policy import Policy
from ssde.tasks.cheetah_tasks import ACTIONS, EPISODE_STEPS, OBSERVATIONS, Brax
from ssde.training.fixed_data import start_of_task
from ssde.training.plan import Config


def measure_cheetahs(turns: int = 7) -> dict[str, Any]:
    """At `laptop`: a whole episode of every environment, with SSDE's policy, the reset and the copies to the host.

    The bare scan has the same cheetah. Brax's stock one, whose torso passes through the floor, is timed too.
    """
    (benchmark := Brax()).require()
    from ssde.tasks.cheetah import base_system, stock_env

    plan, rng = Config("ssde", "halfcheetah-robustness", "laptop").resolve(), np.random.default_rng(0)
    protocol, (method, agent, _) = plan.protocol, start_of_task(plan)
    policy = Policy(method.policy(agent.actor.params, 0), method.spec.form, protocol.features, OBSERVATIONS)
    collector, stock = benchmark.collector(plan.sequence.envs, protocol, plan.sac), stock_env()
    start = jax.jit(jax.vmap(stock.reset))(jax.random.split(jax.random.key(0), protocol.envs))
    actions = rng.uniform(-1, 1, (EPISODE_STEPS, protocol.envs, ACTIONS)).astype(np.float32)

    solid = copy.copy(stock)
    solid.sys = base_system()

    def scan_of(env: Any) -> Callable[[], Any]:
        step = jax.vmap(env.step)
        scan = jax.jit(lambda state, actions: jax.lax.scan(lambda now, a: (step(now, a), None), state, actions)[0])
        return lambda: jax.block_until_ready(scan(start, actions))

    work = {
        "ours": lambda: [
            collector.collect(0, [policy], rng, math.inf) for _ in range(EPISODE_STEPS // protocol.stretch)
        ],
        "bare": scan_of(solid),
        "stock": scan_of(stock),
    }
    in_turns(work, 1)  # compiles them
    seconds = {side: time / EPISODE_STEPS / protocol.envs for side, time in in_turns(work, turns).items()}
    return {"collect_over_scan": seconds["ours"] / seconds["bare"], "step_seconds": seconds, "envs": protocol.envs}
