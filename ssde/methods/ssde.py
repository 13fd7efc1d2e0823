"""SSDE: a sub-network for each task, frozen weight by weight, with resets of dormant units."""

from collections.abc import Sequence
from typing import ClassVar, Self

import jax
import numpy as np

from ssde.allocation.capacity import trainable_shares, utilization, weights_in_use
from ssde.allocation.masks import allocate, require_descriptions
from ssde.allocation.subnetwork import Layers, gather, pad, padded_width, scatter
from ssde.config.plan import Plan
from ssde.methods import dormant
from ssde.methods.base import Context, Method
from ssde.methods.distil import distil
from ssde.methods.ssde_options import RELEASED, SsdeOptions
from ssde.sac.actor import Array, Layer, Network
from ssde.sac.agent import Agent, Trained
from ssde.sac.hooks import Spec, Tree
from ssde.sac.initial import HEAD_VARIANCE, new_layer, new_trunk

LONG_TASK = 200_000
"""Updates."""


class Ssde(Method):
    """Sub-networks allocated from task descriptions, with dormant-unit resets, as the paper prints it."""

    units: np.ndarray
    """Booleans of shape (tasks, layers, width)."""
    seconds: np.ndarray
    """What each task's allocation took."""
    weights: tuple[np.ndarray, ...]
    """The full actor, as the latest finished task left it."""
    biases: tuple[np.ndarray, ...]
    """For each layer, a row for each task, or one row that all share."""
    first_head: np.ndarray
    """The head before any training."""

    # The task being trained. These are gathered and padded, like the parameters that SAC trains.
    task: int = 0
    free: Layers = ()
    strength: Layers = ()
    start: Layers = ()
    active: np.ndarray | None = None

    Options = SsdeOptions
    section = "ssde"
    sparse = True
    uses: ClassVar[tuple[str, ...]] = ("task identity", "descriptions")
    never_forgets = True

    @classmethod
    def check(cls, plan: Plan) -> None:
        require_descriptions([task.description for task in plan.sequence.tasks])

    @classmethod
    def create(cls, spec: Spec, plan: Plan, rng: np.random.Generator) -> Self:
        options, layers, width = plan.options, spec.sac.actor_layers, spec.sac.sparse_width
        assert isinstance(options, SsdeOptions)
        descriptions = [task.description for task in plan.sequence.tasks]
        tasks = list(allocate(descriptions, layers, width, plan.seed, options, cached=False))  # it logs their times
        head = new_layer(rng, width, 2 * spec.actions, variance=HEAD_VARIANCE)
        full = *new_trunk(rng, spec.inputs, width, layers), head
        # The output bias is always shared: the paper has no task-specific head (Appendix A.1).
        rows = [*[spec.tasks if options.own_biases else 1] * layers, 1]
        return cls(
            spec=spec,
            options=options,
            units=np.array([task.units for task in tasks]),
            seconds=np.array([task.seconds for task in tasks]),
            weights=tuple(layer.weight for layer in full),
            biases=tuple(np.tile(layer.bias, (count, 1)) for layer, count in zip(full, rows, strict=True)),
            first_head=head.weight,
        )

    def new_actor(self, rng: np.random.Generator) -> Layers:
        return ()  # `begin_task` gathers it

    def network(self, params: Layers, task: Array, key: Array) -> Network:
        """Eq. 6: trainable weights count fully, frozen ones times beta."""
        return Network(jax.tree.map(lambda weight, factor: weight * factor, params, self.strength), self.active)

    def trainable(self, updates: Array) -> Layers:
        return self.free

    def begin_task(self, agent: Agent, context: Context) -> tuple[Self, Agent]:
        task, units = context.task, self.units[context.task]
        new = self._with_first_std_head() if self.options.shared_std else self
        width, free = self._padding(context), self.free_weights(task)
        new = new.replace(
            task=task,
            free=pad(free, width),
            strength=pad(self._strength(free), width),
            active=None if width is None else (np.arange(width) < units[0].sum()).astype(np.float32),
        )
        start = distil(new, pad(gather(new.full(task), units), width), context, self.options.distil)
        context.log("allocation_seconds", self.seconds[task])
        context.log("utilization", utilization(self.units[: task + 1], self.spec.inputs, 2 * self.spec.actions))
        context.log("free_weights", sum(layer.weight.sum() for layer in free))
        context.log("trainable_share_first_layer", trainable_shares(self.units, task)[0])
        return new.replace(start=start), agent.with_actor(start)

    def explorers(self, params: Layers, context: Context) -> Sequence[Network]:
        earlier = range(context.task if self.options.explore_with_earlier else 0)
        return [self.policy(params, task) for task in earlier]

    def after_episode(self, agent: Agent, context: Context) -> tuple[Self, Agent]:
        options = self.options
        if context.passed(options.reset_every):
            network = self.policy(agent.actor.params, self.task)
            found = self.dormant_units(network, context.buffer.latest(dormant.RECENT).observation)
            context.log("dormant_share", np.concatenate(found).mean())
            if options.resets and context.step < options.reset_until * context.budget:
                agent = agent._replace(actor=self.reset(agent.actor, network, found))
                context.log("reset_units", np.concatenate(found).sum())
        return self, agent

    def end_task(self, agent: Agent, context: Context) -> tuple[Self, Agent]:
        return self._with_trained(agent.actor.params), agent

    def policy(self, params: Layers, task: int) -> Network:
        weights = gather(self._with_trained(params).full(task), self.units[task])
        return Network(jax.tree.map(np.multiply, weights, self._strength(self.free_weights(task))))

    def parameter_count(self, params: Tree) -> int:
        return sum(array.size for array in self.weights + self.biases)

    def full(self, task: int) -> Layers:
        """The full actor, with `task`'s biases."""
        return tuple(Layer(weight, _row(rows, task)) for weight, rows in zip(self.weights, self.biases, strict=True))

    def free_weights(self, task: int) -> Layers:
        """Which of `task`'s gathered weights no earlier task uses. It is fixed once the task begins."""
        earlier, actions = self.units[:task], self.spec.actions
        weights = weights_in_use(earlier, self.spec.inputs, 2 * actions)
        used = [*np.logical_or.reduce(earlier), np.full(2 * actions, task > 0)]
        biases = [units & (len(rows) == 1) for units, rows in zip(used, self.biases, strict=True)]
        if self.options.shared_std:
            weights[-1][:, actions:] = biases[-1][actions:] = False
        frozen = tuple(map(Layer, weights, biases))
        return jax.tree.map(np.logical_not, gather(frozen, self.units[task]))

    def dormant_units(self, network: Network, observations: np.ndarray) -> list[np.ndarray]:
        """For each layer of the gathered `network`, the units that score at most tau."""
        score, form = self.options.score, self.spec.form
        if score == "redo":
            scores = dormant.redo_scores(network, form, observations)
        else:
            scores = dormant.sensitivity_scores(network, form, observations, score == "pre-activation")
        return [layer <= self.options.tau for layer in scores]

    def reset(self, actor: Trained, network: Network, units: list[np.ndarray]) -> Trained:
        """Return the dormant units' trainable weights to their values at the task's start."""
        released = self.options.reset_rule == "released"
        chosen = (dormant.released_weights if released else dormant.connected_weights)(network, units)
        chosen = jax.tree.map(np.logical_and, pad(chosen, None if self.active is None else len(self.active)), self.free)
        params = jax.tree.map(np.where, chosen, self.start, actor.params)
        if released:
            return Trained.fresh(params)

        def cleared(moments: Tree) -> Layers:
            return jax.tree.map(lambda where, moment: np.where(where, np.float32(0), moment), chosen, moments)

        return Trained(params, actor.adam._replace(mu=cleared(actor.adam.mu), nu=cleared(actor.adam.nu)))

    def _padding(self, context: Context) -> int | None:
        """Short tasks share one width, and so one compilation. A long one gains more from having no padding."""
        return padded_width(self.units) if context.updates(1) < LONG_TASK else None

    def _strength(self, free: Layers) -> Layers:
        return jax.tree.map(lambda mask: np.where(mask, np.float32(1), np.float32(self.options.beta)), free)

    def _with_trained(self, params: Layers) -> Self:
        """The method with the current task's parameters scattered into the full actor."""
        full = scatter(self.full(self.task), self.units[self.task], params)
        biases = tuple(rows.copy() for rows in self.biases)
        for rows, layer in zip(biases, full, strict=True):
            _row(rows, self.task)[:] = layer.bias
        return self.replace(weights=tuple(layer.weight for layer in full), biases=biases)

    def _with_first_std_head(self) -> Self:
        is_std = np.arange(2 * self.spec.actions) >= self.spec.actions
        weight, bias = np.where(is_std, self.first_head, self.weights[-1]), self.biases[-1] * ~is_std
        return self.replace(weights=(*self.weights[:-1], weight), biases=(*self.biases[:-1], bias))


def _row(biases: np.ndarray, task: int) -> np.ndarray:
    return biases[task if len(biases) > 1 else 0]


class SsdeReleased(Ssde):
    """SSDE with what the authors' released code does and the paper does not say."""

    defaults = RELEASED
    uses = ("task identity", "descriptions", "old data")
