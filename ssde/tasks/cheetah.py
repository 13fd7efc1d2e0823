"""Brax's HalfCheetah, as pure functions of one cheetah. This is the package's one adapter to Brax.

Brax's own wrappers are not used: their auto-reset drops an episode's last observation and replays one start.
"""

import contextlib
import io
import warnings
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from ssde.nn.actor import Array
from ssde.tasks.cheetah_tasks import BACKEND, DEFECTIVE, OBSERVATIONS, STEP_SECONDS, changes_of

with contextlib.redirect_stdout(io.StringIO()):  # it prints which optional packages it lacks
    from brax.envs.half_cheetah import Halfcheetah
    from brax.io import mjcf
    from brax.spring import pipeline

CONTROL_COST = 0.1
START_NOISE = 0.1
State = Any
"""Brax's state of the physics."""


class World(NamedTuple):
    """All that differs between tasks. It is data, so one compilation serves every task."""

    gravity: Array
    masses: Array
    sizes: Array
    friction: Array
    action_factor: Array
    sensors: Array


@cache
def stock_env() -> Halfcheetah:
    with warnings.catch_warnings(), jax.ensure_compile_time_eval():
        warnings.filterwarnings("ignore", "Brax System")  # it says that it is unmaintained
        return Halfcheetah(backend=BACKEND)


@cache
def base_system() -> Any:
    """Brax's system, with a torso that touches the floor: otherwise its radius would change nothing."""
    stock, xml = stock_env().sys, (files("brax") / "envs/assets/half_cheetah.xml").read_text()
    with warnings.catch_warnings(), jax.ensure_compile_time_eval():
        warnings.filterwarnings("ignore", "Brax System")
        solid = mjcf.loads(xml.replace('name="torso" size=', 'name="torso" contype="1" size='))
    return solid.replace(opt=stock.opt, actuator=stock.actuator)


@cache
def world(name: str) -> World:
    """The world of a task such as `halfcheetah:moon`. Inertia stays as it is, as in the published scenarios."""
    base, changes = base_system(), changes_of(name)
    masses, sizes = np.array(base.link.inertia.mass), np.array(base.geom_size)
    for part, factor in (("torso", changes.torso), ("bfoot", changes.feet), ("ffoot", changes.feet)):
        # This backend moves a body as if its mass were raised to a power, which would shrink the factor.
        masses[base.link_names.index(part)] *= factor ** (1 / (1 - float(base.spring_mass_scale)))
        capsule = sizes[base.mj_model.geom(part).id]
        capsule[:2] += (factor - 1) * capsule[0] * np.array([1, -1])  # from tip to tip it keeps its length
    sensors = np.ones(OBSERVATIONS, np.float32)
    sensors[list(DEFECTIVE)] = changes.sensors
    gravity, friction = np.array(base.gravity) * changes.gravity, np.array(base.geom_friction) * changes.friction
    return World(gravity, masses, sizes, friction, np.float32(changes.actions), sensors)


def _system(world: World) -> Any:
    return base_system().tree_replace(
        {
            "gravity": world.gravity,
            "link.inertia.mass": world.masses,
            "geom_size": world.sizes,
            "geom_friction": world.friction,
        }
    )


def draw_start(rng: np.random.Generator) -> np.ndarray:
    """Positions, then velocities, with the noise that Brax gives them."""
    rest = np.array(base_system().init_q)
    positions = rest + rng.uniform(-START_NOISE, START_NOISE, rest.shape)
    return np.stack([positions, rng.normal(0, START_NOISE, rest.shape)]).astype(np.float32)


def begin(world: World, start: Array) -> State:
    return pipeline.init(_system(world), start[0], start[1])


def observe(world: World, state: State) -> Array:
    """Height, pitch and six joint angles; then the velocities of x and of those eight."""
    return jnp.concatenate([state.q[..., 1:], state.qd], axis=-1) * world.sensors


def step(world: World, state: State, action: Array, repeat: int = 1) -> tuple[State, Array, Array]:
    """The state after `repeat` control steps, their summed reward, and the metres gained."""
    system, torque = _system(world), action * world.action_factor
    frames = repeat * stock_env()._n_frames
    after = jax.lax.fori_loop(0, frames, lambda _, now: pipeline.step(system, now, torque), state)
    gained = after.x.pos[0, 0] - state.x.pos[0, 0]
    return after, gained / STEP_SECONDS - repeat * CONTROL_COST * (action**2).sum(), gained
