"""What a user asks for, and how it becomes a checked plan."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from ssde.config.options import Schema, build_sections, by_name, changed, check_seed, flatten, table_of
from ssde.config.plan import Plan
from ssde.config.presets import PRESETS, find_preset, preset_values
from ssde.config.settings import SECTIONS, Budget
from ssde.errors import UserError
from ssde.methods import METHODS, find_method, plugin_file
from ssde.tasks.cheetah_tasks import BENCHMARK as BRAX
from ssde.tasks.features import SUITS
from ssde.tasks.sequences import find_sequence


@dataclass(frozen=True)
class Config:
    """One run.

    >>> Config(method="ssde", sequence="cw3", preset="quick", seed=0, options={"ssde.beta": 0.5})
    """

    method: str = "ssde"
    """A built-in name, or `file.py:Class`."""
    sequence: str | Path = "cw3"
    """A built-in name, or a YAML file."""
    preset: str = "quick"
    seed: int = 0
    options: Mapping[str, Any] = field(default_factory=dict)
    """Settings that replace the preset's, by the dotted names that `--set` takes."""

    command: ClassVar[str] = "run"

    def resolve(self) -> Plan:
        """Fill in every setting, or raise a `UserError` that names the first mistake."""
        preset, seed = find_preset(self.preset), check_seed(self.seed)
        sequence = find_sequence(self.sequence)
        name, method = find_method(self.method)

        schema: Schema = {"": Budget, **SECTIONS, method.section: method.Options}
        base = preset_values(preset, sequence.benchmark) | method.defaults
        asked = by_name(self.options)
        sections: dict[str, Any] = build_sections(schema, base | asked)
        usual, chosen = flatten(build_sections(schema, base)), flatten(sections)
        steps = chosen["steps_per_task"]
        usual["eval_every"] = max(1, usual["eval_every"] * steps // usual["steps_per_task"])
        if "eval_every" not in asked:
            chosen["eval_every"] = usual["eval_every"]

        plan = Plan(
            method=name,
            method_class=method,
            options=sections[method.section],
            sequence=sequence,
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


def option_rows() -> list[list[str]]:
    """A header, then every option with its value in each preset on Meta-World, and its meaning."""
    schema: Schema = {"": Budget, **SECTIONS}
    schema |= {kind.section: kind.Options for _, kind in map(find_method, METHODS)}
    return table_of(schema, {preset: preset_values(preset, "metaworld-v2") for preset in PRESETS})


def _check_together(plan: Plan) -> None:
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
    kind, benchmark = plan.protocol.features, plan.sequence.benchmark
    if not benchmark.startswith(SUITS[kind]):
        raise UserError(f"protocol.features={kind} is for {SUITS[kind]} tasks. Use raw with {benchmark} tasks.")
    if benchmark != BRAX and (given := sorted(plan.changes.keys() & {"protocol.envs", "protocol.stretch"})):
        raise UserError(f"{given[0]} is for the cheetah tasks, and would change nothing here. Leave it out.")
