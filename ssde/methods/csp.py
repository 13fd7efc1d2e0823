"""CSP, the continual subspace of policies (Gaya et al., 2023)."""

import math
from typing import Literal, Self

import jax
import jax.numpy as jnp
import numpy as np
from pydantic import Field

from ssde.config.run_settings import RunSettings
from ssde.config.schema import Section
from ssde.methods.base import Context, Method
from ssde.nn.actor import Array, Layer, Mixture, Network, gaussian
from ssde.nn.initial import new_actor_layers
from ssde.sac.agent import Agent, size
from ssde.sac.critic import new_critics
from ssde.sac.hooks import Tree
from ssde.sac.replay import Batch

Anchor = tuple[Layer, ...]
FULL_TASK = 1_000_000


class CspOptions(Section):
    threshold: float = Field(0.1, ge=0, le=100)
    """A new anchor stays only if it beats the old subspace by more than this share of the old return."""
    dirichlet: Literal["flat", "peaked"] = "flat"
    """How mixes are drawn. Peaked favours the newest anchor, as CSP's forgetting and transfer scenarios do."""
    mixes: int = Field(4096, ge=1, le=100_000)
    """Mixes of each subspace that the critic ranks. A task under 1M steps has fewer, by the root of its length."""
    states: int = Field(1024, ge=1, le=100_000)
    """States on which the critic scores a mix; likewise fewer."""
    finalists: int = Field(4, ge=1, le=16)
    """The best-ranked mixes of each subspace, which are then tried in the simulator."""


def draw_mixes(key: Array, rows: int, anchors: int, peaked: bool) -> Array:
    """Dirichlet(1, ..., 1, c), where c is 1, or the square of `anchors` if `peaked`.

    The last weight is Beta(c, anchors - 1), a product of powers of uniforms. That is far quicker than gamma draws.
    """
    first, second = jax.random.exponential(key, (2, rows, anchors - 1)) + 1e-12
    last = jnp.exp(-(first / ((anchors**2 if peaked else 1) + jnp.arange(anchors - 1))).sum(-1, keepdims=True))
    return jnp.concatenate([(1 - last) * second / second.sum(-1, keepdims=True), last], -1)


def mixed(anchors: tuple[Anchor, ...], mix: Array) -> Network:
    """The policy at a point of the subspace: every weight is a convex mix of the anchors'."""
    return Network(jax.tree.map(lambda *each: sum(mix[i] * leaf for i, leaf in enumerate(each)), *anchors))


