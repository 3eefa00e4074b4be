"""A box's corners, faces and edges, and the distance from points to boxes. Every box in the add-on comes from here."""

from functools import reduce

import numpy as np
from numpy.typing import ArrayLike

from .transforms import Array

BOX_CORNERS: Array = np.array(
    [(x, y, z) for z in (-0.5, 0.5) for x, y in ((-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5))]
)
"""(8, 3) of a cube of side 1 about the origin: the bottom four, anticlockwise from above, and then the top four."""
BOX_QUADS: Array = np.array([(3, 2, 1, 0), (4, 5, 6, 7), (0, 1, 5, 4), (1, 2, 6, 5), (2, 3, 7, 6), (3, 0, 4, 7)])
"""(6, 4) into BOX_CORNERS, anticlockwise from outside: the faces toward -Z, +Z, -Y, +X, +Y and -X."""
BOX_EDGES: Array = np.unique(np.sort(BOX_QUADS[:, [0, 1, 1, 2, 2, 3, 3, 0]].reshape(-1, 2)), axis=0)
"""(12, 2) into BOX_CORNERS."""


def box_corners(low: ArrayLike, high: ArrayLike) -> Array:
    """(..., 8, 3): the corners of the boxes that reach from `low` to `high` (..., 3), in the order of BOX_CORNERS."""
    return np.where(BOX_CORNERS > 0, np.asarray(high, float)[..., None, :], np.asarray(low, float)[..., None, :])


def corner_toward(directions: Array) -> Array:
    """(...,) into BOX_CORNERS: the corner that each direction (..., 3) points at, seen from the box's middle."""
    return (directions @ BOX_CORNERS.T).argmax(-1)


def box_distance(points: Array, low: Array, high: Array, sharp: bool = False) -> Array:
    """How far points are from boxes that lie along the axes; negative inside. All three (..., 3) broadcast together.

    With `sharp`, it is how far the box's faces must move out to reach the point, as when a cube is inflated.
    That is less than the true distance beyond an edge or a corner, and the same everywhere else."""
    centre, half = (low + high) / 2, (high - low) / 2
    # One axis at a time, since numpy is slow to reduce over a last axis of three.
    gaps = [np.abs(points[..., axis] - centre[..., axis]) - half[..., axis] for axis in range(3)]
    widest = reduce(np.maximum, gaps)
    return widest if sharp else np.sqrt(sum(np.maximum(gap, 0) ** 2 for gap in gaps)) + np.minimum(widest, 0)
