"""The reference body: the figure to model on, which is never exported."""

from bpy.types import Collection, Object

from ...rigging.retarget import retarget_mesh
from ...templates.keys import player
from ...templates.reference import reference_body
from ..data.saved import asset_settings, object_settings
from ..read.armature import read_rig
from .materials import write_material
from .meshes import write_mesh


def add_bodies(rig: Object, collection: Collection) -> None:
    """Steve and Alex, fitted to the rig's own rest pose. The one that is not chosen is hidden."""
    own = read_rig(rig).as_player
    if len(own.skeleton) < len(own.standard.skeleton):
        return
    for fit in ("WIDE", "SLIM"):
        body = retarget_mesh(reference_body(fit == "SLIM"), player(), own.standard, own.skeleton)
        materials = {material: write_material(material, body.parts[0].name) for material in body.materials}
        for obj in write_mesh(body, rig, collection, materials):
            object_settings(obj).role, object_settings(obj).fit = "REFERENCE", fit
            obj.hide_select = True
            obj.hide_viewport = obj.hide_render = fit != asset_settings(collection).arms
