"""A bone's `texture_meshes`: sprites given one unit of depth, as a held item's is."""

from dataclasses import dataclass

import numpy as np

from ...model import limits
from ...model.transforms import Array, compose
from ..cursor import Cursor, Vector
from .cubes import Cube, material_name
from .space import FACES, turn


@dataclass(frozen=True, eq=False)
class TextureMesh:
    material: str
    matrix: Array
    """(4, 4) in model space: from the sprite lying flat to its place on the bone."""


def read_texture_mesh(node: Cursor, bone_pivot: Vector) -> TextureMesh:
    x, y, z = node["position"].vector()
    on_pivot = compose(np.multiply(node["local_pivot"].vector(), (1, 1, -1)), scale=node["scale"].vector((1, 1, 1)))
    matrix = compose((-x, bone_pivot[1] - y, z)) @ turn(node["rotation"].vector()) @ on_pivot
    return TextureMesh(material_name(node["texture"]), matrix)


def opaque_runs(pixels: Array, texture_size: Array) -> Array:
    """(runs, 4) in texels: the start and extent of each stretch of a row that is not clear."""
    steps = np.diff(np.pad(pixels[..., 3] > 0, ((0, 0), (1, 1))).astype(np.int8))
    limits.TRIANGLES.enforce(12 * np.count_nonzero(steps > 0), "The model")
    (rows, starts), (_, stops) = np.nonzero(steps > 0), np.nonzero(steps < 0)
    texel = texture_size / pixels.shape[1::-1]
    return np.column_stack([starts, rows, stops - starts, np.ones(len(rows))]) * np.tile(texel, 2)


def run_cube(run: Vector, material: str) -> Cube:
    u, v, wide, high = run
    middle = v + high / 2
    # The rim reads the middle of its texels, because their edge may round to a clear neighbour.
    end = min(wide, high) / 2
    faces = (
        (u + end, middle, 0, 0, 0),
        (u, middle, wide, 0, 0),
        (u + wide - end, middle, 0, 0, 0),
        (u + wide, middle, -wide, 0, 0),
        (u, v + high, wide, -high, 0),
        (u, v, wide, high, 0),
    )
    return Cube((u, -1, v), (wide, 1, high), faces, (material,) * len(FACES))
