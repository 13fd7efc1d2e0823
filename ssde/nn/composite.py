"""Policies in which a task's own network reads those of earlier tasks, and how they are stored."""

import math
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ssde.errors import UserError
from ssde.nn.actor import ActorConfig, Array, Layer, Layers, Network, activation, affine, head_output, hidden_layers


class Column(NamedTuple):
    """One task's part of a Progressive Network."""

    layers: Layers
    lateral: Array
    """From the first hidden layers of all earlier columns, side by side, to this one's second."""


class Columns(NamedTuple):
    earlier: Layers
    """The first layer of each earlier column."""
    own: Column

    def hidden_layers(self, form: ActorConfig, x: Array, xp: Any) -> list[tuple[Array, Array]]:
        return hidden_layers(self._given(form, x, xp), form, x, xp)

    def head_output(self, form: ActorConfig, x: Array, xp: Any) -> Array:
        return head_output(self._given(form, x, xp), form, x, xp)

    def _given(self, form: ActorConfig, x: Array, xp: Any) -> Network:
        """The column as a dense network, with what the earlier ones make of `x` in its second layer's bias."""
        seen = xp.concatenate([activation(affine(layer, x), 0, form, None, xp) for layer in self.earlier], -1)
        first, second, *rest = self.own.layers
        return Network((first, second._replace(bias=second.bias + seen @ self.own.lateral), *rest))


class Module(NamedTuple):
    """One task's part of CompoNet. The keys have no bias, since a softmax would cancel it."""

    output_query: Layer
    output_key: Array
    input_query: Layer
    input_key: Array
    input_value: Layer
    mean: Layers
    std: Layers

    def mean_output(self, means: Array, form: ActorConfig, x: Array, xp: Any) -> Array:
        """v + MLP([c, s]), from the earlier modules' `means`, of shape (..., modules, actions)."""
        proposal, inputs = self.attended(means, x, xp)
        head = self.mean[-1]._replace(bias=self.mean[-1].bias * form.mean_bias)
        return proposal + affine(head, hidden_layers(Network(self.mean), form, inputs, xp)[-1][1])

    def attended(self, means: Array, x: Array, xp: Any) -> tuple[Array, Array]:
        """The proposed mean v, and the MLP's input [c, s]."""
        proposal = _attend(affine(self.output_query, x), self.output_key, means, xp)
        rows = xp.concatenate([means, proposal[..., None, :]], -2)
        context = affine(self.input_value, _attend(affine(self.input_query, x), self.input_key, rows, xp))
        return proposal, xp.concatenate([context, x], -1)


def _attend(query: Array, key: Array, rows: Array, xp: Any) -> Array:
    """softmax(q . k(rows + E) / sqrt(d)) rows. The query goes back through k, so no row is widened to d values."""
    coded = rows + position_code(*rows.shape[-2:])
    scores = (coded * (query @ key.T)[..., None, :]).sum(-1) / math.sqrt(key.shape[1])
    weights = xp.exp(scores - scores.max(-1, keepdims=True))
    return (weights[..., None] * rows).sum(-2) / weights.sum(-1, keepdims=True)


@cache
def position_code(rows: int, size: int) -> np.ndarray:
    """The sines and cosines of Vaswani et al. (2017)."""
    column = np.arange(size)
    angles = np.arange(rows)[:, None] / 10_000 ** (column // 2 * 2 / size)
    return np.where(column % 2, np.cos(angles), np.sin(angles)).astype(np.float32)


class Modules(NamedTuple):
    first: Layers
    """The first task's plain actor."""
    later: tuple[Module, ...]
    """Up to the task's own, which is last."""

    def hidden_layers(self, form: ActorConfig, x: Array, xp: Any) -> list[tuple[Array, Array]]:
        own = self.later[-1]
        return hidden_layers(Network(own.mean), form, own.attended(self._earlier_means(form, x, xp), x, xp)[1], xp)

    def head_output(self, form: ActorConfig, x: Array, xp: Any) -> Array:
        own = self.later[-1]
        std = affine(own.std[-1], hidden_layers(Network(own.std), form, x, xp)[-1][1])
        return xp.concatenate([own.mean_output(self._earlier_means(form, x, xp), form, x, xp), std], -1)

    def _earlier_means(self, form: ActorConfig, x: Array, xp: Any) -> Array:
        out = head_output(Network(self.first), form, x, xp)
        means = out[..., None, : out.shape[-1] // 2]
        for module in self.later[:-1]:
            means = xp.concatenate([means, module.mean_output(means, form, x, xp)[..., None, :]], -2)
        return means


KINDS: dict[str, Any] = {"layer": Layer, "column": Column, "columns": Columns, "module": Module, "modules": Modules}
"""By the names that stored policies use. Neither a name nor its class's fields may change."""
_NAMES = {kind: name for name, kind in KINDS.items()}


def pack(node: Any, arrays: dict[str, np.ndarray]) -> Any:
    """The structure of `node` for JSON, in which an array is its name in `arrays`."""
    if isinstance(node, np.ndarray):
        arrays[name := f"array{len(arrays)}"] = node
        return name
    if type(node) not in (tuple, *_NAMES):
        raise UserError(f"A policy cannot hold a {type(node).__name__}. It is a Network, or of ssde.nn.composite.")
    items = [pack(item, arrays) for item in node]
    return items if type(node) is tuple else {_NAMES[type(node)]: items}


def unpack(structure: Any, arrays: Mapping[str, np.ndarray]) -> Any:
    if isinstance(structure, str):
        return arrays[structure]
    if isinstance(structure, list):
        return tuple(unpack(item, arrays) for item in structure)
    ((name, items),) = structure.items()
    return KINDS[name](*unpack(items, arrays))
