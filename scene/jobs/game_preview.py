"""The pose that the mod's rules give, shown on copies. The artist's own objects are only hidden meanwhile."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

import bpy
from bpy.types import Collection, Object, Scene

from ...exporting.options import Options
from ...exporting.tidy import tidied
from ...model.asset import Asset
from ...model.errors import TiedUpError
from ...model.kinds import Kind
from ...model.names import listed
from ...model.rig import Rig
from ...model.transforms import IDENTITY
from ...playback import layers
from ...templates.keys import player
from ...validation.catalogue import validate
from ...validation.framework import ERROR
from ..data import modes
from ..data.access import view_layer
from ..data.assets import SceneAsset, assets_of
from ..data.options import target_of
from ..data.saved import PREVIEW, object_settings
from ..edit import clips, copies
from ..read.asset import read_asset
from ..write.asset import all_or_nothing, datablocks, write_model, write_rig
from ..write.bodies import add_bodies
from . import bookmark

SEAT_MARK = "/"
"""Separates a piece of furniture's id from its seat's, as in `chair/main`."""


@dataclass(frozen=True)
class State:
    """Kept on the preview's collection, as the bookmark is, so that undo and saving cannot strand hidden objects."""

    situation: str
    worn: list[str]
    seat: str
    holders: dict[str, str]
    remarks: list[str]


def _collection_of(scene: Scene) -> Collection | None:
    return next((collection for collection in scene.collection.children_recursive if collection.get(PREVIEW)), None)


def state_of(scene: Scene) -> State | None:
    collection = _collection_of(scene)
    return State(**json.loads(collection[PREVIEW])) if collection else None


def enter(scene: Scene, situation: str, worn: Sequence[str], seat: str = "") -> State:
    """Show the items with these ids on one player. A preview that is showing gives way."""
    assets = assets_of(scene)

    def exportable(kind: Kind, ids: Sequence[str]) -> list[Asset]:
        return [_exportable(asset) for asset in assets if asset.kind is kind and asset.id in ids]

    items = exportable(Kind.ITEM, worn)
    if unknown := sorted(set(worn) - {item.id for item in items}):
        raise TiedUpError(f"This scene has no item {listed(unknown)}.")
    if seat and seat not in seats_in(scene):
        raise TiedUpError(f"This scene has no seat {seat}. It has {listed(seats_in(scene)) or 'none'}.")
    furniture_id, _, seat_id = seat.rpartition(SEAT_MARK)
    furniture = exportable(Kind.FURNITURE, [furniture_id])[0] if seat else None
    place = next(other for other in layers.seats_of(furniture) if other.rig.seat_id == seat_id) if furniture else None
    contexts = [] if seat else exportable(Kind.CONTEXT, [layers.context_name(situation, items)])
    outcome = layers.resolve(situation, items, contexts, place)
    remarks = [
        *outcome.conflicts,
        *outcome.notes,
        *(f"The seat hides {asset.display_name}." for asset in outcome.hidden),
    ]
    state = State(situation, [item.id for item in items], seat, dict(outcome.holders), remarks)

    leave(scene)
    mode = modes.current_mode()
    modes.set_mode("OBJECT")
    own = {obj for asset in assets_of(scene) for obj in asset.objects}
    before = datablocks()
    with all_or_nothing():
        collection = bpy.data.collections.new("Game Preview")
        bookmark.keep(scene, own, collection, mode)
        scene.collection.children.link(collection)

        def posed(rig: Rig) -> Object:
            placement = place.rig.placement if place else IDENTITY
            figure = replace(rig, name="Preview", clips=(outcome.clip(rig),), placement=placement)
            return write_rig(scene, figure, collection)

        if furniture:
            clip = layers.furniture_clip(situation, furniture)
            frame = replace(furniture.rig, clips=(clip,) if clip else ())
            write_model(furniture, write_rig(scene, frame, collection), collection)
        for item in (item for item in items if item not in outcome.hidden):
            write_model(replace(item, slim_mesh=None), posed(item.rig), collection)
        figure = posed(place.rig if place else items[0].rig if items else player())
        add_bodies(figure, collection)
    for block in datablocks() - before:
        block[PREVIEW] = True
    collection[PREVIEW] = json.dumps(asdict(state))
    for obj in own.intersection(view_layer().objects):
        obj.hide_set(True)
    for obj in collection.objects:
        obj.hide_select = True
        obj.hide_set(obj.type == "ARMATURE")
    clips.play_active(scene, figure)
    return state


def _exportable(source: SceneAsset) -> Asset:
    asset = target_of(source.scene, Options()).define(read_asset(source))
    if error := next((finding for finding in validate(asset) if finding.severity is ERROR), None):
        raise TiedUpError(f"{source.title} cannot be previewed. {error.message}")
    return tidied(asset)


def leave(scene: Scene) -> None:
    if collection := _collection_of(scene):
        modes.set_mode("OBJECT")
        mode = bookmark.go_back(scene, collection)
        for obj in (obj for obj in collection.objects if not obj.get(PREVIEW) and len(obj.users_collection) == 1):
            scene.collection.objects.link(obj)  # the artist added it meanwhile
        copies.delete([collection, *(obj for obj in collection.objects if obj.get(PREVIEW))])
        modes.set_mode(mode)


def seats_in(scene: Scene) -> list[str]:
    return [
        f"{asset.id}{SEAT_MARK}{object_settings(seat).seat_id}" for asset in assets_of(scene) for seat in asset.seats
    ]
