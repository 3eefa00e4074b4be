"""The objects of a mesh, as an icon needs them: each with its part, its triangles and its colour."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..model.material import Material
from ..model.mesh import Mesh, Piece, face_vectors
from ..model.transforms import PIXEL, Array
from ..parts.building import in_building_order
from ..parts.kinds.block import Block, BlockForm
from ..parts.kinds.hold import Hold
from ..parts.part import Part
from ..parts.support import Layer
from ..surfaces.ramps import LUMA
from ..surfaces.table import Surface
from .coverage import Spots
from .raster import Tints, main_colour, unlit

_MOST_MODELLED = 0.6
"""If more than this share of an item's area is modelled by hand, its parts' signs would not depict it."""
_SAMPLES = (np.arange(15) + 0.5) / 15
_OFF_CENTRE = np.array([(0.43, 0.31, 0.26), (0.19, 0.52, 0.29), (0.28, 0.17, 0.55)] * 5).T


@dataclass(frozen=True, eq=False)
class IconObject:
    mesh: Mesh
    piece: Piece
    triangles: Array
    """The numbers of this object's triangles in the mesh."""
    areas: Array

    @property
    def part(self) -> Part | None:
        return self.piece.part if isinstance(self.piece.part, Part) else None

    @property
    def material(self) -> Material:
        return self.mesh.materials[self.mesh.material_indices[self.triangles[self.areas.argmax()]]]

    def colour(self, tints: Tints) -> Array:
        """A modelled mesh may use little of its texture, so its faces are sampled."""
        if self.material.surface:
            return main_colour(self.material, tints)
        picks = self.triangles[np.searchsorted(self.areas.cumsum()[:-1], _SAMPLES * self.areas.sum())]
        found = unlit(self.mesh, tints)(Spots.within(picks, _OFF_CENTRE, len(self.mesh.triangles)))[:, :3]
        return found[np.argsort((found @ LUMA).round(3), kind="stable")[len(found) // 2]]

    @property
    def is_metal(self) -> bool:
        surface = Surface.__members__.get(self.material.surface)
        return bool(surface and surface.value.is_metal)


def objects_of(mesh: Mesh) -> dict[str, IconObject]:
    """Those with faces, each after what it lies on. An object's instances count as one with it."""
    areas = np.nan_to_num(np.linalg.norm(face_vectors(mesh.positions / PIXEL, mesh.triangles), axis=1)).round(2)
    pieces = {piece.name: piece for piece in mesh.pieces}
    numbers = {name: number for number, name in enumerate(pieces)}
    runs = np.searchsorted([piece.start for piece in mesh.pieces], mesh.triangles[:, 0], "right") - 1
    owners = np.array([numbers[piece.name] for piece in mesh.pieces])[runs]
    rows = np.split(np.argsort(owners, kind="stable"), np.bincount(owners, minlength=len(pieces)).cumsum())
    found = {
        name: IconObject(mesh, pieces[name], rows[n], areas[rows[n]]) for name, n in numbers.items() if len(rows[n])
    }
    ranks = {name: (own.part.layer if own.part else Layer.SHELL, own.piece.order) for name, own in found.items()}
    return {name: found[name] for name in in_building_order(ranks, lambda name: pieces[name].hosts)}


def is_mostly_parts(objects: Mapping[str, IconObject]) -> bool:
    modelled = sum(own.areas.sum() for own in objects.values() if not own.part)
    return bool(modelled <= _MOST_MODELLED * sum(own.areas.sum() for own in objects.values()))


def form_of(own: IconObject) -> BlockForm | None:
    return own.part.form if isinstance(own.part, Block) else None


def hangs(own: IconObject) -> bool:
    return isinstance(own.part, Hold) and own.part.form.value.link is not None


def is_seat_cushion(own: IconObject) -> bool:
    """Whether it is a cushion that lies flat."""
    return isinstance(own.part, Block) and own.part.form is BlockForm.CUSHION and np.argmin(own.part.size) == 2


def points_of(objects: Sequence[IconObject], points: Array) -> Array:
    return points[:, np.concatenate([own.mesh.triangles[own.triangles].ravel() for own in objects])]
