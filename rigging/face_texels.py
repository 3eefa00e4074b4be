"""Where each texel of a texture lies on its face, so that a pattern can follow the face's edges."""

from dataclasses import dataclass

import numpy as np

from ..model.mesh import face_vectors
from ..model.transforms import Array
from .repaint import covered_texels
from .unwrap import smooth_faces

_CREASE = 0.8
"""The cosine of the sharpest bend that is still inside one face."""
_UP = np.array([0.001, 0.03, 1])
"""A level face has no upper edge, so its front one counts as that."""


@dataclass(frozen=True, eq=False)
class FaceTexels:
    """Each array is (texels,). A face is seen with its long side across and its upper edge on top."""

    rows: Array
    columns: Array
    """The texel's place in the picture, with row 0 on top."""
    triangle: Array
    face: Array
    along: Array
    across: Array
    """From the top left corner of the face's bounds."""
    above: Array
    below: Array
    before: Array
    after: Array
    """How many texels of the same face lie that way."""

    @property
    def length(self) -> Array:
        return self.before + self.after + 1

    @property
    def breadth(self) -> Array:
        return self.above + self.below + 1

    @property
    def from_side(self) -> Array:
        """Texels to the nearer long edge."""
        return np.minimum(self.above, self.below)

    @property
    def from_end(self) -> Array:
        """Texels to the nearer short edge."""
        return np.minimum(self.before, self.after)


def face_texels(positions: Array, triangles: Array, uvs: Array, size: tuple[int, int]) -> FaceTexels:
    """The texels that triangles cover, in a picture of this width and height. `uvs` is (triangles, 3, 2).

    A face is a run of triangles that lie side by side in the picture, with no crease between them."""
    corners = _in_picture(uvs, size)
    points = np.nan_to_num(positions, posinf=0, neginf=0)
    spots = np.unique(corners[..., 0] + 1j * corners[..., 1], return_inverse=True)[1].reshape(-1, 3)
    faces = smooth_faces(spots, face_vectors(points, triangles), _CREASE)
    owners = _owners(corners, size)
    face_map = np.where(owners >= 0, faces[owners], -1)
    rows, columns = np.nonzero(owners >= 0)
    face, places = face_map[rows, columns], np.stack([columns, rows])

    # Each of these is (2, texels): for the picture's x and y.
    low, high = np.full((2, faces.max() + 1), max(size)), np.zeros((2, faces.max() + 1), int)
    for axis in range(2):
        np.minimum.at(low[axis], face, places[axis])
        np.maximum.at(high[axis], face, places[axis])
    back = np.stack([_runs(face_map)[rows, columns], _runs(face_map.T)[columns, rows]])
    on = np.stack([_runs(face_map[:, ::-1])[rows, -1 - columns], _runs(face_map.T[:, ::-1])[columns, -1 - rows]])
    slopes = _slopes(corners, points[triangles] @ _UP, faces)
    rises = slopes[:, face] > 0
    steps = np.where(rises, high[:, face] - places, places - low[:, face])
    back, on = np.where(rises, on, back), np.where(rises, back, on)

    width, height = high - low
    is_tall = np.where(width == height, np.abs(slopes[0]) > np.abs(slopes[1]), height > width)[face]
    (along, across), (before, above), (after, below) = (np.where(is_tall, two[::-1], two) for two in (steps, back, on))
    return FaceTexels(rows, columns, owners[rows, columns], face, along, across, above, below, before, after)


def _in_picture(uvs: Array, size: tuple[int, int]) -> Array:
    """(triangles, 3, 2) in texels from the top left. A texture repeats, so a triangle beside it is moved onto it."""
    finite = np.nan_to_num(uvs, posinf=0, neginf=0)
    moved = finite - np.floor(finite.mean(1, keepdims=True))
    return ((moved * (1, -1) + (0, 1)).clip(-1, 2) * size).round(3)


def _owners(corners: Array, size: tuple[int, int]) -> Array:
    """(height, width): the triangle on each texel, or -1."""
    width, height = size
    owners = np.full((max(size), max(size)), -1, np.int32)
    for texels, triangles, is_border in covered_texels(corners, max(size)):
        owners[texels[~is_border, 1], texels[~is_border, 0]] = triangles[~is_border]
    return owners[:height, :width]


def _runs(numbers: Array) -> Array:
    """For each cell, how many to its left have the same number without a break."""
    columns = np.arange(numbers.shape[1], dtype=np.int32)
    starts = np.diff(numbers, axis=1, prepend=-2) != 0
    return columns - np.maximum.accumulate(np.where(starts, columns, 0), 1)


def _slopes(corners: Array, heights: Array, faces: Array) -> Array:
    """(2, faces): how each face climbs along the picture's x and y, in no particular unit."""
    (ax, ay), (bx, by) = (corners[:, 1] - corners[:, 0]).T, (corners[:, 2] - corners[:, 0]).T
    to_a, to_b = heights[:, 1] - heights[:, 0], heights[:, 2] - heights[:, 0]
    climbs = np.array([to_a * by - to_b * ay, to_b * ax - to_a * bx]) * np.sign(ax * by - ay * bx)
    return np.array([np.bincount(faces, climb) for climb in climbs]).round(5)
