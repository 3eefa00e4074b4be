"""A posed mesh's triangles as the eye meets them: in pixels, and without the texels that are clear."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...formats.png import least_alpha, pixels_of
from ...model.errors import TiedUpError
from ...model.game.assumptions import LEAST_ALPHA
from ...model.mesh import Mesh, face_vectors
from ...model.transforms import PIXEL, Array, unit
from ...rigging.box_tree import BoxTree, grouped_bounds
from ...rigging.sampling import welded_islands

_FARTHEST = 60
"""In blocks. A vertex that is further out is clamped to this, which keeps the arithmetic finite."""
_MOST_CELLS = 100_000
_SKEW = np.array([1.3e-3, 2.9e-3, 2.1e-3])
"""Added to each ray's direction. On a blocky model, a ray along an axis often runs just along an edge."""


class Hits(NamedTuple):
    """Each array is (hits,)."""

    rays: Array
    rows: Array
    """The triangle that is hit."""
    distances: Array
    exits: Array
    """1 where the ray meets the back of the face, and -1 at its front."""
    answered: int
    """How many of the rays, from the first, were followed."""


@dataclass(frozen=True, eq=False)
class Bounded:
    """Triangles with the boxes round them."""

    corners: Array
    """(triangles, 3, 3) in pixels."""

    @cached_property
    def bounds(self) -> tuple[Array, Array]:
        """The lowest and the highest corners, each (3, triangles)."""
        columns = np.ascontiguousarray(self.corners.reshape(-1, 9).T).reshape(3, 3, -1)
        return columns.min(0), columns.max(0)

    def within(self, low: Array, high: Array) -> Array:
        """The numbers of those whose bounds meet a box."""
        return np.flatnonzero(((self.bounds[0] <= high[:, None]) & (self.bounds[1] >= low[:, None])).all(0))


