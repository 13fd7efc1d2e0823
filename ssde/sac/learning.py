"""Making an agent, and running its updates from the host."""

import math

import jax
import numpy as np

from ssde.config.settings import Sac
from ssde.sac.agent import Agent, TrainState
from ssde.sac.hooks import Hooks
from ssde.sac.replay import Buffer
from ssde.sac.update import DRAWS, ROUNDS, Losses, draw, jitted_update


def new_agent(hooks: Hooks, rng: np.random.Generator) -> Agent:
    actor, critics = hooks.new_actor(rng), hooks.new_critics(rng)
    log_temperatures = np.full(hooks.spec.tasks, math.log(hooks.spec.sac.initial_temperature), np.float32)
    return Agent(TrainState.fresh(actor), TrainState.fresh(critics), critics, TrainState.fresh(log_temperatures))


def learning_rate(sac: Sac, done: float) -> float:
    """Adam's step size once the share `done` of the training has passed."""
    return sac.learning_rate * float(np.interp(done, (2 / 3, 1), (1, sac.final_learning_rate)))


def updates_per_dispatch(hooks: Hooks) -> int:
    return ROUNDS * hooks.spec.sac.actor_every


def learn(
    agent: Agent, hooks: Hooks, buffer: Buffer, task: int, rng: np.random.Generator, dispatches: int, rate: float
) -> tuple[Agent, Losses]:
    """Run `dispatches` (at least one) times `ROUNDS` rounds of updates, and return their mean losses."""
    sums, update = [], jitted_update(hooks.spec.sac)
    for done in range(0, dispatches, DRAWS):
        draws = [draw(hooks, buffer, task, rng) for _ in range(min(DRAWS, dispatches - done))]
        padded = jax.tree.map(lambda *each: np.concatenate(each), *draws, *draws[:1] * (DRAWS - len(draws)))
        agent, losses = update(agent, hooks, padded, np.float32(rate), np.int32(ROUNDS * len(draws)))
        sums.append(losses)  # reading them here would make the host wait for each call
    means = np.sum(list(map(np.asarray, sums)), axis=0) / (ROUNDS * dispatches)
    return jax.tree.map(np.asarray, agent), Losses(*means.tolist())
