"""Many cheetahs at once. The policy and the physics run together inside `jit`, a stretch of decisions a call.

Brax takes a quarter of a minute to compile, so training, evaluation and every task share one compiled stretch.
"""

import math
from collections.abc import Sequence
from functools import cache, partial
from itertools import pairwise
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from ssde.allocation.subnetwork import grown, pad
from ssde.config.settings import Protocol, Sac
from ssde.records.policy import Policy
from ssde.sac.actor import Array, Form, Layer, Network, gaussian
from ssde.seeds import stream
from ssde.tasks import cheetah, sequences
from ssde.tasks.cheetah_tasks import ACTIONS, EPISODE_STEPS, OBSERVATIONS
from ssde.tasks.features import features
from ssde.training.episodes import Episode


class Driver(NamedTuple):
    """A policy as the compiled stretch takes it."""

    network: Network
    scale: Array
    """The cheetah's features are its observation times this."""
    uniform: Array
    """The noise itself is the action."""


class Trace(NamedTuple):
    """Each of shape (decisions, cheetahs, ...), with one more observation than there are decisions."""

    observations: Array
    actions: Array
    rewards: Array
    metres: Array


@partial(jax.jit, static_argnames=("form", "repeat"))
def _stretch(
    world: cheetah.World, state: cheetah.State, driver: Driver, noise: Array, form: Form, repeat: int
) -> tuple[cheetah.State, Trace]:
    def decide(state: cheetah.State, noise: Array) -> tuple[cheetah.State, Trace]:
        observation = cheetah.observe(world, state)
        mean, std = gaussian(driver.network, form, observation * driver.scale, jnp)
        action = jnp.where(driver.uniform, noise, jnp.tanh(mean + std * noise))
        state, reward, metres = jax.vmap(partial(cheetah.step, world, repeat=repeat))(state, action)
        return state, Trace(observation, action, reward, metres)

    state, trace = jax.lax.scan(decide, state, noise)
    last = cheetah.observe(world, state)[None]
    return state, trace._replace(observations=jnp.concatenate([trace.observations, last]))


# It runs once an episode, so optimising it would cost more than it saves.
_begin = jax.jit(jax.vmap(cheetah.begin, (None, 0)), compiler_options={"xla_backend_optimization_level": 0})


@cache
def _structure(name: str, envs: int) -> Any:
    """What turns a checkpoint's list of arrays back into Brax's state."""
    starts = np.stack([cheetah.draw_start(np.random.default_rng(0))] * envs)
    return jax.tree.structure(_begin(cheetah.world(name), starts))


