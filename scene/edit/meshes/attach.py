"""Attach: from a bare mesh or curve to one that exports."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from bpy.types import Object
from mathutils import Matrix
from mathutils.kdtree import KDTree

from ....model import transforms
from ....model.errors import TiedUpError
from ....model.mesh import Mesh
from ....model.transforms import Array
from ...data import attachment
from ...data.access import armature_of, mesh_of, pose_bones
from ...data.assets import SceneAsset
from ...data.records import next_order, record_of
from ...read.armature import place_at_rest, world_at_rest
from ...read.derived.sources import is_skinned, meshes_by_source, pieces_in_pose, pose_as_text, shown_pose
from ...read.meshes.geometry import skin_of
from ...read.meshes.modifiers import is_modified
from ...write.meshes import add_deformer
from .. import sharing
from ..derived import sources
from ..materials import unwrapping
from . import fitting, made_vertices
from .fitting import Fitting
from .weights import Skin, add_opposite_groups, read_skin

_STAY_IN_PLACE = frozenset({"ARMATURE", "MIRROR", "SUBSURF", "MULTIRES", "BEVEL", "SOLIDIFY", "TRIANGULATE"})
_STAY_IN_PLACE |= {"EDGE_SPLIT", "WEIGHTED_NORMAL", "WELD", "DECIMATE", "SMOOTH", "WIREFRAME", "BOOLEAN"}
"""Modifiers whose result lies where their input does, so that weights on the input serve."""


def has_weights(asset: SceneAsset, obj: Object) -> bool:
    return any(group.name in pose_bones(asset.require_rig()) for group in obj.vertex_groups)


def attach(
    asset: SceneAsset, objects: Sequence[Object], flexible: bool | None = None, in_pose: bool | None = None
) -> list[Object]:
    """Bind objects with new weights, and give the bound ones. A source replaces the mesh that was made from it.

    `in_pose` says whether they were modelled on the posed figure. With None, that is judged for each. With no
    `flexible`, a source is weighted as it was before, and anything else is rigid.
    """
    if not objects:
        raise TiedUpError("Select the meshes or curves to attach.")
    shown, meshes = shown_pose(asset.require_rig()), meshes_by_source(asset)
    fittings = []
    for obj in (obj for obj in objects if obj not in map(meshes.get, objects)):
        mesh = meshes.get(obj)
        blends = bool(mesh and record_of(mesh).flexible) if flexible is None else flexible
        if in_pose is not None:
            fittings.append(Fitting(asset, obj, blends, shown if in_pose else {}))
        elif mesh:
            fittings.append(fitting.of_source(asset, obj, mesh, blends, shown))
        else:
            fittings.append(fitting.of_mesh(asset, obj, blends, shown))
    return apply_fittings(asset, fittings)


def apply_fittings(asset: SceneAsset, fittings: Sequence[Fitting]) -> list[Object]:
    for planned in fittings:  # before anything changes
        sharing.require_editable(asset, planned.obj)
        planned.figure.require_near(planned.shape.points, planned.obj.name)
    meshes = meshes_by_source(asset)
    attached = [_apply(planned, meshes.get(planned.obj)) for planned in fittings]
    unwrapping.ensure_uvs_and_materials(attached)
    return attached


def _apply(planned: Fitting, mesh: Object | None) -> Object:
    asset, needs_source = planned.asset, bool(mesh) or not _can_hold_weights(planned)
    obj = sharing.own_object(asset, planned.obj)
    if not needs_source:
        sharing.own_data(obj)  # weights live in the mesh
        _weigh(planned, obj, read_skin(asset, obj).mesh, may_move_object=True)
        if any(modifier.type == "BOOLEAN" for modifier in obj.modifiers):
            made_vertices.weigh_made_vertices(obj, planned.figure.bones)
        return obj
    mesh = sharing.own_object(asset, mesh) if mesh else sources.new_mesh(asset, obj)
    sources.back_up_if_edited(mesh)
    earlier = read_skin(asset, mesh).mesh
    old = sources.rebuild(asset, mesh, obj, planned.pose)
    sources.put_away(asset, obj, mesh)
    if not obj.parent and not obj.constraints:  # so that it goes along when the rig is moved
        _parent(obj, asset.require_rig())
    _collect(asset, obj)
    _weigh(planned, mesh, earlier, may_move_object=False)
    sources.keep_materials_and_uvs(mesh, old)
    sources.record_as_made(mesh)
    return mesh


def _can_hold_weights(planned: Fitting) -> bool:
    """Whether weights on the object's own vertices would leave it looking as it does."""
    obj = planned.obj
    if obj.type != "MESH" or mesh_of(obj).library or any(constraint.enabled for constraint in obj.constraints):
        return False
    theirs = (modifier for modifier in obj.modifiers if modifier.name not in made_vertices.MODIFIERS)
    kinds = {modifier.type for modifier in theirs if modifier.show_viewport and not modifier.use_pin_to_last}
    kinds.discard("ARMATURE")
    if not planned.pose:
        return kinds <= _STAY_IN_PLACE
    if not kinds and not mesh_of(obj).shape_keys:
        return True
    # On one bone it is carried back whole. A cutter would stay behind, and a pose need not be symmetrical.
    return len(planned.bones) == 1 and not obj.children and kinds <= _STAY_IN_PLACE - {"MIRROR", "BOOLEAN"}


