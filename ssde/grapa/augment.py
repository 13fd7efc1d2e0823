"""From a batch of bytes to a network's input."""

import jax
import jax.numpy as jnp
from jax.scipy.ndimage import map_coordinates

from ssde.grapa.data.sources import Preparation
from ssde.nn.actor import Array

DRAWS = 4
"""Uniform numbers that augment one image: its angle, its crop's row and column, and whether it is flipped."""


def prepare(pixels: Array, preparation: Preparation, shift_and_scale: Array, draws: Array | None = None) -> Array:
    """Three normalised channels. With no `draws` nothing is random, and a crop is central."""
    x, pad = pixels / jnp.float32(255), preparation.padding
    x = jnp.pad(x, [(0, 0), (pad, pad), (pad, pad), (0, 0)])
    side = preparation.crop or x.shape[1]
    spare = x.shape[1] - side

    def augment(image: Array, draw: Array) -> Array:
        if preparation.rotation:
            image = _rotated(image, jnp.deg2rad(preparation.rotation) * (2 * draw[0] - 1))
        row, column = (draw[1:3] * (spare + 1)).astype(int)
        image = jax.lax.dynamic_slice(image, (row, column, 0), (side, side, image.shape[2]))
        return jnp.where(draw[3] < 0.5, image[:, ::-1], image) if preparation.flip else image

    middle = slice(spare // 2, spare // 2 + side)
    x = x[:, middle, middle] if draws is None else jax.vmap(augment)(x, draws)
    return jnp.broadcast_to((x - shift_and_scale[0]) / shift_and_scale[1], (*x.shape[:3], 3))


def _rotated(image: Array, angle: Array) -> Array:
    centre = (image.shape[0] - 1) / 2
    rows, columns = jnp.indices(image.shape[:2]) - centre
    cos, sin = jnp.cos(angle), jnp.sin(angle)
    places = [centre + cos * rows + sin * columns, centre - sin * rows + cos * columns]
    return jax.vmap(lambda plane: map_coordinates(plane, places, order=1), 2, 2)(image)
