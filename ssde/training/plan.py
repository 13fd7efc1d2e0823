"""A reinforcement-learning run: what a user asks for, and the checked plan that it becomes."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import jax

from ssde.config.options import Schema, build_sections, by_name, changed, check_seed, flatten, table_of
from ssde.config.presets import PRESETS, find_preset
from ssde.config.run_settings import RunSettings
from ssde.config.settings import SECTIONS, Budget
from ssde.errors import UserError, warn
from ssde.methods import METHODS, REFERENCE, class_for, find_method, plugin_file
from ssde.methods.base import Method
from ssde.methods.false_hooks import refuse_false_hooks
from ssde.plan import BaseConfig, Cost, Memo, Plan
from ssde.records.identity import Origin, single_task_settings
from ssde.records.policy import PolicyStore
from ssde.records.provenance import cpu_has_bfloat16, usable_memory
from ssde.tasks.envs import BENCHMARKS, find_benchmark, sizes
from ssde.tasks.sequences import find_sequence
from ssde.training.estimate import estimate, memory_bytes
from ssde.training.loop import Trainer
from ssde.training.origin import origin_of


class RlPlan(RunSettings, Plan):
    def record(self) -> dict[str, Any]:
        return {
            "method": self.method,
            "sequence": self.sequence.name,
            "preset": self.preset,
            "seed": self.seed,
            "interleaved": self.method_class.interleaved,
            "benchmark": self.sequence.benchmark,
            "always_reports": list(find_benchmark(self.sequence.benchmark).always_reports),
            "tasks": [
                task.model_dump() | {"steps": self.budget(index)} for index, task in enumerate(self.sequence.tasks)
            ],
            **({"order": list(self.sequence.order)} if self.sequence.order else {}),
            "steps_per_task": self.steps_per_task,
            "eval_every": self.eval_every,
            "sac": self.sac.model_dump(),
            "protocol": self.protocol.model_dump(),
            "evaluation": self.evaluation.model_dump(),
            "options": self.options.model_dump(mode="json"),
            "changes": self.changes,
        }

    def origin(self, to_train: bool, memo: Memo) -> Origin:
        if to_train:
            find_benchmark(self.sequence.benchmark).require()
            sizes(self.sequence)
            refuse_false_hooks(self.method_class)
            self.method_class.check(self)
        return origin_of(self)

    def check(self) -> None:
        if (needed := memory_bytes(self)) > (there := usable_memory()):
            raise UserError(
                f"This run needs about {needed / 1e9:.1f} GB of memory, and there is {there / 1e9:.1f} GB here. "
                "Choose smaller networks, or a smaller sac.buffer_size."
            )
        if self.sac.precision == "bfloat16" and jax.default_backend() == "cpu" and not cpu_has_bfloat16():
            warn("This CPU shows no bfloat16 instructions, so sac.precision=bfloat16 will be slower than float32.")
        find_benchmark(self.sequence.benchmark).try_out(self.sequence.envs)

    def start(self, folder: Path, state: dict[str, Any] | None) -> Trainer:
        return Trainer(self, PolicyStore(folder), state)

    def cost(self, memo: Memo) -> Cost:
        return estimate(self, memo)

    def reference(self) -> tuple[str, dict[str, Any]] | None:
        """Independent agents, with every changed setting that matters to a single task."""
        if self.method_class.interleaved:
            return None
        relevant = {key for key, value in single_task_settings(self.record()).items() if value is not None}
        changes = self.method_class.defaults | self.changes
        return REFERENCE, {key: value for key, value in changes.items() if key in {*relevant, "steps_per_task"}}


@dataclass(frozen=True)
class Config(BaseConfig):
    """One run.

    >>> Config(method="ssde", sequence="cw3", preset="quick", seed=0, options={"ssde.beta": 0.5})
    """

    method: str = "ssde"
    """A built-in name, or `file.py:Class`."""
    sequence: str | Path = "cw3"
    """A built-in name, or a YAML file."""

    command: ClassVar[str] = "run"

    def own_options(self) -> set[str]:
        return _options_of(find_method(self.method)[1])

    def resolve(self) -> RlPlan:
        preset, seed = find_preset(self.preset), check_seed(self.seed)
        sequence = find_sequence(self.sequence)
        name, method = find_method(self.method)

        schema: Schema = {"": Budget, **SECTIONS, method.section: method.Options}
        own, benchmark = _options_of(method), find_benchmark(sequence.benchmark)
        tuned = {key: value for key, value in benchmark.method_options(preset).items() if key in own}
        base = benchmark.preset_values(preset) | tuned | method.defaults
        asked = by_name(self.options)
        sections: dict[str, Any] = build_sections(schema, base | asked)
        usual, chosen = flatten(build_sections(schema, base)), flatten(sections)
        steps = chosen["steps_per_task"]
        usual["eval_every"] = max(1, usual["eval_every"] * steps // usual["steps_per_task"])
        if "eval_every" not in asked:
            chosen["eval_every"] = usual["eval_every"]

        plan = RlPlan(
            method=name,
            method_class=class_for(method, sections[method.section]),
            options=sections[method.section],
            sequence=sequence.permuted(seed) if chosen["protocol.permute"] else sequence,
            preset=preset,
            seed=seed,
            steps_per_task=steps,
            eval_every=chosen["eval_every"],
            sac=sections["sac"],
            protocol=sections["protocol"],
            evaluation=sections["evaluation"],
            changes=changed(chosen, usual),
            plugin=plugin_file(self.method),
        )
        _check_together(plan)
        return plan


def option_rows(benchmark: str = "continual-world") -> list[list[str]]:
    """A header, then every option with its value in each preset on the benchmark, and its meaning."""
    schema: Schema = {"": Budget, **SECTIONS}
    schema |= {kind.section: kind.Options for _, kind in map(find_method, METHODS)}
    suite = find_benchmark(benchmark)
    return table_of(schema, {name: suite.preset_values(name) | suite.method_options(name) for name in PRESETS})


def _options_of(method: type[Method]) -> set[str]:
    return {f"{method.section}.{name}" for name in method.Options.model_fields}


def _check_together(plan: RunSettings) -> None:
    """Refuse settings that are each valid but do not fit one another."""
    for index, task in enumerate(plan.sequence.tasks):
        if plan.training_steps(index) <= plan.warmup(index):
            raise UserError(
                f"Task {index + 1} ({task.env}) has a budget of {plan.budget(index)} steps, which its warm-up of "
                f"{plan.warmup(index)} steps would use up. Raise steps_per_task, or the task's own steps."
            )
    if plan.sac.buffer_size < plan.sac.batch_size:
        raise UserError(f"sac.buffer_size must be at least sac.batch_size, which is {plan.sac.batch_size}.")
    if (last := plan.protocol.freeze_after) and (last >= len(plan.sequence.tasks) or plan.method_class.interleaved):
        raise UserError(f"protocol.freeze_after={last} needs a task that is learned after position {last}.")
    benchmark = find_benchmark(plan.sequence.benchmark)
    if (kind := plan.protocol.features) not in benchmark.features:
        raise UserError(
            f"protocol.features={kind} does not fit {benchmark.name}. Use {' or '.join(benchmark.features)}."
        )
    for other in BENCHMARKS.values():
        if given := sorted((plan.changes.keys() & other.own_options) - set(benchmark.own_options)):
            raise UserError(f"{given[0]} is for {other.name} tasks, and would change nothing here. Leave it out.")
