"""What HAT and CoTASP share: units switched by gates."""

from ssde.nn.actor import Array, Layer, Network


def gated(layers: tuple[Layer, ...], gates: Array) -> Network:
    """The network with each hidden unit's output times its gate. `gates` has the shape (layers, width)."""
    later = (layer._replace(weight=layer.weight * gates[i][:, None]) for i, layer in enumerate(layers[1:]))
    return Network((layers[0], *later), gates[0])
