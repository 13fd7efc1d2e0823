"""The eight data sets: where their official files are, what they hold, and how the supplement prepares them."""

from typing import NamedTuple


class Preparation(NamedTuple):
    """What is done to a batch. Grey images are always repeated over three channels, and all are normalised."""

    rotation: float = 0.0
    """Degrees, either way."""
    padding: int = 0
    crop: int | None = None
    """The side of a crop: at a random place in training, and central otherwise."""
    flip: bool = False
    unit_range: bool = False
    """Normalise to [-1, 1], not by the training images' mean and standard deviation."""


class Source(NamedTuple):
    title: str
    base: str
    files: dict[str, str]
    """Each official file's checksum."""
    classes: int
    counts: dict[str, int]
    """Images in each split."""
    preparation: Preparation
    digests: dict[str, str] = {}
    """Of each split's decoded content, where known. It tells a recompressed copy from another data set."""


def _idx(*md5: str) -> dict[str, str]:
    names = (f"{split}-{part}-ubyte.gz" for split in ("train", "t10k") for part in ("images-idx3", "labels-idx1"))
    return {name: f"md5:{checksum}" for name, checksum in zip(names, md5, strict=True)}


_TURNED, _MNIST_COUNTS = Preparation(rotation=10), {"train": 60_000, "test": 10_000}

SOURCES = {
    "mnist": Source(
        "MNIST",
        "https://ossci-datasets.s3.amazonaws.com/mnist/",
        _idx(
            "f68b3c2dcbeaaa9fbdd348bbdeb94873",
            "d53e105ee54ea40749a09fcbcd1e9432",
            "9fb629c4189551a2d022fa330f9573f3",
            "ec29112dd5afa0611ce80d1b7f02629c",
        ),
        10,
        _MNIST_COUNTS,
        _TURNED,
        {"train": "dafd0715fc492126", "test": "f3b01f30918b0a71"},
    ),
    "fashion-mnist": Source(
        "FashionMNIST",
        "http://fashion-mnist.s3-website.eu-central-1.amazonaws.com/",
        _idx(
            "8d4fb7e6c68d591d4c3dfef9ec88bf0d",
            "25c81989df183df01b3e8a0aad5dffbe",
            "bef4ecab320f06d8554ea6380940ec79",
            "bb300cfdad3c16e7a12a480ee83cd310",
        ),
        10,
        _MNIST_COUNTS,
        _TURNED,
        {"train": "e9d3ec388b4d22ee", "test": "d2246a7940ef0918"},
    ),
    "kmnist": Source(
        "KMNIST",
        "http://codh.rois.ac.jp/kmnist/dataset/kmnist/",
        _idx(
            "bdb82020997e1d708af4cf47b453dcf7",
            "e144d726b3acfaa3e44228e80efcd344",
            "5c965bf0a639b31b8f53240b1b52f4d7",
            "7320c461ea6c1c855c0b718fb2a4b134",
        ),
        10,
        _MNIST_COUNTS,
        _TURNED,
        {"test": "00b1b34f5ec3874c"},
    ),
    "tiny-imagenet": Source(
        "TinyImageNet",
        "http://cs231n.stanford.edu/",
        {"tiny-imagenet-200.zip": "md5:90528d7ca1a48142e341f4ef8d21d0de"},
        200,
        {"train": 100_000, "test": 10_000},
        Preparation(crop=56, flip=True),  # the supplement gives no size for the crop
    ),
    "qmnist": Source(
        "QMNIST",
        "https://raw.githubusercontent.com/facebookresearch/qmnist/master/",
        {
            "qmnist-train-images-idx3-ubyte.gz": "md5:ed72d4157d28c017586c42bc6afe6370",
            "qmnist-train-labels-idx2-int.gz": "md5:0058f8dd561b90ffdd0f734c6a30e5e4",
            "qmnist-test-images-idx3-ubyte.gz": "md5:1394631089c404de565df7b7aeaf9412",
            "qmnist-test-labels-idx2-int.gz": "md5:5b5b05890a5e13444e108efe57b788aa",
        },
        10,
        {"train": 60_000, "test": 60_000},
        _TURNED,
    ),
    "svhn": Source(
        "SVHN",
        "http://ufldl.stanford.edu/housenumbers/",
        {
            "train_32x32.mat": "sha256:435e94d69a87fde4fd4d7f3dd208dfc32cb6ae8af2240d066de1df7508d083b8",
            "test_32x32.mat": "sha256:cdce80dfb2a2c4c6160906d0bd7c68ec5a99d7ca4831afa54f09182025b6a75b",
        },
        10,
        {"train": 73_257, "test": 26_032},
        Preparation(padding=4, crop=32),
    ),
    "cifar-10": Source(
        "CIFAR-10",
        "https://www.cs.toronto.edu/~kriz/",
        {"cifar-10-binary.tar.gz": "sha256:c4a38c50a1bc5f3a1c5537f2155ab9d68f9f25eb1ed8d9ddda3db29a59bca1dd"},
        10,
        {"train": 50_000, "test": 10_000},
        Preparation(padding=4, crop=32, flip=True),
    ),
    "food-101": Source(
        "Food-101",
        "http://data.vision.ee.ethz.ch/cvl/",
        {"food-101.tar.gz": "sha256:d97d15e438b7f4498f96086a4f7e2fa42a32f2712e87d3295441b2b6314053a4"},
        100,  # the first 100 of its 101, alphabetically
        {"train": 75_000, "test": 25_000},
        Preparation(crop=64, flip=True, unit_range=True),
    ),
}
