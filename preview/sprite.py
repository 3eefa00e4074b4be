"""From a finely drawn picture to 16 px pixel art: hard edges, unmixed colours, a dark rim."""

import numpy as np

from ..model.transforms import Array
from .raster import Picture

SIDE = 16
FINE = 4
"""Samples along each side of a pixel."""

_LEAST_COVER = 7
"""Of a pixel's 16 samples. Under half, so that a chain stays whole."""
_ALIKE = 90
_BRIGHT = 190
_SLOT = 139
_COLOURLESS = 25
_MOST_GAIN = 1.7
_SKETCH_COLOUR = (90, 90, 96, 255)


def sprite(picture: Picture) -> Array:
    """(SIDE, SIDE, 4) bytes, from a picture FINE times as wide."""
    samples, depths = _by_pixel(picture.colours).astype(np.int32), _by_pixel(picture.depths[..., None])[0]
    hit = samples[3] > 0
    cover = hit.sum(0)
    solid = cover >= min(_LEAST_COVER, max(cover.max() // 2, 1))
    if not solid.any():
        return np.zeros((SIDE, SIDE, 4), np.uint8)

    # The mean of two colours is mud, so each pixel keeps to the samples that are like its most typical one.
    unlikeness = np.abs(samples[:3] * cover - samples[:3].sum(1, keepdims=True)).sum(0)
    typical = np.where(hit, unlikeness, 2**30).argmin(0)[None]
    alike = hit & (np.abs(samples - np.take_along_axis(samples, typical[None], 1)).sum(0) < _ALIKE)
    colours = (samples[:3] * alike).sum(1) / np.maximum(alike.sum(0), 1)
    depth = np.where(solid, np.take_along_axis(depths, typical, 0)[0], np.inf)

    light = _relief(depth / FINE)
    brightest = np.sort(colours.max(0)[solid])[solid.sum() * 9 // 10]
    is_grey = np.median(np.ptp(colours, axis=0)[solid]) < _COLOURLESS  # and, if brightened, lost on the slot's grey
    gain = 1 if is_grey and brightest < _SLOT else np.clip(_BRIGHT / max(brightest, 1), 1, _MOST_GAIN)
    lit = np.minimum(colours * light * gain + 0.5, 255)
    return (np.dstack([*lit, np.full((SIDE, SIDE), 255)]) * solid[..., None]).astype(np.uint8)


def sketch(corners: Array) -> Array:
    """(SIDE, SIDE, 4) bytes: the edges of triangles (2, triangles, 3) in the fine picture, as plain lines."""
    icon = np.zeros((SIDE, SIDE, 4), np.uint8)
    sides = np.roll(corners, 1, 2) - corners
    for step in range(2 * SIDE):
        points = (corners + sides * (step / (2 * SIDE))).round(3) // FINE
        columns, rows = np.clip(points, 0, SIDE - 1).astype(int)
        icon[rows, columns] = _SKETCH_COLOUR
    return icon


def _by_pixel(fine: Array) -> Array:
    """(channels, samples, SIDE, SIDE), from (height, width, channels)."""
    return fine.reshape(SIDE, FINE, SIDE, FINE, -1).transpose(4, 1, 3, 0, 2).reshape(-1, FINE * FINE, SIDE, SIDE)


def _relief(depth: Array) -> Array:
    """(SIDE, SIDE) factors that stand in for an artist's outline and shadows. `depth` is in the sprite's pixels."""
    around = np.full((SIDE + 2, SIDE + 2), np.inf)
    around[1:-1, 1:-1] = depth
    neighbours = np.array([around[:-2, 1:-1], around[1:-1, :-2], around[2:, 1:-1], around[1:-1, 2:]])
    above, left, below, right = np.isinf(neighbours)
    thin = (above & below) | (left & right)
    overhung = neighbours.min(0) < depth - 2.5
    farness = np.minimum(depth - depth.min(), SIDE) / SIDE
    return np.select([thin, below | right, overhung, above | left], [0.7, 0.55, 0.62, 0.85], 1) * (1.1 - 0.3 * farness)
