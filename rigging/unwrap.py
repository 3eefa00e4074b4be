"""UVs for pixel art: flat patches of a mesh laid out side by side, on whole texels."""

import numpy as np

from ..model.mesh import face_vectors
from ..model.transforms import Array, unit

_GAP = 2
"""Texels between patches, so that each has a border of its own."""


def islands(count: int, links: Array) -> Array:
    """(count,) a number from 0 for each group of things that the pairs in `links` (n, 2) connect."""
    labels = np.arange(count)
    while True:
        a, b = labels[links[:, 0]], labels[links[:, 1]]
        if (a == b).all():
            return np.unique(labels, return_inverse=True)[1]
        np.minimum.at(labels, np.maximum(a, b), np.minimum(a, b))
        while ((shorter := labels[labels]) != labels).any():
            labels = shorter


def loose_parts(vertex_count: int, triangles: Array) -> Array:
    """(vertices,) the number of each vertex's loose part."""
    return islands(vertex_count, triangles[:, [0, 1, 1, 2]].reshape(-1, 2))


def unwrap(positions: Array, triangles: Array, faces: Array, density: float) -> tuple[Array, int]:
    """UVs (triangles, 3, 2) at `density` texels a block, and the side of the square texture that they fill.

    `faces` (triangles,) numbers the polygons; each stays in one piece, upright where it has an up.
    """
    _, faces = np.unique(faces, return_inverse=True)
    normals = np.zeros((faces.max() + 1, 3))
    np.add.at(normals, faces, face_vectors(positions, triangles))
    normals = unit(normals)
    up = np.where(np.abs(normals[:, 2:]) > 0.9, (0, 1, 0), (0, 0, 1))
    right = unit(np.cross(up, normals))
    axes = np.stack([right, np.cross(normals, right)], 2)
    texels = positions[triangles] @ axes[faces] * density

    low, high = np.full((len(normals), 2), np.inf), np.full((len(normals), 2), -np.inf)
    np.minimum.at(low, faces, texels.min(1))
    np.maximum.at(high, faces, texels.max(1))
    spans = np.maximum(high - low, 1e-9)
    sizes = np.maximum(np.rint(spans), 1)
    places, side = shelve(sizes.astype(int) + _GAP)
    texels = (texels - low[faces, None]) * (sizes / spans)[faces, None] + places[faces, None] + _GAP // 2
    return texels / side, side


def shelve(sizes: Array) -> tuple[Array, int]:
    """Corners for rectangles in the smallest square, of a power of two, that rows of falling height fit."""
    order = np.argsort(-sizes[:, 1], kind="stable")
    widths, heights = sizes[order].T
    ends = np.cumsum(widths)
    side = max(16, 1 << int(max(sizes.max(), np.sqrt(sizes.prod(1).sum())) - 1).bit_length())
    while True:
        places = np.zeros_like(sizes)
        start = y = 0
        while start < len(order):
            left = ends[start] - widths[start]
            stop = int(np.searchsorted(ends, left + side, "right"))
            places[order[start:stop], 0] = ends[start:stop] - widths[start:stop] - left
            places[order[start:stop], 1] = y
            start, y = stop, y + heights[start]
        if y <= side:
            return places, side
        side *= 2
