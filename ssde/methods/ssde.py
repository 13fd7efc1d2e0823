"""SSDE as its paper prints it. What the authors' code adds is in `ssde_released`, and bookkeeping in `subnetworks`."""

from collections.abc import Iterable
from functools import partial
from typing import ClassVar, Self

import jax
import numpy as np

from ssde.allocation.masks import allocate, require_descriptions
from ssde.allocation.ownership import weights_in_use
from ssde.config.run_settings import RunSettings
from ssde.methods.base import Context
from ssde.methods.ssde_options import SsdeOptions
from ssde.methods.subnetworks import SubnetworkMethod
from ssde.nn.actor import ActorConfig, AnyNetwork, Array, Layer, Layers, Network, hidden_layers
from ssde.sac.agent import Agent, TrainState

RECENT = 1000
"""Observations on which units are scored."""
SHIFT = 0.01
"""Equation 8's Delta, as a share of the mean observation."""


def effective_weight(weight: Array, trainable: Array, frozen: Array, beta: Array) -> Array:
    """Equation 6: trainable weights count fully, and frozen ones times beta."""
    return weight * (trainable + beta * frozen)


def sensitivity_scores(network: AnyNetwork, config: ActorConfig, x: np.ndarray) -> list[np.ndarray]:
    """Equation 8: s_i = E |y_i(x + Delta) - y_i(x)|, over the mean of that in unit i's layer."""
    delta = SHIFT * x.mean(axis=0)
    pairs = zip(hidden_layers(network, config, x + delta), hidden_layers(network, config, x), strict=True)
    return [relative(np.abs(shifted - y).mean(axis=0)) for (_, shifted), (_, y) in pairs]


def redo_scores(network: Network, config: ActorConfig, x: np.ndarray) -> list[np.ndarray]:
    """Table 4's alternative, from Sokar et al. (2023): s_i = E |y_i(x)|, over the mean of that in its layer."""
    return [relative(np.abs(y).mean(axis=0)) for _, y in hidden_layers(network, config, x)]


def relative(sizes: np.ndarray) -> np.ndarray:
    return sizes / max(sizes.mean(), np.finfo(np.float32).tiny)


def connected_weights(network: Network, dormant: list[np.ndarray]) -> Layers:
    """Each dormant unit's bias, and its incoming and outgoing weights."""
    inputs, outputs = len(network.layers[0].weight), len(network.layers[-1].bias)
    ends = [np.zeros(inputs, bool), *dormant[: len(network.layers) - 1], np.zeros(outputs, bool)]
    return tuple(Layer(ends[i][:, None] | ends[i + 1], ends[i + 1]) for i in range(len(network.layers)))


class Ssde(SubnetworkMethod):
    """Sub-networks allocated from task descriptions, with dormant-unit resets, as the paper prints it."""

    Options = SsdeOptions
    section = "ssde"
    uses: ClassVar[tuple[str, ...]] = ("task identity", "descriptions")

    @classmethod
    def check(cls, plan: RunSettings) -> None:
        if "descriptions" in cls.uses:
            require_descriptions([task.description for task in plan.sequence.tasks])

    @classmethod
    def choose_units(cls, plan: RunSettings, rng: np.random.Generator) -> Iterable[np.ndarray]:
        """Equations 3 and 4: a unit is active if either of the description's two sparse codes is positive there."""
        assert isinstance(plan.options, SsdeOptions)
        descriptions, sac = [task.description for task in plan.sequence.tasks], plan.sac
        for task in allocate(descriptions, sac.actor_layers, sac.sparse_width, plan.seed, plan.options, cached=False):
            yield task.shared | task.own

    def frozen_weights(self, task: int) -> Layers:
        """Equation 5: the weights between two units of any earlier task. Of the biases, only the output's is shared."""
        outputs = 2 * self.spec.actions
        weights = weights_in_use(self.units[:task], self.spec.inputs, outputs)
        biases = *np.zeros_like(self.units[task]), np.full(outputs, task > 0)
        return tuple(map(Layer, weights, biases))

    def effective(self, params: Layers, trainable: Layers, frozen: Layers) -> Layers:
        return jax.tree.map(partial(effective_weight, beta=np.float32(self.options.beta)), params, trainable, frozen)

    def trainable(self, updates: Array) -> Layers:
        """Equation 7: the learner moves these weights, and no others."""
        return self.free

    def after_episode(self, agent: Agent, context: Context) -> tuple[Self, Agent]:
        """At intervals, find the dormant units and reset them."""
        options = self.options
        if context.passed(options.reset_every):
            network = self.policy(agent.actor.params, self.task)
            dormant = self.dormant_units(network, context.buffer.latest(RECENT).observation)
            context.log("dormant_share", np.concatenate(dormant).mean())
            if options.resets and context.step < options.reset_until * context.budget:
                agent = agent._replace(actor=self.reset(agent.actor, network, dormant))
                context.log("reset_units", np.concatenate(dormant).sum())
        return self, agent

    def dormant_units(self, network: Network, observations: np.ndarray) -> list[np.ndarray]:
        """For each layer, the units with s_i <= tau."""
        scores = redo_scores if self.options.score == "redo" else sensitivity_scores
        return [layer <= self.options.tau for layer in scores(network, self.spec.form, observations)]

    def reset(self, actor: TrainState, network: Network, units: list[np.ndarray]) -> TrainState:
        """Return the dormant units' trainable weights to their values at the task's start."""
        return actor.restored(self.among_trainable(connected_weights(network, units)), self.start)
