"""Finds the closed islands of a mesh that face inward."""

import numpy as np

from ..model.mesh import face_vectors
from ..model.transforms import PIXEL, Array
from .unwrap import mesh_islands

_WELD = PIXEL / 1000
_LEAST_VOLUME = (PIXEL / 10) ** 3
_MIXERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9, 0x27D4EB2F165667C5], np.uint64)


def inward(positions: Array, triangles: Array, normals: Array | None = None, owners: Array | None = None) -> Array:
    """(triangles,) True for those of a closed piece that faces inward, unless that is a hollow inside another.

    The game lights a face by its `normals`, so those count where they disagree with the order of its corners.
    Vertices in one place count as one, unless their `owners` differ."""
    cells = np.column_stack([np.rint(positions / _WELD), np.zeros(len(positions)) if owners is None else owners])
    places, welded = np.unique(cells.astype(np.int64).view(np.uint64) @ _MIXERS, return_inverse=True)
    starts = welded.take(triangles)
    piece = mesh_islands(len(places), starts).take(starts[:, 0])
    vectors = face_vectors(positions, triangles)
    volumes = np.einsum("tk,tk->t", positions.take(triangles[:, 0], 0), vectors) / 6
    if normals is not None:
        volumes[np.einsum("tk,tk->t", sum(normals.swapaxes(0, 1)), vectors) < 0] *= -1
    volumes = np.bincount(piece, volumes)
    if (volumes > -_LEAST_VOLUME).all():
        return np.zeros(len(triangles), bool)

    ends = np.roll(starts, 1, 1)
    edges = (np.minimum(starts, ends) * len(places) + np.maximum(starts, ends)).ravel()
    _, edge, counts = np.unique(edges, return_inverse=True, return_counts=True)
    is_rim = (counts[edge] % 2 == 1) & (starts != ends).ravel()
    is_closed = np.bincount(piece.repeat(3), is_rim) == 0
    corners = positions[triangles]
    low, high = np.full((len(volumes), 3), np.inf), np.full((len(volumes), 3), -np.inf)
    np.minimum.at(low, piece, corners.min(1))
    np.maximum.at(high, piece, corners.max(1))
    is_inward, solid = is_closed & (volumes <= -_LEAST_VOLUME), is_closed & (volumes > 0)
    solid_low, solid_high = low[solid], high[solid]
    for index in np.flatnonzero(is_inward):
        is_inward[index] = not ((solid_low < low[index]) & (high[index] < solid_high)).all(1).any()
    return is_inward[piece]
