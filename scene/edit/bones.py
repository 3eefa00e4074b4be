"""Changes to a rig's bones."""

from collections.abc import Sequence
from dataclasses import replace

import bpy
from bpy.types import Object

from ...model import transforms
from ...rigging.body import to_standard_space
from ..data.access import armature_of
from ..data.assets import SceneAsset
from ..data.cliplist import SceneClip, clips_of
from ..data.modes import editing_bones
from ..read.armature import read_rig
from ..write.armature import add_bone
from . import sharing
from .clips import clip_list


def rename_bone(asset: SceneAsset, rig: Object, old: str, new: str) -> None:
    """Rename a bone in every clip. Blender itself updates only the vertex groups and the actions in use."""
    clip_list.require_replaceable(*clips_of(asset, rig))
    own = [clip_list.made_own(clip) for clip in clips_of(asset, rig)]
    sharing.own_data(rig)
    weighted = [obj for obj in asset.objects if obj.type == "MESH" and old in obj.vertex_groups]
    bound = [sharing.own_object(asset, obj) for obj in weighted]
    for obj in bound:  # the groups' names are in the mesh
        sharing.own_data(obj, bound)
    armature_of(rig).bones[old].name = new
    for clip in own:
        move_keys(clip, old, new)


def move_keys(clip: SceneClip, old: str, new: str) -> None:
    before, after = (f'pose.bones["{bpy.utils.escape_identifier(name)}"]' for name in (old, new))
    for curve in clip_list.made_own(clip).curves:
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
