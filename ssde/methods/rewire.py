"""Rewire (Sun and Mu, 2023)."""

from collections.abc import Callable
from typing import NamedTuple, Self

import jax
import jax.numpy as jnp
import numpy as np
from pydantic import Field

from ssde.config.run_settings import RunSettings
from ssde.config.schema import Section
from ssde.methods.base import Context, Method
from ssde.methods.soft_sort import order_of, permutation, scores_of, soft_permutation
from ssde.nn.actor import Array, Layer, Network, gaussian
from ssde.nn.initial import new_actor_layers
from ssde.sac.agent import Agent, size
from ssde.sac.replay import Batch

Trunk = tuple[Layer, ...]
ALIGNMENT_TEMPERATURE = 0.1


class RewireOptions(Section):
    """The defaults are those of its paper's compositionality scenario.

    Both weights are multiplied by `sac.reward_scale`. That paper's 10 and 1e-5 are for rewards scaled by 10.
    """

    coefficient: float = Field(1.0, ge=0, le=1e9)
    """Weight of the pull towards the previous task's weights."""
    wirings: int = Field(3, ge=1, le=16)
    """Candidate wirings that a task trains."""
    tie: float = Field(1e-6, ge=0, le=1e9)
    """Weight of the loss that keeps the candidates' policies alike."""
    temperature: float = Field(1.0, gt=0, le=1e3)
    """Of the wirings' soft sort."""
    noise: float = Field(0.1, ge=0, le=1e3)
    """Scale of the Gumbel noise on a wiring's scores."""
    dropout: float = Field(0.0, ge=0, lt=1)
    """Share of the hidden units dropped in training. Its paper has 0.1 in the scenarios that have no noise."""


class Rewired(NamedTuple):
    """What SAC trains. A permutation is held as scores; see `soft_sort`."""

    trunk: Trunk
    head: Layer
    wirings: Array
    """Of shape (candidates, layers, width)."""
    columns: Array
    """Of shape (layers, width): where the trunk's units were in the previous task's."""
    rows: Array
    """Likewise for the inputs of every layer but the first."""


class Kept(NamedTuple):
    """All that a finished task has to itself."""

    wiring: np.ndarray
    """An order of the units for each layer."""
    head: Layer


def wired(trunk: Trunk, kept: Kept) -> Network:
    """Each layer's outputs are reordered and the next layer's inputs are not, which makes a new function."""
    layers = (Layer(layer.weight[:, order], layer.bias[order]) for layer, order in zip(trunk, kept.wiring, strict=True))
    return Network((*layers, kept.head))


