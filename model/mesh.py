"""One skinned triangle mesh, in its armature's space at rest."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate

import numpy as np

from .material import Material
from .transforms import IDENTITY, Array, apply, bounds_of, cross, invert, total, unit

MOST_INFLUENCES = 4
LEAST_WEIGHT = 0.0001
"""A weight this small counts as none."""


@dataclass(frozen=True)
class Piece:
    """The run of vertices that came from one object, or from one mesh of a GLB."""

    name: str
    start: int
    stop: int
    has_uv: bool = True
    bound: bool = True
    """Whether the object follows the rig."""
    part: object = None
    """The settings that it was built from, a `parts.part.Part`, if it is a part."""
    hosts: tuple[str, ...] = ()
    """The names of the pieces that such a part is fixed to."""
    bone: str = ""
    """The bone that moves such a part, if it is a moving part of furniture."""
    order: int = 0
    """Of two parts in one layer, that with the higher number lies on top. If they are equal, the later does."""


@dataclass(frozen=True, eq=False)
class Mesh:
    positions: Array = field(default_factory=lambda: np.zeros((0, 3)))
    """(vertices, 3) in blocks."""
    triangles: Array = field(default_factory=lambda: np.zeros((0, 3), np.int32))
    """(triangles, 3) vertex numbers, anticlockwise from outside."""
    normals: Array = field(default_factory=lambda: np.zeros((0, 3, 3)))
    """(triangles, 3, 3): one for each corner."""
    uvs: Array = field(default_factory=lambda: np.zeros((0, 3, 2)))
    """(triangles, 3, 2), with v = 0 at the bottom of the picture, as in Blender."""
    material_indices: Array = field(default_factory=lambda: np.zeros(0, np.int32))
    """(triangles,) into `materials`."""
    materials: tuple[Material, ...] = ()
    joints: Array = field(default_factory=lambda: np.zeros((0, 1), np.int32))
    """(vertices, influences) into `bones`. An unused place has joint 0 and weight 0."""
    weights: Array = field(default_factory=lambda: np.zeros((0, 1)))
    """(vertices, influences), as painted: in any order, with any sum."""
    bones: tuple[str, ...] = ()
    pieces: tuple[Piece, ...] = ()

    def __bool__(self) -> bool:
        return len(self.triangles) > 0

    @cached_property
    def used(self) -> Array:
        """(vertices,) True where a vertex belongs to a face. The others are not exported."""
        return np.bincount(self.triangles.ravel(), minlength=len(self.positions)) > 0

    @cached_property
    def bounds(self) -> tuple[Array, Array]:
        return bounds_of(self.positions.compress(self.used, 0))

    @cached_property
    def vertex_areas(self) -> Array:
        """(vertices,) each one's share of the area, so that dense detail does not outvote a large face."""
        areas = np.sqrt(total(face_vectors(self.positions, self.triangles) ** 2)) / 6
        return np.bincount(self.triangles.ravel(), areas.repeat(3), len(self.positions))

    def weights_on(self, bones: Collection[str]) -> Array:
        """`weights`, with those of all other bones at 0."""
        chosen = np.array([bone in bones for bone in self.bones] or [False])
        return self.weights * chosen.take(self.joints)

    def reweighted(self, onto: Mapping[str, str | None], bones: Sequence[str]) -> "Mesh":
        """The mesh on `bones`: each weight moved by `onto` or dropped, four at most, strongest first, sum 1."""
        numbers = {bone: i for i, bone in enumerate(bones)}
        moved = np.array([numbers.get(onto.get(bone) or "", -1) for bone in self.bones] or [-1])[self.joints]
        weights = np.where(moved >= 0, self.weights, 0.0)
        for later in range(1, moved.shape[1]):
            for earlier in range(later):
                same = moved[:, earlier] == moved[:, later]
                weights[same, earlier] += weights[same, later]
                weights[same, later] = 0
        weights[weights <= LEAST_WEIGHT] = 0
        strongest = np.lexsort((moved, -weights))[:, :MOST_INFLUENCES] + moved.shape[1] * np.arange(len(moved))[:, None]
        weights, moved = weights.take(strongest), moved.take(strongest)
        sums = total(weights)[:, None]
        weights /= np.where(sums > 0, sums, 1)
        return replace(self, joints=np.where(weights > 0, moved, 0), weights=weights, bones=tuple(bones))

    def transformed(self, matrix: Array) -> "Mesh":
        """The mesh moved by a matrix, and still facing outward if that reflects it."""
        if (matrix == IDENTITY).all():
            return replace(self, normals=unit(self.normals))
        order = [0, 2, 1] if np.linalg.det(matrix[:3, :3]) < 0 else slice(None)
        return replace(
            self,
            positions=apply(matrix, self.positions),
            normals=unit(self.normals.reshape(-1, 3) @ invert(matrix[:3, :3])).reshape(-1, 3, 3)[:, order],
            triangles=self.triangles[:, order],
            uvs=self.uvs[:, order],
        )

    def blended(self, skinning: Mapping[str, Array]) -> Array:
        """(vertices, 4, 4): each vertex's mix of its bones' matrices. One with no weight stays where it is.

        All skinning goes through here. `skinning` is what `Skeleton.skinning` gives."""
        moves = np.array([skinning.get(bone, IDENTITY) for bone in self.bones] or [IDENTITY]) - IDENTITY
        sums = total(self.weights)[:, None]
        shares = self.weights / np.where(sums > 0, sums, np.inf)
        mixed = (moves + IDENTITY).take(self.joints[:, 0], 0)
        # Most vertices follow one bone wholly, and need no arithmetic.
        if len(rows := np.flatnonzero(shares[:, 0] != 1)):
            mixed[rows] = IDENTITY + np.einsum("vi,vijk->vjk", shares[rows], moves.take(self.joints[rows], 0))
        return mixed

    def skinned(self, skinning: Mapping[str, Array], normals: bool = True) -> "Mesh":
        """The mesh in a pose. Turning the normals is most of the cost, so a caller that needs none can skip it."""
        matrices = self.blended(skinning)
        linear = matrices[:, :3, :3]
        posed = replace(self, positions=np.einsum("vjk,vk->vj", linear, self.positions) + matrices[:, :3, 3])
        if not normals:
            return posed
        return replace(posed, normals=unit(np.einsum("tcjk,tck->tcj", linear[self.triangles], self.normals)))


