"""What attached meshes were made from: their sources, and the poses that they were fitted in."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ....model import fixes, transforms
from ....model.problems import Objects, Problem, Remark
from ....model.rule_ids import RuleId
from ....model.transforms import IDENTITY, PIXEL, Array
from ...data import attachment
from ...data.access import pose_bones
from ...data.assets import SceneAsset
from ...data.records import Fingerprint, first_change, record_of, source_of
from ...data.saved import object_settings
from ..armature import matrices, read_rig
from ..meshes.geometry import ScenePiece, array, read_pieces, skin_of
from ..temp_scene import TempScene

Pose = Mapping[str, Array]
"""Each posed bone's change from rest. Empty for the resting figure."""

SOURCE_SUFFIX = " (source)"


@dataclass(frozen=True)
class Shape:
    """An object as it is shown with the figure in some pose, in the rig's space."""

    points: Array
    edges: Array
    """(edges, 2) into `points`."""
    has_faces: bool

    @property
    def fingerprint(self) -> Fingerprint:
        return Fingerprint.of(self.points / PIXEL)


def without_rest(changes: Pose) -> Pose:
    return {bone: change.round(7) for bone, change in changes.items() if not transforms.near(change, IDENTITY, 1e-5)}


def shown_pose(rig: Object) -> Pose:
    bones = pose_bones(rig.evaluated_get(bpy.context.evaluated_depsgraph_get()))
    pose = dict(zip(bones.keys(), matrices(bones, "matrix"), strict=True))
    return without_rest(read_rig(rig).skeleton.changes(pose))


def fitted_pose(mesh: Object) -> Pose:
    saved = json.loads(record_of(mesh).pose or "{}")
    return {bone: np.array(change) for bone, change in saved.items()}


def pose_as_text(pose: Pose) -> str:
    return json.dumps({bone: change.tolist() for bone, change in pose.items()}) if pose else ""


def is_skinned(obj: Object, rig: Object) -> bool:
    return attachment.is_deformed_by(obj, rig) or bool(attachment.carrying_bone(obj, rig))


@contextmanager
def pieces_in_pose(asset: SceneAsset, obj: Object, pose: Pose) -> Iterator[tuple[list[ScenePiece], Shape]]:
    rig = asset.require_rig()
    is_evaluated_in_pose = bool(pose) and not is_skinned(obj, rig)  # since a hook or a Shrinkwrap may follow the figure
    with TempScene(asset.scene, at_rest=not is_evaluated_in_pose) as temp:
        if is_evaluated_in_pose:
            temp.play_alone(rig, None, 0)
            for bone in pose_bones(temp.copy_of(rig)):
                bone.matrix_basis = Matrix(pose.get(bone.name, IDENTITY).tolist())
                for constraint in list(bone.constraints):  # their effect is in the pose already
                    constraint.enabled = False
        pieces = read_pieces(temp, [obj], rig, asset.scene.frame_start)
        skeleton = read_rig(rig).skeleton
        skinning = skeleton.skinning(pose)
        points, edges, count = [np.zeros((0, 3))], [np.zeros((0, 2), int)], 0
        for piece in pieces:
            mesh = skin_of(piece, rig, skeleton).transformed(piece.matrix)
            points.append(mesh.skinned(skinning, normals=False).positions)
            edges.append(array(piece.data.edges, "vertices", np.int32, 2) + count)
            count += len(mesh.positions)
        has_faces = any(piece.data.polygons for piece in pieces)
        yield pieces, Shape(np.concatenate(points), np.concatenate(edges), has_faces)


def shape_in_pose(asset: SceneAsset, obj: Object, pose: Pose) -> Shape:
    with pieces_in_pose(asset, obj, pose) as (_, shape):
        return shape


def meshes_by_source(asset: SceneAsset) -> dict[Object, Object]:
    """Each source that is still in the scene, with the mesh that was made from it."""
    pairs = {source: mesh for mesh in asset.meshes if mesh.type == "MESH" and (source := source_of(mesh))}
    present = asset.scene.objects.values() if pairs else ()
    return {
        source: mesh for source, mesh in pairs.items() if source in present and object_settings(source).role == "HELPER"
    }


def may_have_source(obj: Object) -> bool:
    """A test that is quick enough for every redraw. A source counts too."""
    result = record_of(obj).result
    return bool(source_of(obj) or (result and source_of(result)))


def is_stale(asset: SceneAsset, source: Object, mesh: Object) -> bool:
    """Whether the source has changed since its mesh was made."""
    now = shape_in_pose(asset, source, fitted_pose(mesh)).fingerprint
    return bool(first_change(record_of(mesh).inputs, {"source": now}))


def stale_remarks(asset: SceneAsset) -> Iterator[Remark]:
    for source, mesh in meshes_by_source(asset).items():
        if is_stale(asset, source, mesh):
            message = f"{source.name} has changed since it was attached, so the game will show the older {mesh.name}."
            problem = Problem(message, "Press Update Parts.", Objects((mesh.name,)), fixes.UpdateParts())
            yield Remark(RuleId.FIT_STALE, problem)
