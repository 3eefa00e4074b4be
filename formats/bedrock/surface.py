"""Faces that are being built into a Mesh. They stay quads until then, so that the artist gets quads to edit."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from itertools import accumulate

import numpy as np

from ...model.material import Material
from ...model.mesh import Mesh, Piece, face_vectors
from ...model.transforms import Array, unit

_HALVES = [[0, 1, 2], [0, 2, 3]]
LEAST_AREA = 1e-10
"""In square blocks. A triangle this small is the edge of a flat cube, or the repeated corner of a three-sided face."""


@dataclass(frozen=True, eq=False)
class Surface:
    positions: Array = field(default_factory=lambda: np.zeros((0, 3)))
    """(vertices, 3) in blocks, on Blender's axes."""
    owners: Array = field(default_factory=lambda: np.zeros(0, int))
    """(vertices,) into the geometry's groups."""
    faces: Array = field(default_factory=lambda: np.zeros((0, 4), int))
    """(faces, 4) vertex numbers, anticlockwise from outside. A triangle repeats one."""
    uvs: Array = field(default_factory=lambda: np.zeros((0, 4, 2)))
    """(faces, 4, 2), as in a Mesh."""
    normals: Array = field(default_factory=lambda: np.zeros((0, 4, 3)))
    """(faces, 4, 3)"""
    materials: Array = field(default_factory=lambda: np.zeros(0, int))
    """(faces,) into the geometry's materials."""

    def only(self, chosen: Array) -> "Surface":
        """Some of the faces, with all the vertices."""
        return replace(self, **{name: getattr(self, name)[chosen] for name in ("faces", "uvs", "normals", "materials")})

    def to_mesh(self, materials: Sequence[Material], parts: Array, part_names: Sequence[str]) -> tuple[Mesh, Array]:
        """A mesh without weights, given each vertex's piece; and the numbers that its vertices have here."""
        ordered = self.only(np.argsort(parts[self.faces[:, 0]], kind="stable"))
        triangles = ordered.faces[:, _HALVES].reshape(-1, 3)
        kept = np.linalg.norm(face_vectors(self.positions, triangles), axis=1) > 2 * LEAST_AREA
        used = np.unique(triangles[kept])
        used = used[np.argsort(parts[used], kind="stable")]
        numbers = np.zeros(len(self.positions), np.int32)
        numbers[used] = np.arange(len(used))
        shown, material_indices = np.unique(ordered.materials.repeat(2)[kept], return_inverse=True)
        runs = zip(*np.unique(parts[used], return_index=True, return_counts=True), strict=True)
        mesh = Mesh(
            positions=self.positions[used],
            triangles=numbers[triangles[kept]],
            normals=ordered.normals[:, _HALVES].reshape(-1, 3, 3)[kept],
            uvs=ordered.uvs[:, _HALVES].reshape(-1, 3, 2)[kept],
            material_indices=material_indices,
            materials=tuple(materials[index] for index in shown),
            pieces=tuple(Piece(part_names[part], int(start), int(start + count)) for part, start, count in runs),
        )
        return mesh, used


def quad_vectors(positions: Array, faces: Array) -> Array:
    """(faces, 3): outward, and twice as long as the face's area."""
    a, b, c, d = (positions[faces[:, corner]] for corner in range(4))
    return np.cross(c - a, d - b)


def quad_normals(positions: Array, faces: Array) -> Array:
    return unit(quad_vectors(positions, faces))[:, None].repeat(4, 1)


def joined(surfaces: Sequence[Surface]) -> Surface:
    starts = accumulate((len(surface.positions) for surface in surfaces), initial=0)
    moved = [
        Surface(),
        *(replace(surface, faces=surface.faces + start) for surface, start in zip(surfaces, starts, strict=False)),
    ]
    return Surface(
        *(np.concatenate([getattr(surface, column.name) for surface in moved]) for column in fields(Surface))
    )
