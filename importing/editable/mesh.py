"""Merges the vertices that a GLB splits at each seam in its normals or UVs, so that the mesh can be edited."""

from dataclasses import replace

import numpy as np

from ...model.mesh import Mesh
from ...model.transforms import Array


def welded(mesh: Mesh) -> Mesh:
    """The mesh with one vertex where a piece had several in one place with the same weights. It looks the same.

    A triangle that this collapses had no area, and is dropped."""
    if not mesh:
        return mesh
    piece_of = np.searchsorted([piece.stop for piece in mesh.pieces], np.arange(len(mesh.positions)), "right")
    weights = mesh.weights.round(5)
    joints = np.where(weights > 0, mesh.joints, -1)
    order = np.argsort(joints, axis=1)
    influences = (np.take_along_axis(columns, order, 1) for columns in (joints, weights))
    places = _numbered(np.column_stack([piece_of, mesh.positions.round(6), *influences]))[mesh.triangles]
    kept = (places != np.roll(places, 1, axis=1)).all(1)
    places = places[kept]
    # Blender allows only one face on the same vertices, so the back of a sheet keeps vertices of its own.
    layers = _occurrences(_numbered(np.sort(places, axis=1)))
    keys = places * (layers.max(initial=0) + 1) + layers[:, None]
    _, first, corners = np.unique(keys.ravel(), return_index=True, return_inverse=True)
    vertices = mesh.triangles[kept].ravel()[first]
    starts = np.searchsorted(piece_of[vertices], np.arange(len(mesh.pieces) + 1)).tolist()
    return replace(
        mesh,
        positions=mesh.positions[vertices],
        triangles=corners.reshape(-1, 3),
        normals=mesh.normals[kept],
        uvs=mesh.uvs[kept],
        material_indices=mesh.material_indices[kept],
        joints=mesh.joints[vertices],
        weights=mesh.weights[vertices],
        pieces=tuple(replace(piece, start=starts[i], stop=starts[i + 1]) for i, piece in enumerate(mesh.pieces)),
    )


def _numbered(rows: Array) -> Array:
    """(rows,): the same number for equal rows, rising with the first column."""
    order = np.lexsort(rows.T[::-1])
    numbers = np.zeros(len(rows), np.int64)
    numbers[order[1:]] = np.cumsum((rows[order[1:]] != rows[order[:-1]]).any(1))
    return numbers


def _occurrences(numbers: Array) -> Array:
    """For each number, how often it has come before."""
    order = np.argsort(numbers, kind="stable")
    counts = np.zeros_like(numbers)
    counts[order] = np.arange(len(numbers)) - np.searchsorted(numbers[order], numbers[order])
    return counts
