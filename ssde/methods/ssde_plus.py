"""Our own variant of SSDE, and two ways for a new task to use earlier policies: imitate one, or let them act."""

from collections.abc import Sequence
from typing import Self

import jax.numpy as jnp
import numpy as np

from ssde.methods.base import Context
from ssde.methods.ssde import Ssde
from ssde.methods.ssde_options import PLUS
from ssde.methods.ssde_released import SsdeReleased
from ssde.methods.trials import Trials, next_to_act, unfinished, with_latest
from ssde.nn.actor import Array, Layers, Network, gaussian
from ssde.nn.padding import padded_network
from ssde.sac.agent import Agent
from ssde.sac.replay import Batch

LATEST_EPISODES = 3
"""The policy's own episodes that are compared with the guide's."""


class SsdePlus(SsdeReleased):
    """Our own variant of SSDE, in which the earlier policies help a new task to start.

    Guidance uses the new task's own states, and its guide is part of the actor. So nothing more is stored.
    It subclasses `SsdeReleased` for that class's switches, the warm-up among them.
    """

    trials: Trials = ()
    own_returns: tuple[float, ...] = ()
    guide: Network | None = None
    """The policy being imitated, padded like the task's own."""
    guide_weight: float = 0.0
    reused: int | None = None
    """The earlier task whose policy shares the next episode, as in policy reuse (Fernández and Veloso, 2006)."""

    defaults = PLUS
    uses = Ssde.uses

    def for_updates(self) -> Self:
        return self.replace(trials=(), own_returns=(), reused=None)

    def penalty_on(self, params: Layers, batch: Batch, key: Array) -> Array:
        """The squared distance between the mean actions of the policy and its guide."""
        if self.guide is None:
            return 0.0
        own, _ = self.distribution(params, batch.observation, batch.task, key)
        guided, _ = gaussian(self.guide, self.spec.form, batch.observation, jnp)
        return self.guide_weight * ((jnp.tanh(own) - jnp.tanh(guided)) ** 2).sum(-1).mean()

    def begin_task(self, agent: Agent, context: Context) -> tuple[Self, Agent]:
        new, agent = super().begin_task(agent, context)
        trials = ((),) * context.task if self.options.guidance else ()
        return new.replace(trials=trials, own_returns=(), guide=None, reused=None), agent

    def still_exploring(self) -> bool:
        return unfinished(self.trials) or self.reused is not None

    def explorers(self, params: Layers, context: Context) -> Sequence[Network]:
        if self.reused is not None:
            return [self.policy(params, self.reused), self.policy(params, self.task)]
        if self._trials_begun(context.step, context):
            return [self.policy(params, next_to_act(self.trials))]
        return super().explorers(params, context)

    def after_episode(self, agent: Agent, context: Context) -> tuple[Self, Agent]:
        new, agent = super().after_episode(agent, context)
        if self._trials_begun(context.previous_step, context):
            new = new._with_return(context)._with_guide(agent, context)
        if self.options.reuse_until:
            new = new.replace(reused=new._next_reused(context))
        return new, agent

    def end_task(self, agent: Agent, context: Context) -> tuple[Self, Agent]:
        if self.trials and all(self.trials):
            context.log("guide_position", next_to_act(self.trials) + 1)
        return super().end_task(agent, context)

    def _next_reused(self, context: Context) -> int | None:
        """After the warm-up and any trials, a random earlier task, with a chance that falls linearly to 0."""
        if not self.task or context.step < context.plan.warmup(self.task) or unfinished(self.trials):
            return None
        chance = 1 - context.step / (self.options.reuse_until * context.budget)
        return int(context.rng.integers(self.task)) if context.rng.random() < chance else None

    def _with_return(self, context: Context) -> Self:
        if (trials := with_latest(self.trials, context)) != self.trials:
            return self.replace(trials=trials)
        return self.replace(own_returns=(*self.own_returns, context.episode_return)[-LATEST_EPISODES:])

    def _trials_begun(self, step: int, context: Context) -> bool:
        """The trials are the warm-up, unless `explore_with_earlier` has that. Then they follow it."""
        return bool(self.trials) and (not self.options.explore_with_earlier or step >= context.plan.warmup(self.task))

    def _needs_guide(self) -> bool:
        if not all(self.trials):
            return False
        if not (self.options.guide_if_behind and self.own_returns):
            return True
        return bool(np.mean(self.own_returns) < np.mean(self.trials[next_to_act(self.trials)]))

    def _with_guide(self, agent: Agent, context: Context) -> Self:
        """The weight falls linearly to 0. It is a multiple of the temperature, so it follows the rewards' scale."""
        left = 1 - context.step / (self.options.guide_until * context.budget)
        if left <= 0 or not self._needs_guide():
            return self.replace(guide=None, guide_weight=0.0)
        guide = self.policy(agent.actor.params, next_to_act(self.trials))
        if self.active is not None:
            guide = padded_network(guide.layers, len(self.active))
        temperature = float(np.exp(agent.log_temperatures.params[self.task]))
        return self.replace(guide=guide, guide_weight=self.options.guidance * temperature * left)
