"""The sequences: which data sets, in which order, cut into which tasks, and for which backbone."""

from pathlib import Path
from typing import NamedTuple

from ssde.errors import UserError, unknown
from ssde.grapa.data.own import listing
from ssde.grapa.data.sources import SOURCES

DIGITS, OWN, SUBSET = "digits", "folders", "mfkt-subset"
TASKS_A_SET = 5
_MFKT = "mnist", "fashion-mnist", "kmnist", "tiny-imagenet"
_QSCF = "qmnist", "svhn", "cifar-10", "food-101"

SEQUENCES: dict[str, tuple[str, tuple[str, ...]]] = {
    DIGITS: ("light", (DIGITS,)),
    SUBSET: ("light", _MFKT),
    "mfkt-c": ("light", _MFKT),
    "qscf-c": ("light", _QSCF),
    "mfkt-r1": ("resnet18", _MFKT),
    "qscf-r1": ("resnet18", _QSCF),
    "mfkt-r2": ("resnet18", _MFKT[::-1]),
    "qscf-r2": ("resnet18", _QSCF[::-1]),
    **{name: ("light", (name,)) for name in SOURCES},
    OWN: ("light", (OWN,)),
}
"""Each one's backbone and data sets. The splits and the second order are ours: the paper's are not known."""


class Task(NamedTuple):
    name: str
    dataset: str
    classes: range
    """In the data set's numbering. Within the task they count from 0."""


class Sequence(NamedTuple):
    name: str
    tasks: tuple[Task, ...]


def sequence_name(name: object) -> str:
    if (key := str(name).strip().lower()) not in SEQUENCES:
        raise unknown("image sequence", str(name), SEQUENCES, f"For your own images: --sequence {OWN} --data DIR.")
    return key


def find_sequence(name: str, data: Path | None, classes_per_task: int | None) -> Sequence:
    """A built-in data set gives five tasks, and a user's own gives pairs, unless `classes_per_task` is set."""
    _, datasets = SEQUENCES[name]
    tasks = []
    for dataset in datasets:
        if dataset == OWN:
            names, usual = list(listing(data_folder(name, data))[0]), 2
        else:
            names = [str(label) for label in range(10 if name in (DIGITS, SUBSET) else SOURCES[dataset].classes)]
            usual = len(names) // TASKS_A_SET
        size = min(classes_per_task or usual, len(names))
        starts = [start for start in range(0, len(names), size) if start + 1 < len(names)]  # a lone last class joins in
        for start, stop in zip(starts, [*starts[1:], len(names)], strict=True):
            title = " / ".join(names[start:stop]) if dataset == OWN else f"{dataset} {start}-{stop - 1}"
            tasks.append(Task(title, dataset, range(start, stop)))
    return Sequence(name, tuple(tasks))


def data_folder(sequence: str, data: Path | None) -> Path:
    if data is None:
        raise UserError(f"The sequence {sequence} reads its images from a folder. Name that with --data DIR.")
    return data
