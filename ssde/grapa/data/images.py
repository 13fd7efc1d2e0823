"""Labelled images in memory, and decoding one file."""

import hashlib
import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageOps


class Images(NamedTuple):
    pixels: np.ndarray
    """Bytes of shape (images, height, width, 1 or 3)."""
    labels: np.ndarray

    @classmethod
    def of(cls, pairs: Iterable[tuple[np.ndarray, int]]) -> "Images":
        pixels, labels = zip(*pairs, strict=True)
        return cls(np.stack(pixels), np.array(labels))

    def rows(self, index: np.ndarray) -> "Images":
        return Images(self.pixels[index], self.labels[index])

    def of_each_class(self, part: slice) -> "Images":
        """The same part of every class, counted in the files' order."""
        chosen = [np.flatnonzero(self.labels == label)[part] for label in np.unique(self.labels)]
        return self.rows(np.sort(np.concatenate(chosen)))

    def split(self, share: float) -> tuple["Images", "Images"]:
        """The rest, and the last `share` of each class, which is at least one image."""
        last = np.zeros(len(self.labels), bool)
        for label in np.unique(self.labels):
            members = np.flatnonzero(self.labels == label)
            last[members[-max(1, round(share * len(members))) :]] = True
        return self.rows(~last), self.rows(last)


def digest(*parts: Images) -> str:
    """Of the decoded pixels and labels, so it is the same however the files were packed."""
    content = hashlib.sha256()
    for part in parts:
        content.update(str(part.pixels.shape).encode() + part.labels.astype("<i8").tobytes())
        content.update(np.ascontiguousarray(part.pixels).data)
    return content.hexdigest()[:16]


@contextmanager
def _opened(content: bytes) -> Iterator[Any]:
    try:
        with Image.open(io.BytesIO(content)) as file:
            yield file
    except Image.UnidentifiedImageError:
        raise ValueError("it is no image of a kind that can be read") from None
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise ValueError(str(error)) from None


def _is_deep(image: Image.Image) -> bool:
    """Grey of more than 8 bits, which `convert` would clip."""
    return image.mode.startswith(("I", "F"))


def brightest(content: bytes) -> float:
    """The largest value of a deep picture, and 0 for any other."""
    with _opened(content) as file:
        values = np.asarray(file) if _is_deep(file) else np.zeros(1)
    if not (np.isfinite(values).all() and values.min() >= 0):
        raise ValueError("it has negative or missing values; scale it to between 0 and 1")
    return float(values.max())


def _to_bytes(values: np.ndarray, top: float) -> np.ndarray:
    """White is 1 if nothing is brighter. Otherwise it is the fewest bits, from 8, that hold `top`."""
    scaled = (values * 255.0).round() if top <= 1 else values // 2.0 ** max(0, int(top).bit_length() - 8)
    if np.ptp(scaled) == 0 < np.ptp(values):
        raise ValueError(
            f"on a scale up to {max(top, 1):g}, its values up to {values.max():g} would be one shade; rescale it"
        )
    return scaled.astype(np.uint8)


def decode(content: bytes, side: int, top: float | None = None) -> np.ndarray:
    """An image file as a square of RGB bytes, the right way up. A bad file raises `ValueError`.

    `top` is the `brightest` of the whole data set, so that its deep pictures share one scale.
    """
    with _opened(content) as file:
        cut_to_8_bits = any(";16" in str(tile[3]) for tile in file.tile)
        image = ImageOps.exif_transpose(file)
        if _is_deep(image):
            image = Image.fromarray(_to_bytes(np.asarray(image), brightest(content) if top is None else top))
        elif cut_to_8_bits and np.asarray(image.convert("RGB")).max() < 16:
            raise ValueError("it is 16-bit colour that uses only the low bits; save it with 8 bits")
        if image.has_transparency_data:
            image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
        return np.asarray(image.convert("RGB").resize((side, side), Image.Resampling.BILINEAR))
