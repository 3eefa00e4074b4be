"""Which slim copies still follow their sources, and which the artist has edited.

The export leaves out a copy that follows, and narrows its source instead, so the copy need not be up to date."""

import zlib
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from bpy.types import Material, Object

from ....model import fixes
from ....model.names import listed
from ....model.problems import Objects, Problem, Remark
from ....model.rule_ids import RuleId
from ...data import attachment
from ...data.assets import SceneAsset
from ...data.saved import object_settings
from ...data.slim_records import key_of, record_of
from ..armature import place_at_rest
from ..meshes.geometry import ScenePiece, array, read_weights

_STEPS = 100_000
"""A fingerprint tells numbers apart to one in so many."""


@dataclass
class Family:
    """A wide mesh and its slim copy. Shift+D and Separate add to either side, and deleting empties one."""

    sources: list[Object] = field(default_factory=list)
    following: list[Object] = field(default_factory=list)
    edited: list[Object] = field(default_factory=list)


def has_copies(asset: SceneAsset) -> bool:
    return asset.traits.is_worn and any(map(_is_copy, asset.meshes))


def _is_copy(obj: Object) -> bool:
    return object_settings(obj).fit == "SLIM" and record_of(obj) is not None


def _is_as_made(copy: Object, pieces: Sequence[ScenePiece]) -> bool:
    record = record_of(copy)
    return record is not None and (record.own, record.materials) == (fingerprint(pieces), materials_of(pieces))


def follows_one_of(obj: Object, sources: Collection[Object]) -> bool:
    """Whether it is the unedited slim copy of one of these, which will get whatever they get."""
    record, rig = record_of(obj), attachment.rig_of(obj)
    keys = [key_of(source) for source in sources if attachment.rig_of(source) == rig]
    if not (rig and record and record.key in keys and _is_copy(obj) and obj.type == "MESH"):
        return False
    materials = [slot.material for slot in obj.material_slots]
    return _is_as_made(obj, [ScenePiece(obj, obj.data, place_at_rest(obj, rig), materials, obj.vertex_groups.keys())])


class SlimCopies:
    """The slim copies among an asset's pieces. Those with a `trusted` key follow, however they look."""

    def __init__(self, asset: SceneAsset, pieces: Sequence[ScenePiece], trusted: Collection[str] = ()) -> None:
        self.pieces: dict[Object, list[ScenePiece]] = defaultdict(list)
        self.families: dict[str, Family] = defaultdict(Family)
        self.newcomers: list[Object] = []
        """Meshes for both kinds of arms that never had a copy. They are narrowed too, if they are on the arms."""
        self.has_artists_own = False
        for piece in pieces:
            self.pieces[piece.owner].append(piece)
        for obj in asset.meshes if has_copies(asset) else ():
            fit, record, key = object_settings(obj).fit, record_of(obj), key_of(obj)
            if fit == "SLIM" and record:
                family = self.families[record.key]
                (family.following if record.key in trusted or self.is_as_made(obj) else family.edited).append(obj)
            elif fit == "SLIM":
                self.has_artists_own = True
            elif fit == "WIDE" and key:
                self.families[key].sources.append(obj)
            elif fit == "BOTH" and not (key or record):
                self.newcomers.append(obj)

    @property
    def following(self) -> set[Object]:
        return {copy for family in self.families.values() for copy in family.following}

    @property
    def followed(self) -> set[Object]:
        """The meshes whose slim shape is worked out from their wide one."""
        return {
            *self.newcomers,
            *(obj for family in self.families.values() if family.following for obj in family.sources),
        }

    def pieces_of(self, objects: Sequence[Object]) -> list[ScenePiece]:
        return [piece for obj in objects for piece in self.pieces[obj]]

    def is_as_made(self, copy: Object) -> bool:
        return _is_as_made(copy, self.pieces[copy])

    def is_older(self, copy: Object, sources: Sequence[Object]) -> bool:
        """Whether the sources have changed since the copy was made. A new material that it has too is no change."""
        record, pieces = record_of(copy), self.pieces_of(sources)
        assert record
        known = {*record.materials, *materials_of(self.pieces[copy])}
        return record.source != fingerprint(pieces) or not known.issuperset(materials_of(pieces))

    def stale_remarks(self) -> Iterator[Remark]:
        for family in self.families.values():
            sources = listed(obj.name for obj in family.sources)
            if family.following:  # an edited copy beside it is a part that the artist has added
                continue
            if stale := tuple(copy.name for copy in family.edited if self.is_older(copy, family.sources)):
                change = f"{sources} has changed since" if sources else "its wide mesh is gone"
                message = f"{listed(stale)} was edited and {change}, so slim players will get the older shape."
                hint = "Make the slim mesh afresh. If it is right as it is, mute this rule."
                yield Remark(RuleId.FIT_STALE, Problem(message, hint, Objects(stale), fixes.RemakeSlim(stale)))
            elif not (family.edited or self.has_artists_own):
                names = tuple(obj.name for obj in family.sources)
                message = f"The slim copy of {sources} is gone, so slim players will not get that part."
                hint = "Make the slim mesh afresh, or set Fits to Both."
                yield Remark(RuleId.FIT_STALE, Problem(message, hint, Objects(names), fixes.RemakeSlim(names)))


def materials_of(pieces: Sequence[ScenePiece]) -> list[Material | None]:
    return list(dict.fromkeys(material for piece in pieces for material in piece.materials))


def fingerprint(pieces: Sequence[ScenePiece]) -> str:
    """Changes with the shape, place, faces, shading, UVs, weights, use of material slots or list of modifiers."""
    total = 0
    for piece in pieces:
        data, rig = piece.data, attachment.rig_of(piece.owner)
        groups, weights = read_weights(data)
        # One number for each vertex, whatever the order of the groups. The last is for padding and stale numbers.
        codes = np.array([*(1 + zlib.crc32(name.encode()) % 1021 for name in piece.groups), 0])
        numbers = [piece.positions, piece.matrix, (codes[groups.clip(max=len(piece.groups))] * weights).sum(1)]
        numbers += [piece.corner_vertices, array(data.polygons, "material_index", np.int32)]
        numbers += [array(data.polygons, "use_smooth", bool), array(data.edges, "use_edge_sharp", bool).sum()]
        numbers += [array(layer.uv, "vector", np.float32, 2) for layer in data.uv_layers]
        for values in numbers:
            total = zlib.crc32(np.rint(np.nan_to_num(np.asarray(values, float)) * _STEPS + 0.13).astype("<i8"), total)
        settings = (
            [(modifier.type, modifier.show_viewport) for modifier in piece.owner.modifiers],
            [(layer.name, layer.active_render) for layer in data.uv_layers],
            data.has_custom_normals,
            rig and attachment.carrying_bone(piece.owner, rig),
        )
        total = zlib.crc32(repr(settings).encode(), total)
    return f"{total:08x}"
