"""Reset & Distill (Ahn et al., 2024)."""

from typing import Self

import jax
import jax.numpy as jnp
import numpy as np
from pydantic import Field

from ssde.config.schema import Section
from ssde.methods.base import Context, Method
from ssde.methods.cloning import Demonstration, divergence, empty_memory, labelled, recalled
from ssde.methods.memory import Memory
from ssde.nn.actor import Array, Layer, Layers, Network, gaussian
from ssde.nn.initial import new_actor_layers
from ssde.sac.agent import Agent, TrainState, size
from ssde.sac.hooks import Actor, Tree
from ssde.sac.learning import new_agent


class ResetDistillOptions(Section):
    coefficient: float = Field(1.0, ge=0, le=1e9)
    """Weight of the student's loss on the stored states, against that on the new ones."""
    passes: int = Field(5, ge=1, le=1000)
    """Times that the student goes through a new task's states."""
    memory: int = Field(10_000, ge=1, le=1_000_000)
    """States kept of each task."""


class ResetDistill(Method):
    """A wholly new agent learns each task, and is then distilled into one student, along with stored states.

    SAC trains the teacher, so a task's learning curve is the teacher's. From the task's end on, the student is scored.
    """

    student: Actor | None = None
    distilled: int = 0
    """The number of tasks that the student has."""
    memory: Memory = Memory((), 0)

    Options = ResetDistillOptions
    section = "distill"
    uses = ("task identity", "old data")

    def new_actor(self, rng: np.random.Generator) -> Layers:
        return new_actor_layers(rng, self.spec.inputs, self.width, self.spec.sac.actor_layers, self.spec.actions)

    def network(self, params: Layers, task: Array, key: Array) -> Network:
        return Network(params)

    def policy(self, params: Layers, task: int) -> Network:
        return self.student.network(task) if self.student and task < self.distilled else Network(params)

    def for_updates(self) -> Self:
        return self.replace(student=None, memory=Memory((), 0))

    def begin_task(self, agent: Agent, context: Context) -> tuple[Self, Agent]:
        context.buffer.clear()
        return self, new_agent(self, context.rng)

    def end_task(self, agent: Agent, context: Context) -> tuple[Self, Agent]:
        teacher = agent.actor.params
        if self.student is None:
            new = self.replace(
                student=self._copy_of(teacher, context), memory=empty_memory(self.spec, self.options.memory)
            )
        else:
            new = self.replace(student=self._taught(labelled(Network(teacher), context, len(context.buffer)), context))
        new = new.replace(distilled=context.task + 1)
        kept = labelled(new.policy(teacher, context.task), context, self.options.memory)
        return new.replace(memory=new.memory.with_rows(kept)), agent

    def student_loss(self, student: Actor, new: Demonstration, key: Array) -> Array:
        """KL(teacher || student) on the new states, plus KL(student || stored) on as many of the memory's."""
        old = recalled(self.memory, key, len(new.task))
        on_new, on_old = (
            gaussian(student.network(each.task), self.spec.form, each.observation, jnp) for each in (new, old)
        )
        learning, keeping = divergence((new.mean, new.std), on_new), divergence(on_old, (old.mean, old.std))
        return (learning + self.options.coefficient * keeping).sum(-1).mean()

    def parameter_count(self, params: Tree) -> int:
        return size(self.student)

    def stored_transitions(self) -> int:
        return self.memory.filled

    def _copy_of(self, teacher: Layers, context: Context) -> Actor:
        unused = Actor.new(context.rng, self.spec, self.width).heads
        heads = (np.concatenate([own[None], rest[1:]]) for own, rest in zip(teacher[-1], unused, strict=True))
        return Actor(teacher[:-1], Layer(*heads))

    def _taught(self, states: Demonstration, context: Context) -> Actor:
        student, method, count = TrainState.fresh(self.student), jax.device_put(self), len(states.task)
        batch_size = min(self.spec.sac.batch_size, count)
        for _ in range(self.options.passes):
            order = context.rng.permutation(count)[: count - count % batch_size].reshape(-1, batch_size)
            keys = context.rng.integers(2**32, size=(len(order), 2), dtype=np.uint32)
            student, loss = _one_pass(student, method, Demonstration(*(column[order] for column in states)), keys)
        context.log("distillation_loss", loss)
        return jax.device_get(student.params)


@jax.jit
def _one_pass(
    student: TrainState, method: ResetDistill, batches: Demonstration, keys: Array
) -> tuple[TrainState, Array]:
    def step(student: TrainState, draw: tuple[Demonstration, Array]) -> tuple[TrainState, Array]:
        loss, gradient = jax.value_and_grad(method.student_loss)(student.params, *draw)
        return student.step(gradient, method.spec.sac.learning_rate), loss

    student, losses = jax.lax.scan(step, student, (batches, keys))
    return student, losses.mean()
