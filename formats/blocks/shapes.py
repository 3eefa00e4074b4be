"""Collects the boxes and meshes of a Java model or a Blockbench project, and makes a Surface of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from ...model.boxes import box_corners
from ...model.transforms import Array, apply, compose, euler
from ..bedrock.geometry import Geometry
from ..bedrock.space import FACE_CORNERS, FACES, RECTANGLE, TO_BLENDER
from ..bedrock.surface import Surface, quad_normals
from ..cursor import Cursor, Vector

_FACE_CORNERS = {
    side: np.roll(corners, 2 if side in ("up", "down") else 0)
    for side, corners in zip(FACES, FACE_CORNERS, strict=True)
}
"""The pictures on a box's top and bottom are half a turn from Bedrock's."""


@dataclass(frozen=True, eq=False)
class Paint:
    """What one face shows."""

    material: int
    uvs: Array
    """(4, 2) for its corners, from 0 to 1 and from the image's top left."""


def box_paint(face: Cursor, material: int, default: Vector, size: Vector) -> Paint:
    """`size` is what the face's UVs are counted in."""
    turns, rest = divmod(face["rotation"].number(), 90)
    if rest:
        raise face["rotation"].wrong("0, 90, 180 or 270")
    start, end = np.reshape(face["uv"].vector(default), (2, 2))
    return Paint(material, (start + RECTANGLE[(np.arange(4) + int(turns)) % 4] * (end - start)) / size)


def turn_about(origin: ArrayLike, degrees: ArrayLike, rescale: bool = False) -> Array:
    """(4, 4). `rescale` stretches what turns about one axis, so that it still spans the block."""
    if not np.any(degrees):
        return np.eye(4)
    angles = np.radians(degrees)
    main = np.abs(angles).argmax()
    cosine = abs(np.cos(angles[main]))
    stretch = np.where(np.arange(3) == main, 1, 1 / cosine) if rescale and cosine > 0.01 else np.ones(3)
    return compose(origin, euler(angles), stretch) @ compose(np.negative(origin))


@dataclass
class Shapes:
    """Each shape is in its group's space: model space, before any group has turned."""

    _points: list[Array] = field(default_factory=list)
    _owners: list[int] = field(default_factory=list)
    _faces: list[Array] = field(default_factory=list)
    _paints: list[Paint] = field(default_factory=list)

    def add(self, owner: int, points: Array, faces: Sequence[tuple[ArrayLike, Paint]]) -> None:
        """Each face has four corners among the points. A triangle repeats its last."""
        self._faces += [np.add(corners, len(self._owners)) for corners, _ in faces]
        self._paints += [paint for _, paint in faces]
        self._points.append(points)
        self._owners += [owner] * len(points)

    def add_box(self, owner: int, low: Array, high: Array, matrix: Array, paints: Mapping[str, Paint]) -> None:
        faces = [(_FACE_CORNERS[side], paint) for side, paint in paints.items()]
        self.add(owner, apply(matrix, box_corners(low, high)), faces)

    def surface(self, geometry: Geometry, offset: ArrayLike = (0, 0, 0)) -> Surface:
        if not self._faces:
            return Surface()
        owners, faces = np.array(self._owners), np.array(self._faces)
        matrices, points = (TO_BLENDER @ geometry.placements)[owners], np.concatenate(self._points) + offset
        positions = np.einsum("vij,vj->vi", matrices[:, :3, :3], points) + matrices[:, :3, 3]
        uvs = np.array([paint.uvs for paint in self._paints]) * (1, -1) + (0, 1)
        unpainted = Surface(positions, owners, faces, uvs, quad_normals(positions, faces))
        return replace(unpainted, materials=np.array([paint.material for paint in self._paints]))
