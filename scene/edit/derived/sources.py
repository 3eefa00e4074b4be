"""Curves and modifier stacks that stay editable behind the mesh that Attach makes of them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import bmesh
import bpy
import numpy as np
from bpy.types import Mesh, Object
from mathutils import Matrix

from ....model import transforms
from ....model.errors import TiedUpError
from ....model.names import without_suffix
from ....model.transforms import IDENTITY, Array
from ....rigging.repaint import barycentric
from ...data import modes
from ...data.access import armature_of, bvh_tree, mesh_of, pose_bones, present, view_layer
from ...data.assets import SceneAsset
from ...data.records import as_saved, first_change, is_slim_copy, record_of, source_of
from ...data.saved import object_settings
from ...read.armature import place_at_rest, read_rig
from ...read.derived.fingerprints import shape_fingerprint
from ...read.derived.sources import SOURCE_SUFFIX, Pose, fitted_pose, meshes_by_source, pieces_in_pose, shown_pose
from ...read.meshes.geometry import ScenePiece, array
from ..clips import clip_list
from ..linked import local_copy

_BACKUP = "Backup of "


def new_mesh(asset: SceneAsset, source: Object) -> Object:
    """An empty mesh that takes the source's name and place."""
    name = source.name.replace(SOURCE_SUFFIX, "")
    source.name = name + SOURCE_SUFFIX
    mesh = bpy.data.objects.new(name, bpy.data.meshes.new(name))
    source.users_collection[0].objects.link(mesh)
    mesh.parent = asset.require_rig()
    # Choosing Steve or Alex would show a source that was still marked for one of them.
    object_settings(mesh).fit, object_settings(source).fit = object_settings(source).fit, "BOTH"
    object_settings(source).role = "HELPER"
    # The mesh takes over the slim copy that the source may have had, and its place among the layers.
    copy, record = record_of(source).result, record_of(mesh)
    record.order = record_of(source).order
    if copy and is_slim_copy(copy):
        record.result, record.had_result, record_of(copy).source = copy, True, mesh
    return mesh


def record_as_made(mesh: Object) -> None:
    record_of(mesh).own = as_saved({"shape": shape_fingerprint(mesh)})


def back_up_if_edited(mesh: Object) -> None:
    """Before a rebuild, keep a hidden copy of a mesh that was edited, or that has no record to tell."""
    if mesh_of(mesh).vertices and first_change(record_of(mesh).own, {"shape": shape_fingerprint(mesh)}):
        backup = local_copy(mesh)
        backup.data = local_copy(mesh_of(mesh))
        mesh.users_collection[0].objects.link(backup)
        set_aside(backup, mesh.name)


def set_aside(obj: Object, name: str) -> None:
    """Make it a hidden backup, which follows nothing and is never exported."""
    obj.name, obj.hide_viewport, obj.hide_render = f"{_BACKUP}{name}", True, True
    object_settings(obj).role, object_settings(obj).fit = "HELPER", "BOTH"
    object_settings(obj).property_unset("attached")


@contextmanager
def reported_backups(asset: SceneAsset) -> Iterator[list[str]]:
    """Use this around a tool. Afterwards the list has a sentence for each attached mesh that it has backed up."""
    sentences: list[str] = []
    attached = {f"{_BACKUP}{without_suffix(obj.name)}" for obj in asset.members if source_of(obj)}
    before = {obj.session_uid for obj in bpy.data.objects} if attached else ()
    yield sentences
    for obj in bpy.data.objects if attached else ():
        if obj.session_uid not in before and without_suffix(obj.name) in attached:
            sentences.append(f"Your edits to a rebuilt mesh are kept in the hidden object {obj.name}.")


def rebuild(asset: SceneAsset, mesh: Object, source: Object, pose: Pose) -> Mesh:
    """Give the mesh the shape that its source has in a pose, with no weights. Returns the data that it had."""
    old = mesh_of(mesh)
    with pieces_in_pose(asset, source, pose) as (pieces, shape):
        data = merged(old.name, pieces)
    if np.linalg.det(place := place_at_rest(mesh, asset.require_rig())) < 0:
        data.flip_normals()
    local = transforms.apply(transforms.invert(place), shape.points)
    data.vertices.foreach_set("co", local.astype(np.float32).ravel())
    mesh.data = data
    record = record_of(mesh)
    record.made_as, record.source, record.inputs = "ATTACHED", source, as_saved({"source": shape.fingerprint})
    record_of(source).result, record_of(source).had_result = mesh, True
    return old


def merged(name: str, pieces: Sequence[ScenePiece]) -> Mesh:
    """New mesh data with the pieces' faces and no weights. Each vertex is still in its own piece's space."""
    materials = list(dict.fromkeys(material for piece in pieces for material in piece.materials))
    joined = bmesh.new()
    for piece in pieces:
        start = len(joined.faces)
        joined.from_mesh(piece.data)
        slots, is_reflected = list(map(materials.index, piece.materials)), np.linalg.det(piece.matrix) < 0
        for face in joined.faces[start:]:
            face.material_index = slots[min(face.material_index, len(slots) - 1)]
            if is_reflected:
                face.normal_flip()
    if weights := joined.verts.layers.deform.active:  # they would be read as those of the mesh's first bones
        joined.verts.layers.deform.remove(weights)
    data = bpy.data.meshes.new(name)
    joined.to_mesh(data)
    joined.free()
    for material in materials:
        data.materials.append(material)
    return data


