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
class FaceSet:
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

    def only(self, chosen: Array) -> "FaceSet":
        """Some of the faces, with all the vertices."""
        return replace(self, **{name: getattr(self, name)[chosen] for name in ("faces", "uvs", "normals", "materials")})

    def to_mesh(self, materials: Sequence[Material], pieces: Array, piece_names: Sequence[str]) -> tuple[Mesh, Array]:
        """A mesh without weights, given each vertex's piece; and the numbers that its vertices have here."""
        ordered = self.only(np.argsort(pieces[self.faces[:, 0]], kind="stable"))
        triangles = ordered.faces[:, _HALVES].reshape(-1, 3)
        kept = np.linalg.norm(face_vectors(self.positions, triangles), axis=1) > 2 * LEAST_AREA
        used = np.unique(triangles[kept])
        used = used[np.argsort(pieces[used], kind="stable")]
        numbers = np.zeros(len(self.positions), np.int32)
        numbers[used] = np.arange(len(used))
        shown, material_indices = np.unique(ordered.materials.repeat(2)[kept], return_inverse=True)
        runs = zip(*np.unique(pieces[used], return_index=True, return_counts=True), strict=True)
        mesh = Mesh(
            positions=self.positions[used],
            triangles=numbers[triangles[kept]],
            normals=ordered.normals[:, _HALVES].reshape(-1, 3, 3)[kept],
            uvs=ordered.uvs[:, _HALVES].reshape(-1, 3, 2)[kept],
            material_indices=material_indices,
            materials=tuple(materials[index] for index in shown),
            pieces=tuple(Piece(piece_names[piece], int(start), int(start + count)) for piece, start, count in runs),
        )
        return mesh, used


def quad_vectors(positions: Array, faces: Array) -> Array:
    """(faces, 3): outward, and twice as long as the face's area."""
    a, b, c, d = (positions[faces[:, corner]] for corner in range(4))
    return np.cross(c - a, d - b)


def quad_normals(positions: Array, faces: Array) -> Array:
    return unit(quad_vectors(positions, faces))[:, None].repeat(4, 1)


def joined(face_sets: Sequence[FaceSet]) -> FaceSet:
    starts = accumulate((len(face_set.positions) for face_set in face_sets), initial=0)
    moved = [
        FaceSet(),
        *(replace(face_set, faces=face_set.faces + start) for face_set, start in zip(face_sets, starts, strict=False)),
    ]
    return FaceSet(
        *(np.concatenate([getattr(face_set, column.name) for face_set in moved]) for column in fields(FaceSet))
    )
