"""Which reference body shows, and in which skin."""

import bpy
from bpy.types import Collection, Image, Object, Scene

from ...formats import png
from ...model.game.standards import is_player
from ...model.material import Texture
from ...pack.io.disk import digest
from ...templates.reference import skin as plain_skin
from ..data import attachment, unrecorded
from ..data.access import pose_bones, present
from ..data.assets import all_assets, managed_asset
from ..data.links import is_linked
from ..data.saved import asset_settings, material_settings, object_settings
from ..read.armature import read_rig
from ..read.materials.nodes import analyse
from ..read.skins import shared_skin
from ..write.bodies import add_bodies, add_outer_layer
from ..write.materials import write_image
from . import copies
from .derived import slim

_OUTER, _SHARED = "tiedup_outer_layer", "tiedup_shared_skin"
"""Custom properties that mark an outer layer's object, and the shared skin's image and preview figures."""


def _bodies(scene: Scene, collection: Collection) -> list[Object]:
    """The add-on's own reference bodies. They are added first if an adopted rig has none."""
    asset = managed_asset(scene, collection)
    dressed = {attachment.rig_of(obj) for obj in asset.objects if _is_ours(obj)}
    for rig in asset.rigs:
        if rig not in dressed and is_player(pose_bones(rig).keys()):
            add_bodies(rig, collection)
    return [obj for obj in managed_asset(scene, collection).members if _is_ours(obj)]


def _is_ours(obj: Object) -> bool:
    return object_settings(obj).role == "REFERENCE" and object_settings(obj).fit != "BOTH"


def show_arms(scene: Scene, collection: Collection) -> None:
    _bodies(scene, collection)
    slim.follow(managed_asset(scene, collection), spare_selected=False)
    for obj in managed_asset(scene, collection).members:
        if object_settings(obj).fit != "BOTH":
            obj.hide_viewport = obj.hide_render = object_settings(obj).fit != asset_settings(collection).arms


def show_skin(scene: Scene, collection: Collection) -> None:
    _bodies(scene, collection)
    wear_skins()


def wear_skins(shared: bool = True) -> None:
    """Put each reference body in its skin, with the outer layer. Changes nothing that is right already.

    Without `shared`, only an asset's own skin is worn: a saved file must not carry the artist's to others."""
    skin = shared_skin() if shared else None
    for asset in all_assets():
        if asset.collection and not asset.is_newer and not is_linked(asset.collection):
            image = asset.settings.skin or (_image_of(skin) if isinstance(skin, Texture) else None)
            ours = [obj for obj in asset.members if _is_ours(obj) and not is_linked(obj)]
            for body in (obj for obj in ours if not obj.get(_OUTER)):
                _show_image(body, image)
            if shared and not bpy.context.mode.startswith("EDIT"):
                _keep_outer_layers(asset.collection, ours, is_wanted=image is not None)
    for figure in (obj for obj in bpy.data.objects if obj.get(_SHARED)):
        _show_image(figure, _image_of(skin) if isinstance(skin, Texture) else None)
    for image in [image for image in bpy.data.images if image.get(_SHARED) and not image.users]:
        bpy.data.images.remove(image)
        unrecorded.note_change()


def follow_shared_skin(figure: Object, slim: bool) -> None:
    """Have a preview's figure take the shared skin off and on as the reference bodies do."""
    figure[_SHARED] = True
    material = present(figure.active_material)
    present(present(analyse(material).image_node).image)[_SHARED] = "replaced"  # so that it is removed once unused
    material_settings(material).original = write_image(f"{figure.name} Plain", plain_skin(slim, dressed=True))


def _image_of(skin: Texture) -> Image:
    mark = digest(png.pixels_of(skin).tobytes())
    image = next((image for image in bpy.data.images if image.get(_SHARED) == mark), None)
    if image is None:
        image = write_image("Skin", skin)
        image[_SHARED] = mark
    return image


def _show_image(body: Object, image: Image | None) -> None:
    material = body.active_material
    if material and not is_linked(material) and (node := analyse(material).image_node):
        settings = material_settings(material)  # its `original` keeps the plain skin for when the artist's is taken off
        if image and not settings.original:
            settings.original = node.image
        if (wanted := image or settings.original) and node.image != wanted:
            node.image = wanted
            unrecorded.note_change()


def _keep_outer_layers(collection: Collection, ours: list[Object], is_wanted: bool) -> None:
    """The plain skin has nothing on its outer layer, so those boxes are there only while another is worn."""
    layers = {(attachment.rig_of(obj), object_settings(obj).fit): obj for obj in ours if obj.get(_OUTER)}
    with unrecorded.noting_changes():
        for body in (obj for obj in ours if is_wanted and not obj.get(_OUTER) and obj.active_material):
            rig = attachment.rig_of(body)
            if rig and not layers.pop((rig, object_settings(body).fit), None) and _is_whole(rig):
                add_outer_layer(body, rig, collection)[_OUTER] = True
        if layers:
            copies.delete(layers.values())


def _is_whole(rig: Object) -> bool:
    own = read_rig(rig).as_player
    return len(own.skeleton) >= len(own.standard.skeleton)
