"""Attach to Body: from a bare mesh or curve to one that exports."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Matrix
from mathutils.kdtree import KDTree

from ...model import transforms
from ...model.errors import TiedUpError
from ...model.game.regions import limbs_of
from ...model.mesh import Mesh
from ...model.transforms import Array
from ...rigging.auto_weights import Figure, nearest_bones
from ..data import attachment
from ..data.access import pose_bones
from ..data.assets import SceneAsset
from ..data.saved import object_settings
from ..read.armature import matrices, world_at_rest
from ..read.asset import read_own_rig
from ..read.geometry import array, read_pieces
from ..read.temp_scene import TempScene
from ..write.meshes import add_deformer
from . import surfaces
from .weights import Skin, add_opposite_groups, read_skin

_STAY_IN_PLACE = frozenset({"ARMATURE", "MIRROR", "SUBSURF", "MULTIRES", "BEVEL", "SOLIDIFY", "TRIANGULATE"})
_STAY_IN_PLACE |= {"EDGE_SPLIT", "WEIGHTED_NORMAL", "WELD", "DECIMATE", "SMOOTH", "WIREFRAME", "BOOLEAN"}
"""Modifiers whose result lies where their input does, so that weights on the input serve."""


def has_weights(asset: SceneAsset, obj: Object) -> bool:
    return any(group.name in pose_bones(asset.require_rig()) for group in obj.vertex_groups)


def attach(asset: SceneAsset, objects: Sequence[Object], flexible: bool = False, in_pose: bool = False) -> list[Object]:
    """Bind objects with new weights, and give the bound ones. `in_pose`: they were modelled on the posed figure."""
    if not objects:
        raise TiedUpError("Select the meshes or curves to attach.")
    skinning = _current_skinning(asset) if in_pose else {}
    for obj in objects:  # before anything changes
        _require_attachable(asset, obj, skinning)
    attached = []
    for obj in objects:
        obj = _as_plain_mesh(asset, obj, in_pose)
        surfaces.ensure_surface(obj)
        bind(asset, obj)
        skin = read_skin(asset, obj)
        mesh = _weighed(asset, skin, flexible, skinning)
        skin.store(np.ones(len(mesh.positions), bool), mesh, skin.mesh.bones)
        add_opposite_groups(obj, skin.bones)
        if in_pose:
            _carry_to_rest(asset, obj, mesh, skinning)
        attached.append(obj)
    return attached


def bind_keeping_weights(asset: SceneAsset, obj: Object) -> None:
    if obj.type == "MESH" and has_weights(asset, obj):
        bind(asset, obj)
    else:
        attach(asset, [obj])


def take_in(asset: SceneAsset, obj: Object) -> None:
    """Attach an object that was left out. One that hooks stretch between two bones is made flexible."""
    attach(asset, [obj], flexible=any(modifier.type == "HOOK" for modifier in obj.modifiers))


def bind(asset: SceneAsset, obj: Any) -> None:
    """Parent the object to the rig where it stands at rest, deform it last, and put it in the asset's collection."""
    rig = asset.require_rig()
    if obj.parent != rig or obj.parent_type != "OBJECT":
        placed = world_at_rest(obj) @ transforms.invert(np.array(obj.matrix_basis))
        obj.parent, obj.parent_type = rig, "OBJECT"
        obj.matrix_parent_inverse = Matrix((transforms.invert(world_at_rest(rig)) @ placed).tolist())
    for deformer in attachment.deformers(obj):
        deformer.object, deformer.use_vertex_groups = rig, True
    if not attachment.deformers(obj):
        add_deformer(obj, rig)
    if asset.collection and obj not in set(asset.collection.all_objects):
        elsewhere = obj.users_collection
        asset.collection.objects.link(obj)
        for collection in elsewhere:
            collection.objects.unlink(obj)


def weigh_loose_vertices(asset: SceneAsset) -> None:
    """A loose vertex takes the weights of its nearest neighbour in the same part; a bare part is attached."""
    rig: Any = asset.require_rig()
    for obj in asset.meshes:
        if not (attachment.is_deformed_by(obj, rig) or attachment.carrying_bone(obj, rig)):
            continue
        if obj.type != "MESH":
            if not attachment.carrying_bone(obj, rig):
                attach(asset, [obj])
            continue
        skin = read_skin(asset, obj)
        for name in skin.bones:  # Blender and the export both pass over a bone that is set not to deform
            rig.data.bones[name].use_deform = True
        skin = read_skin(asset, obj)
        if not skin.weighted.all():
            bind(asset, obj)
            skin.store(~skin.weighted, _filled_in(asset, skin), skin.mesh.bones)
            add_opposite_groups(obj, skin.bones)