def realigned(wiring: np.ndarray, columns: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The wiring that gives the same policy once the trunk's columns and rows are in these orders."""
    next_rows = [*rows, np.arange(wiring.shape[-1])]  # the head's stay as they are
    return np.array([np.argsort(c)[order[r]] for order, c, r in zip(wiring, columns, next_rows, strict=True)])


class Rewire(Method):
    """One set of weights for all tasks. Each task learns a permutation of every hidden layer, and a head."""

    previous: Trunk = ()
    """The trunk as the latest finished task left it."""
    kept: tuple[Kept, ...] = ()

    Options = RewireOptions
    section = "rewire"

    @classmethod
    def trial_count(cls, plan: RunSettings, task: int) -> int:
        assert isinstance(plan.options, RewireOptions)
        return plan.options.wirings + 1

    def new_actor(self, rng: np.random.Generator) -> Rewired:
        spec = self.spec
        *trunk, head = new_actor_layers(rng, spec.inputs, self.width, spec.sac.actor_layers, spec.actions)
        return self._params(tuple(trunk), Kept(np.tile(np.arange(self.width), (len(trunk), 1)), head))

    def for_updates(self) -> Self:
        return self.replace(kept=())

    def network(self, params: Rewired, task: Array, key: Array) -> Network:
        return _drawn(self.for_updates(), params, key, 0)

    def penalty(self, params: Rewired, task: Array, key: Array) -> Array:
        """The squared distance from the previous trunk, up to learned permutations of its rows and columns.

        The trunk is pulled to an exact permutation, and the scores follow the trunk through a soft one. One shared
        term would scramble the trunk: hard permutations flip to and fro under Adam, and soft ones blend its units.
        """

        def distance(trunk: Trunk, arranged: Callable[[Array, Array], Array]) -> Array:
            total = 0.0
            for index, (layer, old) in enumerate(zip(trunk, self.previous, strict=False)):
                weight = arranged(old.weight.T, params.rows[index - 1]).T if index else old.weight
                weight, bias = (arranged(each, params.columns[index]) for each in (weight, old.bias))
                total += ((layer.weight - weight) ** 2).sum() + ((layer.bias - bias) ** 2).sum()
            return total

        pull = distance(params.trunk, lambda x, scores: jnp.asarray(x)[..., jnp.argsort(scores)])
        fixed = jax.lax.stop_gradient(params.trunk)
        fit = distance(fixed, lambda x, scores: x @ soft_permutation(scores, ALIGNMENT_TEMPERATURE))
        return self.options.coefficient * self.spec.sac.reward_scale * (pull + (fit - jax.lax.stop_gradient(fit)))

    def penalty_on(self, params: Rewired, batch: Batch, key: Array) -> Array:
        """The squared differences of mean and log standard deviation between the drawn candidate and the next."""
        (mean, std), (other_mean, other_std) = (
            gaussian(_drawn(self, params, key, offset), self.spec.form, batch.observation, jnp) for offset in (0, 1)
        )
        gap = ((mean - other_mean) ** 2 + jnp.log(std / other_std) ** 2).sum()
        return self.options.tie * self.spec.sac.reward_scale * gap

    def begin_task(self, agent: Agent, context: Context) -> tuple[Self, Agent]:
        if not self.kept:
            return self, agent
        return self, agent.with_actor(self._params(self.previous, self._inherited(context)))

    def end_task(self, agent: Agent, context: Context) -> tuple[Self, Agent]:
        """Keep the best candidate, or roll the task back if none beats the policy that it began with."""
        params = agent.actor.params
        candidates = [Kept(order_of(scores), params.head) for scores in params.wirings]
        returns = [context.try_out(wired(params.trunk, each)) for each in candidates]
        trunk, kept = params.trunk, (*self._realigned(params), candidates[np.argmax(returns)])
        if self.kept:
            start = self._inherited(context)
            rolled_back = max(returns) <= context.try_out(wired(self.previous, start))
            if rolled_back:
                trunk, kept = self.previous, (*self.kept, start)
            context.log("rolled_back", rolled_back)
            context.log("rewired_share", (kept[-1].wiring != start.wiring).mean())
        return self.replace(previous=trunk, kept=kept), agent.with_actor(self._params(trunk, kept[-1]))

    def policy(self, params: Rewired, task: int) -> Network:
        if task < len(self.kept):
            return wired(params.trunk, self._realigned(params)[task])
        return wired(params.trunk, Kept(order_of(params.wirings[0]), params.head))

    def parameter_count(self, params: Rewired) -> int:
        """As in its paper, the stored copy of the trunk counts too."""
        return size((params.trunk, self.previous, self.kept))

    def _params(self, trunk: Trunk, kept: Kept) -> Rewired:
        unmoved = np.tile(np.arange(self.width, dtype=np.float32), (len(trunk), 1))
        wirings = np.tile(scores_of(kept.wiring), (self.options.wirings, 1, 1))
        return Rewired(trunk, kept.head, wirings, unmoved, unmoved[1:])

    def _realigned(self, params: Rewired) -> list[Kept]:
        orders = order_of(params.columns), order_of(params.rows)
        return [each._replace(wiring=realigned(each.wiring, *orders)) for each in self.kept]

    def _inherited(self, context: Context) -> Kept:
        """A task starts from its own last visit if it is a repeat, and otherwise from the task before it."""
        *earlier, name = (task.env for task in context.plan.sequence.tasks[: context.task + 1])
        return self.kept[max((index for index, env in enumerate(earlier) if env == name), default=-1)]


@jax.jit
def _drawn(method: Rewire, params: Rewired, key: Array, offset: int) -> Network:
    """The network of the candidate that `key` draws, or of one `offset` after it."""
    options, (for_noise, for_dropout) = method.options, jax.random.split(key)
    scores = params.wirings[(key[0] % options.wirings + offset) % options.wirings]
    scores = scores + options.noise * jax.random.gumbel(for_noise, scores.shape)
    layers = [*params.trunk, params.head]
    for index, layer in enumerate(params.trunk):
        matrix = permutation(scores[index], options.temperature)
        layers[index] = Layer(layer.weight @ matrix, layer.bias @ matrix)
    if options.dropout:
        stays = jax.random.bernoulli(for_dropout, 1 - options.dropout, scores.shape) / (1 - options.dropout)
        layers[1:] = [
            Layer(layer.weight * each[:, None], layer.bias) for layer, each in zip(layers[1:], stays, strict=True)
        ]
    return Network(tuple(layers))
