"""What the authors' released code does and their paper does not say. Each part has a switch of its own."""

from collections.abc import Sequence
from typing import ClassVar, Self

import jax
import numpy as np

from ssde.allocation.subnetwork import gather, scatter
from ssde.config.run_settings import RunSettings
from ssde.methods.base import Context
from ssde.methods.distil import distil
from ssde.methods.ssde import SHIFT, Ssde, relative
from ssde.methods.ssde_options import RELEASED
from ssde.nn.actor import ActorConfig, Layer, Layers, Network, hidden_layers
from ssde.sac.agent import Agent, TrainState
from ssde.sac.hooks import Spec


def _responses(network: Network, config: ActorConfig, x: np.ndarray) -> list[np.ndarray]:
    """Each hidden layer's pre-activations, and then the action means'."""
    values, means = hidden_layers(network, config, x), np.split(network.layers[-1].weight, 2, axis=1)[0]
    return [z for z, _ in values] + [values[-1][1] @ means]


def pre_activation_scores(network: Network, config: ActorConfig, x: np.ndarray) -> list[np.ndarray]:
    """Equation 8 on each unit's pre-activation, with the action means as a further layer."""
    pairs = zip(_responses(network, config, x + SHIFT * x.mean(axis=0)), _responses(network, config, x), strict=True)
    return [relative(np.abs(shifted - z).mean(axis=0)) for shifted, z in pairs]


def released_weights(network: Network, dormant: list[np.ndarray]) -> Layers:
    """The release's reset: incoming weights, every bias, the std's head, and any layer with no dormant unit."""
    actions = len(network.layers[-1].bias) // 2
    columns = [units if units.any() else ~units for units in dormant]
    columns[-1] = np.concatenate([columns[-1], np.ones(actions, bool)])
    return tuple(
        Layer(np.broadcast_to(chosen, layer.weight.shape), np.ones_like(chosen))
        for layer, chosen in zip(network.layers, columns, strict=True)
    )


class SsdeReleased(Ssde):
    """SSDE with what the authors' released code does and the paper does not say."""

    first_head: np.ndarray | None = None
    """The head's weights before any training."""

    defaults = RELEASED
    uses: ClassVar[tuple[str, ...]] = ("task identity", "descriptions", "old data")

    @classmethod
    def create(cls, spec: Spec, plan: RunSettings, rng: np.random.Generator) -> Self:
        new = super().create(spec, plan, rng)
        biases = new.biases if new.options.own_biases else tuple(rows[:1] for rows in new.biases)
        return new.replace(first_head=new.weights[-1], biases=biases)

    def frozen_weights(self, task: int) -> Layers:
        """A shared bias freezes with its unit, and a shared head for the std never does."""
        *trunk, head = super().frozen_weights(task)
        if len(self.biases[0]) == 1:
            used = np.logical_or.reduce(self.units[:task])
            trunk = [layer._replace(bias=units) for layer, units in zip(trunk, used, strict=True)]
        if self.options.shared_std:
            head = Layer(head.weight & ~self.spec.is_std, head.bias & ~self.spec.is_std)
        return *trunk, head

    def begin_task(self, agent: Agent, context: Context) -> tuple[Self, Agent]:
        new = self._with_first_std_head() if self.options.shared_std else self
        new, agent = super(SsdeReleased, new).begin_task(agent, context)
        start = distil(new, agent.actor.params, context, self.options.distil)
        return new.replace(start=start), agent.with_actor(start)

    def explorers(self, params: Layers, context: Context) -> Sequence[Network]:
        earlier = range(context.task if self.options.explore_with_earlier else 0)
        if not self.options.overlap_in_warm_up:
            return [self.policy(params, task) for task in earlier]
        now = self._with_trained(params)
        return [now._under_current_overlap(task) for task in earlier]

    def dormant_units(self, network: Network, observations: np.ndarray) -> list[np.ndarray]:
        """The release's reset also needs to know of the action means, however the units are scored."""
        options, x = self.options, observations
        if options.score == "pre-activation":
            return [layer <= options.tau for layer in pre_activation_scores(network, self.spec.form, x)]
        units = super().dormant_units(network, x)
        if options.reset_rule != "released":
            return units
        if options.score == "redo":
            return [*units, relative(np.abs(_responses(network, self.spec.form, x)[-1]).mean(axis=0)) <= options.tau]
        return [*units, pre_activation_scores(network, self.spec.form, x)[-1] <= options.tau]

    def reset(self, actor: TrainState, network: Network, units: list[np.ndarray]) -> TrainState:
        """The release also starts Adam afresh for the whole actor."""
        if self.options.reset_rule != "released":
            return super().reset(actor, network, units)
        chosen = self.among_trainable(released_weights(network, units))
        return TrainState.fresh(actor.restored(chosen, self.start).params)

    def _under_current_overlap(self, task: int) -> Network:
        """An earlier task's network, with beta on just those frozen weights that the current task uses too."""
        nothing = jax.tree.map(lambda leaf: np.zeros(leaf.shape, bool), self.full(task))
        overlap = gather(scatter(nothing, self.units[self.task], self.frozen), self.units[task])
        weights = gather(self.full(task), self.units[task])
        return Network(self.effective(weights, jax.tree.map(np.logical_not, overlap), overlap))

    def _with_first_std_head(self) -> Self:
        assert self.first_head is not None
        weight, bias = (
            np.where(self.spec.is_std, self.first_head, self.weights[-1]),
            self.biases[-1] * ~self.spec.is_std,
        )
        return self.replace(weights=(*self.weights[:-1], weight), biases=(*self.biases[:-1], bias))
