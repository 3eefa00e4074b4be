"""Which reference body shows, and in which skin."""

from typing import Any

from bpy.types import Collection, Object, Scene

from ...model.game.standards import is_player
from ..data import attachment
from ..data.assets import managed_asset
from ..data.saved import saved
from ..read.nodes import analyse
from ..write.bodies import add_bodies


def _bodies(scene: Scene, collection: Collection) -> list[Object]:
    """The add-on's own reference bodies. They are added first if an adopted rig has none."""
    asset = managed_asset(scene, collection)
    dressed = {attachment.rig_of(obj) for obj in asset.objects if _is_ours(obj)}
    for rig in asset.rigs:
        if rig not in dressed and is_player(rig.pose.bones.keys()):
            add_bodies(rig, collection)
    return [obj for obj in managed_asset(scene, collection).members if _is_ours(obj)]


def _is_ours(obj: Object) -> bool:
    return saved(obj).role == "REFERENCE" and saved(obj).fit != "BOTH"


def show_arms(scene: Scene, collection: Collection) -> None:
    _bodies(scene, collection)
    for obj in managed_asset(scene, collection).members:
        if saved(obj).fit != "BOTH":
            obj.hide_viewport = obj.hide_render = saved(obj).fit != saved(collection).arms


def show_skin(scene: Scene, collection: Collection) -> None:
    for obj in _bodies(scene, collection):
        material: Any = obj.active_material
        if node := analyse(material).image_node:
            # `original` keeps the plain skin for when the artist's is taken off.
            saved(material).original = saved(material).original or node.image
            node.image = saved(collection).skin or saved(material).original
