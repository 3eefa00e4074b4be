"""A whole asset as a collection."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any, cast

import bpy
from bpy.types import Collection, Object, Scene

from ...model.asset import Asset
from ...model.kinds import Kind
from ...model.rig import Rig
from ...templates.motion.gaits import GAIT
from ...templates.motion.postures import GENERATED
from ...templates.motion.struggles import STRUGGLE
from ...templates.motion.transitions import TRANSITION
from ..data.access import present, view_layer
from ..data.assets import SceneAsset, managed_asset
from ..data.modes import set_mode, spare_scene
from ..data.saved import FORMAT_VERSION, Fit, asset_settings, object_settings
from .armature import write_armature
from .bodies import add_bodies
from .clip_entries import add_keyed_clip
from .definition import write_seat, write_settings
from .fingerprints import mark_as_generated
from .locators import write_locator
from .materials import write_material
from .meshes import write_mesh

_KINDS_OF_DATA = ("collections", "objects", "meshes", "armatures", "materials", "images", "actions")


def datablocks() -> set[bpy.types.ID]:
    """All of the kinds that the add-on makes."""
    return {block for kind in _KINDS_OF_DATA for block in getattr(bpy.data, kind)}


@contextlib.contextmanager
def all_or_nothing() -> Iterator[None]:
    """After a failure, whatever was made inside is gone again."""
    before = datablocks()
    try:
        yield
    except BaseException:
        set_mode("OBJECT")
        bpy.data.batch_remove(list(datablocks() - before))
        raise


def new_collection(scene: Scene, kind: Kind, name: str) -> Collection:
    collection = bpy.data.collections.new(name)
    collection.color_tag = "COLOR_05"
    scene.collection.children.link(collection)
    asset_settings(collection).kind = cast(Any, kind.name)  # its choices are made from Kind
    asset_settings(collection).format_version = FORMAT_VERSION
    return collection


def write_asset(scene: Scene, asset: Asset) -> SceneAsset:
    collection = new_collection(scene, asset.kind, asset.display_name)
    write_settings(managed_asset(scene, collection), asset)
    rig = write_rig(scene, asset.rig, collection)
    write_model(asset, rig, collection)
    if not asset.traits.has_seats:
        add_bodies(rig, collection)
    entries = {
        entry.get("armature"): entry for entry in asset.seat_definitions if isinstance(entry.get("armature"), str)
    }
    for seat in sorted(asset.seats, key=lambda seat: [*entries, seat.name].index(seat.name)):
        write_seat(write_seat_rig(scene, seat, rig, collection), entries.get(seat.name, {}))
    for locator in asset.locators:
        write_locator(locator, rig, collection)
    return managed_asset(scene, collection)


def write_assets(scene: Scene, assets: Sequence[Asset]) -> list[SceneAsset]:
    """Each is made alone in a spare scene, so that the others do not slow it."""
    if len(assets) == 1:
        return [write_asset(scene, assets[0])]
    made = []
    with spare_scene() as spare:
        spare.render.fps, spare.render.fps_base = scene.render.fps, scene.render.fps_base
        for asset in assets:
            made.append(present(write_asset(spare, asset).collection))
            spare.collection.children.unlink(made[-1])
    for collection in made:
        scene.collection.children.link(collection)
    view_layer().update()
    return [managed_asset(scene, collection) for collection in made]


def write_rig(scene: Scene, rig: Rig, collection: Collection) -> Object:
    obj = write_armature(rig, collection)
    for clip in rig.clips:
        made = add_keyed_clip(scene, obj, clip)
        if clip.source.startswith((GENERATED, GAIT, STRUGGLE, TRANSITION)):  # a starter's follow its Idle too
            mark_as_generated(made, clip.source)
    object_settings(obj).clip_index = 0
    return obj


def write_model(asset: Asset, rig: Object, collection: Collection) -> None:
    tints = asset.value("tint_channels", dict) or {}
    made: dict[object, bpy.types.Material] = {}
    materials = {}
    for material in dict.fromkeys((*asset.materials, *asset.helpers.materials)):
        # The slim variant's file brings the same materials again.
        key = (material.name, material.texture and (material.texture.png or material.texture))
        made[key] = materials[material] = made.get(key) or write_material(material, asset.id, tints.get(material.name))
    fits: tuple[Fit, ...] = ("WIDE", "SLIM") if asset.slim_mesh else ("BOTH",)
    for mesh, fit in zip(asset.meshes, fits, strict=False):
        for obj in write_mesh(mesh, rig, collection, materials):
            object_settings(obj).fit, obj.hide_viewport = fit, fit == "SLIM"
            object_settings(obj).role = "EXPORT"  # whatever it is called
    for obj in write_mesh(asset.helpers, rig, collection, materials):
        obj.name, object_settings(obj).role = f"Hidden {obj.name.partition('.')[0]}", "HELPER"
        obj.hide_viewport = obj.hide_render = True


def write_seat_rig(scene: Scene, seat: Rig, furniture_rig: Object, collection: Collection) -> Object:
    order = max((object_settings(obj).seat_order for obj in collection.all_objects), default=0) + 1
    obj = write_rig(scene, seat, collection)
    obj.parent, object_settings(obj).seat_order = furniture_rig, order
    add_bodies(obj, collection)
    return obj
