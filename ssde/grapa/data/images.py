"""Labelled images in memory, and decoding one file."""

import hashlib
import io
from collections.abc import Iterable
from typing import NamedTuple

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


def decode(content: bytes, side: int) -> np.ndarray:
    """An image file as a square of RGB bytes, the right way up. A bad file raises `ValueError`."""
    try:
        with Image.open(io.BytesIO(content)) as file:
            image = ImageOps.exif_transpose(file)
            if image.mode.startswith("I"):  # 16-bit grey, which `convert` would clip to white
                image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
            if image.has_transparency_data:
                image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
            return np.asarray(image.convert("RGB").resize((side, side), Image.Resampling.BILINEAR))
    except Image.UnidentifiedImageError:
        raise ValueError("it is no image") from None
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise ValueError(str(error)) from None
