"""Cuts faces along a level plane, so that they have vertices to bend at."""

import numpy as np

from ...model.transforms import Array, unit
from .faces import FaceSet, joined

_ON_PLANE = 1e-4
"""In blocks. A corner this near the plane serves as the cut, which leaves no slivers."""


def cut(face_set: FaceSet, heights: Array) -> FaceSet:
    """Split each face at the height (vertices,) given for its vertices, keeping its UVs. NaN leaves a face whole."""
    above = np.nan_to_num(face_set.positions[:, 2] - heights)
    above[np.abs(above) < _ON_PLANE] = 0
    crossing = (above[face_set.faces].min(1) < 0) & (above[face_set.faces].max(1) > 0)
    split = face_set.only(crossing)
    starts, ends = split.faces, np.roll(split.faces, -1, 1)
    crossed = above[starts] * above[ends] < 0
    shares = (above[starts] / np.where(crossed, above[starts] - above[ends], np.inf))[..., None]

    def with_midpoints(corners: Array) -> Array:
        """(faces, 8, n): each corner, then the point where the edge that leaves it is cut."""
        between = corners + (np.roll(corners, -1, 1) - corners) * shares
        return np.stack([corners, between], 2).reshape(len(corners), 8, corners.shape[2])

    count = len(face_set.positions)
    edges = (np.minimum(starts, ends) * count + np.maximum(starts, ends))[crossed]
    _, firsts, numbers = np.unique(edges, return_index=True, return_inverse=True)
    ring = starts.repeat(2, 1)
    ring[:, 1::2][crossed] = count + numbers
    new_positions = with_midpoints(face_set.positions[starts])[:, 1::2][crossed][firsts]
    uvs, normals = with_midpoints(split.uvs), unit(with_midpoints(split.normals))

    pieces = []
    for side in (1, -1):
        kept = np.stack([side * above[starts] >= 0, crossed], 2).reshape(-1, 8)
        order, last = np.argsort(~kept, axis=1, kind="stable"), kept.sum(1, keepdims=True) - 1
        for fan in ((0, 1, 2, 3), (0, 3, 4, 5)):  # half of a quad has up to six corners
            rows = np.flatnonzero(last >= fan[2])[:, None]
            at = rows, order[rows, np.minimum(fan, last[rows[:, 0]])]
            pieces.append(
                FaceSet(faces=ring[at], uvs=uvs[at], normals=normals[at], materials=split.materials[rows[:, 0]])
            )
    # The pieces have no vertices of their own, so joining leaves their numbers as they are.
    return joined([*pieces, face_set.only(~crossing), FaceSet(new_positions, face_set.owners[starts[crossed][firsts]])])
