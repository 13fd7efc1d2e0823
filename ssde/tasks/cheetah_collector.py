"""Many Brax environments at once. The policy and the physics run together inside `jit`, one rollout segment a call.

Brax takes a quarter of a minute to compile, so training, evaluation and every task share one compiled segment.
"""

import math
from collections.abc import Sequence
from functools import cache, partial
from itertools import pairwise
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from ssde.config.settings import Protocol, Sac
from ssde.nn.actor import ActorConfig, AnyNetwork, Array, Layer, Network, gaussian
from ssde.nn.features import features
from ssde.nn.padding import pad, pad_to
from ssde.nn.policy import Policy
from ssde.seeds import stream
from ssde.tasks import cheetah
from ssde.tasks.cheetah_tasks import ACTIONS, EPISODE_STEPS, OBSERVATIONS, STEP_SECONDS
from ssde.tasks.episodes import Episode


class CompiledPolicy(NamedTuple):
    """A policy as the compiled segment takes it."""

    network: AnyNetwork
    scale: Array
    """The cheetah's features are its observation times this."""
    uniform: Array
    """The noise itself is the action."""


class Trajectory(NamedTuple):
    """Each of shape (decisions, environments, ...), with one more observation than there are decisions."""

    observations: Array
    actions: Array
    rewards: Array
    metres: Array


@partial(jax.jit, static_argnames=("form", "repeat"))
def _segment(
    world: cheetah.World, state: cheetah.State, actor: CompiledPolicy, noise: Array, form: ActorConfig, repeat: int
) -> tuple[cheetah.State, Trajectory]:
    def decide(state: cheetah.State, noise: Array) -> tuple[cheetah.State, Trajectory]:
        observation = cheetah.observe(world, state)
        mean, std = gaussian(actor.network, form, observation * actor.scale, jnp)
        action = jnp.where(actor.uniform, noise, jnp.tanh(mean + std * noise))
        state, reward, metres = jax.vmap(partial(cheetah.step, world, repeat=repeat))(state, action)
        return state, Trajectory(observation, action, reward, metres)

    state, trajectory = jax.lax.scan(decide, state, noise)
    last = cheetah.observe(world, state)[None]
    return state, trajectory._replace(observations=jnp.concatenate([trajectory.observations, last]))


# It runs once an episode, so optimising it would cost more than it saves.
_begin = jax.jit(jax.vmap(cheetah.begin, (None, 0)), compiler_options={"xla_backend_optimization_level": 0})


@cache
def _structure(name: str, envs: int) -> Any:
    """What turns a checkpoint's list of arrays back into Brax's state."""
    starts = np.stack([cheetah.draw_start(np.random.default_rng(0))] * envs)
    return jax.tree.structure(_begin(cheetah.world(name), starts))