def _filled_in(asset: SceneAsset, skin: Skin) -> Mesh:
    weighted, parts, points = skin.weighted, skin.loose_parts, skin.mesh.positions
    onto = skin.rig.skeleton.folded_onto(skin.bones)
    known, guessed = _dense(skin.mesh.reweighted(onto, skin.bones)), _weighed(asset, skin, False, {})
    weights = np.where(
        known.any(1, keepdims=True),
        known,
        _dense(guessed.reweighted(onto, skin.bones)),
    )
    for part in np.intersect1d(parts[weighted], parts[~known.any(1)]):
        donors = np.flatnonzero(weighted & (parts == part))
        tree = KDTree(len(donors))
        for donor in donors:
            tree.insert(points[donor], donor)
        tree.balance()
        for vertex in np.flatnonzero(~known.any(1) & (parts == part)):
            weights[vertex] = known[tree.find(points[vertex])[1]]
    return _with_dense(skin.mesh, skin.bones, weights)


def _dense(mesh: Mesh) -> Array:
    """(vertices, bones)"""
    weights = np.zeros((len(mesh.positions), len(mesh.bones)))
    np.add.at(weights, (np.arange(len(weights))[:, None], mesh.joints), mesh.weights)
    return weights


def _with_dense(mesh: Mesh, bones: Sequence[str], weights: Array) -> Mesh:
    strongest = np.argsort(-weights, 1, kind="stable")[:, :4]
    kept = np.take_along_axis(weights, strongest, 1)
    # In hundredths, since Blender takes one weight a call.
    kept = (kept / kept.sum(1, keepdims=True)).round(2)
    kept[:, 0] += 1 - kept.sum(1)
    return replace(mesh, bones=tuple(bones), joints=strongest, weights=kept)


def _figure(asset: SceneAsset, skinning: Mapping[str, Array]) -> Figure:
    return Figure(read_own_rig(asset), limbs_of(asset.settings.item.regions) if asset.collection else (), skinning)


def _weighed(asset: SceneAsset, skin: Skin, flexible: bool, skinning: Mapping[str, Array]) -> Mesh:
    points, parts = skin.mesh.positions, skin.loose_parts
    if asset.traits.has_seats:
        return _with_dense(skin.mesh, skin.bones, nearest_bones(skin.rig.as_furniture, points, parts))
    figure = _figure(asset, skinning)
    return _with_dense(skin.mesh, figure.bones, (figure.flexible if flexible else figure.rigid)(points, parts))


def _require_attachable(asset: SceneAsset, obj: Object, skinning: Mapping[str, Array]) -> None:
    with TempScene(asset.scene, at_rest=True) as temp:
        pieces = read_pieces(temp, [obj], asset.require_rig(), asset.scene.frame_start)
        points = [transforms.apply(piece.matrix, piece.positions) for piece in pieces if piece.data.polygons]
    if not points:
        raise TiedUpError(f"{obj.name} has no faces." + " Give it a bevel first." * (obj.type == "CURVE"))
    if not np.isfinite(np.concatenate(points)).all():
        raise TiedUpError(f"{obj.name} has a position that is not a number.")
    if not asset.traits.has_seats:
        _figure(asset, skinning).require_near(np.concatenate(points), obj.name)


def _as_plain_mesh(asset: SceneAsset, obj: Any, in_pose: bool) -> Object:
    """The object itself if its own vertices can be weighted. Otherwise a mesh of what it shows, which replaces it."""
    harmless = _STAY_IN_PLACE - {"MIRROR"} if in_pose else _STAY_IN_PLACE  # a pose need not be symmetrical
    moving = [
        modifier
        for modifier in obj.modifiers
        if modifier.show_viewport and modifier.type not in harmless and not modifier.use_pin_to_last
    ]
    if obj.type == "MESH" and not moving and not obj.data.library and not (in_pose and obj.data.shape_keys):
        obj.data = obj.data.copy() if obj.data.users > 1 else obj.data  # weights live in the mesh
        return obj
    rig = asset.require_rig()
    with TempScene(asset.scene, at_rest=True) as temp:
        data = surfaces.merged_data(obj.name, read_pieces(temp, [obj], rig, asset.scene.frame_start))
    mesh = bpy.data.objects.new(obj.name, data)
    mesh.parent, object_settings(mesh).fit = rig, object_settings(obj).fit
    obj.users_collection[0].objects.link(mesh)
    name, obj.name = obj.name, f"{obj.name} (source)"
    mesh.name, object_settings(obj).role, obj.hide_viewport, obj.hide_render = name, "HELPER", True, True
    return mesh


def _current_skinning(asset: SceneAsset) -> dict[str, Array]:
    rig, skeleton = asset.require_rig(), read_own_rig(asset).skeleton
    bones = pose_bones(rig.evaluated_get(bpy.context.evaluated_depsgraph_get()))
    pose = zip(bones.keys(), matrices(bones, "matrix"), strict=True)
    return {name: matrix @ transforms.invert(skeleton[name].rest) for name, matrix in pose}


def _carry_to_rest(asset: SceneAsset, obj: Any, mesh: Mesh, skinning: Mapping[str, Array]) -> None:
    to_rig = transforms.invert(world_at_rest(asset.require_rig())) @ world_at_rest(obj)
    back = transforms.invert(mesh.blended(skinning) @ to_rig) @ to_rig
    local = array(obj.data.vertices, "co", np.float32, 3)
    obj.data.vertices.foreach_set("co", (np.einsum("vjk,vk->vj", back[:, :3, :3], local) + back[:, :3, 3]).ravel())
    obj.data.update()
