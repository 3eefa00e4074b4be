"""Changes to a rig's bones."""

from collections.abc import Sequence
from dataclasses import replace
from math import radians
from typing import Any

import bpy
from bpy.types import Object

from ...model import transforms
from ...model.errors import TiedUpError
from ...model.skeleton import Bone
from ...rigging.body import to_standard_space
from ..data.access import pose_bones
from ..data.assets import SceneAsset
from ..data.cliplist import SceneClip, clips_of
from ..data.modes import editing_bones
from ..read.armature import read_rig
from ..write.armature import add_bone
from . import clips, sharing

_IK = "TiedUp IK"
_HANDLES = {
    f"{side}{end}_IK": (f"{side}Lower{limb}", bend)
    for side in ("left", "right")
    for end, limb, bend in (("Hand", "Arm", (0, 150)), ("Foot", "Leg", (-150, 0)))
}
"""Each handle with the classic bone whose end it pulls, and the degrees that this bone may bend."""


def rename_bone(asset: SceneAsset, rig: Any, old: str, new: str) -> None:
    """Rename a bone in every clip. Blender itself updates only the vertex groups and the actions in use."""
    own = [clips.made_own(clip) for clip in clips_of(asset, rig)]
    sharing.own_data(rig)
    bound = [obj for obj in asset.objects if obj.type == "MESH" and old in obj.vertex_groups]
    for obj in bound:  # the groups' names are in the mesh
        sharing.own_data(obj, bound)
    rig.data.bones[old].name = new
    for clip in own:
        move_keys(clip, old, new)


def move_keys(clip: SceneClip, old: str, new: str) -> None:
    before, after = (f'pose.bones["{bpy.utils.escape_identifier(name)}"]' for name in (old, new))
    for curve in clips.made_own(clip).curves:
        if curve.data_path.startswith(before):
            curve.data_path = after + curve.data_path.removeprefix(before)
            if curve.group and curve.group.name == old:
                curve.group.name = new


def restore_bones(rig: Object, names: Sequence[str]) -> None:
    own = read_rig(rig)
    standard, back = own.standard.skeleton, transforms.invert(to_standard_space(own))
    sharing.own_data(rig)
    with editing_bones(rig) as bones:
        added = [name for name in names if name not in bones]
        for name in added:
            add_bone(bones, replace(standard[name], rest=back @ standard[name].rest))
        affected = [bone for bone in standard if bone.name in bones and (bone.name in names or bone.parent in added)]
        for bone in affected:  # all at once, as Blender refuses a parent that is for now a descendant
            bones[bone.name].use_connect, bones[bone.name].parent = False, None
        for bone in affected:
            parent = bones.get(bone.parent or "")
            if parent and bones[bone.name] in parent.parent_recursive:
                parent.parent = None
            bones[bone.name].parent = parent


def has_handles(rig: Object) -> bool:
    return any(name in pose_bones(rig) for name in _HANDLES)


def add_handles(rig: Object) -> None:
    """A handle at rest does nothing, so clips keyed without it stay as they are. Moved, it pulls its limb."""
    own = read_rig(rig)
    bone_of = own.standard.counterpart
    if not all(name in own.skeleton for name in bone_of.values()):
        raise TiedUpError(f"{rig.name} does not have the player's bones. Choose a seat, or press Validate.")
    with editing_bones(rig) as bones:
        for name, (lower, _) in _HANDLES.items():
            place = transforms.compose(bones[bone_of[lower]].tail)
            handle = add_bone(bones, Bone(name, None, place, 3 * transforms.PIXEL, deform=False))
            handle.parent = bones[bone_of["torso"]] if "Hand" in name else None
    for name, (lower, bend) in _HANDLES.items():
        bone = pose_bones(rig)[bone_of[lower]]
        bone.lock_ik_y = bone.lock_ik_z = bone.use_ik_limit_x = True
        bone.ik_min_x, bone.ik_max_x = map(radians, bend)
        constraint: Any = bone.constraints.new("IK")
        constraint.name, constraint.target, constraint.subtarget, constraint.chain_count = _IK, rig, name, 2
        driver = constraint.driver_add("influence").driver
        for index, axis in enumerate("xyz"):
            variable = driver.variables.new()
            variable.name, variable.targets[0].id = axis, rig
            variable.targets[0].data_path = f"{pose_bones(rig)[name].path_from_id('location')}[{index}]"
        driver.expression = "min((abs(x) + abs(y) + abs(z)) * 100, 1)"  # simple enough to run with scripts off


def remove_handles(rig: Any) -> None:
    for bone in pose_bones(rig):
        if constraint := bone.constraints.get(_IK):
            constraint.driver_remove("influence")
            bone.constraints.remove(constraint)
    with editing_bones(rig) as bones:
        for name in _HANDLES.keys() & bones.keys():
            bones.remove(bones[name])
