"""Creating, adopting, duplicating and removing assets."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from math import radians

import bpy
from bpy.types import Scene, SpaceView3D
from mathutils import Euler

from ...model.asset import Asset
from ...model.errors import TiedUpError
from ...model.game.fields import without
from ...model.game.locations import slug
from ...model.game.standards import CLASSIC, Standard
from ...model.mesh import Mesh
from ...model.names import unused
from ...model.rig import FPS
from ...model.transforms import PIXEL
from ...rigging.retarget import retargeted
from ..data import attachment, modes
from ..data.access import present, view_layer, view_of
from ..data.assets import SceneAsset, all_assets, assets_of, managed_asset
from ..data.cliplist import clips_of, listed_clips
from ..data.links import is_linked
from ..data.saved import asset_settings, object_settings
from ..read.asset import read_asset
from ..read.detail import Detail
from ..write.asset import all_or_nothing, new_collection, write_asset
from ..write.clip_entries import list_clip
from ..write.definition import write_settings
from ..write.fingerprints import mark_as_generated, recipe_of
from . import copies, variants
from .clips import clip_list
from .linked import keep_unused, require_local
from .materials import shown_variant
from .parts import adding

_STARTER = "Starter"
"""The recipe of a starter's clip. It follows Idle as a generated one does, until the artist edits it."""


def create(scene: Scene, starter: Asset, name: str = "", standard: Standard = CLASSIC) -> SceneAsset:
    """Add a starter under a name of the artist's, with an id that is free."""
    others = assets_of(scene)
    if starter.traits.has_fixed_id and any((other.kind, other.id) == (starter.kind, starter.id) for other in others):
        raise TiedUpError(f"This file has the context {starter.id} already.")
    if not starter.traits.has_fixed_id:
        name = name.strip()
        wanted = slug(name or starter.display_name)  # so that the id goes on following the name
        asset_id = unused(wanted, {own_id for other in others for own_id in other.ids})
        name = name or (starter.display_name + asset_id.removeprefix(wanted).replace("_", " "))
        starter = replace(starter, id=asset_id, definition=starter.definition | {"display_name": name})
    if not others:
        set_up(scene)
    with all_or_nothing():
        has_parts = any(piece.part for piece in starter.mesh.pieces)
        rest = replace(starter, mesh=Mesh() if has_parts else starter.mesh, slim_mesh=None)
        asset = write_asset(scene, rest if standard is CLASSIC else retargeted(rest, standard))
        adding.add_starter(asset, starter.mesh, starter.value("tint_channels", dict) or {})
        for clip in (clip for rig in asset.rigs for clip in listed_clips(rig)):
            mark_as_generated(clip, recipe_of(clip) or _STARTER)
    if not others:
        hide_startup_cube(scene)
    activate(asset)
    return asset


def hide_startup_cube(scene: Scene) -> None:
    """Hide the cube of Blender's new file, which would cover the first asset. One that the artist added stays."""
    in_assets = {obj for asset in assets_of(scene) for obj in asset.objects}
    for cube in filter(attachment.is_startup_cube, scene.objects):
        if cube.active_material and not cube.location.length and cube not in in_assets and cube.visible_get():
            cube.hide_set(True)


def set_up(scene: Scene, fps: int = FPS) -> None:
    """Set the scene to Minecraft's frame rate, a grid of pixels and plain colours."""
    scene.render.fps, scene.render.fps_base = fps, 1
    scene.frame_start = scene.frame_current = 0
    present(scene.view_settings).view_transform = "Standard"  # type: ignore[assignment]
    scene.unit_settings.system = "NONE"  # with a unit system, Blender ignores the grid's subdivisions
    spaces = (space for screen in bpy.data.screens for area in screen.areas for space in area.spaces)
    for overlay in (present(space.overlay) for space in spaces if isinstance(space, SpaceView3D)):
        overlay.grid_scale, overlay.grid_subdivisions = PIXEL, 16


def activate(asset: SceneAsset) -> None:
    """Make it the one that the panel shows and that new objects go into."""
    modes.select_only(asset.rigs[:1])
    if asset.collection and (layer := modes.layer_of(asset.collection)):
        view_layer().active_layer_collection = layer


def show_alone(asset: SceneAsset) -> None:
    """Hide the other assets' collections, since all assets stand on the origin."""
    for other in assets_of(asset.scene):
        if other.collection and (layer := modes.layer_of(other.collection)):
            layer.hide_viewport = asset.collection not in (other.collection, *other.collection.children_recursive)


def look_at(asset: SceneAsset) -> None:
    """For the artist's first asset: look at it, in its colours."""
    modes.show_materials()
    view_layer().update()
    depths = [corner[1] for obj in asset.meshes for corner in obj.bound_box] or [0]
    is_behind = asset.traits.is_worn and max(depths) < -min(depths) / 2
    for _, area in modes.viewports():
        view = present(view_of(area).region_3d)
        view.view_rotation = Euler((radians(78), 0, radians(-25 if is_behind else 155))).to_quaternion()
        view.view_location, view.view_distance = (0, 0, 1), 5 if asset.traits.has_seats else 3.3


