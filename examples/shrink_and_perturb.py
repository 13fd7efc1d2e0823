"""A method of your own in one file."""

import jax
from pydantic import Field

import ssde


class ShrinkAndPerturb(ssde.Method):
    """At a task switch the trunk shrinks and gets noise. Afterwards it is pulled towards where it was."""

    class Options(ssde.Method.Options):
        shrink: float = Field(0.8, ge=0, le=1)
        noise: float = Field(0.2, ge=0)
        pull: float = Field(0.01, ge=0)

    section = "shrink"  # as in --set shrink.pull=0.1

    # The method's memory. It is checkpointed for you.
    anchor: tuple = ()

    def begin_task(self, agent, context):
        """A host hook: plain Python, called once a task."""
        if context.task == 0:
            return self, agent
        params, options = agent.actor.params, self.options
        noise = self.new_actor(context.rng).trunk
        trunk = jax.tree.map(lambda old, new: options.shrink * old + options.noise * new, params.trunk, noise)
        context.log("first_layer_size", abs(trunk[0].weight).mean())
        return self.replace(anchor=params.trunk), agent.with_actor(params._replace(trunk=trunk))

    def penalty(self, params, task, key):
        """A traced hook: it runs inside `jit`, in every update of the actor."""
        if not self.anchor:
            return 0.0
        distances = jax.tree.map(lambda new, old: ((new - old) ** 2).sum(), params.trunk, self.anchor)
        return self.options.pull * sum(jax.tree.leaves(distances))
