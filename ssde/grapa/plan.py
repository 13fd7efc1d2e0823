"""A run on images: what a user asks for, and the checked plan that it becomes."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar, Self

from ssde.config.options import build_sections, by_name, changed, check_seed, flatten
from ssde.config.presets import find_preset
from ssde.errors import UserError, unknown
from ssde.grapa.data.images import digest
from ssde.grapa.data.loading import TaskData, load
from ssde.grapa.data.sequences import OWN, SEQUENCES, find_sequence, sequence_name
from ssde.grapa.estimate import estimate
from ssde.grapa.settings import BENCHMARK, METHODS, PRESETS, SCHEMA, ImageSettings
from ssde.grapa.trainer import ImageTrainer
from ssde.plan import BaseConfig, Cost, Memo, Plan
from ssde.records.identity import Origin
from ssde.revisions import revisions_of


@dataclass(frozen=True)
class ImagePlan(ImageSettings, Plan):
    data_folder: Path | None = None
    download: bool = False

    def record(self) -> dict[str, Any]:
        """A task counts as one step."""
        return {
            "method": self.method,
            "sequence": self.sequence.name,
            "preset": self.preset,
            "seed": self.seed,
            "interleaved": False,
            "benchmark": BENCHMARK,
            "always_reports": ["success_any", "success_last"],
            "tasks": [{"env": task.name, "dataset": task.dataset, "steps": 1} for task in self.sequence.tasks],
            **{section: getattr(self, section).model_dump() for section in SCHEMA},
            "options": {},
            "changes": self.changes,
        }

    def origin(self, to_train: bool, memo: Memo) -> Origin:
        if memo.get(key := (self.sequence, self.data, self.data_folder)) is None:
            memo[key] = self._digest(to_train)
        parts = f"learner/{BENCHMARK}", f"benchmark/{BENCHMARK}", f"method/{BENCHMARK}/{self.method}"
        return Origin(revisions_of(*parts), images=memo[key])

    def start(self, folder: Path, state: dict[str, Any] | None) -> ImageTrainer:
        return ImageTrainer(self, self._load(self.download), state)

    def cost(self, memo: Memo) -> Cost:
        if memo.get("images of") != (key := (self.sequence, self.data, self.data_folder)):  # one set at a time
            memo |= {"images of": key, "images": self._load(download=False)}
        return estimate(self, memo["images"], memo)

    def _load(self, download: bool) -> list[TaskData]:
        return load(self.sequence, self.data, self.data_folder, download)

    def _digest(self, required: bool) -> str | None:
        """Unless it is `required`, a public data set may be absent: a finished run opens without it."""
        try:
            tasks = self._load(self.download and required)
        except UserError:
            if required or self.sequence.tasks[0].dataset == OWN:
                raise
            return None
        return digest(*(part for task in tasks for part in (task.data.train, task.data.validation, task.test)))


@dataclass(frozen=True)
class Config(BaseConfig):
    """One run of `ssde grapa`."""

    method: str = "grapa"
    sequence: str = "digits"
    data: str | Path | None = None
    """The folder of the data sets, or of your own classes."""
    download: bool = False
    """Fetch missing files into that folder."""

    command: ClassVar[str] = "grapa"

    @property
    def folder(self) -> Path | None:
        return None if self.data is None else Path(self.data).expanduser().absolute()

    def with_data(self, folder: Path | None) -> Self:
        return replace(self, data=folder)

    def extra_flags(self) -> list[str]:
        return [f"--data={self.folder}"] if self.folder else []

    def resolve(self) -> ImagePlan:
        preset, seed, name = find_preset(self.preset), check_seed(self.seed), sequence_name(self.sequence)
        if (method := str(self.method).strip().lower()) not in METHODS:
            raise unknown("method for images", self.method, METHODS)
        asked = by_name(self.options)
        backbone = str(asked.get("network.backbone", SEQUENCES[name][0])).strip().lower()
        base = {"network.width": 64 if backbone == "resnet18" else 16} | PRESETS[preset] | METHODS[method][1]
        base["network.backbone"] = SEQUENCES[name][0]
        sections: dict[str, Any] = build_sections(SCHEMA, base | asked)
        changes = changed(flatten(sections), flatten(build_sections(SCHEMA, base)))
        sequence = find_sequence(name, self.folder, sections["data"].classes_per_task)
        return ImagePlan(
            method, sequence, preset, seed, changes, **sections, data_folder=self.folder, download=self.download
        )
