"""Collects the boxes and meshes of a Java model or a Blockbench project, and makes a FaceSet of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from ...model import limits
from ...model.boxes import box_corners
from ...model.names import counted
from ...model.transforms import Array, apply, compose, euler, unit
from ..bedrock.faces import FaceSet, quad_normals
from ..bedrock.geometry import Geometry
from ..bedrock.space import FACE_CORNERS, FACES, RECTANGLE, TO_BLENDER
from ..cursor import Cursor, Vector

_FACE_CORNERS = {
    side: np.roll(corners, 2 if side in ("up", "down") else 0)
    for side, corners in zip(FACES, FACE_CORNERS, strict=True)
}
"""The pictures on a box's top and bottom are half a turn from Bedrock's."""
_RIM = 2
"""An outline stands at most so many pixels off the box that it goes round."""
_HAIR = 0.01
"""In pixels: how far each side of a flat box moves out, if the two differ."""
_OPPOSITES = (("west", "east"), ("down", "up"), ("north", "south"))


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
    """(4, 4). `rescale` stretches what turns, so that it still spans the block."""
    if not np.any(degrees):
        return np.eye(4)
    turn = compose(origin, euler(np.radians(degrees)))
    stretch = 1 / np.abs(turn[:3, :3]).max(0) if rescale else np.ones(3)
    return turn @ compose(scale=stretch) @ compose(np.negative(origin))


@dataclass(frozen=True, eq=False)
class Shape:
    """In its group's space: model space, before any group has turned."""

    owner: int
    points: Array
    faces: Sequence[tuple[ArrayLike, Paint]]
    """Each has four corners among the points. A triangle repeats its last."""
    is_smooth: bool = False
    is_inside_out: bool = False
    is_parted: bool = False
    """Whether it is a flat box whose two sides were moved apart."""


def box_shape(owner: int, low: Array, high: Array, matrix: Array, paints: Mapping[str, Paint]) -> Shape:
    size, axis = high - low, _two_faced_axis(low, high, paints)
    if axis is not None:
        step = np.eye(3)[axis] * _HAIR * np.sign(np.prod(np.delete(size, axis)))  # the way that each side faces
        low, high, paints = low - step, high + step, {side: paints[side] for side in _OPPOSITES[axis]}
    order = slice(None, None, -1 if np.linalg.det(matrix) < 0 else 1)  # a mirrored box still faces outward
    faces = [(_FACE_CORNERS[side][order], Paint(paint.material, paint.uvs[order])) for side, paint in paints.items()]
    points = apply(matrix, box_corners(low, high))
    return Shape(owner, points, faces, is_inside_out=bool(np.prod(size) < 0), is_parted=axis is not None)


def _two_faced_axis(low: Array, high: Array, paints: Mapping[str, Paint]) -> int | None:
    """The axis along which a box has no thickness, if its front and its back show different things."""
    flat = np.flatnonzero(low == high)
    if len(flat) != 1 or not paints.keys() >= set(sides := _OPPOSITES[flat[0]]):
        return None
    corners = box_corners(low, high)
    front, back = (paints[side].uvs[np.lexsort(corners[_FACE_CORNERS[side]].T)] for side in sides)
    is_alike = paints[sides[0]].material == paints[sides[1]].material and np.allclose(front, back)
    return None if is_alike else int(flat[0])


@dataclass
class Shapes:
    shown: list[Shape] = field(default_factory=list)
    hidden: list[Shape] = field(default_factory=list)
    """These become helpers, which are not exported."""

    def note_parted(self, notes: list[str]) -> None:
        if count := sum(shape.is_parted for shape in self.shown):
            notes.append(
                f"{counted(count, 'flat element has', 'flat elements have')} a different front and back. The game "
                f"draws both sides of a face, so those were moved {2 * _HAIR:g} px apart, and each shows through "
                "the other's holes."
            )

    def hide_outlines(self, notes: list[str]) -> None:
        """An inside-out box round another is an outline where back faces are not drawn. Our game draws them."""
        inverted = [shape for shape in self.shown if shape.is_inside_out and shape.faces]
        if not inverted:
            return
        solids = [_bounds(shape) for shape in self.shown if shape.faces and not shape.is_inside_out]
        limits.IMPORT_DATA.spend(len(inverted) * len(solids) * 6 / limits.MEGABYTE, "The model")
        ends, outlines = np.reshape(solids, (-1, 6)), set()
        for shape in inverted:
            margins = _bounds(shape) - ends
            is_lining = (margins < 1e-6).all(1).any()
            if not is_lining and ((margins > -1e-6) & (margins <= _RIM)).all(1).any():
                outlines.add(shape)
        self.hidden += [shape for shape in inverted if shape in outlines]
        self.shown = [shape for shape in self.shown if shape not in outlines]
        if outlines:
            notes.append(
                f"{counted(len(outlines), 'inside-out cube')} of an outline would hide the model, since the game draws "
                "both sides of a face. That is kept as a hidden helper, and is not exported."
            )
        if rest := len(inverted) - len(outlines):
            notes.append(f"{counted(rest, 'cube is', 'cubes are')} inside out, and may hide what lies within.")


def _bounds(shape: Shape) -> Array:
    """(6,): how far it reaches along each axis, backward and then forward."""
    return np.concatenate([-shape.points.min(0), shape.points.max(0)])


def faces_of(shapes: Sequence[Shape], geometry: Geometry, offset: ArrayLike = (0, 0, 0)) -> FaceSet:
    paints = [paint for shape in shapes for _, paint in shape.faces]
    if not paints:
        return FaceSet()
    sizes = [len(shape.points) for shape in shapes]
    owners, starts = np.repeat([shape.owner for shape in shapes], sizes), np.cumsum(sizes) - sizes
    faces = np.array([corners for shape in shapes for corners, _ in shape.faces])
    faces += starts.repeat([len(shape.faces) for shape in shapes])[:, None]
    matrices = (TO_BLENDER @ geometry.placements)[owners]
    points = np.concatenate([shape.points for shape in shapes]) + offset
    positions = np.einsum("vij,vj->vi", matrices[:, :3, :3], points) + matrices[:, :3, 3]
    uvs = np.array([paint.uvs for paint in paints]) * (1, -1) + (0, 1)
    normals, shared = quad_normals(positions, faces), np.zeros_like(positions)
    np.add.at(shared, faces, normals * (faces != np.roll(faces, 1, 1))[..., None])
    is_smooth = np.repeat([shape.is_smooth for shape in shapes], sizes) & (np.linalg.norm(shared, axis=1) > 1e-6)
    normals = np.where(is_smooth[faces, None], unit(shared)[faces], normals)
    return FaceSet(positions, owners, faces, uvs, normals, np.array([paint.material for paint in paints]))
