"""What the agent knows of a task beforehand (the supplement's section 2)."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.spatial.distance import pdist

from ssde.grapa.data.images import Images
from ssde.seeds import stream

SAMPLES = 50
"""Images of each class."""
CLASS_UNIT = 100
EPSILON = 1e-6


def complexity(images: np.ndarray) -> float:
    """kappa: the mean over RGB images in [0, 1] of 1.0 times the spatial std plus 2.0 times the channels'."""
    return float(1.0 * images.std(axis=(1, 2)).mean() + 2.0 * images.std(axis=3).mean())


def separability(features: np.ndarray, labels: np.ndarray) -> float:
    """The mean distance between class centroids, over the mean distance of a class's members from its own."""
    classes = [features[labels == label] for label in np.unique(labels)]
    within = np.mean([np.linalg.norm(members - members.mean(axis=0), axis=1).mean() for members in classes])
    return float(pdist([members.mean(axis=0) for members in classes]).mean() / (within + EPSILON))


def frozen_features(images: np.ndarray) -> np.ndarray:
    """Two random convolutions, the same in every run, then the mean over each ninth of the image."""
    rng, x = stream(0, "frozen features"), images - 0.5
    for channels in (16, 32):
        x = np.pad(x, [(0, 0), (1, 1), (1, 1), (0, 0)])
        patches = sliding_window_view(x, (3, 3), axis=(1, 2))[:, ::2, ::2]
        kernel = rng.standard_normal((x.shape[-1], 3, 3, channels), np.float32) / np.sqrt(4.5 * x.shape[-1])
        x = np.maximum(np.tensordot(patches, kernel, 3), 0)
    parts = min(3, x.shape[1])
    cells = [cell for band in np.array_split(x, parts, axis=1) for cell in np.array_split(band, parts, axis=2)]
    return np.concatenate([cell.mean(axis=(1, 2)) for cell in cells], axis=1)


def describe(train: Images, classes: int) -> tuple[float, float, float]:
    """The state's three fixed values: classes, complexity and separability."""
    pixels, labels = train.of_each_class(slice(SAMPLES))
    images = np.broadcast_to(pixels / np.float32(255), (*pixels.shape[:3], 3))
    return classes / CLASS_UNIT, complexity(images), separability(frozen_features(images), labels)