def keep_materials_and_uvs(mesh: Object, old: Mesh) -> None:
    """Carry the materials and UVs of a mesh's old data over to its rebuilt data, and discard the old."""
    if old.polygons:
        _copy_materials_and_uvs(
            ScenePiece(mesh, old, IDENTITY, list(old.materials), []), ScenePiece(mesh, mesh_of(mesh), IDENTITY, [], [])
        )
    if not old.users:
        name = old.name
        bpy.data.meshes.remove(old)
        mesh_of(mesh).name = name


def _copy_materials_and_uvs(old: ScenePiece, new: ScenePiece) -> None:
    layer = next((layer for layer in old.data.uv_layers if layer.active_render), None)
    uvs = old.uvs("")
    if len(old.data.polygons) == len(new.data.polygons) and np.array_equal(old.corner_vertices, new.corner_vertices):
        slots = array(old.data.polygons, "material_index", np.int32)
    else:
        nearest, shares = _nearest_triangles(old, new)
        has_same_slots = len(old.data.materials) == len(new.data.materials)
        slots = array(new.data.polygons, "material_index", np.int32) if has_same_slots else old.slots[nearest]
        if uvs is not None:
            uvs = np.einsum("lc,lcj->lj", shares, uvs[old.loops[nearest[_face_of_corner(new)]]])
        if layer and layer.name in new.data.uv_layers:  # the source's own map, which suits its new faces better
            uvs = new.uvs(layer.name)
    new.data.materials.clear()
    for material in old.data.materials:
        new.data.materials.append(material)
    new.data.polygons.foreach_set("material_index", slots)
    if layer and uvs is not None:
        layers = new.data.uv_layers
        copy = layers.get(layer.name) or layers.new(name=layer.name) or present(layers.active)
        copy.uv.foreach_set("vector", uvs.astype(np.float32).ravel())
        layers.active, copy.active_render = copy, True
    new.data.update()


def _face_of_corner(piece: ScenePiece) -> Array:
    return np.arange(len(piece.data.polygons)).repeat(array(piece.data.polygons, "loop_total", np.int32))


def _nearest_triangles(old: ScenePiece, new: ScenePiece) -> tuple[Array, Array]:
    """The old triangle nearest to each new face, and where in it each new corner lies (corners, 3).

    The new mesh is first fitted into the old one's bounds, as the source may have been moved or scaled."""
    before, after = old.positions, new.positions
    points = (after - after.min(0)) * np.ptp(before, axis=0) / np.maximum(np.ptp(after, axis=0), 1e-9) + before.min(0)
    triangles, faces, corners = old.corner_vertices[old.loops], _face_of_corner(new), points[new.corner_vertices]
    centres = np.stack([np.bincount(faces, column) for column in corners.T], 1) / np.bincount(faces)[:, None]
    tree = bvh_tree(before, triangles)
    nearest = np.array([tree.find_nearest(centre)[2] or 0 for centre in centres.tolist()])
    shares = barycentric(before[triangles[nearest[faces]]], corners).clip(0)
    return nearest, shares / shares.sum(1, keepdims=True)


def show(asset: SceneAsset, meshes: Sequence[Object]) -> list[Object]:
    """Show the sources in place of their meshes, on the figure as it stood when the first was attached."""
    pairs = {source: mesh for source, mesh in meshes_by_source(asset).items() if mesh in meshes or source in meshes}
    if not pairs:
        raise TiedUpError("Select a mesh that Attach made from a curve or from modifiers.")
    modes.select_only(pairs)
    for mesh in pairs.values():
        if mesh.visible_get():
            mesh.hide_set(True)
    _pose_figure_for(asset.require_rig(), next(iter(pairs.values())))
    return list(pairs)


def _pose_figure_for(rig: Object, mesh: Object) -> None:
    pose, skeleton = fitted_pose(mesh), read_rig(rig).skeleton
    then, now = skeleton.skinning(pose), skeleton.skinning(shown_pose(rig))
    if all(transforms.near(then[bone], now[bone]) for bone in then.keys() & mesh.vertex_groups.keys()):
        return
    record_of(mesh).moved_figure = True
    armature_of(rig).pose_position = "POSE" if pose else "REST"
    if pose:
        for bone in pose_bones(rig):
            change = pose.get(bone.name, IDENTITY) if present(bone.bone).use_deform else IDENTITY  # handles let go
            bone.matrix_basis = Matrix(change.tolist())


def put_away(asset: SceneAsset, source: Object, mesh: Object) -> None:
    """Hide a source behind its mesh, and take back what `show` did to the figure."""
    source.hide_viewport = source.hide_render = True
    if mesh.name in view_layer().objects:
        mesh.hide_set(False)
    record, rig = record_of(mesh), asset.require_rig()
    if record.moved_figure:
        record.moved_figure, armature_of(rig).pose_position = False, "POSE"
        if record.pose and clip_list.active_clip(rig):
            clip_list.play_active(asset.scene, rig)
        elif record.pose:
            asset.scene.frame_set(asset.scene.frame_current)
