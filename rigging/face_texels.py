"""Where each texel of a texture lies on its face, so that a pattern can follow the face's edges."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..model.mesh import face_vectors
from ..model.transforms import PIXEL, Array, unit
from .repaint import covered_texels
from .unwrap import mesh_islands, smooth_faces

_CREASE = 0.8
"""The cosine of the sharpest bend that is still inside one face."""
_UP = np.array([0.001, 0.03, 1])
"""A level face has no upper edge, so its front one counts as that."""
_LEVEL = 0.8
"""A face is a top or a bottom if its normal is this near to upright, as a cosine."""
_FINE = 2.1
"""A face is finely painted with more texels than this to a square pixel."""
_LONG = 1.13
"""A face counts as an end if its island is this many times longer than the face is wide."""


@dataclass(frozen=True, eq=False)
class FaceTexels:
    """Each array is (texels,). A face is seen with its long side across and its upper edge on top."""

    rows: Array
    columns: Array
    """The texel's place in the picture, with row 0 on top."""
    face: Array
    along: Array
    across: Array
    """From the top left corner of the face's bounds."""
    above: Array
    below: Array
    before: Array
    after: Array
    """How many texels of the same face lie that way."""
    is_upright: Array
    """Whether the face's long side runs up and down."""
    facing: Array
    """1 on a top, -1 on a bottom, and 0 on a side."""
    is_fine: Array
    """Whether the face has about two texels a pixel, or more."""
    is_end: Array
    """Whether the face is the end of a long piece, such as a beam."""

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

    # The same measures for the face as it stands, whichever side is the long one.

    @cached_property
    def x(self) -> Array:
        return np.where(self.is_upright, self.across, self.along)

    @cached_property
    def y(self) -> Array:
        return np.where(self.is_upright, self.along, self.across)

    @cached_property
    def up(self) -> Array:
        return np.where(self.is_upright, self.before, self.above)

    @cached_property
    def down(self) -> Array:
        return np.where(self.is_upright, self.after, self.below)

    @cached_property
    def left(self) -> Array:
        return np.where(self.is_upright, self.above, self.before)

    @cached_property
    def right(self) -> Array:
        return np.where(self.is_upright, self.below, self.after)

    @property
    def width(self) -> Array:
        return self.left + self.right + 1

    @property
    def height(self) -> Array:
        return self.up + self.down + 1


def face_texels(positions: Array, triangles: Array, uvs: Array, size: tuple[int, int]) -> FaceTexels:
    """The texels that triangles cover, in a picture of this width and height. `uvs` is (triangles, 3, 2).

    A face is a run of triangles that lie side by side in the picture, with no crease between them."""
    corners = _in_picture(uvs, size)
    points = np.nan_to_num(positions, posinf=0, neginf=0)
    spots = np.unique(corners[..., 0] + 1j * corners[..., 1], return_inverse=True)[1].reshape(-1, 3)
    vectors = face_vectors(points, triangles)
    faces = smooth_faces(spots, vectors, _CREASE)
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
    climbs_along_x = np.abs(slopes[0]) > np.abs(slopes[1])
    is_tall = np.where(width == height, climbs_along_x, height > width)[face]
    (along, across), (before, above), (after, below) = (np.where(is_tall, two[::-1], two) for two in (steps, back, on))
    normals = unit(_sums(faces, vectors))
    areas = np.bincount(faces, np.linalg.norm(vectors, axis=1)) / 2 / PIXEL**2
    return FaceTexels(
        *(rows, columns, face, along, across, above, below, before, after),
        is_upright=is_tall != climbs_along_x[face],
        facing=(np.sign(normals[:, 2]) * (np.abs(normals[:, 2]).round(3) > _LEVEL)).astype(int)[face],
        is_fine=(np.bincount(face, minlength=len(areas)) > (_FINE * areas).round(2))[face],
        is_end=_ends(points, triangles, faces, normals)[face],
    )


def _sums(groups: Array, vectors: Array) -> Array:
    """(groups, 3), from a group's number and a vector for each thing."""
    return np.column_stack([np.bincount(groups, column) for column in vectors.T])


def _ends(points: Array, triangles: Array, faces: Array, normals: Array) -> Array:
    """(faces,) True for a face at the end of a long island: it is further from the island's middle than it is wide."""
    corners, islands = points[triangles], mesh_islands(len(points), triangles)[triangles[:, 0]]

    def middles(groups: Array) -> Array:
        return _sums(groups, corners.mean(1))[groups] / np.bincount(groups)[groups, None]

    own, radii, depths = middles(faces), np.zeros(len(normals)), np.zeros(len(normals))
    np.maximum.at(radii, faces, np.linalg.norm(corners - own[:, None], axis=2).max(1))
    np.maximum.at(depths, faces, ((own - middles(islands)) * normals[faces]).sum(1))
    return (depths - _LONG * radii).round(4) > 0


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