class CheetahPlayer:
    """See `ssde.training.players.Player`. The cheetahs begin and end their episodes together."""

    def __init__(self, sequence: sequences.Sequence, protocol: Protocol, sac: Sac) -> None:
        self._names = [task.env for task in sequence.tasks]
        self._protocol, self._sac, self._form = protocol, sac, Form.of(sac)
        self._length = math.ceil(EPISODE_STEPS / protocol.action_repeat)
        self.state: dict[int, Any] = {}

    def collect(self, task: int, policies: Sequence[Policy], rng: np.random.Generator, limit: float) -> list[Episode]:
        """A stretch for each cheetah. Of several policies, one plays the whole stretch."""
        protocol, name = self._protocol, self._names[task]
        if task in self.state:
            age, leaves = self.state.pop(task)
            state = jax.tree.unflatten(_structure(name, protocol.envs), leaves)
        else:
            age, state = 0, self._start(task, [rng] * protocol.envs)
        policy = policies[int(rng.integers(len(policies)))] if policies else None
        decisions = min(protocol.stretch, self._length - age)
        state, trace = self._play(task, state, policy, self._noise(rng, policy, decisions, protocol.envs))
        if age + decisions < self._length:
            self.state[task] = age + decisions, jax.tree.leaves(state)
        # At the budget's end, the cheetahs share what is left.
        allowed = math.ceil(min(limit / protocol.action_repeat, decisions * protocol.envs))
        counts = [(allowed + index) // protocol.envs for index in reversed(range(protocol.envs))]
        return [self._episode(trace, index, count) for index, count in enumerate(counts) if count]

    def evaluate(self, task: int, policy: Policy | None, seed: int, episodes: int, sampled: bool) -> list[Episode]:
        envs, played = self._protocol.envs, []
        for first in range(0, episodes, envs):
            rngs = [stream(seed, "evaluation", task, number) for number in range(first, first + envs)]
            state = self._start(task, rngs)
            noise = np.concatenate([self._noise(rng, policy, self._length, 1) for rng in rngs], axis=1)
            trace = self._play(task, state, policy, noise * (sampled or policy is None))[1]
            played += [self._episode(trace, index, self._length) for index in range(envs)]
        return played[:episodes]

    def try_out(self, task: int, policy: Policy, rng: np.random.Generator, limit: int) -> float:
        """Only the first cheetah counts, so that a trial shows no more than the steps that it is charged."""
        envs, decisions = self._protocol.envs, math.ceil(limit / self._protocol.action_repeat)
        noise = np.zeros((decisions, envs, ACTIONS), np.float32)
        return float(self._play(task, self._start(task, [rng] * envs), policy, noise)[1].rewards[:, 0].sum())

    def _start(self, task: int, rngs: Sequence[np.random.Generator]) -> cheetah.State:
        return _begin(cheetah.world(self._names[task]), np.stack([cheetah.draw_start(rng) for rng in rngs]))

    @staticmethod
    def _noise(rng: np.random.Generator, policy: Policy | None, decisions: int, envs: int) -> np.ndarray:
        shape = decisions, envs, ACTIONS
        return (rng.standard_normal(shape) if policy else rng.uniform(-1, 1, shape)).astype(np.float32)

    def _play(self, task: int, state: cheetah.State, policy: Policy | None, noise: np.ndarray) -> tuple[Any, Trace]:
        """A decision for each row of `noise`, and as many more as fill the last stretch."""
        world, driver, stretch = cheetah.world(self._names[task]), self._driver(policy), self._protocol.stretch
        traces = []
        for first in range(0, len(noise), stretch):
            part = grown(noise[first : first + stretch], (stretch, *noise.shape[1:]))
            state, trace = _stretch(world, state, driver, part, self._form, self._protocol.action_repeat)
            traces.append(Trace(*map(np.asarray, trace)))
        observations = np.concatenate([traces[0].observations[:1], *(trace.observations[1:] for trace in traces)])
        rest = (np.concatenate(column)[: len(noise)] for column in list(zip(*traces, strict=True))[1:])
        return state, Trace(observations[: len(noise) + 1], *rest)

    def _driver(self, policy: Policy | None) -> Driver:
        """Networks are padded to one width, which holds any sub-network that a task is likely to get."""
        sac = self._sac
        width = -(-max(sac.dense_width, 3 * sac.sparse_width // 8) // 32) * 32
        if policy is None:
            sizes = pairwise([OBSERVATIONS, *[1] * sac.actor_layers, 2 * ACTIONS])
            network = Network(tuple(Layer(np.zeros(size, np.float32), np.zeros(size[1], np.float32)) for size in sizes))
        else:
            network = policy.network
        width = max(width, *(len(layer.bias) for layer in network.layers[:-1]))
        active = np.ones_like(network.layers[0].bias) if network.active is None else network.active
        padded = Network(pad(network.layers, width), grown(active, (width,)))
        return Driver(padded, features(self._protocol.features, np.ones(OBSERVATIONS)), np.bool_(policy is None))

    def _episode(self, trace: Trace, index: int, decisions: int) -> Episode:
        observations, (actions, rewards, metres) = trace.observations, (each[:decisions, index] for each in trace[1:])
        steps, flags = decisions * self._protocol.action_repeat, np.full(decisions, np.nan)
        return Episode(observations[: decisions + 1, index], actions, rewards, flags, False, steps, float(metres.sum()))
