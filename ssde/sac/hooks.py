"""The traced half of the method seam: what the learner asks of a method inside `jit`."""

import inspect
from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple

import jax.numpy as jnp
import numpy as np
from flax import struct

from ssde.config.settings import Sac
from ssde.nn.actor import ActorConfig, AnyNetwork, Array, Layer, Network, gaussian
from ssde.nn.initial import HEAD_VARIANCE, new_layer, new_trunk
from ssde.sac.critic import new_critics, q_value
from ssde.sac.precision import lowered
from ssde.sac.replay import Batch, Buffer

Tree = Any
"""Any pytree of arrays."""
CLASS_FIELD = "_class"


class Spec(NamedTuple):
    """What is fixed for a whole run."""

    sac: Sac
    inputs: int
    actions: int
    tasks: int

    @property
    def form(self) -> ActorConfig:
        return ActorConfig.of(self.sac)

    @property
    def is_std(self) -> np.ndarray:
        """Which columns of an actor's head give the standard deviation."""
        return np.arange(2 * self.actions) >= self.actions


class Actor(NamedTuple):
    """The default actor's parameters: a shared trunk, and a head for each task as in Continual World."""

    trunk: tuple[Layer, ...]
    heads: Layer

    @classmethod
    def new(cls, rng: np.random.Generator, spec: Spec, width: int) -> "Actor":
        trunk = new_trunk(rng, spec.inputs, width, spec.sac.actor_layers)
        return cls(trunk, new_layer(rng, spec.tasks, width, 2 * spec.actions, variance=HEAD_VARIANCE))

    def network(self, task: Array) -> Network:
        return Network((*self.trunk, Layer(self.heads.weight[task], self.heads.bias[task])))


class Hooks(struct.PyTreeNode):
    """Pure functions with plain SAC as their default. `task` counts from 0; `key` is a JAX random key."""

    spec: Spec = struct.field(pytree_node=False)

    sparse: ClassVar[bool] = False
    """The actor has `sac.sparse_width` units a layer, not `sac.dense_width`."""
    critic_heads: ClassVar[bool] = False
    """The critics have a head for each task."""
    mixes_tasks: ClassVar[bool] = False
    """A batch may hold several tasks, so hooks get one `task` for each row."""

    def __init_subclass__(cls, **options: Any) -> None:
        """Give each class a static field that holds the class.

        JAX 0.10 takes two dataclasses with equal fields for one structure, so `jit` would now and then run one method's
        compiled update for another.
        """
        cls.__annotations__ = inspect.get_annotations(cls) | {CLASS_FIELD: type}
        setattr(cls, CLASS_FIELD, struct.field(pytree_node=False, default=cls, kw_only=True, repr=False))
        super().__init_subclass__(**options)

    @property
    def width(self) -> int:
        return self.spec.sac.sparse_width if self.sparse else self.spec.sac.dense_width

    def new_actor(self, rng: np.random.Generator) -> Tree:
        """The parameters that SAC trains, of any structure that `network` understands."""
        return Actor.new(rng, self.spec, self.width)

    def network(self, params: Tree, task: Array, key: Array) -> AnyNetwork:
        """The network that acts on `task` while it is being trained."""
        return Actor.network(params, task)

    def distribution(self, params: Tree, observation: Array, task: Array, key: Array) -> tuple[Array, Array]:
        """The action's mean and standard deviation, before tanh."""
        network = self.network(params, task, key)
        if self.spec.sac.precision == "bfloat16" and isinstance(network, Network):
            first, *between, head = network.layers
            network = network._replace(layers=(first, *lowered(between), head))
        return gaussian(network, self.spec.form, observation, jnp)

    def penalty(self, params: Tree, task: Array, key: Array) -> Array:
        """A term added to the actor's loss."""
        return 0.0

    def penalty_on(self, params: Tree, batch: Batch, key: Array) -> Array:
        """Likewise, for a term that needs the update's states."""
        return 0.0

    def trainable(self, updates: Array) -> Tree | None:
        """Booleans that broadcast to the actor's parameters, or None for all. The rest stays bit for bit.

        `updates` counts the actor's updates since its Adam state was last reset.
        """
        return None

    def adjust_gradient(self, gradient: Tree, gradient_on: Callable[[Batch], Tree], key: Array) -> Tree:
        """Change the actor's or the critics' gradient. `gradient_on` takes the same on another batch."""
        return gradient

    def condition(self, batch: Batch, key: Array, for_actor: bool) -> Batch:
        """The batch as an update sees it. What is appended to observations reaches `distribution` and `q_values`."""
        return batch

    def sample_batches(self, buffer: Buffer, rng: np.random.Generator, *shape: int) -> Batch:
        """A batch for each of an array of updates of this shape. This hook alone runs on the host, outside `jit`."""
        return buffer.sample(rng, *shape, self.spec.sac.batch_size)

    def row_weights(self, task: Array, for_temperature: bool) -> Array:
        """What each row of a batch counts for in the critics' and the actor's loss, or in the temperature's."""
        return 1.0

    def new_critics(self, rng: np.random.Generator) -> Tree:
        spec = self.spec
        return new_critics(rng, spec.sac, spec.inputs + spec.actions, spec.tasks if self.critic_heads else 1)

    def q_values(self, critics: Tree, observation: Array, action: Array, task: Array) -> Array:
        """Each critic's values, of shape (critics, batch)."""
        x = jnp.concatenate([observation, action], -1)
        if self.spec.sac.precision == "bfloat16":
            critics = [each._replace(trunk=(each.trunk[0], *lowered(each.trunk[1:]))) for each in critics]
        return jnp.stack([q_value(critic, x, task) for critic in critics])

    def value_scale(self, critics: Tree, task: Array) -> Array:
        """The unit in which the losses measure values."""
        return 1.0

    def see_targets(self, critics: Tree, targets: Array, task: Array) -> Tree:
        """Adapt the critics, and likewise their target copies, to the targets that they are about to fit."""
        return critics
