"""The time of one SAC update."""

import time
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import jax
import numpy as np

from ssde.bench.masked import MaskedSsde
from ssde.bench.timing import CPU_TURNS, in_turns
from ssde.methods.base import NO_KEY
from ssde.records.provenance import cpu_has_bfloat16
from ssde.sac.agent import Agent
from ssde.sac.hooks import Hooks, Spec
from ssde.sac.update import ROUNDS, draw, jitted_update
from ssde.training.fixed_data import start_of_task
from ssde.training.plan import Config

MATMUL_SHAPES = ((256, 256, 256), (256, 352, 352), (512, 512, 512), (1024, 1024, 1024))


def needed_flops(spec: Spec, actor_widths: list[int]) -> int:
    """The multiplications and additions in an update's matrix products, with no padding and nothing unused."""
    sac = spec.sac

    def sizes(widths: list[int]) -> list[int]:
        return [a * b for a, b in pairwise(widths)]

    actor = sizes([spec.inputs, *actor_widths, 2 * spec.actions])
    critic = sizes([spec.inputs + spec.actions, *[sac.critic_width] * sac.critic_layers, 1])
    # Learning takes a forward pass, the weights' gradients, and the inputs' gradients in all layers but the first.
    critic_step = sum(actor) + sac.critics * (sum(critic) + 2 * sum(critic) + sum(critic[1:]))
    to_the_action = sum(critic) + sum(critic[1:]) + spec.actions * sac.critic_width
    actor_step = 2 * sum(actor) + sum(actor[1:]) + sac.critics * to_the_action
    return 2 * sac.batch_size * (critic_step + actor_step // sac.actor_every)


def measure_updates(preset: str = "paper", turns: int = CPU_TURNS) -> dict[str, Any]:
    """The gathered network against the masked full one, both against plain matrix products, and two widths."""
    plan = Config("ssde", "cw3", preset).resolve()
    method, agent, buffer = start_of_task(plan, task=2)
    cases: dict[str, tuple[Hooks, Agent]] = {
        "compact": (method, agent),
        "masked": (MaskedSsde.of(method, 2), agent.with_actor(method.full(2))),
    }
    work: dict[str, Callable[[], object]] = {}
    narrow = Config("ssde", "cw3", preset, options={"sac.sparse_width": max(16, plan.sac.sparse_width // 4)})
    cases["narrow"] = start_of_task(narrow.resolve(), task=2)[:2]
    lowered = Config("ssde", "cw3", preset, options={"sac.precision": "bfloat16"})
    cases["bfloat16"] = start_of_task(lowered.resolve(), task=2)[:2]
    draws, compile_seconds = draw(method, buffer, 2, np.random.default_rng(0)), {}
    for name, (hooks, state) in cases.items():
        arguments, start = (
            jax.device_put((state, hooks, draws, np.float32(plan.sac.learning_rate), np.int32(ROUNDS))),
            time.process_time(),
        )
        work[name] = _call(jitted_update(hooks.spec.sac).lower(*arguments).compile(), *arguments)
        compile_seconds[name] = time.process_time() - start
        x = buffer.latest(plan.sac.batch_size).observation
        infer = jax.jit(lambda hooks, params, x: hooks.distribution(params, x, 0, NO_KEY))
        work[f"infer {name}"] = _call(infer, arguments[1], arguments[0].actor.params, jax.device_put(x))
    products = {f"matmul {shape}": _products(*shape) for shape in MATMUL_SHAPES}
    seconds = in_turns(work | {name: function for name, (function, _) in products.items()}, turns)

    each = {name: seconds[name] / (ROUNDS * plan.sac.actor_every) for name in cases}
    peak = max(flops / seconds[name] for name, (_, flops) in products.items())
    flops = needed_flops(method.spec, method.units[2].sum(axis=1).tolist())
    return {
        "compact_over_dense": each["masked"] / each["compact"],
        "share_of_matmul_peak": flops / each["compact"] / peak,
        "bfloat16_over_float32": each["compact"] / each["bfloat16"],
        "has_bfloat16": cpu_has_bfloat16(),
        "update_wide_over_narrow": each["compact"] / each["narrow"],
        "inference_wide_over_narrow": seconds["infer compact"] / seconds["infer narrow"],
        "update_seconds": each,
        "inference_seconds": {name: seconds[f"infer {name}"] for name in cases},
        "compile_seconds": compile_seconds,
        "update_gflop": flops / 1e9,
        "matmul_gflops": peak / 1e9,
    }


def matmul_rate() -> float:
    """The most operations a second that XLA reaches on any of the shapes."""
    products = [_products(*shape) for shape in MATMUL_SHAPES]
    return max(flops / in_turns({"": function}, CPU_TURNS)[""] for function, flops in products)


def _call(function: Callable, *arguments: Any) -> Callable[[], object]:
    """A call that waits for its result, and has been made once already."""

    def call() -> object:
        return jax.block_until_ready(function(*arguments))

    call()
    return call


def _products(rows: int, inner: int, columns: int) -> tuple[Callable[[], object], int]:
    """A chain of about 4 GFLOP of products, with its exact count."""
    count = max(1, round(2e9 / (rows * inner * columns)))
    rng = np.random.default_rng(0)
    x, weight = rng.standard_normal((rows, inner), np.float32), rng.standard_normal((inner, columns), np.float32)
    chain = jax.jit(lambda x, w: jax.lax.fori_loop(0, count, lambda _, y: y @ w, x))
    return _call(chain, *jax.device_put((x, weight / inner**0.5))), 2 * count * rows * inner * columns