def _weigh(planned: Fitting, obj: Object, earlier: Mesh, may_move_object: bool) -> None:
    """Weigh the vertices where the pose shows them, and carry them back to rest. `earlier` has its old weights."""
    asset, skinning = planned.asset, planned.figure.skinning
    before = read_skin(asset, obj).mesh
    shown = before.skinned(skinning, normals=False).positions
    bind(asset, obj)
    skin = read_skin(asset, obj)
    bones, weights = planned.figure.bones, planned.weigh(shown, skin.islands)
    if asset.traits.has_seats and earlier.weights_on(bones).any():
        weights = _on_earlier_bones(earlier, bones, skin.islands)
    mesh = _with_dense(skin.mesh, bones, weights)
    skin.store(np.ones(len(shown), bool), mesh, skin.mesh.bones)
    add_opposite_groups(obj, skin.bones)
    record = record_of(obj)
    record.order = record.order or next_order(asset.meshes)
    record.flexible, record.pose = planned.flexible, pose_as_text(planned.pose)
    for deformer in attachment.deformers(obj):  # Edit Mode then shows it, and edits it, on the posed figure
        deformer.show_in_editmode = deformer.show_on_cage = True

    back = transforms.invert(mesh.blended(skinning))
    at_rest = np.einsum("vjk,vk->vj", back[:, :3, :3], shown) + back[:, :3, 3]
    if transforms.near(at_rest, skin.mesh.positions, 1e-5):
        return
    change = back @ before.blended(skinning)
    if may_move_object and transforms.near(change, change[0], 1e-6) and not obj.children:
        # Its own axes stay square to it, and its modifiers and shape keys give what they gave.
        obj.matrix_parent_inverse = Matrix(change[0].tolist()) @ obj.matrix_parent_inverse
    else:
        local = transforms.apply(transforms.invert(place_at_rest(obj, asset.require_rig())), at_rest)
        mesh_of(obj).vertices.foreach_set("co", local.astype(np.float32).ravel())
        mesh_of(obj).update()


def _on_earlier_bones(earlier: Mesh, bones: Sequence[str], islands: Array) -> Array:
    """(vertices, bones): each island on the bone that it followed most, and a new one on that of the mesh."""
    dense = _dense(earlier.reweighted({bone: bone for bone in bones}, bones))
    votes = np.tile(dense.mean(0) * 1e-3, (islands.max() + 1, 1))
    if len(dense) == len(islands):
        np.add.at(votes, islands, dense)
    return np.eye(len(bones))[votes.argmax(1)][islands]


def bind_keeping_weights(asset: SceneAsset, objects: Sequence[Object]) -> None:
    """Those with no weights are attached. If one of them cannot be, none is bound."""
    weighted = dict.fromkeys(obj for obj in objects if obj.type == "MESH" and has_weights(asset, obj))
    if others := [obj for obj in objects if obj not in weighted]:
        attach(asset, others)
    for obj in weighted:
        bind(asset, sharing.own_object(asset, obj))


