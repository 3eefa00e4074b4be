"""The reference body: the figure to model on, which is never exported."""

from typing import Any

from bpy.types import Collection, Object, Scene

from ...model.standards import is_player
from ...pack.retarget import retarget_mesh
from ...templates.keys import player
from ...templates.reference import reference_body
from .. import binding
from ..assets import managed_asset
from ..read.armature import read_rig
from ..read.nodes import analyse
from ..saved import saved
from ..write.materials import write_material
from ..write.meshes import write_mesh


def add_bodies(rig: Object, collection: Collection) -> None:
    """Steve and Alex, fitted to the rig's own rest pose. The one that is not chosen is hidden."""
    own = read_rig(rig).as_player
    if len(own.skeleton) < len(own.standard.skeleton):
        return
    for fit in ("WIDE", "SLIM"):
        body = retarget_mesh(reference_body(fit == "SLIM"), player(), own.standard, own.skeleton)
        materials = {each: write_material(each, body.parts[0].name) for each in body.materials}
        for obj in write_mesh(body, rig, collection, materials):
            saved(obj).role, saved(obj).fit = "REFERENCE", fit
            obj.hide_select = True
            obj.hide_viewport = obj.hide_render = fit != saved(collection).arms


def _bodies(scene: Scene, collection: Collection) -> list[Object]:
    """The add-on's own, made now for an adopted rig that has none."""
    asset = managed_asset(scene, collection)
    dressed = {binding.rig_of(obj) for obj in asset.objects if _is_ours(obj)}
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
