"""Finds the boxes among triangles, however they are turned, ordered or subdivided."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations, product

import numpy as np

from ...model.mesh import face_vectors
from ...model.transforms import Array, unit
from ...rigging.unwrap import mesh_islands
from ..numbers import rounded
from .space import ACROSS, DOWN, FACES, OUTWARD

_NEAR = 1e-3
"""In model units and in texels: well above what single precision loses, and well below what anyone sees."""

_AXIS_SWAPS = np.array(
    [np.eye(3)[:, order] * signs for order in permutations(range(3)) for signs in product((1, -1), repeat=3)]
)
_QUARTER_TURNS = _AXIS_SWAPS[np.linalg.det(_AXIS_SWAPS) > 0]
"""(24, 3, 3): every rotation that leaves a box's faces along the axes."""
_SIDES = np.arange(len(FACES))
_FACE_AXES = np.stack([ACROSS, DOWN], -1)


@dataclass(frozen=True, eq=False)
class Box:
    """A box that was found among the triangles, in model space."""

    triangles: Array
    """The numbers of the triangles that make up the box."""
    axes: Array
    """(3, 3) its rotation."""
    centre: Array
    size: Array
    """Negative if the box is inside out."""
    faces: dict[str, Array]
    """For each face that it has, (2, 2): the start and extent in texels."""


def find_boxes(positions: Array, triangles: Array, texels: Array) -> tuple[list[Box], Array]:
    """The boxes, and the numbers of the triangles that are in none. Every triangle must have an area."""
    welded = np.unique(rounded(positions, 3), axis=0, return_inverse=True)[1].ravel()[triangles]
    corners, vectors = positions[triangles], face_vectors(positions, triangles)
    left = np.ones(len(triangles), bool)
    boxes = []
    # Whole boxes first, so that two which touch stay two. Then those whose faces share no vertices, as in a GLB.
    # Then single rectangles, and the faces whose picture lies the wrong way for the rest of their box.
    for links, flat in ((triangles, False), (welded, True), (triangles, True), (triangles, True)):
        for pieces in _pieces(links, np.flatnonzero(left)):
            for box in _boxes(pieces, corners, vectors, texels, flat):
                boxes.append(box)
                left[box.triangles] = False
    return sorted(boxes, key=lambda box: box.triangles[0]), np.flatnonzero(left)


def _pieces(links: Array, among: Array) -> Iterator[Array]:
    """The connected pieces' triangles (pieces, triangles). Pieces of one size come as one array, for speed."""
    labels = mesh_islands(links.max(initial=0) + 1, links[among])[links[among, 0]]
    order = np.argsort(labels, kind="stable")
    _, starts, counts = np.unique(labels[order], return_index=True, return_counts=True)
    for count in np.unique(counts[counts > 1]):
        yield among[order][starts[counts == count, None] + np.arange(count)]


def _boxes(pieces: Array, corners: Array, vectors: Array, texels: Array, flat: bool) -> Iterator[Box]:
    """A Box for each piece that has the shape of a box or, if `flat`, of a rectangle."""
    corners, vectors = corners[pieces], vectors[pieces]
    frames = _frames(corners, vectors)
    local = corners @ frames[:, None]
    low, high = local.min((1, 2)), local.max((1, 2))
    middles, sizes = (low + high) / 2, high - low
    offsets = local - middles[:, None, None]
    sides = (vectors @ frames @ OUTWARD.T).argmax(2)
    depths = np.einsum("ptci,pti->ptc", offsets, OUTWARD[sides])
    halves = np.abs(OUTWARD[sides]) @ sizes[..., None] / 2
    outward, inward = (np.abs(depths - sign * halves).max((1, 2)) < _NEAR for sign in (1, -1))
    covered = ((sides[..., None] == _SIDES) * np.linalg.norm(vectors, axis=2, keepdims=True) / 2).sum(1)
    wide, tall = sizes @ np.abs(ACROSS).T, sizes @ np.abs(DOWN).T
    whole = ((covered == 0) | (np.abs(covered - wide * tall) <= _NEAR * (wide + tall))).all(1)
    chosen = np.flatnonzero((outward | inward) & whole & (flat | (sizes.min(1) > _NEAR)))

    signs = np.where(outward, 1, -1)[:, None]
    shares = offsets / np.where(sizes > 0, signs * sizes, 1)[:, None, None]
    layouts = _layouts(frames[chosen], sides[chosen], shares[chosen], texels[pieces[chosen]])
    for i, quarter, rectangles, upright, fits in zip(chosen, *layouts, strict=True):
        if faces := {FACES[side]: rectangles[side] for side in np.flatnonzero(upright)}:
            size = signs[i] * np.abs(sizes[i] @ quarter)
            yield Box(pieces[i, fits], frames[i] @ quarter, frames[i] @ middles[i], size, faces)


