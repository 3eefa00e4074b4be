"""What a part's record says of it: how it was built, and whether the artist has edited it since."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np
from bpy.types import Object

from ....model.mesh import Mesh
from ....model.transforms import IDENTITY, PIXEL, Array, invert, near
from ....parts.anchors import Anchor, Side
from ....parts.building import Made
from ....parts.part import Part
from ....surfaces.bare import from_text
from ...data.access import mesh_of
from ...data.assets import SceneAsset
from ...data.part_settings import hosts_of, is_part, part_of
from ...data.records import Fingerprint, first_change, record_of
from ...data.saved import material_settings
from ...data.stand_ins import own_material
from ..derived.fingerprints import fingerprint, is_as_made, piece_of
from ..materials import images
from ..materials.nodes import Way, analyse


@dataclass(frozen=True, eq=False)
class Outcome:
    """What building a part gave besides its mesh."""

    form: str = ""
    regions: Sequence[str] = ()
    is_posed: bool = False
    hosts: int = 0
    ends: int = 0
    """Its hosts, with a pair counted as two."""
    anchors: Sequence[Anchor] = ()
    origin: Array = field(default_factory=lambda: IDENTITY)
    shape: list[float] | None = None
    """A fingerprint of the built shape, which tells whether a change around the part makes any difference to it."""
    moves_alone: bool = False
    """Whether it was made a moving part of furniture, and so keeps its own bone."""

    @classmethod
    def of(cls, obj: Object) -> "Outcome":
        return cls._parsed(record_of(obj).outcome)

    @classmethod
    @lru_cache(256)
    def _parsed(cls, text: str) -> "Outcome":
        saved = json.loads(text or "{}")
        anchors = [Anchor(Side[side], np.array(matrix), *rest) for side, matrix, *rest in saved.pop("anchors", ())]
        return cls(**saved | {"anchors": anchors, "origin": np.array(saved.get("origin", IDENTITY))})

    def after(self, made: Made) -> "Outcome":
        return replace(
            self,
            form=made.part.form.name,
            regions=list(made.built.regions),
            is_posed=made.built.is_posed,
            hosts=len(made.hosts),
            ends=sum(len({anchor.half for anchor in host.anchors}) for host in made.hosts),
            anchors=made.anchors,
            origin=made.part.origin(),
            shape=shape_of(made).values.tolist(),
        )

    def save(self, obj: Object) -> None:
        rows = [(own.side.name, own.matrix.round(6).tolist(), own.weights, own.size, own.half) for own in self.anchors]
        record_of(obj).outcome = json.dumps(vars(self) | {"anchors": rows, "origin": self.origin.tolist()})


@lru_cache(1)
def shape_of(made: Made) -> Fingerprint:
    """A fingerprint of a built shape, coarse enough to ignore rounding errors in what the part was built on."""
    mesh = made.mesh
    bones = np.array([sorted(made.support.bones).index(bone) for bone in mesh.bones])
    return Fingerprint.of(np.column_stack([mesh.positions / PIXEL / 50, (bones[mesh.joints] * mesh.weights).sum(1)]))


def parts_of(asset: SceneAsset) -> list[Object]:
    return list(filter(is_part, asset.meshes)) if asset.traits.has_mesh and asset.collection and asset.rig else []


def with_settings(mesh: Mesh, obj: Object) -> Mesh:
    """The mesh of one object, with a piece that says what part it is and what it lies on."""
    part, hosts = part_of(obj) if is_part(obj) else None, tuple(host.name for host in hosts_of(obj))
    (piece,) = mesh.pieces
    return replace(mesh, pieces=(replace(piece, part=part, hosts=hosts, order=record_of(obj).order),))


def in_blocks(matrix: Array) -> Array:
    """A matrix whose move is in pixels, as Blender needs it."""
    return np.column_stack([matrix[:, :3], matrix[:, 3] * (PIXEL, PIXEL, PIXEL, 1)])


def is_edited(obj: Object, own: Fingerprint | None = None) -> bool:
    """Whether the artist has reshaped, moved or weighted it, or given it a material of their own. Paint is no edit.

    `own` is its mesh's fingerprint, if that is at hand."""
    if _holds_other_work(obj) or first_change(record_of(obj).own, {"mesh": own or fingerprint([piece_of(obj)])}):
        return True
    return not shows_its_surface(obj)


def _holds_other_work(obj: Object) -> bool:
    """What no fingerprint sees and a new mesh would lose: an edit under way, shape keys, or vertex colours."""
    data = mesh_of(obj)
    return bool(data.is_editmode or data.shape_keys or data.color_attributes)


def shows_its_surface(obj: Object) -> bool:
    """Whether its one material is still a single image of the size that the painter gave it."""
    material = own_material(obj.material_slots[0].material) if len(obj.material_slots) == 1 else None
    surface, bare = analyse(material), material_settings(material).bare if material else ""
    image = surface.images[0] if bare and surface.way is Way.IMAGE else None
    return images.is_readable(image) and images.shape_of(image) == from_text(bare).shape[:2]


def as_transformed(obj: Object) -> Part | None:
    """Its settings, if the artist has only moved, turned or scaled it and its kind takes that as a setting."""
    origin, piece = Outcome.of(obj).origin, piece_of(obj)
    if _holds_other_work(obj) or near(piece.matrix, in_blocks(origin), 1e-6):
        return None
    change = invert(origin) @ np.column_stack([piece.matrix[:, :3], piece.matrix[:, 3] / (PIXEL, PIXEL, PIXEL, 1)])
    part = part_of(obj).transformed(change)
    return (
        part
        if part and is_as_made(obj, [replace(piece, matrix=in_blocks(origin))]) and shows_its_surface(obj)
        else None
    )
