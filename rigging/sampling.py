"""Points spread evenly over triangles, and the islands of a mesh as the eye sees them."""

from dataclasses import dataclass

import numpy as np

from ..model.transforms import Array
from .unwrap import mesh_islands

_STEPS = (0.7548776662466927, 0.5698402909980532)
"""The fractions of the multiples of these two numbers fill a square evenly."""
_WELD = 16_384
"""Points are joined if they are equal when rounded to this many steps per block."""


@dataclass(frozen=True, eq=False)
class Samples:
    rows: Array
    """(samples,) which of the given triangles each lies on."""
    shares: Array
    """(samples, 3) of that triangle's corners."""

    def points(self, corners: Array) -> Array:
        """(samples, 3), from the corners (samples, 3, 3) of each sample's triangle."""
        return np.einsum("sc,sck->sk", self.shares, corners)


def areas_of(corners: Array) -> Array:
    return np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1) / 2


def spread(areas: Array, count: int) -> Samples:
    """Samples over triangles of these areas, each standing for the same share of the total area."""
    ends = np.cumsum(areas, dtype=float)
    rows = np.searchsorted(ends, (np.arange(count) + 0.5) / count * ends[-1]).clip(max=len(areas) - 1)
    return Samples(rows, in_triangle(count))


def in_square(count: int) -> Array:
    """(count, 2) from 0 to 1. Any run of them is spread evenly."""
    return (0.5 + np.arange(count)[:, None] * _STEPS) % 1


def in_triangle(count: int) -> Array:
    """(count, 3) shares of a triangle's corners."""
    square = in_square(count)
    shares = np.where(square.sum(1, keepdims=True) > 1, 1 - square, square)
    return np.column_stack([shares, 1 - shares.sum(1)])


def welded_islands(positions: Array, triangles: Array) -> Array:
    """(vertices,) the number of each one's island. Vertices in one place are joined, as a GLB splits them."""
    x, y, z = np.rint(positions * _WELD).astype(np.int64).T
    _, same = np.unique((x << 42) + (y << 21) + z, return_inverse=True)
    return mesh_islands(len(positions), same.take(triangles))[same]
