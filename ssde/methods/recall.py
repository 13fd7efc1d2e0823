"""RECALL (Zhang et al., 2023)."""

from collections.abc import Sequence
from typing import Self

import jax
import jax.numpy as jnp
import numpy as np
import optax
from flax import struct
from pydantic import Field

from ssde.config.run_settings import RunSettings
from ssde.errors import UserError
from ssde.methods.base import Context
from ssde.methods.cloning import divergence, empty_memory, labelled, recalled
from ssde.methods.memory import Memory
from ssde.methods.mtl_popart import MultiTaskPopArt, Normalised, PopArtOptions
from ssde.methods.reservoir import Reservoir
from ssde.nn.actor import AnyNetwork, Array
from ssde.sac.agent import Agent
from ssde.sac.critic import Critic
from ssde.sac.hooks import Actor, Tree
from ssde.sac.replay import Batch, Buffer


class RecallOptions(PopArtOptions):
    coefficient: float = Field(10.0, ge=0, le=1e9)
    """Weight of the loss that holds the actor to its stored outputs."""
    memory: int = Field(10_000, ge=1, le=1_000_000)
    """States of each task that are stored with the actor's outputs."""
    clip: float = Field(0.1, gt=0, le=1e9)
    """The largest norm of the actor's gradient and of the critics'."""


class Recall(Reservoir, MultiTaskPopArt):
    """Replay of all old data with standardised values. A task starts from the heads of the best earlier one."""

    task: int = struct.field(pytree_node=False, default=0)
    """It lays out a batch, so each task compiles the update anew."""
    memory: Memory = Memory((), 0)
    trials: tuple[float, ...] = ()
    """The returns of the earlier heads that have been tried on this task, an episode each."""

    Options = RecallOptions
    section = "recall"
    interleaved = False

    @classmethod
    def check(cls, plan: RunSettings) -> None:
        if plan.protocol.reset_buffer:
            raise UserError("recall replays every earlier task, so it needs protocol.reset_buffer=false.")
        super().check(plan)

    @property
    def block_sizes(self) -> np.ndarray:
        """A batch has a block of rows for each task so far. The earlier ones share as many as the current one has."""
        size = self.spec.sac.batch_size
        return np.array([-(-size // self.task) for _ in range(self.task)] + [size])

    def sample_batches(self, buffer: Buffer, rng: np.random.Generator, *shape: int) -> Batch:
        return buffer.sample_of(np.repeat(np.arange(self.task + 1), self.block_sizes), rng, *shape)

    def row_weights(self, task: Array, for_temperature: bool) -> Array:
        """The loss is the sum of the tasks' means. The temperature learns from the current task alone."""
        weights = jnp.asarray(self.block_sizes.sum() / self.block_sizes)[task]
        return weights * (task == self.task) if for_temperature else weights

    def new_critics(self, rng: np.random.Generator) -> Normalised:
        """Past their first layer, the critics have a set of weights for each task."""
        new = super().new_critics
        draws = [new(rng) for _ in range(self.spec.tasks)]
        stacked = jax.tree.map(lambda *each: np.stack(each), *(draw.critics for draw in draws))
        return draws[0]._replace(critics=tuple(map(_with_deeper_layers, draws[0].critics, stacked)))

    def q_values(self, critics: Normalised, observation: Array, action: Array, task: Array) -> Array:
        """For a batch from `sample_batches`, block by block: gathering a matrix for each row would be far slower."""
        values, ends = [], np.cumsum(self.block_sizes)[:-1]
        for index, block in enumerate(zip(jnp.split(observation, ends), jnp.split(action, ends), strict=True)):
            own = critics._replace(critics=tuple(_of_task(critic, index) for critic in critics.critics))
            values.append(super().q_values(own, *block, index))
        return jnp.concatenate(values, -1)

    def penalty(self, params: Actor, task: Array, key: Array) -> Array:
        """KL(current || stored), as a mean over the action's values too."""
        old = recalled(self.memory, key, self.spec.sac.batch_size)
        each = divergence(self.distribution(params, old.observation, old.task, key), (old.mean, old.std))
        return (self.memory.filled > 0) * self.options.coefficient * each.mean()

    def adjust_gradient(self, gradient: Tree, gradient_on: object, key: Array) -> Tree:
        return optax.projections.projection_l2_ball(gradient, self.options.clip)

    def for_updates(self) -> Self:
        return self.replace(trials=())

    def begin_task(self, agent: Agent, context: Context) -> tuple[Self, Agent]:
        memory = self.memory if context.task else empty_memory(self.spec, self.options.memory)
        return self.replace(task=context.task, memory=memory, trials=()), agent

    def still_exploring(self) -> bool:
        return len(self.trials) < self.task

    def explorers(self, params: Actor, context: Context) -> Sequence[AnyNetwork]:
        """Each earlier head in turn, then the task's own."""
        return [self.policy(params, len(self.trials))] if self.task else []

    def after_episode(self, agent: Agent, context: Context) -> tuple[Self, Agent]:
        if not self.still_exploring():
            return self, agent
        new = self.replace(trials=(*self.trials, context.episode_return))
        if not new.still_exploring():
            context.log("copied_position", (best := int(np.argmax(new.trials))) + 1)
            agent = new._starting_from(best, agent)
        return new, agent

    def end_task(self, agent: Agent, context: Context) -> tuple[Self, Agent]:
        kept = labelled(self.policy(agent.actor.params, self.task), context, self.options.memory)
        return self.replace(memory=self.memory.with_rows(kept)), agent

    def _starting_from(self, best: int, agent: Agent) -> Agent:
        """All that belongs to task `best` is copied to the current one, PopArt's moments too."""
        rows = np.where(np.arange(self.spec.tasks) == self.task, best, np.arange(self.spec.tasks))

        def copied(critics: Normalised) -> Normalised:
            each = (_of_task(critic, rows)._replace(heads=_rows(critic.heads, rows)) for critic in critics.critics)
            return Normalised(tuple(each), critics.mean[rows], critics.second[rows])

        actor = agent.actor.params._replace(heads=_rows(agent.actor.params.heads, rows))
        agent = agent.with_critics(
            agent.critics._replace(params=copied(agent.critics.params)), copied(agent.target_critics)
        )
        return agent._replace(actor=agent.actor._replace(params=actor))


def _rows(tree: Tree, index: Array) -> Tree:
    return jax.tree.map(lambda leaf: leaf[index], tree)


def _with_deeper_layers(critic: Critic, source: Critic) -> Critic:
    return critic._replace(trunk=(critic.trunk[0], *source.trunk[1:]), norms=(critic.norms[0], *source.norms[1:]))


def _of_task(critic: Critic, task: Array) -> Critic:
    """With the hidden layers of `task`. It keeps every head."""
    trunk, norms = _rows((critic.trunk[1:], critic.norms[1:]), task)
    return critic._replace(trunk=(critic.trunk[0], *trunk), norms=(critic.norms[0], *norms))
