"""CompoNet (Malagon et al., 2024). Its forward pass is in `ssde.nn.composite`."""

import numpy as np

from ssde.methods.growing import GrowingMethod
from ssde.nn.actor import Layer, Layers
from ssde.nn.composite import Module, Modules
from ssde.nn.initial import HEAD_VARIANCE, new_layer, new_trunk


class CompoNet(GrowingMethod):
    """A new module for each task, which attends to the actions of the earlier ones and adds its own correction."""

    def new_part(self, rng: np.random.Generator) -> Module:
        spec, width = self.spec, self.width

        def linear(inputs: int) -> Layer:
            return new_layer(rng, inputs, width, variance=1)

        def mlp(inputs: int) -> Layers:
            trunk = new_trunk(rng, inputs, width, spec.sac.actor_layers)
            return *trunk, new_layer(rng, width, spec.actions, variance=HEAD_VARIANCE)

        return Module(
            output_query=linear(spec.inputs),
            output_key=linear(spec.actions).weight,
            input_query=linear(spec.inputs),
            input_key=linear(spec.actions).weight,
            input_value=linear(spec.actions),
            mean=mlp(width + spec.inputs),
            std=mlp(spec.inputs),
        )

    def joined(self, first: Layers, later: tuple[Module, ...]) -> Modules:
        return Modules(first, later)
