"""Cubes, from their JSON to their faces."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import floor

import numpy as np

from ...model.boxes import box_corners
from ...model.transforms import Array, apply
from ..cursor import ZERO, Cursor, Vector
from .faces import LEAST_AREA, FaceSet, quad_normals, quad_vectors
from .space import FACE_CORNERS, FACES, FLIP, RECTANGLE, TO_BLENDER, turn

_OMITTED = (0, 0, 0, 0, -1)


@dataclass(frozen=True)
class Cube:
    origin: Vector
    size: Vector
    faces: tuple[Vector, ...]
    """For each of FACES: start and extent in texels, then quarter turns; -1 of those if the face is not drawn."""
    materials: tuple[str, ...] = ("",) * len(FACES)
    inflate: float = 0
    rotation: Vector = ZERO
    pivot: Vector = ZERO

    @property
    def inside_out(self) -> bool:
        width, height, depth = (side + 2 * self.inflate for side in self.size)
        return width * height * depth < 0


def material_name(node: Cursor) -> str:
    return "" if node.text() in ("default", "*") else node.text()


def read_cube(node: Cursor, bone_inflate: float, bone_mirror: bool) -> Cube:
    origin, size, uv = node["origin"].vector(), node["size"].vector(), node["uv"]
    mirror = node["mirror"].flag(bone_mirror)
    if isinstance(uv.value, dict):
        x, y, z = size
        sides = [uv[name] for name in FACES]
        faces = tuple(map(_face, sides, ((z, y), (x, y), (z, y), (x, y), (x, z), (x, z))))
        materials = tuple(material_name(side["material_instance"]) for side in sides)
    else:
        faces, materials = box_faces(uv.vector((0, 0)), size, mirror), Cube.materials
    centre = tuple(low + side / 2 for low, side in zip(origin, size, strict=True))
    inflate = node["inflate"].number(bone_inflate)
    return Cube(origin, size, faces, materials, inflate, node["rotation"].vector(), node["pivot"].vector(centre))


def _face(node: Cursor, dimensions: Vector) -> Vector:
    if not node:
        return _OMITTED
    turns, rest = divmod(node["uv_rotation"].number(), 90)
    if rest:
        raise node["uv_rotation"].wrong("0, 90, 180 or 270")
    return (*node["uv"].vector((0, 0)), *node["uv_size"].vector(dimensions), turns % 4)


def box_faces(corner: Vector, size: Vector, mirror: bool = False) -> tuple[Vector, ...]:
    """The faces of box UV."""
    u, v = corner
    w, h, d = (floor(side + 1e-7) for side in size)  # some tools write 3 as 2.9999999999999996
    east, west = (u + d + w, u) if mirror else (u, u + d + w)
    rectangles = (
        (east, v + d, d, h),
        (u + d, v + d, w, h),
        (west, v + d, d, h),
        (u + 2 * d + w, v + d, w, h),
        (u + d, v, w, d),
        (u + d + w, v + d, w, -d),
    )
    return tuple((x + wide, y, -wide, high, 0) if mirror else (x, y, wide, high, 0) for x, y, wide, high in rectangles)


def cube_faces(
    cubes: Sequence[Cube], owners: Array, placements: Array, texture_size: Array, materials: Mapping[str, int]
) -> FaceSet:
    """Eight vertices a cube, given each one's bone and model-space matrix (cubes, 4, 4)."""
    if not cubes:
        return FaceSet()
    origins, sizes, rotations, pivots = np.array(
        [(c.origin, c.size, c.rotation, c.pivot) for c in cubes], float
    ).swapaxes(0, 1)
    halves = sizes / 2 + np.array([cube.inflate for cube in cubes])[:, None]
    centres = (origins + sizes / 2) * FLIP
    corners = box_corners(centres - halves, centres + halves)
    matrices = placements @ turn(rotations, pivots)
    positions = apply(TO_BLENDER, corners @ matrices[:, :3, :3].swapaxes(1, 2) + matrices[:, None, :3, 3]).reshape(
        -1, 3
    )
    faces = (FACE_CORNERS + 8 * np.arange(len(cubes))[:, None, None]).reshape(-1, 4)

    rectangles = np.array([cube.faces for cube in cubes], float).reshape(-1, 5)
    turns = rectangles[:, 4].astype(int)
    texels = rectangles[:, None, :2] + RECTANGLE[(np.arange(4) + turns[:, None]) % 4] * rectangles[:, None, 2:4]
    face_set = FaceSet(
        positions=positions,
        owners=owners.repeat(8),
        faces=faces,
        uvs=texels / texture_size * (1, -1) + (0, 1),
        normals=quad_normals(positions, faces),
        materials=np.array([materials[name] for cube in cubes for name in cube.materials]),
    )
    return face_set.only((turns >= 0) & (np.linalg.norm(quad_vectors(positions, faces), axis=1) > 2 * LEAST_AREA))
