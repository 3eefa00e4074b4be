"""A bone's `poly_mesh`: free triangles and quads."""

from dataclasses import dataclass

import numpy as np

from ...model.transforms import Array, apply, unit
from ..cursor import ZERO, Cursor, Vector
from .faces import FaceSet, quad_vectors
from .space import FLIP, TO_BLENDER

_LISTS = {"tri_list": (0, 1, 2, 2), "quad_list": (0, 1, 2, 3)}
_COLUMNS = {"positions": ZERO, "normals": ZERO, "uvs": (0, 0)}
_AGREEMENT = 0.5
"""The mean cosine between faces and their normals, above which the normals are believed."""


@dataclass(frozen=True, eq=False)
class PolyMesh:
    positions: Array
    """(vertices, 3) in file space."""
    faces: Array
    """(faces, 4) vertex numbers. A triangle repeats its last."""
    normals: Array
    """(faces, 4, 3); zero if the file has none."""
    uvs: Array
    """(faces, 4, 2) from the bottom left."""
    normalized: bool


def count_triangles(node: Cursor) -> int:
    """The fewest triangles that a poly_mesh can have, found without reading its numbers."""
    return node["positions"].count() // 3 if isinstance(node["polys"].value, str) else node["polys"].count()


def read_poly_mesh(node: Cursor) -> PolyMesh | None:
    if not node:
        return None
    positions, normals, uvs = (_rows(node[key], zero) for key, zero in _COLUMNS.items())
    indices = _listed(node) if isinstance(node["polys"].value, str) else _indexed(node)
    if not len(indices):
        return None
    normals, uvs = (
        rows[indices[..., column]] if len(rows) else np.zeros((len(indices), 4, rows.shape[1]))
        for column, rows in ((1, normals), (2, uvs))
    )
    return PolyMesh(positions, indices[..., 0], normals, uvs, node["normalized_uvs"].flag())


def _rows(node: Cursor, zero: Vector) -> Array:
    return np.array([member.vector(zero) for member in node.entries()], float).reshape(-1, len(zero))


def _listed(node: Cursor) -> Array:
    corners, count = _LISTS.get(node["polys"].text()), node["positions"].count()
    if corners is None:
        raise node["polys"].wrong('"tri_list", "quad_list" or a list of polygons')
    sides = corners[-1] + 1
    if count % sides:
        raise node["positions"].wrong(f"a multiple of {sides} points long")
    for key in _COLUMNS:
        if node[key].count() not in (0, count):
            raise node[key].wrong(f"as long as positions, which has {count} entries")
    return (np.arange(0, count, sides)[:, None] + corners)[..., None].repeat(3, 2)


def _indexed(node: Cursor) -> Array:
    polys, rows = node["polys"].entries(), []
    for poly in polys:
        corners = [corner.vector() for corner in poly.entries()]
        if len(corners) not in (3, 4):
            raise poly.wrong("a list of 3 or 4 corners")
        rows.append([*corners[:3], corners[-1]])
    indices = np.array(rows, float).reshape(-1, 4, 3)
    counts = np.array([node[key].count() for key in _COLUMNS])
    needed = (counts > 0) | (True, False, False)
    for poly, corner, column in np.argwhere(needed & ((indices < 0) | (indices >= counts) | (indices % 1 != 0)))[:1]:
        written = polys[poly].entries()[corner]
        wanted = f"an index into {list(_COLUMNS)[column]}, which has {counts[column]} entries"
        raise (written.entries()[column] if written else written).wrong(wanted)
    return indices.astype(int)


def poly_faces(mesh: PolyMesh, owner: int, placement: Array, texture_size: Array) -> FaceSet:
    """The mesh's faces, turned to agree with its normals.

    Exporters differ in their winding, and some write normals on other axes than positions."""
    matrix = TO_BLENDER @ placement
    positions, normals = apply(matrix, mesh.positions * FLIP), unit(mesh.normals * FLIP @ matrix[:3, :3].T)
    vectors = quad_vectors(positions, mesh.faces)
    agreement = np.einsum("fci,fi->", normals, unit(vectors)) / mesh.faces.size
    if abs(agreement) < _AGREEMENT:
        normals = _rebuilt_normals(mesh, vectors)
    order = [0, 3, 2, 1] if agreement <= -_AGREEMENT else [0, 1, 2, 3]
    uvs = mesh.uvs if mesh.normalized else mesh.uvs / texture_size
    owners, materials = np.full(len(positions), owner), np.zeros(len(vectors), int)
    return FaceSet(positions, owners, mesh.faces[:, order], uvs[:, order], normals[:, order], materials)


def _rebuilt_normals(mesh: PolyMesh, vectors: Array) -> Array:
    """Normals made from the faces. They are smooth where the file gives a vertex's corners one normal."""
    if not mesh.normals.any():
        return unit(vectors)[:, None].repeat(4, 1)
    keys = np.column_stack([mesh.faces.ravel(), mesh.normals.reshape(-1, 3)])
    fans = np.unique(keys, axis=0, return_inverse=True)[1].ravel()
    sums = np.zeros((len(fans), 3))
    np.add.at(sums, fans, vectors.repeat(4, 0))
    return unit(sums[fans]).reshape(-1, 4, 3)
