"""A sequence's images, task by task."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.datasets import load_digits

from ssde.errors import UserError
from ssde.grapa.data import readers
from ssde.grapa.data.files import DataFolder
from ssde.grapa.data.images import Images, digest
from ssde.grapa.data.own import TEST_SHARE, read_own
from ssde.grapa.data.sequences import DIGITS, OWN, SUBSET, Sequence, data_folder
from ssde.grapa.data.sources import SOURCES, Preparation
from ssde.grapa.settings import DataOptions

SUBSET_TRAIN, SUBSET_TEST = 300, 200
SUBSET_CLASSES = (
    *("n01443537", "n02002724", "n02231487", "n02669723", "n02909870"),
    *("n03255030", "n03770439", "n04070727", "n04398044", "n07615774"),
)
"""Every 20th class of TinyImageNet."""
SUBSET_DIGESTS = {
    "mnist": "cc65ddb773125901",
    "fashion-mnist": "7ab242cbedf82056",
    "kmnist": "2cacb6bf6f8d7aa4",
    "tiny-imagenet": "02f56bc3a7fa921b",
}


class TrainingData(NamedTuple):
    """All that a method may see of a task. The test images are kept apart from it."""

    train: Images
    validation: Images
    classes: int
    preparation: Preparation
    shift_and_scale: np.ndarray
    """Of shape (2, channels), for pixels in [0, 1]."""


class TaskData(NamedTuple):
    data: TrainingData
    test: Images


def load(sequence: Sequence, options: DataOptions, data: Path | None, download: bool = False) -> list[TaskData]:
    tasks = []
    for dataset in dict.fromkeys(task.dataset for task in sequence.tasks):
        train, test = _images(sequence.name, dataset, options, data, download)
        train = train.of_each_class(slice(options.train_per_class))
        test = test.of_each_class(slice(options.test_per_class))
        train, validation = train.split(options.validation)
        preparation = SOURCES[dataset].preparation if dataset in SOURCES else Preparation()
        statistics = np.full((2, 1), 0.5, np.float32) if preparation.unit_range else _statistics(train.pixels)
        for task in (task for task in sequence.tasks if task.dataset == dataset):
            first, second, third = (_renumbered(images, task.classes) for images in (train, validation, test))
            tasks.append(TaskData(TrainingData(first, second, len(task.classes), preparation, statistics), third))
    return tasks


def _images(sequence: str, dataset: str, options: DataOptions, data: Path | None, download: bool) -> tuple[Images, ...]:
    if dataset == DIGITS:
        digits = load_digits()
        pixels = (digits.images * 255 / 16).astype(np.uint8).repeat(2, axis=1).repeat(2, axis=2)
        return Images(pixels[..., None], digits.target).split(TEST_SHARE)
    root = data_folder(sequence, data)
    if dataset == OWN:
        return read_own(root, options.side)
    if not (root.is_dir() or (download and not root.exists())):
        raise UserError(f"{root} is not a folder. Name the folder with the data sets, or a new one and --download.")
    folder = DataFolder(root, dataset, download)
    return subset(folder) if sequence == SUBSET else tuple(readers.read(folder, "train", "test"))


def subset(folder: DataFolder) -> tuple[Images, Images]:
    """The chapter's fixed selection: of each class, the first 300 training images and the first 200 test images.

    Both come from KMNIST's test file, one after the other. TinyImageNet gives ten classes, with 50 test images each.
    """
    if folder.name == "kmnist":
        (train,) = readers.read(folder, "test")
        test = train.of_each_class(slice(SUBSET_TRAIN, None))
    elif folder.name == "tiny-imagenet":
        train, test = readers.tiny_imagenet(folder, ("train", "test"), SUBSET_CLASSES).values()
    else:
        train, test = readers.read(folder, "train", "test")
    train, test = train.of_each_class(slice(SUBSET_TRAIN)), test.of_each_class(slice(SUBSET_TEST))
    if digest(train, test) != SUBSET_DIGESTS[folder.name]:
        raise folder.wrong("the subset's images differ from those of the official files")
    return train, test


def _renumbered(images: Images, classes: range) -> Images:
    pixels, labels = images.rows((images.labels >= classes.start) & (images.labels < classes.stop))
    return Images(pixels, (labels - classes.start).astype(np.int32))


def _statistics(pixels: np.ndarray) -> np.ndarray:
    """Each channel's mean and standard deviation. Counting byte values needs no copy of a large set in floats."""
    values, found = np.arange(256) / 255, []
    for channel in range(pixels.shape[-1]):
        chunks = np.array_split(pixels[..., channel], 1 + len(pixels) // 1000)
        counts = np.sum([np.bincount(chunk.ravel(), minlength=256) for chunk in chunks], axis=0)
        mean = np.average(values, weights=counts)
        found.append((mean, max(np.average((values - mean) ** 2, weights=counts) ** 0.5, 1 / 255)))
    return np.array(found, np.float32).T
