"""Making an agent, and running its updates from the host."""

import math

import jax
import numpy as np

from ssde.config.settings import Sac
from ssde.sac.agent import Agent, TrainState
from ssde.sac.hooks import Hooks
from ssde.sac.replay import Buffer
from ssde.sac.update import ROUNDS, Losses, draw, jitted_update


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
    """Run `dispatches` (at least one) calls of `update`, and return their mean losses."""
    each, update = [], jitted_update(hooks.spec.sac)
    for _ in range(dispatches):
        agent, losses = update(agent, hooks, draw(hooks, buffer, task, rng), np.float32(rate))
        each.append(losses)  # reading them here would make the host wait for each dispatch
    return jax.device_get(agent), Losses(*np.mean([list(map(np.asarray, row)) for row in each], axis=0).tolist())
