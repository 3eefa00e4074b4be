"""IK handles for the hands and feet.

A handle that has not been moved does nothing, so clips that are keyed without it stay as they are. It rides on two
hidden guide bones that copy the limb's own keys, which puts it at the hand or foot in every clip and on every frame.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from math import copysign, radians
from typing import Literal, cast

import bpy
import numpy as np
from bpy.types import Constraint, FCurve, KinematicConstraint, LimitRotationConstraint, Object, PoseBone
from mathutils import Matrix

from ....model import transforms
from ....model.boxes import BOX_CORNERS, BOX_EDGES
from ....model.errors import TiedUpError
from ....model.skeleton import Bone
from ....model.transforms import IDENTITY, PIXEL, Array
from ...data.access import armature_of, pose_bones, present
from ...data.assets import SceneAsset
from ...data.cliplist import AT_REST, SceneClip, clips_of, rotation_property
from ...data.modes import editing_bones
from ...read.armature import matrices, read_rig
from ...read.clips.sampling import read_clips
from ...read.derived.sources import shown_pose
from ...write.armature import add_bone
from ...write.keys import remove_keys, write_tracks
from .. import sharing
from . import clip_list

_IK = "TiedUp IK"
_START = "TiedUp IK Start"
_HEAD_START = 30
"""Degrees."""
_GUIDES = "TiedUp IK Guides"
_SHAPE = "TiedUp Handle"
_Colour = Literal["THEME01", "THEME04"]
_COLOURS: dict[str, _Colour] = {"left": "THEME04", "right": "THEME01"}


@dataclass(frozen=True)
class _Handle:
    name: str
    limb: tuple[str, str]
    """The upper and the lower classic bone."""
    bend: tuple[int, int]
    """The degrees that the lower may bend."""
    colour: _Colour

    @property
    def guides(self) -> list[str]:
        return [f"{bone}_IK_guide" for bone in self.limb]

    def bones(self, rig: Object) -> list[str]:
        return [read_rig(rig).standard.counterpart[bone] for bone in self.limb]


_HANDLES = [
    _Handle(f"{side}{end}_IK", (f"{side}Upper{limb}", f"{side}Lower{limb}"), bend, colour)
    for side, colour in _COLOURS.items()
    for end, limb, bend in (("Hand", "Arm", (0, 150)), ("Foot", "Leg", (-150, 0)))
]


def has_handles(rig: Object) -> bool:
    return any(handle.name in pose_bones(rig) for handle in _HANDLES)


def add_handles(rig: Object) -> None:
    own = read_rig(rig)
    if not all(name in own.skeleton for name in own.standard.counterpart.values()):
        raise TiedUpError(f"{rig.name} does not have the player's bones. Choose a seat, or press Validate.")
    limbs = {handle: handle.bones(rig) for handle in _HANDLES}
    pose = _own_pose(rig)
    sharing.own_data(rig)
    hidden = armature_of(rig).collections.get(_GUIDES) or armature_of(rig).collections.new(_GUIDES)
    with editing_bones(rig) as bones:
        for handle, limb in limbs.items():
            parent = bones[limb[0]].parent
            for name, guide_name in zip(limb, handle.guides, strict=True):
                guide = bones.get(guide_name) or add_bone(
                    bones, replace(own.skeleton[name], name=guide_name, deform=False)
                )
                guide.parent, parent = parent, guide
                hidden.assign(guide)
            place = transforms.compose(present(parent).tail[:])
            add_bone(bones, Bone(handle.name, None, place, 3 * PIXEL, deform=False)).parent = parent
    hidden.is_visible = False
    poses = pose_bones(rig)
    for handle, limb in limbs.items():
        for name, guide_name in zip(limb, handle.guides, strict=True):
            _copy_keys(poses[guide_name], poses[name])
        _style(poses[handle.name], handle.colour)
        _pull(poses[limb[1]], poses[handle.name], handle.bend)
    _put_in_pose(rig, pose)


def _own_pose(rig: Object) -> dict[str, Array]:
    """The bones' present changes from rest, before constraints, whether keyed or not."""
    return dict(zip(pose_bones(rig).keys(), matrices(pose_bones(rig), "matrix_basis"), strict=True))


def _put_in_pose(rig: Object, pose: Mapping[str, Array]) -> None:
    """A change of drivers or keys makes Blender play the clip again, over a pose that is not keyed."""
    bpy.context.evaluated_depsgraph_get()
    for name, change in _own_pose(rig).items():
        if name in pose and not transforms.near(change, pose[name], 1e-5):
            pose_bones(rig)[name].matrix_basis = Matrix(pose[name].tolist())


def _drive(owner: PoseBone | Constraint, name: str, index: int, paths: Iterable[str], expression: str = "") -> None:
    """The paths are called x, y and z. The expression must be simple enough to run with scripts off."""
    curve = cast(FCurve, owner.driver_add(name, index))
    driver = present(curve.driver)
    curve.keyframe_points.clear()
    driver.type, driver.expression = "SCRIPTED" if expression else "SUM", expression
    for letter, path in zip("xyz", paths, strict=False):
        variable = driver.variables.new()
        variable.name, variable.targets[0].id, variable.targets[0].data_path = letter, owner.id_data, path