def take_in(asset: SceneAsset, obj: Object) -> None:
    """Attach an object that was left out. One that hooks stretch between two bones is made flexible."""
    attach(asset, [obj], flexible=any(modifier.type == "HOOK" for modifier in obj.modifiers))


def bind(asset: SceneAsset, obj: Object) -> None:
    """Parent the object to the rig where it stands at rest, deform it last, and put it in the asset's collection."""
    rig = asset.require_rig()
    if obj.parent != rig or obj.parent_type != "OBJECT":
        _parent(obj, rig)
    for deformer in attachment.deformers(obj):
        deformer.object, deformer.use_vertex_groups = rig, True
    if not attachment.deformers(obj):
        add_deformer(obj, rig)
    _collect(asset, obj)


def _parent(obj: Object, rig: Object) -> None:
    placed = world_at_rest(obj) @ transforms.invert(np.array(obj.matrix_basis))
    obj.parent, obj.parent_type = rig, "OBJECT"
    obj.matrix_parent_inverse = Matrix((transforms.invert(world_at_rest(rig)) @ placed).tolist())


def _collect(asset: SceneAsset, obj: Object) -> None:
    if asset.collection and obj not in set(asset.collection.all_objects):
        in_scene = {asset.scene.collection, *asset.scene.collection.children_recursive}
        elsewhere = in_scene.intersection(obj.users_collection)
        asset.collection.objects.link(obj)
        for collection in elsewhere:
            collection.objects.unlink(obj)


def weigh_loose_vertices(asset: SceneAsset) -> None:
    """A loose vertex takes the weights of its nearest neighbour in the same island; a bare island is attached."""
    rig = asset.require_rig()
    for obj in asset.meshes:
        if not is_skinned(obj, rig):
            continue
        if obj.type != "MESH":
            if not attachment.carrying_bone(obj, rig):
                attach(asset, [obj])
            continue
        skin = read_skin(asset, obj)
        # Blender and the export both pass over a bone that is set not to deform.
        for name in [name for name in skin.bones if not armature_of(rig).bones[name].use_deform]:
            sharing.own_data(rig)
            armature_of(rig).bones[name].use_deform = True
        if not read_skin(asset, obj).weighted.all():
            obj = sharing.own_object(asset, obj)
            skin = read_skin(asset, obj)
            bind(asset, obj)
            skin.store(~skin.weighted, _filled_in(asset, skin), skin.mesh.bones)
            add_opposite_groups(obj, skin.bones)
        if is_modified(obj) and _makes_bare_vertices(asset, obj, skin):
            made_vertices.weigh_made_vertices(sharing.own_object(asset, obj), skin.bones)


def _makes_bare_vertices(asset: SceneAsset, obj: Object, skin: Skin) -> bool:
    """Whether the object's modifiers give it vertices with no weight, and leave others to go by."""
    with pieces_in_pose(asset, obj, {}) as (pieces, _):
        meshes = (skin_of(piece, asset.require_rig(), skin.rig.skeleton) for piece in pieces)
        weighted = [mesh.weights_on(skin.bones).any(1) for mesh in meshes]
    return any(own.any() and not own.all() for own in weighted)


def _filled_in(asset: SceneAsset, skin: Skin) -> Mesh:
    weighted, islands, points = skin.weighted, skin.islands, skin.mesh.positions
    onto = skin.rig.skeleton.folded_onto(skin.bones)
    known, figure = _dense(skin.mesh.reweighted(onto, skin.bones)), fitting.figure_of(asset, skin.rig, {})
    guessed = _with_dense(skin.mesh, figure.bones, figure.rigid(points, islands))
    weights = np.where(
        known.any(1, keepdims=True),
        known,
        _dense(guessed.reweighted(onto, skin.bones)),
    )
    for island in np.intersect1d(islands[weighted], islands[~known.any(1)]):
        donors = np.flatnonzero(weighted & (islands == island))
        tree = KDTree(len(donors))
        for donor in donors:
            tree.insert(points[donor], donor)
        tree.balance()
        for vertex in np.flatnonzero(~known.any(1) & (islands == island)):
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
