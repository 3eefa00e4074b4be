"""Which slim copies still follow their sources, and which the artist has edited.

The export leaves out a copy that follows, and narrows its source instead, so the copy need not be up to date."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from bpy.types import Material, Object

from ....model import fixes
from ....model.names import listed
from ....model.problems import Objects, Problem, Remark
from ....model.rule_ids import RuleId
from ...data import attachment
from ...data.assets import SceneAsset
from ...data.records import first_change, is_slim_copy, record_of
from ...data.saved import object_settings
from ..meshes.geometry import ScenePiece
from .fingerprints import fingerprint, is_as_made, piece_of


@dataclass
class Family:
    """A wide mesh and its slim copy. Shift+D and Separate add to either side, and deleting empties one."""

    sources: list[Object] = field(default_factory=list)
    following: list[Object] = field(default_factory=list)
    edited: list[Object] = field(default_factory=list)


def has_copies(asset: SceneAsset) -> bool:
    return asset.traits.is_worn and any(map(_is_copy, asset.meshes))


def _is_copy(obj: Object) -> bool:
    return object_settings(obj).fit == "SLIM" and is_slim_copy(obj)


def had_copy(obj: Object) -> bool:
    return record_of(obj).had_result and object_settings(obj).role != "HELPER"


def family_key(obj: Object) -> Object:
    """The first copy of a family, to which each of its wide meshes points. Without that, the mesh stands alone."""
    record = record_of(obj)
    if is_slim_copy(obj):
        return (record.source and record_of(record.source).result) or obj
    return record.result or obj


def _slots_of(copy: Object) -> list[Material | None]:
    """The materials that a copy was made with. They are saved as pointers, so that renaming one is no edit."""
    return [slot.material for slot in record_of(copy).slots]


def _is_as_made(copy: Object, pieces: Sequence[ScenePiece]) -> bool:
    return _slots_of(copy) == materials_of(pieces) and is_as_made(copy, pieces)


def follows_one_of(obj: Object, sources: Collection[Object]) -> bool:
    """Whether it is the unedited slim copy of one of these, which will get whatever they get."""
    rig = attachment.rig_of(obj)
    keys = (family_key(source) for source in sources if attachment.rig_of(source) == rig and had_copy(source))
    return (
        bool(rig)
        and _is_copy(obj)
        and obj.type == "MESH"
        and family_key(obj) in keys
        and _is_as_made(obj, [piece_of(obj)])
    )


class SlimCopies:
    """The slim copies among an asset's pieces.

    A copy counts as unedited if its `session_uid` or its source's is `trusted`."""

    def __init__(self, asset: SceneAsset, pieces: Sequence[ScenePiece], trusted: Collection[int] = ()) -> None:
        self.pieces: dict[Object, list[ScenePiece]] = defaultdict(list)
        self.families: dict[Object, Family] = defaultdict(Family)
        self.newcomers: list[Object] = []
        """Meshes for both kinds of arms that never had a copy. They are narrowed too, if they are on the arms."""
        self.has_artists_own = False
        for piece in pieces:
            self.pieces[piece.owner].append(piece)
        for obj in asset.meshes if has_copies(asset) else ():
            fit, source = object_settings(obj).fit, record_of(obj).source
            if _is_copy(obj):
                family = self.families[family_key(obj)]
                is_trusted = any(own.session_uid in trusted for own in (obj, source) if own)
                (family.following if is_trusted or self.is_as_made(obj) else family.edited).append(obj)
            elif fit == "SLIM":
                self.has_artists_own = True
            elif fit == "WIDE" and had_copy(obj):
                self.families[family_key(obj)].sources.append(obj)
            elif fit == "BOTH" and not (had_copy(obj) or is_slim_copy(obj)):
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
        pieces, known = self.pieces_of(sources), {*_slots_of(copy), *materials_of(self.pieces[copy])}
        has_changed = first_change(record_of(copy).inputs, {"source": fingerprint(pieces)})
        return bool(has_changed) or not known.issuperset(materials_of(pieces))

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