class Faces(Bounded):
    def __init__(self, mesh: Mesh) -> None:
        self.mesh = mesh
        self.positions = np.nan_to_num(mesh.positions).clip(-_FARTHEST, _FARTHEST)
        self._pixels = self.positions / PIXEL
        super().__init__(self._pixels.take(mesh.triangles, 0))

    @cached_property
    def _vectors(self) -> Array:
        return face_vectors(self._pixels, self.mesh.triangles)

    @cached_property
    def normals(self) -> Array:
        return unit(self._vectors)

    @cached_property
    def areas(self) -> Array:
        return np.einsum("ij,ij->i", self._vectors, self.normals) / 2

    @cached_property
    def pieces(self) -> Array:
        """(triangles,) a number from 0 for each one's loose piece."""
        loose = welded_islands(self.positions, self.mesh.triangles)[self.mesh.triangles[:, 0]]
        return (np.cumsum(np.bincount(loose) > 0) - 1)[loose]

    @cached_property
    def piece_bounds(self) -> tuple[Array, Array]:
        """The lowest and the highest corners, each (3, pieces)."""
        return grouped_bounds(*self.bounds, self.pieces)

    @cached_property
    def _clear_texels(self) -> dict[int, Array]:
        """For each material that has any, (height, width): True where its texture is clear."""
        found = {}
        for number, material in enumerate(self.mesh.materials):
            try:
                if material.texture and least_alpha(material.texture) < LEAST_ALPHA:
                    found[number] = pixels_of(material.texture)[..., 3] < LEAST_ALPHA
            except TiedUpError:  # another rule names the broken picture
                continue
        return found

    @cached_property
    def _uvs(self) -> Array:
        """(triangles, 3, 2) from the top left of the picture."""
        return np.nan_to_num(self.mesh.uvs).clip(-1e4, 1e4) * (1, -1) + (0, 1)

    def is_solid(self, rows: Array, shares: Array) -> Array:
        """Whether the texel is drawn at each point, which is given by shares (points, 3) of its triangle's corners."""
        solid = np.ones(len(rows), bool)
        for number, clear in self._clear_texels.items():
            own = np.flatnonzero(self.mesh.material_indices[rows] == number)
            u, v = np.einsum("pc,pck->kp", shares[own], self._uvs[rows[own]])
            height, width = clear.shape
            solid[own] = ~clear[np.floor(v * height).astype(int) % height, np.floor(u * width).astype(int) % width]
        return solid

    @cached_property
    def _cuts(self) -> Array:
        """(triangles,) how many texels across each is, if the rectangle round it has a clear one, and otherwise 0."""
        cuts = np.zeros(len(self.corners), int)
        for number, clear in self._clear_texels.items():
            own, size = np.flatnonzero(self.mesh.material_indices == number), np.array(clear.shape[::-1])
            texels = (self._uvs[own] - np.floor(self._uvs[own].mean(1, keepdims=True))) * size
            low = np.floor(texels.min(1) + 0.01).astype(int)
            high = np.maximum(np.ceil(texels.max(1) - 0.01).astype(int), low + 1)
            (left, top), (right, bottom) = low.clip(0, size).T, high.clip(0, size).T
            sums = np.pad(clear.cumsum(0, np.int32).cumsum(1, np.int32), ((1, 0), (1, 0)))
            has_clear = sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left] > 0
            repeats = ((low < 0) | (high > size)).any(1)
            cuts[own] = (has_clear | repeats) * (high - low).max(1)
        return cuts

    @cached_property
    def drawn(self) -> tuple[Bounded, Array]:
        """What is drawn, and the triangle that each comes from. One with clear texels is cut into its solid ones."""
        cuts = self._cuts
        if not cuts.any():
            return self, np.arange(len(cuts))
        cuts = np.ceil(cuts * min(1, np.sqrt(_MOST_CELLS / (cuts.astype(float) ** 2).sum()))).astype(int)
        is_whole, corners, sources = cuts == 0, [], []
        for count in np.unique(cuts[cuts > 0]).tolist():
            own, cells = np.flatnonzero(cuts == count), _cells(count)
            solid = self.is_solid(own.repeat(len(cells)), np.tile(cells.mean(1), (len(own), 1))).reshape(len(own), -1)
            is_whole[own] = solid.all(1)
            rows, kept = np.nonzero(solid & ~is_whole[own, None])
            corners.append(cells[kept] @ self.corners[own[rows]])
            sources.append(own[rows])
        rows = np.concatenate([np.flatnonzero(is_whole), *sources])
        return Bounded(np.concatenate([self.corners[is_whole], *corners])), rows

    @cached_property
    def is_opaque(self) -> Array:
        """(triangles,) False for every triangle of a piece that has a clear texel."""
        if not self._cuts.any():
            return np.ones(len(self.corners), bool)
        drawn, rows = self.drawn
        a, b, c = drawn.corners.swapaxes(0, 1)
        areas = np.bincount(rows, np.linalg.norm(np.cross(b - a, c - a), axis=1) / 2, len(self.corners))
        return (np.bincount(self.pieces, self.areas - areas) < 1e-3)[self.pieces]

    @cached_property
    def _tree(self) -> BoxTree:
        return BoxTree(*self.bounds)

    def hits(self, starts: Array, ways: Array) -> Hits:
        """Every solid texel that rays (rays, 3) pass through."""
        ways = unit(ways + _SKEW)
        rays, rows, answered = self._tree.crossed(starts.T, ways.T)
        facing = np.einsum("ij,ij->i", self.normals[rows], ways[rays])
        height = np.einsum("ij,ij->i", self.normals[rows], self.corners[rows, 0] - starts[rays])
        ahead = (height * facing > 0) & (np.abs(facing) > 1e-9)
        rays, rows, distances, facing = rays[ahead], rows[ahead], height[ahead] / facing[ahead], facing[ahead]
        met = self.covers(rows, starts[rays] + distances[:, None] * ways[rays])
        return Hits(rays[met], rows[met], distances[met], np.sign(facing[met]), answered)

    def covers(self, rows: Array, points: Array) -> Array:
        """Whether each triangle has a solid texel at a point (points, 3) of its plane."""
        a, b, c = (self.corners[rows] - points[:, None]).swapaxes(0, 1)
        crosses = np.stack([np.cross(b, c), np.cross(c, a), np.cross(a, b)], 1)
        shares = np.einsum("pck,pk->pc", crosses, self.normals[rows]) / np.maximum(2 * self.areas[rows, None], 1e-12)
        inside = (shares >= 0).all(1) & (self.areas[rows] > 0)
        inside[inside] = self.is_solid(rows[inside], shares[inside])
        return inside

    def vertices_of(self, rows: Array) -> Array:
        """(vertices,) True for the corners of some triangles."""
        return np.bincount(self.mesh.triangles[rows].ravel(), minlength=len(self.positions)) > 0


def _cells(count: int) -> Array:
    """(count², 3, 3): the corners of the equal cells of a triangle, as shares of its own corners."""
    steps = np.argwhere(np.ones((count, count)))
    upright = steps[steps.sum(1) < count, None] + np.array([(0, 0), (1, 0), (0, 1)])
    inverted = steps[steps.sum(1) < count - 1, None] + np.array([(1, 1), (0, 1), (1, 0)])
    shares = np.concatenate([upright, inverted]) / count
    return np.dstack([1 - shares.sum(2), shares])
