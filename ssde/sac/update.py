"""SAC's updates, many to a dispatch."""

from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from ssde.config.settings import Sac
from ssde.nn.actor import Array
from ssde.sac import losses
from ssde.sac.agent import Agent
from ssde.sac.hooks import Hooks, Tree
from ssde.sac.losses import Noise
from ssde.sac.replay import Batch, Buffer

ROUNDS = 5
"""Actor updates whose data are drawn together. Updates are counted in such draws."""
DRAWS = 5
"""The most draws in a call of `update`. Fewer are padded, so that nothing recompiles when episodes differ in length."""


class Losses(NamedTuple):
    critic_loss: Array
    actor_loss: Array
    entropy: Array
    temperature: Array


class Draws(NamedTuple):
    """The data for some rounds. Every array starts with the axes (rounds, actor_every)."""

    batches: Batch
    for_critics: Noise
    for_actor: Noise


def update_critics(hooks: Hooks, rate: Array, agent: Agent, draw: tuple[Batch, Noise]) -> tuple[Agent, Array]:
    batch, noise = draw
    batch = hooks.condition(batch, noise.key, for_actor=False)
    temperatures = jnp.exp(agent.log_temperatures.params)
    targets_of = partial(losses.critic_targets, hooks, agent.actor.params, agent.target_critics, temperatures)
    targets = targets_of(batch, noise)
    params = hooks.see_targets(agent.critics.params, targets, batch.task)
    target_critics = hooks.see_targets(agent.target_critics, targets, batch.task)

    def gradient_on(other: Batch) -> Tree:
        return jax.grad(losses.critic_loss)(params, hooks, other, targets_of(other, noise))

    loss, gradient = jax.value_and_grad(losses.critic_loss)(params, hooks, batch, targets)
    critics = agent.critics._replace(params=params).step(hooks.adjust_gradient(gradient, gradient_on, noise.key), rate)
    target_critics = optax.incremental_update(critics.params, target_critics, hooks.spec.sac.target_rate)
    return agent.with_critics(critics, target_critics), loss


def update_actor(hooks: Hooks, rate: Array, agent: Agent, batch: Batch, noise: Noise) -> tuple[Agent, Array, Array]:
    """A step for the actor and the temperature. Returns the loss and the entropy too."""
    batch = hooks.condition(batch, noise.key, for_actor=True)
    loss_and_gradient = partial(
        jax.value_and_grad(losses.actor_loss, has_aux=True),
        *(agent.actor.params, hooks, agent.critics.params, jnp.exp(agent.log_temperatures.params)),
        noise=noise,
    )
    (loss, log_density), gradient = loss_and_gradient(batch)
    gradient = hooks.adjust_gradient(gradient, lambda other: loss_and_gradient(other)[1], noise.key)
    actor = agent.actor.step(gradient, rate, hooks.trainable(agent.actor.adam.count))

    target = hooks.spec.sac.entropy_per_action * hooks.spec.actions
    weights = hooks.row_weights(batch.task, for_temperature=True)
    gradient = jax.grad(losses.temperature_loss)(
        agent.log_temperatures.params, batch.task, log_density, target, weights
    )
    agent = agent._replace(actor=actor, log_temperatures=agent.log_temperatures.step(gradient, rate))
    return agent, loss, -log_density.mean()


def update(agent: Agent, hooks: Hooks, draws: Draws, rate: Array, rounds: Array) -> tuple[Agent, Array]:
    """`rounds` of `actor_every` critic updates and one for the actor and the temperature. Also the summed `Losses`."""

    def one_round(index: Array, carried: tuple[Agent, Array]) -> tuple[Agent, Array]:
        (agent, sums), draw = carried, jax.tree.map(lambda leaf: leaf[index], draws)
        critic_step = partial(update_critics, hooks, rate)
        agent, critic_losses = jax.lax.scan(critic_step, agent, (draw.batches, draw.for_critics))
        batch, noise = jax.tree.map(lambda leaf: leaf[-1], (draw.batches, draw.for_actor))
        agent, actor_loss, entropy = update_actor(hooks, rate, agent, batch, noise)
        temperature = jnp.exp(agent.log_temperatures.params[batch.task]).mean()
        return agent, sums + jnp.array(Losses(critic_losses.mean(), actor_loss, entropy, temperature))

    return jax.lax.fori_loop(0, rounds, one_round, (agent, jnp.zeros(len(Losses._fields))))


def _optimised(fusions: str) -> jax.stages.Wrapped:
    options = {"xla_cpu_experimental_ynn_fusion_type": fusions, "xla_cpu_prefer_vector_width": 512}
    return jax.jit(update, compiler_options=options)


# XLA's YNNPACK kernels cost more to call than they save on layers of a few hundred units, but only they have bfloat16.
_OPTIMISED = {"float32": _optimised(""), "bfloat16": _optimised("LIBRARY_FUSION_TYPE_INDIVIDUAL_DOT")}
# A GPU machine's image may bring its own, later JAX, which no longer has this option.
_OLD_EMITTERS = {"xla_cpu_use_fusion_emitters": False} if jax.__version_info__ < (0, 11) else {}
_QUICK_TO_COMPILE = jax.jit(update, compiler_options={"xla_backend_optimization_level": 0, **_OLD_EMITTERS})


def jitted_update(sac: Sac) -> jax.stages.Wrapped:
    """`update` under `jit`. For networks as tiny as `smoke`'s, optimising would take longer than the run."""
    is_tiny = max(sac.critic_width, sac.dense_width, sac.batch_size) <= 16
    return _QUICK_TO_COMPILE if is_tiny else _OPTIMISED[sac.precision]


def draw(hooks: Hooks, buffer: Buffer, task: int, rng: np.random.Generator, rounds: int = ROUNDS) -> Draws:
    """Sample what `rounds` rounds of `update` need."""
    lead = rounds, hooks.spec.sac.actor_every
    batches = hooks.sample_batches(buffer, rng, *lead)
    if not hooks.mixes_tasks:
        batches = batches._replace(task=np.full(lead, task, np.int32))

    def noise() -> Noise:
        normal = rng.standard_normal(batches.action.shape, np.float32)
        return Noise(normal, rng.integers(2**32, size=(*lead, 2), dtype=np.uint32))

    return Draws(batches, noise(), noise())
