"""The pose that the mod's rules give, shown on copies. The artist's own objects are only hidden meanwhile."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import bpy
from bpy.types import Collection, Object, Scene

from ..model.asset import Asset, Kind
from ..model.clip_names import IDLE
from ..model.errors import TiedUpError
from ..model.rig import Rig
from ..model.transforms import IDENTITY, Array
from ..pack.options import Options
from ..pack.tidy import tidied
from ..preview import layers
from ..templates.keys import player
from ..validation.catalogue import validate
from ..validation.framework import ERROR
from . import modes
from .assets import SceneAsset, assets_of
from .edit import bodies, clips
from .options import target_of
from .read.asset import read_asset
from .saved import PREVIEW, saved
from .write.asset import all_or_nothing, datablocks, write_model, write_rig

SEAT_MARK = "/"
"""Parts a piece of furniture's id from its seat's, as in `chair/main`."""


@dataclass
class State:
    """Kept on the preview's collection, so that undo and saving cannot strand the hidden objects."""

    situation: str = "STAND"
    worn: list[str] = field(default_factory=list)
    seat: str = ""
    holders: dict[str, str] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)
    hidden: list[str] = field(default_factory=list)
    selected: list[str] = field(default_factory=list)
    active: str = ""
    timeline: dict[str, Any] = field(default_factory=dict)


def state_of(scene: Scene) -> State | None:
    collection = next((each for each in scene.collection.children if each.get(PREVIEW)), None)
    return State(**json.loads(collection[PREVIEW])) if collection else None


def enter(scene: Scene, situation: str, worn: Sequence[str], seat: str = "") -> State:
    """Show the items with these ids on one player. A preview that is showing gives way."""
    assets = assets_of(scene)
    items = [_exportable(each) for each in assets if each.kind is Kind.ITEM and each.id in worn]
    contexts = [read_asset(each) for each in assets if each.kind is Kind.CONTEXT]
    furniture_id, _, seat_id = seat.rpartition(SEAT_MARK)
    furniture = next(
        (_exportable(each) for each in assets if (each.kind, each.id) == (Kind.FURNITURE, furniture_id)), None
    )
    place = (
        next((each for each in layers.seats_of(furniture) if each.rig.seat_id == seat_id), None) if furniture else None
    )
    outcome = layers.resolve(situation, items, contexts, place)

    leave(scene)
    state = State(situation, [item.id for item in items], seat if place else "", dict(outcome.holders))
    state.remarks = [*outcome.conflicts, *outcome.notes, *(f"The seat hides {i.display_name}." for i in outcome.hidden)]
    _remember(scene, state, assets)
    before = datablocks()
    with all_or_nothing():
        collection = bpy.data.collections.new("Game Preview")
        scene.collection.children.link(collection)
        placement = place.rig.placement if place else IDENTITY
        if furniture:
            occupied = furniture.rig.clip("Occupied") or furniture.rig.clip(IDLE)
            frame = replace(furniture.rig, clips=(occupied,) if occupied else ())
            write_model(furniture, write_rig(scene, frame, collection), collection)
        for item in (item for item in items if item not in outcome.hidden):
            write_model(
                replace(item, slim_mesh=None), _posed(scene, collection, item.rig, outcome, placement), collection
            )
        figure = _posed(
            scene, collection, place.rig if place else items[0].rig if items else player(), outcome, placement
        )
        bodies.add_bodies(figure, collection)
    for block in datablocks() - before:
        block[PREVIEW] = True
    collection[PREVIEW] = json.dumps(asdict(state))
    for name in state.hidden:
        scene.objects[name].hide_set(True)
    for obj in collection.objects:
        obj.hide_select = True
        obj.hide_set(obj.type == "ARMATURE")
    clips.play_active(scene, figure)
    return state


def _exportable(source: SceneAsset) -> Asset:
    asset = target_of(source.scene, Options()).define(read_asset(source))
    if error := next((each for each in validate(asset) if each.severity is ERROR), None):
        raise TiedUpError(f"{source.title} cannot be previewed. {error.message}")
    return tidied(asset)


def _posed(scene: Scene, collection: Collection, rig: Rig, outcome: layers.Outcome, placement: Array) -> Object:
    return write_rig(scene, replace(rig, name="Preview", clips=(outcome.clip(rig),), placement=placement), collection)


def _remember(scene: Scene, state: State, assets: Sequence[SceneAsset]) -> None:
    objects = bpy.context.view_layer.objects
    own = {obj for asset in assets for obj in asset.objects}
    state.hidden = [obj.name for obj in objects if obj in own and not obj.hide_get()]
    state.selected, state.active = objects.selected.keys(), objects.active.name if objects.active else ""
    names = ("frame_preview_start", "frame_preview_end", "use_preview_range", "frame_current")
    state.timeline = {name: getattr(scene, name) for name in names}


def leave(scene: Scene) -> None:
    state = state_of(scene)
    if state is None:
        return
    modes.set_mode("OBJECT")
    bpy.data.batch_remove([block for block in datablocks() if block.get(PREVIEW)])
    layer = bpy.context.view_layer
    layer.update()
    for obj in layer.objects:
        if obj.name in state.hidden:
            obj.hide_set(False)
        obj.select_set(obj.name in state.selected)
    layer.objects.active = layer.objects.get(state.active)
    for name, value in state.timeline.items():
        setattr(scene, name, value)


def seats_in(scene: Scene) -> list[str]:
    return [f"{asset.id}{SEAT_MARK}{saved(seat).seat_id}" for asset in assets_of(scene) for seat in asset.seats]
