"""Progressive Networks (Rusu et al., 2016)."""

import numpy as np

from ssde.config.run_settings import RunSettings
from ssde.errors import UserError
from ssde.methods.growing import GrowingMethod
from ssde.nn.actor import Layers
from ssde.nn.composite import Column, Columns
from ssde.nn.initial import new_layer


class Progressive(GrowingMethod):
    """A new network for each task, whose second layer also reads the first layer of every earlier one."""

    @classmethod
    def check(cls, plan: RunSettings) -> None:
        if plan.sac.actor_layers < 2:
            raise UserError("progressive joins one hidden layer to the next, so it needs sac.actor_layers=2 or more.")

    def new_part(self, rng: np.random.Generator) -> Column:
        return Column(self.new_actor(rng), new_layer(rng, len(self.earlier) * self.width, self.width).weight)

    def joined(self, first: Layers, later: tuple[Column, ...]) -> Columns:
        return Columns((first[0], *(column.layers[0] for column in later[:-1])), later[-1])
