"""Finds the boxes among triangles, however they are turned, ordered or subdivided."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations, product

import numpy as np

from ...model.mesh import face_vectors
from ...model.transforms import Array, unit
from .space import ACROSS, DOWN, FACES, OUTWARD
from .surface import islands

_NEAR = 1e-3
"""In model units and in texels: well above what single precision loses, and well below what anyone sees."""

_AXIS_SWAPS = np.array(
    [np.eye(3)[:, order] * signs for order in permutations(range(3)) for signs in product((1, -1), repeat=3)]
)
_QUARTER_TURNS = _AXIS_SWAPS[np.linalg.det(_AXIS_SWAPS) > 0]
"""(24, 3, 3): every way to name a box's faces."""
_FACE_AXES = np.stack([ACROSS, DOWN], -1)


@dataclass(frozen=True, eq=False)
class Box:
    """In model space."""

    triangles: Array
    """The numbers of those that it stands for."""
    axes: Array
    """(3, 3) its rotation."""
    centre: Array
    size: Array
    """Negative if the box is inside out."""
    faces: dict[str, Array]
    """For each face that it has, (2, 2): the start and extent in texels."""


def find_boxes(positions: Array, triangles: Array, texels: Array) -> tuple[list[Box], Array]:
    """The boxes, and the numbers of the triangles that are in none. Every triangle must have an area."""
    welded = np.unique(positions.round(3) + 0.0, axis=0, return_inverse=True)[1].ravel()[triangles]
    corners, vectors = positions[triangles], face_vectors(positions, triangles)
    left = np.ones(len(triangles), bool)
    boxes = []
    # Whole boxes first, so that two which touch stay two. Then those whose faces share no vertices, as in a GLB.
    # Then single rectangles, and the faces whose picture lies the wrong way for the rest of their box.
    for links, flat in ((triangles, False), (welded, True), (triangles, True), (triangles, True)):
        for piece in _pieces(links, np.flatnonzero(left)):
            box = _box(piece, corners[piece], vectors[piece], texels[piece])
            if box and (flat or np.abs(box.size).min() > _NEAR):
                boxes.append(box)
                left[box.triangles] = False
    return sorted(boxes, key=lambda box: box.triangles[0]), np.flatnonzero(left)


def _pieces(links: Array, among: Array) -> Iterator[Array]:
    labels = islands(links[among], links.max(initial=0) + 1)[links[among, 0]]
    order = np.argsort(labels, kind="stable")
    return (piece for piece in np.split(among[order], np.flatnonzero(np.diff(labels[order])) + 1) if len(piece) > 1)


def _box(piece: Array, corners: Array, vectors: Array, texels: Array) -> Box | None:
    frame = _frame(corners, vectors)
    local = corners @ frame
    low, high = local.min((0, 1)), local.max((0, 1))
    offsets, size = local - (low + high) / 2, high - low
    sides = (vectors @ frame @ OUTWARD.T).argmax(1)
    depths, halves = np.einsum("tci,ti->tc", offsets, OUTWARD[sides]), (np.abs(OUTWARD[sides]) @ size / 2)[:, None]
    sign = next((sign for sign in (1, -1) if np.abs(depths - sign * halves).max() < _NEAR), None)
    covered = np.bincount(sides, np.linalg.norm(vectors, axis=1) / 2, len(FACES))
    wide, tall = np.abs(ACROSS) @ size, np.abs(DOWN) @ size
    if sign is None or (np.abs(covered - wide * tall) > _NEAR * (wide + tall))[sides].any():
        return None

    # Version 1.14 cannot turn a face's picture, so take the least rotation under which most need no turning.
    shares = offsets / np.where(size > 0, sign * size, 1)
    best = None
    for index in np.argsort(-np.einsum("ij,kji->k", frame, _QUARTER_TURNS).round(4), kind="stable"):
        quarter = _QUARTER_TURNS[index]
        named = (OUTWARD @ quarter @ OUTWARD.T).argmax(1)[sides]
        faces, fits = _rectangles(named, shares @ quarter @ _FACE_AXES[named] + 0.5, texels)
        if fits.sum() > (len(best.triangles) if best else 0):
            best = Box(piece[fits], frame @ quarter, frame @ (low + high) / 2, sign * np.abs(size @ quarter), faces)
        if fits.all():
            break
    return best


def _frame(corners: Array, vectors: Array) -> Array:
    """(3, 3): the axes that these triangles have if they are a box, as columns."""
    largest = np.einsum("ti,ti->t", vectors, vectors).argmax()
    normal = unit(vectors[largest])
    crossing = np.cross(normal, vectors)
    lengths = np.linalg.norm(crossing, axis=1)
    if (lengths > np.linalg.norm(vectors, axis=1) / 2).any():
        along = unit(crossing[lengths.argmax()])
    else:  # all in one plane: from a corner to the point farthest from its diagonal, which is the next corner
        points = corners.reshape(-1, 3)
        rays = points - points[np.linalg.norm(points - points[0], axis=1).argmax()]
        diagonal = rays[np.linalg.norm(rays, axis=1).argmax()]
        along = rays[np.linalg.norm(np.cross(rays, diagonal), axis=1).argmax()]
    across = unit(np.cross(normal, along))
    return np.column_stack([np.cross(across, normal), across, normal])


def _rectangles(sides: Array, shares: Array, texels: Array) -> tuple[dict[str, Array], Array]:
    """The faces whose UVs are an upright rectangle, and (triangles,) True for theirs.

    `shares` (triangles, 3, 2) is how far across and down its face each corner lies."""
    on_side = (sides.repeat(3) == np.arange(len(FACES))[:, None])[..., None]
    shares, texels = shares.reshape(-1, 2), texels.reshape(-1, 2)
    start = texels[np.where(on_side, shares, np.inf).argmin(1), (0, 1)]
    extent = texels[np.where(on_side, shares, -np.inf).argmax(1), (0, 1)] - start
    astray = np.abs(start[:, None] + extent[:, None] * shares - texels) > _NEAR * (1 + np.abs(extent[:, None]))
    upright = on_side.any((1, 2)) & ~(astray & on_side).any((1, 2))
    return {FACES[side]: np.array([start[side], extent[side]]) for side in np.flatnonzero(upright)}, upright[sides]