def adopt(asset: SceneAsset) -> SceneAsset:
    """Save what is inferred about a scene made by hand. A managed asset comes back as it is."""
    if asset.collection:
        return asset
    require_local(*asset.rigs)
    inferred = read_asset(asset, detail=Detail.NO_TEXTURES)
    found = [clip for rig in asset.rigs for clip in clips_of(asset, rig)]
    objects = list(dict.fromkeys([*asset.objects, *asset.meshes]))
    collection = new_collection(asset.scene, asset.kind, asset.title)
    for obj in objects:
        elsewhere = [
            other
            for other in obj.users_collection
            if other in (asset.scene.collection, *asset.scene.collection.children_recursive)
        ]
        collection.objects.link(obj)
        for old_home in elsewhere:
            if not is_linked(old_home):
                old_home.objects.unlink(obj)
        if attachment.is_reference(obj) and not is_linked(obj):
            object_settings(obj).role = "REFERENCE"
    for rig in asset.rigs:
        object_settings(rig).clips.clear()
    for clip in found:
        list_clip(clip)
    write_settings(
        managed_asset(asset.scene, collection), replace(inferred, definition=without(inferred.definition, "creator"))
    )
    view_layer().update()
    return managed_asset(asset.scene, collection)


@contextmanager
def adopted(asset: SceneAsset) -> Iterator[SceneAsset]:
    """Adopt a scene made by hand for an edit, and undo that if the edit refuses."""
    if asset.collection:
        yield asset
        return
    objects = dict.fromkeys([*asset.objects, *asset.meshes])
    places = {obj: (obj.users_collection, object_settings(obj).role) for obj in objects}
    lists = {rig: listed_clips(rig) for rig in asset.rigs}
    names = {action: action.name for action in bpy.data.actions if not is_linked(action)}
    managed = adopt(asset)
    try:
        yield managed
    except TiedUpError:
        for obj, (collections, role) in places.items():
            if object_settings(obj).role != role:
                object_settings(obj).role = role
            for collection in set(collections).difference(obj.users_collection):
                collection.objects.link(obj)
        for rig, listed in lists.items():
            object_settings(rig).clips.clear()
            for clip in listed:
                list_clip(clip)
        for action, name in names.items():
            action.name = name
        bpy.data.collections.remove(managed.require_collection())
        view_layer().update()
        raise


def duplicate(asset: SceneAsset) -> SceneAsset:
    collection = asset.require_collection().copy()  # with the settings, and for now the same objects
    for obj in list(collection.objects):
        collection.objects.unlink(obj)
    for child in list(collection.children):
        collection.children.unlink(child)
    taken = {own_id for other in assets_of(asset.scene) for own_id in other.ids}
    asset.scene.collection.children.link(collection)
    copies.copy_objects(asset.objects, collection)
    copy, settings = managed_asset(asset.scene, collection), asset_settings(collection)
    asset_id = unused(f"{asset.id}_copy", taken)
    if not asset.traits.definition and not asset.traits.has_fixed_id:
        settings.asset_id = asset_id
    if asset.traits.definition:
        collection.name = copy.stated.display_name = (
            asset.title + asset_id.removeprefix(asset.id).replace("_", " ").title()
        )
        settings.asset_id = "" if slug(copy.title) == asset_id else asset_id
        # These would name the original's files.
        for name in ("model", "translation_key", *(["icon"] if settings.icon_mode != "MODEL" else [])):
            copy.stated.property_unset(name)
        for recipe in (settings.recipe, *settings.more_recipes):
            recipe.file_name = ""
        settings.texture_image = settings.texture_image and copies.copy_image(settings.texture_image)
        settings.icon_image = settings.icon_image and copies.copy_image(settings.icon_image)
    settings.first_name = ""
    copy = managed_asset(asset.scene, collection)
    variants.rename_copies(copy)
    for rig in copy.rigs:
        for entry in object_settings(rig).clips:
            clip_list.name_action(entry)
    activate(copy)
    return copy


def remove(asset: SceneAsset) -> None:
    """Take the asset out of its scene, and delete whatever nothing else holds or uses.

    An asset that lay inside this one stays, and so does an object that shapes another asset's mesh."""
    shown_variant.take_away()  # or its stand-ins would count as users of the materials
    scene, collections, members = asset.scene, set(asset.collections), asset.members
    own = asset.require_collection()
    inner = {child for collection in collections for child in collection.children} - collections
    others = {obj for other in all_assets() if other.collection != own for obj in other.objects}
    for parent in (scene.collection, *scene.collection.children_recursive):
        if own in parent.children[:]:
            parent.children.unlink(own)
    for child in inner.difference(scene.collection.children_recursive):
        scene.collection.children.link(child)

    users = bpy.data.user_map(subset=[*collections, *members], value_types={"COLLECTION", "OBJECT"})
    held = {child for other in bpy.data.scenes for child in other.collection.children}
    doomed = collections - held
    while kept := {collection for collection in doomed if not users[collection] <= doomed | members}:
        doomed -= kept
    objects = {obj for obj in members if set(obj.users_collection) <= doomed}
    needing = (others | {obj for other in bpy.data.scenes if other != scene for obj in other.objects}) - objects
    while tools := {obj for obj in objects if users[obj] & needing}:
        objects, needing = objects - tools, tools
        for obj in tools:
            if obj.type == "ARMATURE":  # in the scene, it would be taken for an asset made by hand
                keep_unused(obj)
            else:
                scene.collection.objects.link(obj)
    copies.delete(doomed | objects)
