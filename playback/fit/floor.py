"""How low a posed figure reaches."""

from collections.abc import Mapping

import numpy as np

from ...model.transforms import PIXEL, Array
from ...rigging.body import BOXES

_LOW, _HIGH = np.array(list(BOXES.values())).swapaxes(0, 1)
_CENTRES, _HALVES = (_LOW + _HIGH) / 2, (_HIGH - _LOW) / 2


def heights(figure: Mapping[str, Array], up: tuple[float, ...] | Array = (0, 0, 1, 0)) -> Array:
    """(boxes, frames) in blocks: the height of the lowest corner of each of BOXES.

    `up` is the row of a matrix that gives a point's height."""
    rows = np.asarray(up, float) @ np.array([figure[bone] for bone in BOXES])
    slopes = rows[..., :3]
    return rows[..., 3] + (slopes @ _CENTRES[..., None] - np.abs(slopes) @ _HALVES[..., None])[..., 0]


def depths(figure: Mapping[str, Array], up: tuple[float, ...] | Array = (0, 0, 1, 0)) -> Array:
    """(boxes, frames) in pixels: how far each of BOXES is under the floor, or 0."""
    return np.maximum(-heights(figure, up) / PIXEL, 0)