def _copy_keys(guide: PoseBone, bone: PoseBone) -> None:
    """Make a guide follow a bone's keys. It uses drivers, since a constraint would copy the pose that IK gives."""
    guide.rotation_mode = bone.rotation_mode
    for name in ("location", rotation_property(bone.rotation_mode)):
        for index in range(len(AT_REST[name])):
            _drive(guide, name, index, [f"{bone.path_from_id(name)}[{index}]"])


def _pull(bone: PoseBone, handle: PoseBone, bend: tuple[int, int]) -> None:
    # A keyed elbow may bend sideways, which a lock would undo at the first touch. Stiffness only prefers the hinge.
    bone.lock_ik_y, bone.lock_ik_z = True, False
    bone.ik_stiffness_z = 0.99
    bone.use_ik_limit_x = True
    bone.ik_min_x, bone.ik_max_x = map(radians, bend)
    # Blender's solver cannot fold a straight limb, so the joint is given a start in the way that it bends.
    start = cast(LimitRotationConstraint, bone.constraints.new("LIMIT_ROTATION"))
    start.name, start.owner_space, start.use_limit_x = _START, "LOCAL", True
    start.min_x, start.max_x = (radians(limit or copysign(_HEAD_START, sum(bend))) for limit in bend)
    solver = cast(KinematicConstraint, bone.constraints.new("IK"))
    solver.name, solver.target, solver.subtarget, solver.chain_count = _IK, cast(Object, bone.id_data), handle.name, 2
    paths = [f"{handle.path_from_id('location')}[{index}]" for index in range(3)]
    for constraint, steepness in ((start, 16), (solver, 1000)):
        _drive(constraint, "influence", -1, paths, f"min((abs(x) + abs(y) + abs(z)) * {steepness}, 1)")


def _style(handle: PoseBone, colour: _Colour) -> None:
    handle.custom_shape, handle.use_custom_shape_bone_size = _wire_cube(), False
    handle.bone.show_wire, present(handle.bone.color).palette = True, colour
    handle.custom_shape_wire_width = 2
    handle.lock_rotation = handle.lock_scale = (True, True, True)
    handle.lock_rotation_w = True


def _wire_cube() -> Object:
    """The handles' shape, a little wider than a hand. It is in no scene, so it is never exported."""
    if shape := bpy.data.objects.get((_SHAPE, None)):
        return shape
    data = bpy.data.meshes.new(_SHAPE)
    data.from_pydata((BOX_CORNERS * 5 * PIXEL).tolist(), BOX_EDGES.tolist(), [])
    return bpy.data.objects.new(_SHAPE, data)


def released(clip: SceneClip, bones: Collection[str]) -> dict[str, Array]:
    """The keys that make a clip's handles let go of these bones' limbs."""
    keyed = {bone for bone, _, _ in clip.bone_curves()}
    handles = (handle for handle in _HANDLES if handle.name in keyed and handle.name in pose_bones(clip.rig))
    return {handle.name: IDENTITY for handle in handles if any(bone in bones for bone in handle.bones(clip.rig))}


def remove_handles(asset: SceneAsset, rig: Object) -> None:
    """Key in every clip what the handles did there, and keep the pose that is shown."""
    added = {name for handle in _HANDLES for name in (handle.name, *handle.guides)}
    poses, position, armature_of(rig).pose_position = pose_bones(rig), armature_of(rig).pose_position, "POSE"
    shown, armature_of(rig).pose_position = shown_pose(rig), position
    moved = [handle for handle in _HANDLES if handle.name in poses and poses[handle.name].location.length]
    pose = _own_pose(rig) | {name: shown.get(name, IDENTITY) for handle in moved for name in handle.bones(rig)}
    keyed = [clip for clip in clips_of(asset, rig) if any(bone in added for bone, _, _ in clip.bone_curves())]
    for clip, played in zip(keyed, read_clips(asset.scene, rig, read_rig(rig).skeleton, keyed)[0], strict=True):
        _bake(clip_list.made_own(clip), played.tracks, added)

    for bone in poses:
        for constraint in [other for other in bone.constraints if other.name in (_START, _IK)]:
            constraint.driver_remove("influence")
            bone.constraints.remove(constraint)
        if bone.name in added:
            for name in AT_REST:
                bone.driver_remove(name)
    sharing.own_data(rig)
    with editing_bones(rig) as bones:
        for name in added.intersection(bones.keys()):
            bones.remove(bones[name])
    if hidden := armature_of(rig).collections.get(_GUIDES):
        armature_of(rig).collections.remove(hidden)
    _put_in_pose(rig, pose)


def _bake(clip: SceneClip, played: Mapping[str, Array], added: Collection[str]) -> None:
    first, last = clip.frame_range()
    used = [handle for handle in _HANDLES if handle.name in played and played[handle.name][:, :3, 3].round(5).any()]
    remove_keys(clip, added)
    tracks = {bone: played[bone] for handle in used for bone in handle.bones(clip.rig) if bone in played}
    write_tracks(clip, np.arange(first, last + 1), tracks)
    if clip.frame_range() != (first, last):  # only the handles' keys gave it its length
        clip.action.use_frame_range, clip.action.frame_start, clip.action.frame_end = True, first, last
