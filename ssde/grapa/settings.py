"""A GRAPA run's settings, presets and methods. Those that the paper gives say so; the rest are ours."""

from dataclasses import dataclass
from typing import Any, Literal

from pydantic import Field

from ssde.config.schema import Section
from ssde.grapa.data.sequences import Sequence

BENCHMARK = "images"


class DataOptions(Section):
    train_per_class: int | None = Field(None, ge=2)
    """Take only the first so many training images of each class."""
    test_per_class: int | None = Field(None, ge=1)
    """Likewise for the test."""
    validation: float = Field(0.2, gt=0, le=0.5)
    """Share of the training images that is set aside to judge pruning rates."""
    classes_per_task: int | None = Field(None, ge=2, le=1000)
    """By default a built-in data set gives five tasks, and your own gives pairs."""
    side: int = Field(32, ge=8, le=128)
    """Pixels that your own images are resized to, each way."""


class NetworkOptions(Section):
    backbone: Literal["light", "resnet18"] = "light"
    """The sequence chooses it, unless this is set."""
    width: int = Field(16, ge=1, le=128)
    """Channels of the first layer; 64 for ResNet-18 unless this is set."""


class TrainingOptions(Section):
    batch_size: int = Field(128, ge=2, le=4096)
    """Images an update."""
    learning_rate: float = Field(3e-3, gt=0, le=1)
    """Adam's first step size. It falls to 0 along a cosine in each phase."""
    epochs: int = Field(30, ge=1, le=1000)
    """Of the base model, and of a baseline's task."""
    retrain_epochs: int = Field(10, ge=1, le=1000)
    """After pruning at the chosen rate."""


class GrapaOptions(Section):
    reuse: Literal["gradient", "all"] = "gradient"
    """Which earlier weights a task uses: those whose gradients agree with its own, or all."""
    reuse_epochs: int = Field(5, ge=1, le=1000)
    """Epochs in which gradients are compared, before the base model's."""
    search: Literal["a2c", "binary", "fixed"] = "a2c"
    """How the pruning rate is chosen."""
    rate: float = Field(0.75, gt=0, lt=1)
    """The fixed rate."""
    steps: int = Field(20, ge=1, le=1000)
    """The most rates that a search tries (the paper's)."""
    exploration: float = Field(0.2, ge=0, le=1)
    """Noise that the agent proposes a uniform rate (the paper's)."""
    patience: int = Field(8, ge=1, le=1000)
    """The agent's search ends once this many rates in a row have not beaten an acceptable one."""
    floor: float = Field(0.95, gt=0, le=1)
    """A rate is acceptable if it keeps this share of the base model's validation accuracy."""
    search_epochs: int = Field(2, ge=1, le=1000)
    """Of retraining, for each rate that is tried."""


class LwfOptions(Section):
    coefficient: float = Field(1.0, ge=0, le=1e6)
    """Weight of each old task's distillation loss."""
    temperature: float = Field(2.0, gt=0, le=100)
    """Of the distilled probabilities."""


SCHEMA: dict[str, type[Section]] = {
    "data": DataOptions,
    "network": NetworkOptions,
    "training": TrainingOptions,
    "grapa": GrapaOptions,
    "lwf": LwfOptions,
}

METHODS: dict[str, tuple[str, dict[str, Any]]] = {
    "grapa": ("Gradient-guided reuse, and a pruning rate searched by A2C.", {}),
    "grapa-reuse-all": ("GRAPA that reuses every earlier weight.", {"grapa.reuse": "all"}),
    "grapa-fixed-rate": ("GRAPA at a fixed pruning rate.", {"grapa.search": "fixed"}),
    "grapa-binary": ("GRAPA with binary search in place of A2C.", {"grapa.search": "binary"}),
    "packnet": (
        "Every earlier weight is reused, and the rate is fixed.",
        {"grapa.reuse": "all", "grapa.search": "fixed"},
    ),
    "lwf": ("Learning without forgetting: one network, distilled from itself.", {}),
    "separate": ("A separate network for each task.", {}),
}

_SHORT = {"training.batch_size": 32, "training.epochs": 10, "training.retrain_epochs": 4, "grapa.reuse_epochs": 3}
_LAPTOP = _SHORT | {"data.train_per_class": 300, "data.test_per_class": 200}
PRESETS: dict[str, dict[str, Any]] = {
    "smoke": {
        "data.train_per_class": 20,
        "data.test_per_class": 10,
        "network.width": 4,
        "training.batch_size": 8,
        "training.epochs": 2,
        "training.retrain_epochs": 1,
        "grapa.reuse_epochs": 1,
        "grapa.search_epochs": 1,
        "grapa.steps": 3,
    },
    "quick": _SHORT | {"data.train_per_class": 150, "data.test_per_class": 100},
    "matched": _LAPTOP,
    "laptop": _LAPTOP,
    "full": _LAPTOP,
    "paper": {},
}


@dataclass(frozen=True)
class ImageSettings:
    """All that decides a run's result, but for the images themselves."""

    method: str
    sequence: Sequence
    preset: str
    seed: int
    changes: dict[str, Any]
    data: DataOptions
    network: NetworkOptions
    training: TrainingOptions
    grapa: GrapaOptions
    lwf: LwfOptions
