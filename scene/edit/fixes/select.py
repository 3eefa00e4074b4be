"""Shows what a finding points at."""

from collections.abc import Iterable
from typing import assert_never

import bmesh
import bpy
import numpy as np
from bmesh.types import BMFace, BMVert
from bpy.types import Material, Object
from mathutils.kdtree import KDTree

from ....model import problems
from ....model.transforms import Array, apply
from ...data import compat, modes
from ...data.access import armature_of, mesh_of, present, scene_of
from ...data.assets import SceneAsset, named
from ...data.cliplist import find_clip
from ...read.meshes.geometry import array
from ...read.space import export_space
from ..clips import clip_list
from ..linked import why_linked
from ..meshes.weights import read_skin


def show(asset: SceneAsset, pointer: problems.Pointer, moment: problems.Moment | None = None) -> None:
    modes.set_mode("OBJECT")
    if moment:
        clip_list.activate(asset.scene, find_clip(asset, moment.rig, moment.clip))
    match pointer:
        case problems.Objects(names):
            modes.select_only(asset.object_named(name) for name in dict.fromkeys(names))
        case problems.Bones(rig, names):
            _show_bones(asset.rig_named(rig), names)
        case problems.ClipKeys(rig, action, names):
            clip_list.activate(asset.scene, find_clip(asset, rig, action))
            _show_bones(asset.rig_named(rig), names)
        case problems.MaterialFaces(name):
            _show_material(asset, asset.material_named(name))
        case problems.Vertices(mesh, chosen):
            spans = {piece: slice(piece.start, piece.stop) for piece in mesh.pieces}
            found = [(named(asset.meshes, piece.name), span) for piece, span in spans.items() if chosen[span].any()]
            _show_elements(
                {obj: _stored_vertices(asset, obj, mesh.positions[s], chosen[s]) for obj, s in found}, "VERT"
            )
        case _:
            assert_never(pointer)
    if moment:
        asset.scene.frame_set(moment.frame)
    modes.frame_selection()


def _show_bones(rig: Object, names: Iterable[str]) -> None:
    modes.select_only([rig])
    bones = [armature_of(rig).bones[name] for name in names if name in armature_of(rig).bones]
    for bone in armature_of(rig).bones:
        compat.select_bone(rig, bone.name, bone in bones)
    if bones:
        armature_of(rig).bones.active = bones[0]
        modes.set_mode("POSE")


def _show_material(asset: SceneAsset, material: Material) -> None:
    faces = {}
    for obj in asset.meshes:
        if slots := [index for index, slot in enumerate(obj.material_slots) if slot.material == material]:
            obj.active_material_index = slots[0]
            faces[obj] = (
                np.isin(array(mesh_of(obj).polygons, "material_index", np.int32), slots) if obj.type == "MESH" else None
            )
    _show_elements(faces, "FACE")


def _stored_vertices(asset: SceneAsset, obj: Object, positions: Array, chosen: Array) -> Array | None:
    """Which of the object's own vertices gave the chosen ones, which have been through its modifiers."""
    if obj.type != "MESH" or not mesh_of(obj).vertices:
        return None
    count = len(mesh_of(obj).vertices)
    if len(chosen) % count == 0:  # Mirror, Array and Solidify repeat them in order
        return chosen.reshape(-1, count).any(0)
    tree = KDTree(count)
    stored = apply(export_space(asset), read_skin(asset, obj).mesh.positions)
    for index, point in enumerate(np.nan_to_num(stored)):
        tree.insert(point, index)
    tree.balance()
    return np.isin(np.arange(count), [tree.find(point)[1] for point in np.nan_to_num(positions[chosen])])


def _show_elements(masks: dict[Object, Array | None], kind: str) -> None:
    """Select vertices or faces in Edit Mode. An object with no mask is selected whole."""
    editable = {obj: mask for obj, mask in masks.items() if mask is not None and not why_linked(obj, obj.data)}
    modes.select_only(editable or masks)
    if not editable:
        return
    modes.set_mode("EDIT")
    # Not `context.tool_settings`: after reading that, Blender 4.2 can crash in the next file that is opened.
    present(scene_of(bpy.context).tool_settings).mesh_select_mode = (kind == "VERT", False, kind == "FACE")
    for obj, mask in editable.items():
        mesh = bmesh.from_edit_mesh(mesh_of(obj))
        for other in (*mesh.faces, *mesh.edges, *mesh.verts):
            other.select = False
        elements: list[BMVert | BMFace] = [*mesh.verts] if kind == "VERT" else [*mesh.faces]
        for element, chosen in zip(elements, mask, strict=False):
            if chosen:
                element.hide_set(False)
                element.select_set(True)
        mesh.select_flush_mode()
        bmesh.update_edit_mesh(mesh_of(obj))