class Csp(Method):
    """A growing convex subspace of policies. Each task adds an anchor, which stays only if it helps."""

    anchors: tuple[Anchor, ...] = ()
    """The frozen ones. SAC trains one more."""
    chosen: tuple[np.ndarray, ...] = ()
    """Each finished task's mix, over the anchors that there were by its end."""

    Options = CspOptions
    section = "csp"
    never_forgets = True

    @classmethod
    def trial_count(cls, plan: RunSettings, task: int) -> int:
        assert isinstance(plan.options, CspOptions)
        return 2 * plan.options.finalists if task else 0

    def new_actor(self, rng: np.random.Generator) -> Anchor:
        return new_actor_layers(rng, self.spec.inputs, self.width, self.spec.sac.actor_layers, self.spec.actions)

    def new_critics(self, rng: np.random.Generator) -> Tree:
        """They value a whole subspace, so they also take a mix, padded to the most anchors that there can be."""
        spec = self.spec
        return new_critics(rng, spec.sac, spec.inputs + spec.tasks + spec.actions, 1)

    def for_updates(self) -> Self:
        return self.replace(chosen=())

    def draw(self, key: Array, rows: int, old: Array) -> Array:
        """Mixes of the new subspace, or of the old one in the rows where `old` is true."""
        count, peaked = len(self.anchors), self.options.dirichlet == "peaked"
        mixes = draw_mixes(key, rows, count + 1, peaked)
        if count:
            mixes = jnp.where(old, jnp.pad(draw_mixes(key, rows, count, peaked), [(0, 0), (0, 1)]), mixes)
        return jnp.pad(mixes, [(0, 0), (0, self.spec.tasks - count - 1)])

    def network(self, params: Anchor, task: Array, key: Array) -> Network:
        """For collecting, half of the time in the old subspace. Updates go through `distribution` instead."""
        return mixed((*self.anchors, params), np.asarray(_draw(self.for_updates(), key, 1, key[0] % 2 == 0))[0])

    def condition(self, batch: Batch, key: Array, for_actor: bool) -> Batch:
        """Each transition gets a fresh mix. The critics learn both subspaces, and the actor the new one."""
        rows = len(batch.reward)
        mixes = self.draw(key, rows, (jnp.arange(rows)[:, None] % 2 == 0) & (not for_actor))
        now, later = (jnp.concatenate([each, mixes], -1) for each in (batch.observation, batch.next_observation))
        return batch._replace(observation=now, next_observation=later)

    def distribution(self, params: Anchor, observation: Array, task: Array, key: Array) -> tuple[Array, Array]:
        """Each row has its own mix, after its observation."""
        x, mixes = observation[:, : self.spec.inputs], observation[:, self.spec.inputs :][:, : len(self.anchors) + 1]
        layers = tuple(
            Layer(
                Mixture(mixes, tuple(each.weight for each in alike)), mixes @ jnp.stack([each.bias for each in alike])
            )
            for alike in zip(*self.anchors, params, strict=True)
        )
        return gaussian(Network(layers), self.spec.form, x, jnp)

    def begin_task(self, agent: Agent, context: Context) -> tuple[Self, Agent]:
        if not self.anchors:
            return self, agent
        centre = np.full(len(self.anchors), 1 / len(self.anchors), np.float32)
        return self, agent.with_actor(mixed(self.anchors, centre).layers)

    def end_task(self, agent: Agent, context: Context) -> tuple[Self, Agent]:
        """Extend the subspace, or prune the new anchor."""
        anchors, mix = (*self.anchors, agent.actor.params), np.ones(1, np.float32)
        if self.anchors:
            (new, mix), (old, old_mix) = (self._search(agent, context, old) for old in (False, True))
            context.log("trial_return_new", new)
            context.log("trial_return_old", old)
            if new <= old + self.options.threshold * abs(old):
                anchors, mix = self.anchors, old_mix
        context.log("anchors", len(anchors))
        return self.replace(anchors=anchors, chosen=(*self.chosen, mix)), agent

    def policy(self, params: Anchor, task: int) -> Network:
        """A task that has no mix yet uses the mean of the mixes that training draws."""
        if task < len(self.chosen):
            return mixed(self.anchors[: len(self.chosen[task])], self.chosen[task])
        mix = np.ones(len(self.anchors) + 1, np.float32)
        mix[-1] = len(mix) ** 2 if self.options.dirichlet == "peaked" else 1
        return mixed((*self.anchors, params), mix / mix.sum())

    def parameter_count(self, params: Anchor) -> int:
        return size((self.anchors, self.chosen))

    def _search(self, agent: Agent, context: Context, old: bool) -> tuple[float, np.ndarray]:
        """The best return found in the old subspace or the new, and its mix."""
        options, shrink = self.options, math.sqrt(min(1, context.budget / FULL_TASK))
        anchors = self.anchors if old else (*self.anchors, agent.actor.params)
        key, hooks = context.rng.integers(2**32, size=2, dtype=np.uint32), self.for_updates()
        mixes = np.asarray(_draw(hooks, key, max(options.finalists, round(options.mixes * shrink)), old))
        states = context.buffer.sample(context.rng, math.ceil(options.states * shrink)).observation
        values = np.asarray(_values(hooks, agent, states, mixes))
        finalists = mixes[np.argsort(-values)[: options.finalists], : len(anchors)]
        returns = [context.try_out(mixed(anchors, mix)) for mix in finalists]
        return max(returns), finalists[np.argmax(returns)]


_draw = jax.jit(Csp.draw, static_argnums=2)


@jax.jit
def _values(method: Csp, agent: Agent, states: Array, mixes: Array) -> Array:
    """For each mix, the critics' mean value of its mean actions in `states`."""

    def value(mix: Array) -> Array:
        mean = gaussian(mixed((*method.anchors, agent.actor.params), mix), method.spec.form, states, jnp)[0]
        seen = jnp.concatenate([states, jnp.tile(mix, (len(states), 1))], -1)
        return method.q_values(agent.critics.params, seen, jnp.tanh(mean), 0).min(0).mean()

    return jax.lax.map(value, mixes)
