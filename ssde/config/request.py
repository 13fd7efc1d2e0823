"""What a user asks for, and how it becomes a checked plan."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Integral
from pathlib import Path
from typing import Any

from ssde.config.plan import Plan
from ssde.config.presets import PRESETS, find_preset, preset_values
from ssde.config.schema import Section, build
from ssde.config.settings import MAX_SEED, SECTIONS, Budget
from ssde.errors import UserError, unknown
from ssde.methods import METHODS, find_method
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

    def resolve(self) -> Plan:
        """Fill in every setting, or raise a `UserError` that names the first mistake."""
        preset = find_preset(self.preset)
        if isinstance(self.seed, bool) or not isinstance(self.seed, Integral) or not 0 <= self.seed <= MAX_SEED:
            raise UserError(f"The seed must be a whole number from 0 to {MAX_SEED}, not {self.seed!r}.")
        sequence = find_sequence(self.sequence)
        name, method = find_method(self.method)

        schema = {"": Budget, **SECTIONS, method.section: method.Options}
        base = preset_values(preset, sequence.benchmark) | method.defaults
        asked = {str(key).strip().lower(): value for key, value in self.options.items()}
        sections: dict[str, Any] = _build_sections(schema, base | asked)
        usual, chosen = _flatten(_build_sections(schema, base)), _flatten(sections)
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
            seed=int(self.seed),
            steps_per_task=steps,
            eval_every=chosen["eval_every"],
            sac=sections["sac"],
            protocol=sections["protocol"],
            evaluation=sections["evaluation"],
            changes={key: value for key, value in sorted(chosen.items()) if value != usual[key]},
        )
        _check_together(plan)
        return plan


def option_rows() -> list[list[str]]:
    """A header, then every option with its value in each preset on Meta-World, and its meaning."""
    schema: dict[str, type[Section]] = {"": Budget, **SECTIONS}
    schema |= {kind.section: kind.Options for _, kind in map(find_method, METHODS)}
    presets = [_flatten(_build_sections(schema, preset_values(preset, "metaworld-v2"))) for preset in PRESETS]
    rows = [["option", *PRESETS, "meaning"]]
    for section, kind in schema.items():
        for name, about in kind.model_fields.items():
            key = _dotted(section, name)
            rows.append([key, *(str(values[key]).lower() for values in presets), str(about.description)])
    return rows


def _dotted(section: str, name: str) -> str:
    return f"{section}.{name}" if section else name


def _build_sections(schema: dict[str, type[Section]], values: dict[str, Any]) -> dict[str, Section]:
    homes = {_dotted(section, name): (section, name) for section in schema for name in schema[section].model_fields}
    grouped: dict[str, dict[str, Any]] = {section: {} for section in schema}
    for key, value in values.items():
        if key not in homes:
            raise unknown("option", key, homes)
        section, name = homes[key]
        grouped[section][name] = value
    return {section: build(schema[section], grouped[section], _dotted(section, "")) for section in schema}


def _flatten(sections: dict[str, Section]) -> dict[str, Any]:
    return {
        _dotted(section, name): value
        for section, values in sections.items()
        for name, value in values.model_dump(mode="json").items()
    }


def _check_together(plan: Plan) -> None:
    """Refuse settings that are each valid but do not fit one another."""
    for index, task in enumerate(plan.sequence.tasks):
        if plan.budget(index) <= plan.warmup(index):
            raise UserError(
                f"Task {index + 1} ({task.env}) has a budget of {plan.budget(index)} steps, which its warm-up of "
                f"{plan.warmup(index)} steps would use up. Raise steps_per_task, or the task's own steps."
            )
    if plan.sac.buffer_size < plan.sac.batch_size:
        raise UserError(f"sac.buffer_size must be at least sac.batch_size, which is {plan.sac.batch_size}.")
    if plan.sequence.benchmark == "gym" and plan.protocol.features != "raw":
        raise UserError("protocol.features=relative is for Meta-World's observations. Use raw with gym: tasks.")
