"""Three signs that a network is losing its ability to learn, measured alike for every method."""

from collections.abc import Iterator

import jax
import numpy as np

from ssde.methods.base import NO_KEY, Method
from ssde.methods.ssde import relative
from ssde.nn.actor import Network, affine, hidden_layers, leaky_relu, normalise
from ssde.nn.policy import Policy
from ssde.sac.critic import Critic
from ssde.sac.hooks import Tree
from ssde.sac.replay import Batch

DORMANT = 0.1
"""The score at or below which a unit is dormant (Sokar et al., 2023)."""
RANK_SHARE = 0.99


def dormant_share(layers: list[np.ndarray]) -> float:
    """Of all units, those whose mean absolute output is at most a tenth of their layer's. Rows are states."""
    return float(np.concatenate([relative(np.abs(y).mean(axis=0)) <= DORMANT for y in layers]).mean())


def feature_rank(features: np.ndarray) -> int:
    """How many of the singular values make up 99% of their sum (Kumar et al., 2021)."""
    squares = np.linalg.eigvalsh(features.T.astype(float) @ features)
    sums = np.cumsum(np.sqrt(squares.clip(0))[::-1])
    return int(np.searchsorted(sums, RANK_SHARE * sums[-1])) + 1 if sums[-1] else 0


def weight_norm(weights: Tree) -> float:
    return float(np.sqrt(sum(np.square(leaf, dtype=float).sum() for leaf in jax.tree.leaves(weights))))


def plasticity(method: Method, policy: Policy, critics: Tree, batch: Batch) -> Iterator[tuple[str, float]]:
    """Each measure by its name, for the task's policy and for the first critic, on these transitions.

    A critic of a method's own design has only its weight norm.
    """
    network = policy.network
    outputs = [y for _, y in hidden_layers(network, policy.form, batch.observation)]
    yield from _measures("actor", network.layers if isinstance(network, Network) else network, outputs)

    seen = method.condition(batch, NO_KEY, for_actor=False)
    x, critic = np.concatenate([seen.observation, seen.action], -1), jax.tree.leaves(critics, _is_critic)[0]
    if _is_critic(critic) and len(critic.trunk[0].weight) == x.shape[1]:
        outputs = [x]
        for layer, norm in zip(critic.trunk, critic.norms, strict=True):
            outputs.append(leaky_relu(normalise(affine(layer, outputs[-1])) * norm.weight + norm.bias))
        yield from _measures("critic", critic, outputs[1:])
    else:
        yield from _measures("critic", critics, [])


def _is_critic(node: Tree) -> bool:
    return isinstance(node, Critic)


def _measures(name: str, weights: Tree, outputs: list[np.ndarray]) -> Iterator[tuple[str, float]]:
    yield f"{name}_weight_norm", float(f"{weight_norm(weights):.5g}")
    if outputs and np.isfinite(outputs[-1]).all():
        yield f"{name}_dormant_share", round(dormant_share(outputs), 4)
        yield f"{name}_feature_rank", feature_rank(outputs[-1])
