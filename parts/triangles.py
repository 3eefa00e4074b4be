"""Weighted triangles in one pose, and the two ways to measure them: rays and slices."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from ..model.mesh import Mesh
from ..model.transforms import PIXEL, Array, apply, cross
from ..rigging.unwrap import mesh_islands
from .figure import Figure

_NEXT = [1, 2, 0]


@dataclass(frozen=True, eq=False)
class Triangles:
    corners: Array
    """(triangles, 3, 3) in pixels."""
    weights: Array
    """(triangles, 3, bones)"""
    pieces: Array
    """(triangles,) the number of each one's connected piece."""
    bones: Sequence[str]

    @classmethod
    def of(cls, mesh: Mesh, figure: Figure, bones: Sequence[str]) -> "Triangles":
        posed = mesh.skinned(figure.skinning, normals=False).positions / PIXEL
        weights = np.column_stack([mesh.weights_on([bone]).sum(1) for bone in bones])
        pieces = mesh_islands(len(posed), mesh.triangles)[mesh.triangles[:, 0]]
        return cls(posed[mesh.triangles], weights[mesh.triangles], pieces, bones)

    def __len__(self) -> int:
        return len(self.corners)

    def __getitem__(self, chosen: Array) -> "Triangles":
        return Triangles(self.corners[chosen], self.weights[chosen], self.pieces[chosen], self.bones)

    def following(self, bones: Collection[str]) -> "Triangles":
        """Those that any of these bones moves."""
        return self[self.weights[..., [bone in bones for bone in self.bones]].sum(2).max(1, initial=0) > 0.3]

    def within(self, low: Array, high: Array) -> "Triangles":
        """Those whose bounds meet a box."""
        return self[((self.corners.min(1) <= high) & (self.corners.max(1) >= low)).all(1)]

    def distances(self, starts: Array, direction: Array) -> Array:
        """(rays, triangles): how far parallel rays from `starts` (rays, 3) go to meet each. Infinite for a miss."""
        return ray_distances(self.corners, starts, direction)

    def sliced(self, into_frame: Array, low: float, high: float) -> tuple[Array, Array, Array]:
        """The corners of what lies between two levels of a frame: their places in it, weights and pieces."""
        ends = np.concatenate([apply(into_frame, self.corners), self.weights], 2)
        heights, steps = ends[..., 2], ends[:, _NEXT] - ends
        inside = (low <= heights) & (heights <= high)
        found, rows = [ends[inside]], [np.nonzero(inside)[0]]
        for level in (low, high):
            crosses = (heights < level) != (heights[:, _NEXT] < level)
            shares = (level - heights[crosses]) / steps[crosses][:, 2]
            found.append(ends[crosses] + shares[:, None] * steps[crosses])
            rows.append(np.nonzero(crosses)[0])
        points = np.concatenate(found)
        return points[:, :3], points[:, 3:], self.pieces[np.concatenate(rows)]


def ray_distances(corners: Array, starts: Array, direction: Array) -> Array:
    """`Triangles.distances` for bare corners (triangles, 3, 3)."""
    origin = corners[:, 0]
    first, second = corners[:, 1] - origin, corners[:, 2] - origin
    normals = cross(first, second)
    facing = normals @ direction
    facing = np.where(np.abs(facing) > 1e-9, facing, np.nan)

    def measured(axes: Array) -> Array:
        return (starts @ axes.T - (origin * axes).sum(1)) / facing

    u, v, distances = map(measured, (cross(second, direction), cross(direction, first), -normals))
    return np.where((u > -1e-4) & (v > -1e-4) & (u + v < 1 + 1e-4) & (distances > 0), distances, np.inf)