def face_vectors(positions: Array, triangles: Array) -> Array:
    """(triangles, 3): outward, and twice as long as the triangle's area."""
    a, b, c = (positions.take(triangles[:, corner], 0) for corner in range(3))
    return cross(b - a, c - a)


def flat_normals(positions: Array, triangles: Array) -> Array:
    return unit(face_vectors(positions, triangles))[:, None].repeat(3, 1)


def join(meshes: Sequence[Mesh]) -> Mesh:
    """One mesh from many. Bones are shared by name, and materials by identity."""
    if len(meshes) < 2:
        return meshes[0] if meshes else Mesh()
    bones = list(dict.fromkeys(bone for mesh in meshes for bone in mesh.bones))
    materials = list(dict.fromkeys(material for mesh in meshes for material in mesh.materials))
    placed = list(zip(meshes, accumulate((len(mesh.positions) for mesh in meshes), initial=0), strict=False))
    width = max(mesh.joints.shape[1] for mesh in meshes)

    def widened(array: Array) -> Array:
        return array if array.shape[1] == width else np.pad(array, ((0, 0), (0, width - array.shape[1])))

    def renumbered(indices: Array, own: Sequence[object], shared: Sequence[object]) -> Array:
        return np.array([shared.index(location) for location in own] or [0])[indices]

    return Mesh(
        positions=np.concatenate([mesh.positions for mesh in meshes]),
        triangles=np.concatenate([mesh.triangles + start for mesh, start in placed]),
        normals=np.concatenate([mesh.normals for mesh in meshes]),
        uvs=np.concatenate([mesh.uvs for mesh in meshes]),
        material_indices=np.concatenate([renumbered(m.material_indices, m.materials, materials) for m in meshes]),
        materials=tuple(materials),
        joints=np.concatenate([widened(renumbered(mesh.joints, mesh.bones, bones)) for mesh in meshes]),
        weights=np.concatenate([widened(mesh.weights) for mesh in meshes]),
        bones=tuple(bones),
        pieces=tuple(
            replace(piece, start=piece.start + start, stop=piece.stop + start)
            for mesh, start in placed
            for piece in mesh.pieces
        ),
    )
