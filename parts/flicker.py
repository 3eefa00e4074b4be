"""Keeps a part's faces out of the planes of those beneath it, where the two would flicker."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..model.transforms import Array, compose, cross, unit
from .shapes import Solid
from .support import Support

_ONE_PLANE = 0.012
_HAIR = 0.045
"""No builder parts its own solids by this much, so a step of it does not bring two of them together."""
_LEAST_OVERLAP = 0.1
_MOST_STEPS = 6


def kept_apart(solids: Sequence[Solid], support: Support) -> list[Solid]:
    """Each solid, moved by a hair for each plane that it shares with a mesh beneath it or with an earlier solid."""
    points = np.concatenate([solid.points for solid in solids])
    low, high = points.min(0) - _ONE_PLANE, points.max(0) + _ONE_PLANE
    beneath = [triangles.within(low, high).corners for _, triangles in support.near(points, _ONE_PLANE)]
    if not beneath:
        return list(solids)
    others, moved = np.concatenate([_planes(corners) for corners in beneath]), []
    for solid in solids:
        for _ in range(_MOST_STEPS):
            own = _planes(solid.points[solid.quads])
            shared = solid.points[solid.quads[faces := _sharing_a_plane(own, others)]]
            if not len(faces) or not (shows := _shows(shared, support)).any():
                break
            solid = solid.moved(compose(_HAIR * own[faces[shows][0], 0]))
        others = np.concatenate([others, own])
        moved.append(solid)
    return moved


def _planes(corners: Array) -> Array:
    """(faces, 4, 3): the normal of each triangle or quad, one of its corners, and its lower and upper bounds."""
    normals = unit(cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    return np.stack([normals, corners[:, 0], corners.min(1), corners.max(1)], 1)


def _sharing_a_plane(own: Array, others: Array) -> Array:
    """The numbers of its own faces that overlap another in one plane, and face the same way."""
    mine, theirs = np.nonzero(own[:, 0] @ others[:, 0].T > 0.9999)
    first, second = own[mine], others[theirs]
    is_level = np.abs((first[:, 0] * (first[:, 1] - second[:, 1])).sum(1)) < _ONE_PLANE
    overlap = np.sort(np.minimum(first[:, 3], second[:, 3]) - np.maximum(first[:, 2], second[:, 2]), 1)
    return np.unique(mine[is_level & (overlap[:, 0] > -_ONE_PLANE) & (overlap[:, 1] > _LEAST_OVERLAP)])


def _shows(corners: Array, support: Support) -> Array:
    """(faces,): False for one that is wholly inside the figure, as a strap's underside is."""
    return (replace(support, beneath=()).obstacles(corners[0], 0).gaps(corners) > 0).any(1)