def _layouts(frames: Array, sides: Array, shares: Array, texels: Array) -> tuple[Array, Array, Array, Array]:
    """For each box: the quarter turn chosen, its faces' rectangles then, and which triangles those faces hold.

    Version 1.14 cannot turn a face's picture, so the smallest turn at which most faces are upright is chosen."""
    count = len(frames)
    quarters, rectangles = np.zeros((count, 3, 3)), np.zeros((count, len(FACES), 2, 2))
    upright, fits = np.zeros((count, len(FACES)), bool), np.zeros(sides.shape, bool)
    for tried in np.argsort(-np.einsum("pij,kji->pk", frames, _QUARTER_TURNS).round(4), kind="stable").T:
        left = np.flatnonzero(~fits.all(1))
        if not len(left):
            break
        quarter = _QUARTER_TURNS[tried[left]]
        named = np.take_along_axis((OUTWARD @ quarter @ OUTWARD.T).argmax(2), sides[left], 1)
        found, straight = _rectangles(named, shares[left] @ (quarter[:, None] @ _FACE_AXES[named]) + 0.5, texels[left])
        fitting = np.take_along_axis(straight, named, 1)
        better = fitting.sum(1) > fits[left].sum(1)
        for best, new in ((quarters, quarter), (rectangles, found), (upright, straight), (fits, fitting)):
            best[left[better]] = new[better]
    return quarters, rectangles, upright, fits


def _frames(corners: Array, vectors: Array) -> Array:
    """(pieces, 3, 3): the axes that each piece has if it is a box, as columns."""

    def farthest(among: Array, measured: Array) -> Array:
        return among[np.arange(len(among)), np.linalg.norm(measured, axis=2).argmax(1), None]

    normals = unit(farthest(vectors, vectors))
    crossing = np.cross(normals, vectors)
    solid = (np.linalg.norm(crossing, axis=2) > np.linalg.norm(vectors, axis=2) / 2).any(1)
    # In one plane, an edge runs from a corner to the point farthest from its diagonal.
    points = corners.reshape(len(corners), -1, 3)
    rays = points - farthest(points, points - points[:, :1])
    edges = farthest(rays, np.cross(rays, farthest(rays, rays)))
    across = unit(np.cross(normals, np.where(solid[:, None, None], unit(farthest(crossing, crossing)), edges)))
    return np.stack([np.cross(across, normals), across, normals], 3)[:, 0]


def _rectangles(sides: Array, shares: Array, texels: Array) -> tuple[Array, Array]:
    """Each face's start and extent in texels (boxes, 6, 2, 2), and (boxes, 6) True where those give all its UVs.

    `shares` (boxes, triangles, 3, 2) is how far across and down its face each corner lies."""
    sides = sides.repeat(3, 1)
    on_side = sides[:, None] == _SIDES[:, None]
    shares, texels = shares.reshape(len(sides), -1, 2), texels.reshape(len(sides), -1, 2)
    start, end = (
        np.take_along_axis(texels, np.where(on_side[..., None], sign * shares[:, None], np.inf).argmin(2), 1)
        for sign in (1, -1)
    )
    origin, extent = (np.take_along_axis(vector, sides[..., None], 1) for vector in (start, end - start))
    astray = (np.abs(origin + extent * shares - texels) > _NEAR * (1 + np.abs(extent))).any(2)
    return np.stack([start, end - start], 2), on_side.any(2) & ~(on_side & astray[:, None]).any(2)
