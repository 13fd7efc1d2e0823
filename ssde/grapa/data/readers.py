"""The data sets' official formats. Each reader gives the splits that it is asked for, of "train" and "test"."""

import json
import math
import re
from collections.abc import Callable, Sequence

import numpy as np
import scipy.io

from ssde.grapa.data.files import DataFolder, members, unzipped
from ssde.grapa.data.images import Images, decode, digest

Splits = dict[str, Images]


def parse_idx(content: bytes) -> np.ndarray:
    """Two zero bytes, the type, the number of axes, their big-endian lengths, and then the values."""
    kinds = {b"\0\0\x08": "u1", b"\0\0\x0c": ">i4"}
    if content[:3] not in kinds:
        raise ValueError("it does not begin like an IDX file")
    shape = np.frombuffer(content, ">u4", content[3], 4).tolist()
    values = np.frombuffer(content, kinds[content[:3]], offset=4 + 4 * len(shape))
    if values.size != math.prod(shape):
        raise ValueError(f"it holds {values.size:,} of its {math.prod(shape):,} values")
    return values.reshape(shape)


def _idx_family(folder: DataFolder, splits: Sequence[str]) -> Splits:
    def array(split: str, part: str, axes: int) -> np.ndarray:
        prefixes = ("train-", "qmnist-train-") if split == "train" else ("t10k-", "qmnist-test-")
        official = next(name for name in folder.source.files if name.startswith(prefixes) and part in name)
        plain = official.removesuffix(".gz")
        numpy_form = f"{folder.name}-{split}-{'imgs' if part == 'images' else part}.npz"  # KMNIST also comes so
        with folder.opening(official, plain, plain.replace("-idx", ".idx"), numpy_form) as path:
            if path.suffix.lower() == ".npz":
                with path.open("rb") as file:
                    values = np.lib.npyio.NpzFile(file, allow_pickle=False)["arr_0"]
            else:
                values = parse_idx(unzipped(path))
            if values.ndim != axes or (part == "images" and values.shape[1:] != (28, 28)):
                raise ValueError(f"its shape is {values.shape}")
            return values

    def labels(split: str) -> np.ndarray:
        # QMNIST's have eight columns, of which the first is the class.
        return array(split, "labels", 2)[:, 0] if folder.name == "qmnist" else array(split, "labels", 1)

    return {split: Images(array(split, "images", 3)[..., None], labels(split).astype(int)) for split in splits}


def _svhn(folder: DataFolder, splits: Sequence[str]) -> Splits:
    found = {}
    for split in splits:
        with folder.opening(f"{split}_32x32.mat") as path:
            content = scipy.io.loadmat(path)
            found[split] = Images(content["X"].transpose(3, 0, 1, 2), content["y"][:, 0].astype(int) % 10)  # 10 is 0
    return found


def _cifar(folder: DataFolder, splits: Sequence[str]) -> Splits:
    names = {"train": [f"data_batch_{number}.bin" for number in range(1, 6)], "test": ["test_batch.bin"]}
    found = {}
    with folder.opening("cifar-10-binary.tar.gz", "cifar-10-binary.tar", "cifar-10-batches-bin") as path:
        batches = {name.rpartition("/")[2]: read() for name, read in members(path) if name.endswith(".bin")}
        for split in splits:
            # A record is the label, then the red, green and blue planes.
            records = np.concatenate(
                [np.frombuffer(batches[name], np.uint8).reshape(-1, 3073) for name in names[split]]
            )
            found[split] = Images(
                records[:, 1:].reshape(-1, 3, 32, 32).transpose(0, 2, 3, 1), records[:, 0].astype(int)
            )
    return found


def _food(folder: DataFolder, splits: Sequence[str]) -> Splits:
    pictures, lists = {}, {}
    with folder.opening("food-101.tar.gz", "food-101.tar", "food-101") as path:
        for name, read in members(path):
            if match := re.search(r"/images/([^/.]+/[^/.]+)\.jpg$", name):
                pictures[match[1]] = _picture(name, read(), 72)
            elif match := re.search(r"/meta/(train|test)\.json$", name):
                lists[match[1]] = json.loads(read())
        classes = list(enumerate(sorted(lists["train"])[: folder.source.classes]))
        return {
            split: Images.of((pictures[entry], label) for label, name in classes for entry in lists[split][name])
            for split in splits
        }


def tiny_imagenet(folder: DataFolder, splits: Sequence[str], classes: Sequence[str] | None = None) -> Splits:
    """Classes are numbered alphabetically, among `classes` if given. `test/` has no labels, so `val/` is the test."""
    train, test, test_classes = {}, {}, {}
    with folder.opening("tiny-imagenet-200.zip", "tiny-imagenet-200") as path:
        for name, read in members(path):
            if match := re.search(r"/train/(\w+)/images/\1_(\d+)\.JPEG$", name):
                if classes is None or match[1] in classes:
                    train[match[1], int(match[2])] = _picture(name, read(), 64)
            elif match := re.search(r"/val/images/val_(\d+)\.JPEG$", name):
                test[int(match[1])] = name, read()
            elif name.endswith("/val/val_annotations.txt"):
                test_classes = dict(re.findall(r"val_(\d+)\.JPEG\t(\w+)", read().decode()))
        if not (train and test_classes):
            raise ValueError("it lacks the training images or val_annotations.txt")
        labels = {name: label for label, name in enumerate(sorted({name for name, _ in train}))}
        wanted = sorted((int(number), labels[name]) for number, name in test_classes.items() if name in labels)
        found = {
            "train": Images.of((train[key], labels[key[0]]) for key in sorted(train)),
            "test": Images.of((_picture(*test[number], 64), label) for number, label in wanted),
        }
    return {split: found[split] for split in splits}


def _picture(name: str, content: bytes, side: int) -> np.ndarray:
    try:
        return decode(content, side)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None


_READERS: dict[str, Callable[[DataFolder, Sequence[str]], Splits]] = {
    "svhn": _svhn,
    "cifar-10": _cifar,
    "food-101": _food,
    "tiny-imagenet": tiny_imagenet,
}


def read(folder: DataFolder, *splits: str) -> list[Images]:
    """Whole splits of a data set, checked against all that is known of the official ones."""
    source, found = folder.source, _READERS.get(folder.name, _idx_family)(folder, splits)
    for split, (pixels, labels) in found.items():
        if not len(pixels) == len(labels) == source.counts[split]:
            counts = f"{len(pixels):,} images and {len(labels):,} labels"
            raise folder.wrong(f"the {split} split has {counts}, not {source.counts[split]:,}")
        if np.unique(labels).tolist() != list(range(source.classes)):
            raise folder.wrong(f"the {split} split's labels are not 0 to {source.classes - 1}")
        if split in source.digests and digest(found[split]) != source.digests[split]:
            raise folder.wrong(f"the {split} split holds other images")
    return list(found.values())
