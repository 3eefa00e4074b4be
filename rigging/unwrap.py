"""UVs for pixel art: flat patches of a mesh laid out side by side, on whole texels."""

import numpy as np

from ..model.mesh import face_vectors
from ..model.transforms import Array, unit

_GAP = 2
"""Texels between patches, so that each has a border of its own."""
_OFF_SIDE = 0.02
"""Texels by which a box's face may be off its side."""


def islands(count: int, links: Array) -> Array:
    """(count,) a number from 0 for each group of things that the pairs in `links` (n, 2) connect."""
    return _joined(count, links[:, 0], links[:, 1])


def mesh_islands(vertex_count: int, faces: Array) -> Array:
    """(vertices,) the number of each vertex's island, given triangles or quads (faces, corners)."""
    corners = np.ascontiguousarray(faces.T, np.intp)
    return _joined(vertex_count, corners[:-1].ravel(), corners[1:].ravel())


def _joined(count: int, a: Array, b: Array) -> Array:
    """Each thing is labelled with the lowest that it is linked to. A link within one group is then dropped."""
    labels = np.arange(count)
    while len(a):
        np.minimum.at(labels, np.maximum(a, b), np.minimum(a, b))
        while ((shorter := labels.take(labels)) != labels).any():
            labels = shorter
        a, b = labels.take(a), labels.take(b)
        apart = np.flatnonzero(a != b)
        a, b = a.take(apart), b.take(apart)
    return (np.cumsum(labels == np.arange(count)) - 1).take(labels)


def smooth_faces(triangles: Array, normals: Array, least_cosine: float) -> Array:
    """(triangles,) a number for each run of triangles that share edges, with no sharper bend than this at any."""
    ends = np.sort(np.stack([triangles, np.roll(triangles, 1, 1)], 2), 2).astype(np.int64)
    edges = (ends[..., 0] * (ends.max() + 1) + ends[..., 1]).ravel()
    order = np.argsort(edges, kind="stable")
    pairs = np.column_stack([order[:-1], order[1:]])[np.diff(edges[order]) == 0] // 3
    cosines = (unit(normals[pairs[:, 0]]) * unit(normals[pairs[:, 1]])).sum(1)
    return islands(len(triangles), pairs[cosines > least_cosine])


def unwrap(positions: Array, triangles: Array, faces: Array, density: float) -> tuple[Array, int]:
    """UVs (triangles, 3, 2) at `density` texels a block, and the side of the square texture that they fill.

    `faces` (triangles,) numbers the polygons; each stays in one piece, upright where it has an up. An island
    that is a box is laid out as one net.
    """
    _, faces = np.unique(faces, return_inverse=True)
    normals = np.zeros((faces.max() + 1, 3))
    np.add.at(normals, faces, face_vectors(positions, triangles))
    normals = unit(normals)
    up = np.where(np.abs(normals[:, 2:]) > 0.9, (0, 1, 0), (0, 0, 1))
    right = unit(np.cross(up, normals))
    axes = np.stack([right, np.cross(normals, right)], 2)
    texels = positions[triangles] @ axes[faces] * density

    island_of = mesh_islands(len(positions), triangles)[triangles[:, 0]]
    in_a_box, nets = _nets(positions[triangles] * density, normals[faces], np.unique(island_of, return_inverse=True)[1])
    texels[in_a_box] = nets[in_a_box]
    _, patches = np.unique(np.where(in_a_box, len(normals) + island_of, faces), return_inverse=True)

    low, high = _bounds(texels, patches)
    spans = np.maximum(high - low, 1e-9)
    sizes = np.maximum(np.rint(spans), 1)
    places, side = shelve(sizes.astype(int) + _GAP)
    texels = (texels - low[patches, None]) * (sizes / spans)[patches, None] + places[patches, None] + _GAP // 2
    return texels / side, side


def _bounds(corners: Array, groups: Array) -> tuple[Array, Array]:
    """The least and the greatest coordinates of each group of triangles."""
    low = np.full((groups.max() + 1, corners.shape[2]), np.inf)
    high = -low
    np.minimum.at(low, groups, corners.min(1))
    np.maximum.at(high, groups, corners.max(1))
    return low, high


def _nets(corners: Array, normals: Array, island_of: Array) -> tuple[Array, Array]:
    """Which triangles belong to a box, and their places (triangles, 3, 2) in its net.

    `corners` are in texels. The right, front, left and back lie in a row, as on a skin, with the top above the front
    and the bottom below it. A box may be turned, cut into more faces, or open at two sides."""
    local = corners @ _box_axes(normals, island_of)[island_of]
    low, high = (bound[island_of, None] for bound in _bounds(local, island_of))
    on_side = np.concatenate([(np.abs(local - bound) < _OFF_SIDE).all(1) for bound in (low, high)], 1)
    sides = on_side.argmax(1)
    has_side = np.zeros((island_of.max() + 1, 6), bool)
    has_side[island_of, sides] = True
    is_box = (np.bincount(island_of, ~on_side.any(1)) == 0) & (has_side.sum(1) >= 4)

    sizes = np.maximum(np.rint(high - low), 1)
    x, y, z = np.moveaxis((local - low) / np.maximum(high - low, 1e-9) * sizes, 2, 0)
    width, depth, height = np.moveaxis(sizes, 2, 0)
    left, back, bottom = (2 * depth + width - y, z), (2 * depth + width + x, z), (depth + width - x, y - depth)
    right, front, top = (y, z), (depth + width - x, z), (depth + width - x, height + depth - y)
    by_side = np.array([left, back, bottom, right, front, top])
    return is_box[island_of], by_side[sides, :, np.arange(len(sides))].transpose(0, 2, 1)


def _box_axes(normals: Array, island_of: Array) -> Array:
    """(islands, 3, 3): as columns, the right, front and up that each island would have if it were a box."""

    def best(scores: Array) -> Array:
        order = np.lexsort((-scores.round(4), island_of))
        return normals[order[np.searchsorted(island_of[order], np.arange(island_of.max() + 1))]]

    first = best(np.abs(normals).max(1))
    second = best(np.linalg.norm(np.cross(normals, first[island_of]), axis=1))
    third = unit(np.cross(first, second))
    axes, rows = np.stack([first, np.cross(third, first), third], 1), np.arange(len(first))
    upright = np.abs(axes[..., 2]).round(4).argmax(1)
    forward = np.where(np.arange(3) == upright[:, None], -1, np.abs(axes[..., 1]).round(4)).argmax(1)
    up, front = axes[rows, upright], axes[rows, forward]
    up, front = up * np.copysign(1, up[:, 2:]), front * np.copysign(1, front[:, 1:2])
    return np.stack([np.cross(front, up), front, up], 2)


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
