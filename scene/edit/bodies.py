"""Which reference body shows, and in which skin."""

from bpy.types import Collection, Object, Scene

from ...model.game.standards import is_player
from ..data import attachment
from ..data.access import pose_bones
from ..data.assets import managed_asset
from ..data.saved import asset_settings, material_settings, object_settings
from ..read.materials.nodes import analyse
from ..write.bodies import add_bodies
from .derived import slim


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
    for obj in _bodies(scene, collection):
        if (material := obj.active_material) and (node := analyse(material).image_node):
            # `original` keeps the plain skin for when the artist's is taken off.
            material_settings(material).original = material_settings(material).original or node.image
            node.image = asset_settings(collection).skin or material_settings(material).original
