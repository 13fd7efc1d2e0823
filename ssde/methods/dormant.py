"""Finding dormant units (Eq. 8), and the weights that their reset restores."""

import numpy as np

from ssde.sac.actor import Form, Layer, Network, hidden_layers

RECENT = 1000
SHIFT = 0.01


def _responses(network: Network, form: Form, x: np.ndarray, pre_activation: bool) -> list[np.ndarray]:
    values = hidden_layers(network, form, x)
    if not pre_activation:
        return [output for _, output in values]
    means = np.split(network.layers[-1].weight, 2, axis=1)[0]
    return [z for z, _ in values] + [values[-1][1] @ means]


def sensitivity_scores(network: Network, form: Form, x: np.ndarray, pre_activation: bool = False) -> list[np.ndarray]:
    """Eq. 8: how far each unit moves when the input is shifted, relative to its layer.

    With `pre_activation`, as in the authors' release, the action means are scored as a further layer.
    """
    before = _responses(network, form, x, pre_activation)
    after = _responses(network, form, x + SHIFT * x.mean(axis=0), pre_activation)
    return [_relative(np.abs(a - b).mean(axis=0)) for a, b in zip(after, before, strict=True)]


def redo_scores(network: Network, form: Form, x: np.ndarray) -> list[np.ndarray]:
    """ReDo's score (Sokar et al., 2023): each unit's mean absolute output, relative to its layer."""
    return [_relative(np.abs(output).mean(axis=0)) for _, output in hidden_layers(network, form, x)]


def _relative(sizes: np.ndarray) -> np.ndarray:
    return sizes / max(sizes.mean(), np.finfo(np.float32).tiny)


def connected_weights(network: Network, dormant: list[np.ndarray]) -> tuple[Layer, ...]:
    """The paper's reset: each dormant unit's bias and its incoming and outgoing weights."""
    inputs, outputs = len(network.layers[0].weight), len(network.layers[-1].bias)
    ends = [np.zeros(inputs, bool), *dormant[: len(network.layers) - 1], np.zeros(outputs, bool)]
    return tuple(Layer(ends[i][:, None] | ends[i + 1], ends[i + 1]) for i in range(len(network.layers)))


def released_weights(network: Network, dormant: list[np.ndarray]) -> tuple[Layer, ...]:
    """The release's reset: incoming weights, every bias, the spread's head, and any layer with no dormant unit."""
    actions = len(network.layers[-1].bias) // 2
    scored = [*dormant, np.zeros(actions, bool)][: len(network.layers)]
    columns = [units if units.any() else ~units for units in scored]
    columns[-1] = np.concatenate([columns[-1], np.ones(actions, bool)])
    return tuple(
        Layer(np.broadcast_to(chosen, layer.weight.shape), np.ones_like(chosen))
        for layer, chosen in zip(network.layers, columns, strict=True)
    )
