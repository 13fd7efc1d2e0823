"""What HAT and CoTASP share: units switched by gates, and frozen once any task has used them."""

from itertools import pairwise

import numpy as np

from ssde.sac.actor import Array, Layer, Network


def gated(layers: tuple[Layer, ...], gates: Array) -> Network:
    """The network with each hidden unit's output times its gate. `gates` has the shape (layers, width)."""
    later = (layer._replace(weight=layer.weight * gates[i][:, None]) for i, layer in enumerate(layers[1:]))
    return Network((layers[0], *later), gates[0])


def free_by_unit(used: Array, inputs: int) -> tuple[Layer, ...]:
    """The trunk's trainable weights: all but those with a used unit at both ends, and used units' biases."""
    ends = [np.ones(inputs, bool), *used]
    return tuple(Layer(~np.outer(before, after), ~after) for before, after in pairwise(ends))
