"""The readers, on small files in the official formats."""

import functools
import gzip
import hashlib
import http.server
import io
import json
import os
import re
import shutil
import struct
import sys
import tarfile
import threading
import zipfile

import numpy as np
import pytest
import scipy.io
from PIL import Image

import ssde
from ssde.errors import Caution
from ssde.grapa.augment import prepare
from ssde.grapa.data import loading, readers
from ssde.grapa.data.files import DataFolder
from ssde.grapa.data.images import Images, decode, digest
from ssde.grapa.data.own import read_own
from ssde.grapa.data.sources import SOURCES, Preparation
from ssde.grapa.plan import Config
from ssde.runs.launch import run
from tests.helpers import contents

COUNTS = {"train": 30, "test": 10}


def pictures(split, side, channels):
    """Labels in turn from 9 down. The red of an image's top half tells its label, and its blue its split."""
    labels = 9 - np.arange(COUNTS[split]) % 10
    pixels = np.zeros((len(labels), side, side, 3), np.uint8)
    pixels[:, : side // 2, :, 0] = 25 * labels[:, None, None]
    pixels[..., 2] = 200 * (split == "test")
    return Images(pixels[..., :channels], labels)


def idx(array):
    kind = 0x08 if array.dtype == np.uint8 else 0x0C
    header = bytes([0, 0, kind, array.ndim]) + struct.pack(f">{array.ndim}I", *array.shape)
    return gzip.compress(header + array.astype(array.dtype.newbyteorder(">")).tobytes())


def encoded(pixels, kind="JPEG", **options):
    Image.fromarray(pixels).save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def packed(name, members):
    file, members = io.BytesIO(), {"../escaped.txt": b"!", **members}
    if name.endswith(".zip"):
        with zipfile.ZipFile(file, "w") as archive:
            for path, content in members.items():
                archive.writestr(path, content)
    else:
        with tarfile.open(fileobj=file, mode="w:gz") as archive:
            for path, content in members.items():
                (info := tarfile.TarInfo(path)).size = len(content)
                archive.addfile(info, io.BytesIO(content))
    return {name: file.getvalue()}


def official_files(name):
    files = {}
    for split in COUNTS:
        if name == "svhn":
            pixels, labels = pictures(split, 32, 3)
            content = {"X": pixels.transpose(1, 2, 3, 0), "y": np.where(labels, labels, 10)[:, None]}
            scipy.io.savemat(file := io.BytesIO(), content)
            files[f"{split}_32x32.mat"] = file.getvalue()
        elif name == "cifar-10":
            records = [
                bytes([label]) + image.transpose(2, 0, 1).tobytes()
                for image, label in zip(*pictures(split, 32, 3), strict=True)
            ]
            batches = (
                {f"data_batch_{i + 1}": records[6 * i : 6 * i + 6] for i in range(5)}
                if split == "train"
                else {"test_batch": records}
            )
            files |= {f"cifar-10-batches-bin/{batch}.bin": b"".join(part) for batch, part in batches.items()}
        elif name == "food-101":
            lists = {"zucchini": ["zucchini/0"]}  # the class beyond those that are kept
            for number, (image, label) in enumerate(zip(*pictures(split, 90, 3), strict=True)):
                lists.setdefault(f"dish{label}", []).append(entry := f"dish{label}/{split}{number}")
                files[f"food-101/images/{entry}.jpg"] = encoded(image[:, :80])
            files[f"food-101/meta/{split}.json"] = json.dumps(lists).encode()
        elif name == "tiny-imagenet":
            for number, (image, label) in enumerate(zip(*pictures(split, 64, 3), strict=True)):
                place = f"train/n{label}/images/n{label}_{number}" if split == "train" else f"val/images/val_{number}"
                files[f"tiny-imagenet-200/{place}.JPEG"] = encoded(image)
            lines = (f"val_{i}.JPEG\tn{label}\t0\t0\t9\t9\n" for i, label in enumerate(pictures("test", 2, 1).labels))
            files["tiny-imagenet-200/val/val_annotations.txt"] = "".join(lines).encode()
        else:
            pixels, labels = pictures(split, 28, 1)
            prefix = f"qmnist-{split}" if name == "qmnist" else split.replace("test", "t10k")
            files[f"{prefix}-images-idx3-ubyte.gz"] = idx(pixels[..., 0])
            if name == "qmnist":
                files[f"{prefix}-labels-idx2-int.gz"] = idx(np.add.outer(labels, 300 * np.arange(8)).astype(np.int32))
            else:
                files[f"{prefix}-labels-idx1-ubyte.gz"] = idx(labels.astype(np.uint8))
    return packed(*SOURCES[name].files, files) if len(SOURCES[name].files) == 1 else files


@pytest.fixture
def shelf(tmp_path, monkeypatch):
    """Writes a small data set, and tells the package that this is its official size. No URL leads anywhere."""

    def write(name):
        files, folder = official_files(name), tmp_path / "data" / name
        checksums = {file: f"sha256:{hashlib.sha256(content).hexdigest()}" for file, content in files.items()}
        assert checksums.keys() == SOURCES[name].files.keys()
        small = SOURCES[name]._replace(base="nowhere://home/", classes=10, counts=COUNTS, digests={}, files=checksums)
        monkeypatch.setitem(SOURCES, name, small)
        folder.mkdir(parents=True)
        for file, content in files.items():
            (folder / file).write_bytes(content)
        return DataFolder(folder.parent, name)

    return write


@pytest.mark.parametrize(
    ("name", "side", "seen"),
    [
        *((name, 28, 28) for name in ("mnist", "fashion-mnist", "kmnist", "qmnist")),
        *(("svhn", 32, 32), ("cifar-10", 32, 32), ("tiny-imagenet", 64, 56), ("food-101", 72, 64)),
    ],
)
def test_a_reader_and_its_faults(shelf, tmp_path, name, side, seen):
    place = shelf(name)
    before = contents(tmp_path)
    for split, (pixels, labels) in zip(COUNTS, readers.read(place, *COUNTS), strict=True):
        assert pixels.shape[:3] == (COUNTS[split], side, side) and pixels.dtype == np.uint8
        assert np.array_equal(np.round(pixels[:, 2, -2, 0] / 25), labels) and pixels[:, -2, 2, 0].max() < 10
        assert pixels.shape[3] == 1 or (pixels[:, -2, 2, 2] > 100).all() == (split == "test")
    assert contents(tmp_path) == before  # an archive's "../escaped.txt" went nowhere, and nor did anything else

    plan = Config(sequence=name, data=place.root).resolve()
    data, test = loading.load(plan.sequence, plan.data, place.root)[3]
    assert [sorted(part.labels) for part in (data.train, data.validation, test)] == [[0, 0, 1, 1], [0, 1], [0, 1]]
    assert np.array_equal(np.round(test.pixels[:, 2, 2, 0] / 25), test.labels + 6)
    assert prepare(test.pixels, data.preparation, data.shift_and_scale).shape == (2, seen, seen, 3)

    file = next(iter(place.source.files))
    path = place.root / name / file
    for content in (before[path][: len(before[path]) // 2], b"<html>Not found</html>", b"", None):
        path.unlink() if content is None else path.write_bytes(content)
        with pytest.raises(ssde.UserError) as error:
            readers.read(place, *COUNTS)
        assert str(path) in str(error.value) and f"nowhere://home/{file}" in str(error.value)


def test_files_as_people_keep_them(shelf):
    place = shelf("kmnist")
    expected, folder = digest(*readers.read(place, *COUNTS)), place.root / "kmnist"
    names = {
        "train-images-idx3-ubyte.gz": "train-images.idx3-ubyte",
        "train-labels-idx1-ubyte.gz": "Train-Labels-idx1-ubyte.GZ",
    }
    for old, new in names.items():
        (folder / new).write_bytes(gzip.decompress((folder / old).read_bytes()))
        (folder / old).unlink()
    (folder / "t10k-images-idx3-ubyte.gz").unlink()
    np.savez(folder / "kmnist-test-imgs.npz", pictures("test", 28, 1).pixels[..., 0])
    folder.rename(place.root / "K_MNIST")
    assert digest(*readers.read(place, *COUNTS)) == expected

    place = shelf("tiny-imagenet")
    expected, archive = digest(*readers.read(place, *COUNTS)), place.root / "tiny-imagenet/tiny-imagenet-200.zip"
    with zipfile.ZipFile(archive) as opened:
        opened.extractall(archive.parent)
    archive.unlink()
    assert digest(*readers.read(place, *COUNTS)) == expected


def test_another_data_set_under_the_right_name_is_refused(shelf, monkeypatch):
    place = shelf("mnist")
    with pytest.raises(ssde.UserError, match="subset's images differ"):
        loading.subset(place)
    for change, message in (({"digests": {"test": "0"}}, "other images"), ({"counts": {"test": 11}}, "not 11")):
        monkeypatch.setitem(SOURCES, "mnist", place.source._replace(**change))
        with pytest.raises(ssde.UserError, match=f"not MNIST's.*{message}.*t10k-images.*nowhere://home/"):
            readers.read(place, "test")


def test_a_download_is_checked_and_shows_progress(shelf, tmp_path, monkeypatch, capsys):
    served = shelf("svhn").root / "svhn"
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=served)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setitem(SOURCES, "svhn", SOURCES["svhn"]._replace(base=f"http://127.0.0.1:{server.server_port}/"))
        mine = DataFolder(tmp_path / "new", "svhn", download=True)
        try:
            assert len(readers.read(mine, "train")[0].labels) == 30 and "100%" in capsys.readouterr().err
            (served / "test_32x32.mat").write_bytes(b"altered")
            with pytest.raises(ssde.RunError, match="checksum"):
                readers.read(mine, "test")
            (served / "test_32x32.mat").unlink()
            with pytest.raises(ssde.RunError, match=r"Cannot download.*404"):
                readers.read(mine, "test")
        finally:
            server.shutdown()
    assert [path.name for path in (mine.root / "svhn").iterdir()] == ["train_32x32.mat"]


def test_the_six_sequences():
    for name, first, backbone, width in [
        ("mfkt-c", "mnist 0-1", "light", 16),
        ("qscf-c", "qmnist 0-1", "light", 16),
        ("mfkt-r1", "mnist 0-1", "resnet18", 64),
        ("qscf-r1", "qmnist 0-1", "resnet18", 64),
        ("mfkt-r2", "tiny-imagenet 0-39", "resnet18", 64),
        ("qscf-r2", "food-101 0-19", "resnet18", 64),
    ]:
        plan = Config(sequence=name, preset="paper").resolve()
        found = len(plan.sequence.tasks), plan.sequence.tasks[0].name, plan.network.backbone, plan.network.width
        assert found == (20, first, backbone, width) and not plan.changes


def test_augmentation_by_hand():
    image, plain = np.arange(16, dtype=np.uint8).reshape(1, 4, 4, 1), np.array([[0], [1 / 255]])

    def seen(draws=None, **preparation):
        draws = None if draws is None else np.array([draws])
        return np.round(prepare(image, Preparation(**preparation), plain, draws)[0, :, :, 2]).tolist()

    assert seen(crop=2) == [[5, 6], [9, 10]]
    assert seen([0, 0.99, 0, 0], crop=2, flip=True) == [[9, 8], [13, 12]]
    assert (
        seen([0, 0, 0, 0], crop=2, padding=1) == [[0, 0], [0, 0]]
        and seen(crop=4, padding=1) == image[0, ..., 0].tolist()
    )
    turns = [seen([draw, 0, 0, 0], rotation=90) for draw in (0, 0.5, 1)]
    assert sorted(turns) == sorted(np.rot90(image[0, ..., 0], k).tolist() for k in (-1, 0, 1))


def test_inputs_are_normalised_by_the_training_images():
    plan = Config().resolve()
    data = [task.data for task in loading.load(plan.sequence, plan.data, None)]
    x = np.concatenate([prepare(each.train.pixels, each.preparation, each.shift_and_scale) for each in data])
    assert [x.mean(), x.std()] == pytest.approx([0, 1], abs=1e-3)


def test_any_kind_of_picture_is_decoded_as_it_looks():
    grey, turned = np.full((4, 4), 128, np.uint8), Image.Exif()
    turned[274] = 3  # upside down
    clear = np.zeros((4, 4, 4), np.uint8)
    for content, value in (
        (encoded(grey), 128),
        (encoded(grey.astype(np.uint16) * 256, "PNG"), 128),
        (encoded(clear, "PNG"), 255),
    ):
        assert (decode(content, 8) == value).all() and decode(content, 8).shape == (8, 8, 3)
    grey[0] = 0
    assert decode(encoded(grey, "PNG", exif=turned), 4)[:, 0, 0].tolist() == [128, 128, 128, 0]


@pytest.fixture
def own(tmp_path):
    rng = np.random.default_rng(0)
    for label, name in enumerate(["=cats", "Dogs", "eels, é", "fox", "Gnu"]):
        (folder := tmp_path / "mine" / name).mkdir(parents=True)
        for number in range(5):
            pixels = rng.integers(40 * label, 40 * label + 50, (10 + number, 12, 3), np.uint8)
            (folder / f"{number}.{'PNG' if number else 'jpg'}").write_bytes(encoded(pixels, "PNG"))
        for junk in (".DS_Store", "._0.jpg", "Thumbs.db", "notes.txt"):
            (folder / junk).write_text("junk")
    return tmp_path / "mine"


def test_a_folder_of_class_folders_is_swept_and_reported(own, tmp_path, cli):
    experiment = tmp_path / "mine.yaml"
    experiment.write_text("{command: GRAPA, methods: packnet, sequences: folders, preset: smoke, set: {data.side: 8}}")
    assert re.search(
        r"missing +\d+ s +0.7 GB", cli("sweep", experiment, "--data", own, "--out", tmp_path / "runs", "--dry-run")[1]
    )
    assert cli("sweep", experiment, "--out", tmp_path / "runs")[0] == 2
    assert cli("sweep", experiment, "--data", own, "--out", tmp_path / "runs")[0] == 0
    done = ssde.load_run(tmp_path / "runs/folders/smoke/packnet+data.side=8/seed0")
    assert done.evaluations[["task", "episodes"]].tail(2).to_numpy().tolist() == [
        ["=cats / Dogs", 2],
        ["eels, é / fox / Gnu", 3],
    ]
    assert str(tmp_path) not in (done.folder / "run.json").read_text()
    assert "'=cats / Dogs" in cli("report", tmp_path / "runs", "--format", "csv")[1]

    record = done.folder / "run.json"
    record.write_text(record.read_text().replace('"finished"', '"interrupted"'))
    (own / "fox/0.jpg").write_bytes(encoded(np.zeros((4, 4), np.uint8)))
    with pytest.raises(ssde.UserError, match="other images"):
        run(Config("packnet", "folders", "smoke", 0, {"data.side": 8}, own), done.folder)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_class_whose_name_is_not_utf_8_can_be_recorded(own):
    (own / "fox").rename(own / os.fsdecode(b"f\xf6x"))
    assert rb"f\xf6x" in Config(sequence="folders", data=own).resolve().sequence.tasks[1].name.encode()


def test_faults_in_a_user_s_folders_are_named(own, tmp_path):
    def refused(message, root=own):
        with pytest.raises(ssde.UserError, match=message):
            run(Config(sequence="folders", data=root), tmp_path / "run")

    refused("absent: No such file", tmp_path / "absent")
    refused("a folder for each class", own / "fox")
    (own / "fox/3.PNG").write_bytes((own / "fox/3.PNG").read_bytes()[:60])
    refused(r"Cannot read .*fox/3\.PNG")
    (own / "fox/3.PNG").unlink()
    refused("fox needs at least 5 images")
    for part, names in (("Train", ["Dogs", "Gnu"]), ("test", ["Dogs", "fox"])):
        (tmp_path / "split" / part).mkdir(parents=True)
        for name in names:
            (tmp_path / "split" / part / name).symlink_to(own / name)
    refused("'fox' is in only one", tmp_path / "split")
    assert not (tmp_path / "run").exists()


def class_folders(root, pictures, suffix="tif"):
    for name, each in zip("ab", pictures, strict=True):
        (root / name).mkdir(parents=True)
        for number in range(5):
            Image.fromarray(each).save(root / name / f"{number}.{suffix}")
    return root


RAMP = np.arange(64).reshape(8, 8) * 2


@pytest.mark.parametrize(
    ("kind", "factor"),
    [(np.float32, 1 / 255), (np.float32, 1), (np.uint16, 1), (np.uint16, 16), (np.uint16, 256), (np.int32, 2**20)],
)
def test_deep_pictures_give_what_their_8_bit_forms_do(tmp_path, kind, factor):
    folder = class_folders(tmp_path, [(each * factor).astype(kind) for each in (RAMP, 2 * RAMP)])
    train, _ = read_own(folder, 8)
    np.testing.assert_array_equal(train.pixels[[0, -1], ..., 0], [RAMP, 2 * RAMP])


@pytest.mark.parametrize(
    ("first", "message"), [(RAMP - 5, "negative"), (RAMP * np.nan, "missing"), (RAMP / 1e6, "one shade")]
)
def test_a_picture_that_cannot_be_scaled_is_refused_by_name(tmp_path, first, message):
    with pytest.raises(ssde.UserError, match=rf"a/0\.tif .*{message}"):
        read_own(class_folders(tmp_path, np.float32([first, RAMP])), 8)


def test_folders_as_people_have_them(tmp_path):
    for part, accent in (("train", "caf\u00e9"), ("Val", "cafe\u0301")):
        folder = class_folders(tmp_path / part, np.uint8([RAMP, RAMP]), "jfif")
        (folder / "a").rename(folder / accent)
    shutil.copytree(tmp_path / "Val/b", tmp_path / "train/b/more")
    (tmp_path / "train/b/loop").symlink_to(tmp_path / "train/b")
    (tmp_path / "train/b/x.heic").touch()
    with pytest.warns(Caution, match=r"Passed over 1 .*x\.heic"):
        train, test = read_own(tmp_path, 8)
    assert (np.bincount(train.labels).tolist(), np.bincount(test.labels).tolist()) == ([10, 5], [5, 5])
