"""ClonEx-SAC (Wolczyk et al., 2022)."""

from collections.abc import Sequence
from typing import Self

from pydantic import Field

from ssde.config.schema import Section
from ssde.methods.base import Context, Method
from ssde.methods.cloning import Demonstration, divergence, empty_memory, labelled, recalled
from ssde.methods.memory import Memory
from ssde.methods.trials import Trials, next_to_act, unfinished, with_latest
from ssde.nn.actor import AnyNetwork, Array
from ssde.sac.agent import Agent
from ssde.sac.hooks import Actor


class ClonExOptions(Section):
    coefficient: float = Field(1.0, ge=0, le=1e9)
    """Weight of the cloning loss."""
    memory: int = Field(10_000, ge=1, le=1_000_000)
    """States kept of each task."""


class ClonEx(Method):
    """Behaviour cloning of the earlier tasks, and a warm-up by whichever earlier head does best."""

    memory: Memory = Memory((), 0)
    trials: Trials = ()
    """Each earlier head's returns in this task's warm-up."""

    Options = ClonExOptions
    section = "clonex"
    defaults = {"protocol.reset_critic": False}
    uses = ("task identity", "old data")
    critic_heads = True

    def for_updates(self) -> Self:
        return self.replace(trials=())

    def penalty(self, params: Actor, task: Array, key: Array) -> Array:
        """KL(stored || current) on a batch of stored states."""
        old = recalled(self.memory, key, self.spec.sac.batch_size)
        each = divergence((old.mean, old.std), self.distribution(params, old.observation, old.task, key))
        return (self.memory.filled > 0) * self.options.coefficient * each.sum(-1).mean()

    def begin_task(self, agent: Agent, context: Context) -> tuple[Self, Agent]:
        memory = self.memory if context.task else empty_memory(self.spec, self.options.memory)
        return self.replace(memory=memory, trials=((),) * context.task), agent

    def still_exploring(self) -> bool:
        return unfinished(self.trials)

    def explorers(self, params: Actor, context: Context) -> Sequence[AnyNetwork]:
        return [self.policy(params, self.explorer())] if self.trials else []

    def explorer(self) -> int:
        """Each earlier head acts for one episode, then the one with the best mean return."""
        return next_to_act(self.trials)

    def after_episode(self, agent: Agent, context: Context) -> tuple[Self, Agent]:
        trials = with_latest(self.trials, context)
        return self if trials is self.trials else self.replace(trials=trials), agent

    def end_task(self, agent: Agent, context: Context) -> tuple[Self, Agent]:
        return self.replace(memory=self.memory.with_rows(self._demonstrations(agent, context))), agent

    def stored_transitions(self) -> int:
        return self.memory.filled

    def _demonstrations(self, agent: Agent, context: Context) -> Demonstration:
        return labelled(self.policy(agent.actor.params, context.task), context, self.options.memory)