class CheetahCollector:
    """See `ssde.tasks.collectors.Collector`. The environments begin and end their episodes together."""

    def __init__(self, tasks: Sequence[str], protocol: Protocol, sac: Sac) -> None:
        self._names = tasks
        self._protocol, self._sac, self._form = protocol, sac, ActorConfig.of(sac)
        self._length = math.ceil(EPISODE_STEPS / protocol.action_repeat)
        self.state: dict[int, Any] = {}

    def collect(self, task: int, policies: Sequence[Policy], rng: np.random.Generator, limit: float) -> list[Episode]:
        """A segment of each environment. Of several policies, one acts for the whole segment."""
        protocol, name = self._protocol, self._names[task]
        if task in self.state:
            age, leaves = self.state.pop(task)
            state = jax.tree.unflatten(_structure(name, protocol.envs), leaves)
        else:
            age, state = 0, self._start(task, [rng] * protocol.envs)
        policy = policies[int(rng.integers(len(policies)))] if policies else None
        decisions = min(protocol.stretch, self._length - age)
        state, trajectory = self._roll_out(task, state, policy, self._noise(rng, policy, decisions, protocol.envs))
        if age + decisions < self._length:
            self.state[task] = age + decisions, jax.tree.leaves(state)
        # At the budget's end, the environments share what is left.
        allowed = math.ceil(min(limit / protocol.action_repeat, decisions * protocol.envs))
        counts = [(allowed + index) // protocol.envs for index in reversed(range(protocol.envs))]
        return [self._episode(trajectory, index, count) for index, count in enumerate(counts) if count]

    def evaluate(self, task: int, policy: Policy | None, seed: int, episodes: int, sampled: bool) -> list[Episode]:
        envs, found = self._protocol.envs, []
        for first in range(0, episodes, envs):
            rngs = [stream(seed, "evaluation", task, number) for number in range(first, first + envs)]
            state = self._start(task, rngs)
            noise = np.concatenate([self._noise(rng, policy, self._length, 1) for rng in rngs], axis=1)
            trajectory = self._roll_out(task, state, policy, noise * (sampled or policy is None))[1]
            found += [self._episode(trajectory, index, self._length) for index in range(envs)]
        return found[:episodes]

    def try_out(self, task: int, policy: Policy, rng: np.random.Generator, limit: int) -> float:
        """Only the first environment counts, so that a trial shows no more than the steps that it is charged."""
        envs, decisions = self._protocol.envs, math.ceil(limit / self._protocol.action_repeat)
        noise = np.zeros((decisions, envs, ACTIONS), np.float32)
        return float(self._roll_out(task, self._start(task, [rng] * envs), policy, noise)[1].rewards[:, 0].sum())

    def _start(self, task: int, rngs: Sequence[np.random.Generator]) -> cheetah.State:
        return _begin(cheetah.world(self._names[task]), np.stack([cheetah.draw_start(rng) for rng in rngs]))

    @staticmethod
    def _noise(rng: np.random.Generator, policy: Policy | None, decisions: int, envs: int) -> np.ndarray:
        shape = decisions, envs, ACTIONS
        return (rng.standard_normal(shape) if policy else rng.uniform(-1, 1, shape)).astype(np.float32)

    def _roll_out(
        self, task: int, state: cheetah.State, policy: Policy | None, noise: np.ndarray
    ) -> tuple[Any, Trajectory]:
        """A decision for each row of `noise`, and as many more as fill the last segment."""
        world, actor, segment = cheetah.world(self._names[task]), self._compiled_policy(policy), self._protocol.stretch
        parts = []
        for first in range(0, len(noise), segment):
            part = pad_to(noise[first : first + segment], (segment, *noise.shape[1:]))
            state, trajectory = _segment(world, state, actor, part, self._form, self._protocol.action_repeat)
            parts.append(Trajectory(*map(np.asarray, trajectory)))
        observations = np.concatenate(
            [parts[0].observations[:1], *(trajectory.observations[1:] for trajectory in parts)]
        )
        rest = (np.concatenate(column)[: len(noise)] for column in list(zip(*parts, strict=True))[1:])
        return state, Trajectory(observations[: len(noise) + 1], *rest)

    def _compiled_policy(self, policy: Policy | None) -> CompiledPolicy:
        """Dense networks are padded to one width, which holds any sub-network that a task is likely to get."""
        sac, network = self._sac, policy.network if policy else None
        if network is None:
            sizes = pairwise([OBSERVATIONS, *[1] * sac.actor_layers, 2 * ACTIONS])
            network = Network(tuple(Layer(np.zeros(size, np.float32), np.zeros(size[1], np.float32)) for size in sizes))
        if isinstance(network, Network):
            width = -(-max(sac.dense_width, 3 * sac.sparse_width // 8) // 32) * 32
            width = max(width, *(len(layer.bias) for layer in network.layers[:-1]))
            active = np.ones_like(network.layers[0].bias) if network.active is None else network.active
            network = Network(pad(network.layers, width), pad_to(active, (width,)))
        scale = features(self._protocol.features, np.ones(OBSERVATIONS))
        return CompiledPolicy(network, scale, np.bool_(policy is None))

    def _episode(self, trajectory: Trajectory, index: int, decisions: int) -> Episode:
        observations, (actions, rewards, metres) = (
            trajectory.observations,
            (each[:decisions, index] for each in trajectory[1:]),
        )
        steps, flags = decisions * self._protocol.action_repeat, np.full(decisions, np.nan)
        speed = float(metres.sum()) / (steps * STEP_SECONDS)
        return Episode(observations[: decisions + 1, index], actions, rewards, flags, False, steps, speed)
