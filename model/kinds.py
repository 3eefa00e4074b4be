"""The kinds of asset, and one table of all that differs between them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Literal, assert_never

from .game import fields, layout
from .game.clip_names import FURNITURE_CLIPS, SCOPED_ITEM_CLIPS
from .game.fields import Field, Json
from .game.generations import GENERATIONS, Generation
from .game.locations import Location
from .game.standards import FURNITURE_ARMATURE, PLAYER_ARMATURE


class Kind(StrEnum):
    """Saved files number the kinds by this order, so a new one goes last."""

    ITEM = "item"
    FURNITURE = "furniture"
    CONTEXT = "context"
    LIBRARY = "library"
    ACTION = "action"


@dataclass(frozen=True)
class Definition:
    """The JSON file that describes an asset of one kind."""

    fields: tuple[Field, ...]
    required: Callable[[Generation], tuple[str, ...]]
    identity: Callable[[Location], Json]
    """The fields that mark a JSON file as a definition of this kind."""
    model_path: Callable[[Generation], str]
    """Where its GLB goes, with `{}` for the id."""
    settings: Literal["item", "furniture"]
    """The saved property group that holds its fields."""


@dataclass(frozen=True, kw_only=True)
class Traits:
    """One row of the table. Nothing has a default, so a new kind must decide each."""

    noun: str
    icon: str
    """Blender's name for it."""
    file_kind: Callable[[Generation], layout.FileKind]
    """The kind of file by which the game finds the asset: its definition, or else its GLB."""
    definition: Definition | None
    armature: str
    """The usual name of its own rig."""
    clips: tuple[str, ...]
    """The names that the game plays on its own rig."""
    has_mesh: bool
    is_worn: bool
    """It has regions, a slim variant and a recipe, and its clips are layered over the player's."""
    has_seats: bool
    """Its own rig is not a player's; players are on rigs of their own."""
    has_one_clip: bool
    """Each of its rigs plays one clip, whatever that is called."""
    has_fixed_id: bool
    """Its id is one of the mod's own, which it replaces in any namespace."""
    has_roles: bool
    """One player or two play its clips once. Its file is checked and imported as an extra file, not as an asset."""
    clip_folder: str
    """The subfolder of the biped's clips that all assets of this kind share; empty if there is none."""

    @property
    def always_loops(self) -> bool:
        return self.has_one_clip and not self.has_roles

    @property
    def fields(self) -> tuple[Field, ...]:
        return self.definition.fields if self.definition else ()


def _row(kind: Kind) -> Traits:
    match kind:
        case Kind.ITEM:
            return Traits(
                noun="an item",
                icon="MOD_CLOTH",
                file_kind=lambda generation: generation.item_file,
                definition=Definition(
                    fields.ITEM_FIELDS,
                    required=lambda generation: generation.required,
                    identity=lambda _: {"type": fields.ITEM_TYPE},
                    model_path=lambda generation: generation.item_model,
                    settings="item",
                ),
                armature=PLAYER_ARMATURE,
                clips=SCOPED_ITEM_CLIPS,
                has_mesh=True,
                is_worn=True,
                has_seats=False,
                has_one_clip=False,
                has_fixed_id=False,
                has_roles=False,
                clip_folder="",
            )
        case Kind.FURNITURE:
            return Traits(
                noun="furniture",
                icon="HOME",
                file_kind=lambda _: layout.FURNITURE,
                definition=Definition(
                    fields.FURNITURE_FIELDS,
                    required=lambda _: fields.FURNITURE_REQUIRED,
                    identity=lambda location: {"id": str(location)},
                    model_path=lambda _: "models/gltf/furniture/{}.glb",
                    settings="furniture",
                ),
                armature=FURNITURE_ARMATURE,
                clips=tuple(FURNITURE_CLIPS),
                has_mesh=True,
                is_worn=False,
                has_seats=True,
                has_one_clip=False,
                has_fixed_id=False,
                has_roles=False,
                clip_folder="",
            )
        case Kind.CONTEXT:
            return Traits(
                noun="a context",
                icon="ARMATURE_DATA",
                file_kind=lambda _: layout.CONTEXT,
                definition=None,
                armature=PLAYER_ARMATURE,
                clips=SCOPED_ITEM_CLIPS,
                has_mesh=False,
                is_worn=False,
                has_seats=False,
                has_one_clip=True,
                has_fixed_id=True,
                has_roles=False,
                clip_folder="contexts",
            )
        case Kind.LIBRARY:
            return replace(
                _row(Kind.CONTEXT),
                noun="a clip library",
                icon="ASSET_MANAGER",
                file_kind=lambda _: layout.LIBRARY,
                has_one_clip=False,
                has_fixed_id=False,
                clip_folder="templates",
            )
        case Kind.ACTION:
            return replace(
                _row(Kind.CONTEXT),
                noun="a synced action",
                icon="COMMUNITY",
                file_kind=lambda _: layout.SYNCED_ACTION,
                has_fixed_id=False,
                has_roles=True,
                clip_folder="actions",
            )
        case _:
            assert_never(kind)


KINDS = {kind: _row(kind) for kind in Kind}


def kinds_where(wanted: Callable[[Traits], object]) -> tuple[Kind, ...]:
    return tuple(kind for kind, traits in KINDS.items() if wanted(traits))


EVERY_KIND = tuple(Kind)
MODELS = kinds_where(lambda traits: traits.has_mesh)
WORN = kinds_where(lambda traits: traits.is_worn)
WITH_SEATS = kinds_where(lambda traits: traits.has_seats)


DEFINITION_FOLDERS = {
    traits.file_kind(generation).folder: kind
    for kind, traits in KINDS.items()
    for generation in GENERATIONS.values()
    if traits.definition
}
