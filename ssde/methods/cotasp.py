"""CoTASP: continual task allocation by sparse prompting (Yang et al., 2023)."""

import time
from collections.abc import Sequence
from typing import NamedTuple, Self

import jax
import jax.numpy as jnp
import numpy as np
from pydantic import Field

from ssde.allocation.capacity import utilization
from ssde.allocation.coding import draw_dictionary, sparse_code
from ssde.allocation.dictionary_learning import refit
from ssde.allocation.embeddings import embed, shorten
from ssde.allocation.masks import require_descriptions
from ssde.allocation.ownership import trainable_by_unit
from ssde.allocation.subnetwork import gather, padded_width, scatter
from ssde.config.run_settings import RunSettings
from ssde.config.schema import Section
from ssde.methods.base import Context, Method
from ssde.methods.distil import distil
from ssde.methods.gates import gated
from ssde.nn.actor import Array, Layer, Layers, Network
from ssde.nn.initial import new_actor_layers
from ssde.nn.padding import pad
from ssde.sac.agent import Agent
from ssde.sac.hooks import Spec, Tree


class CoTaspOptions(Section):
    sparsity: float = Field(1e-3, ge=1e-6, le=0.1)
    """The Lasso's lambda."""
    prompt_share: float = Field(0.01, ge=0, le=0.5)
    """Share of the actor's updates that train the prompts instead of the weights."""
    distil: float = Field(0.02, ge=0, le=1)
    """Share of a task's updates spent first on distilling to N(0, 1)."""
    explore_with_earlier: bool = True
    """Warm up with a random earlier sub-network at each decision, not with uniform actions."""


class Prompted(NamedTuple):
    """The units whose code starts positive. The others get no gradient, so leaving them out is exact."""

    layers: Layers
    prompts: Array


class CoTasp(Method):
    """Trained prompts pick the units, one learned dictionary gives the prompts, and whole units freeze.

    All tasks share one head. Its means freeze with their input unit, and its standard deviations never do.
    """

    actor: Layers
    """The full actor, as the latest finished task left it."""
    embeddings: np.ndarray
    dictionaries: np.ndarray
    """Of shape (layers, embedding, width)."""
    codes: np.ndarray
    """Of shape (tasks, layers, width): the trained prompts of finished tasks, and the current task's first."""
    task: int = 0
    free: Layers = ()
    """The current task's trainable weights."""
    cycle: int = 100

    Options = CoTaspOptions
    section = "cotasp"
    sparse = True
    uses = ("task identity", "descriptions", "old data")
    never_forgets = True

    @classmethod
    def check(cls, plan: RunSettings) -> None:
        require_descriptions([task.description for task in plan.sequence.tasks])

    @classmethod
    def create(cls, spec: Spec, plan: RunSettings, rng: np.random.Generator) -> Self:
        layers, width = spec.sac.actor_layers, spec.sac.sparse_width
        embeddings = np.array([shorten(embed(task.description), width) for task in plan.sequence.tasks])
        dictionaries = np.array([draw_dictionary(rng, embeddings.shape[1], width, True) for _ in range(layers)])
        codes = np.zeros((spec.tasks, layers, width), np.float32)
        actor = new_actor_layers(rng, spec.inputs, width, layers, spec.actions)
        return cls(spec, plan.options, actor, embeddings, dictionaries, codes)

    def new_actor(self, rng: np.random.Generator) -> Tree:
        return ()  # `begin_task` gathers it

    def network(self, params: Prompted, task: Array, key: Array) -> Network:
        """A step function on the prompts, whose gradient is taken as 1 between 0 and 1."""
        ramp = jnp.where((params.prompts > 0) & (params.prompts < 1), params.prompts, 0)
        return gated(params.layers, (params.prompts > 0) + (ramp - jax.lax.stop_gradient(ramp)))

    def trainable(self, updates: Array) -> Prompted:
        prompting = updates % self.cycle >= self.cycle * (1 - self.options.prompt_share) - 1e-3
        return Prompted(jax.tree.map(lambda mask: mask & ~prompting, self.free), prompting)

    def begin_task(self, agent: Agent, context: Context) -> tuple[Self, Agent]:
        task, codes, start = context.task, self.codes.copy(), time.perf_counter()
        codes[task] = self._first_code(task)
        context.log("coding_seconds", time.perf_counter() - start)
        units, used = codes[task] > 0, np.logical_or.reduce(codes[:task] > 0)
        width = max(padded_width(units), len(self.free[0].bias) if self.free else 0)  # it seldom recompiles
        head = Layer(~used[-1][:, None] | self.spec.is_std, (task == 0) | self.spec.is_std)
        trainable = *trainable_by_unit(used, self.spec.inputs), head
        cycle = max(100, context.updates(0.001))
        new = self.replace(codes=codes, task=task, free=pad(gather(trainable, units), width), cycle=cycle)
        prompts = np.array([np.pad(code[code > 0], (0, width - (code > 0).sum())) for code in codes[task]])
        params = Prompted(pad(gather(self.actor, units), width), prompts)
        return new, agent.with_actor(distil(new, params, context, self.options.distil))

    def explorers(self, params: Prompted, context: Context) -> Sequence[Network]:
        earlier = range(context.task if self.options.explore_with_earlier else 0)
        return [self.policy(params, task) for task in earlier]

    def end_task(self, agent: Agent, context: Context) -> tuple[Self, Agent]:
        new, start = self._with_trained(agent.actor.params), time.perf_counter()
        seen, codes = self.embeddings[: self.task + 1], new.codes[: self.task + 1]
        dictionaries = [refit(old, seen, codes[:, i], context.rng) for i, old in enumerate(self.dictionaries)]
        context.log("dictionary_seconds", time.perf_counter() - start)
        context.log("utilization", utilization(codes > 0, self.spec.inputs, 2 * self.spec.actions))
        return new.replace(dictionaries=np.array(dictionaries)), agent.with_actor(())

    def policy(self, params: Prompted, task: int) -> Network:
        new = self._with_trained(params) if params else self
        code = new.codes[task] if task <= self.task else self._first_code(task)
        return Network(gather(new.actor, code > 0))

    def unit_masks(self, params: Tree) -> np.ndarray:
        return self.codes > 0

    def parameter_count(self, params: Tree) -> int:
        return super().parameter_count(self.actor)

    def _first_code(self, task: int) -> np.ndarray:
        return np.array(
            [sparse_code(self.embeddings[task], atoms, self.options.sparsity) for atoms in self.dictionaries]
        )

    def _with_trained(self, params: Prompted) -> Self:
        """The method with the current task's weights and prompts scattered back."""
        units, codes = self.codes[self.task] > 0, self.codes.copy()
        for code, kept, prompts in zip(codes[self.task], units, params.prompts, strict=True):
            code[kept] = prompts[: kept.sum()]
        return self.replace(actor=scatter(self.actor, units, params.layers), codes=codes)
