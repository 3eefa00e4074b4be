"""Skeletons as armatures."""

import bpy
from bpy.types import ArmatureEditBones, Collection, EditBone, Object
from mathutils import Matrix

from ...model.rig import Rig
from ...model.skeleton import Bone
from ...model.transforms import unit
from ..data.modes import editing_bones, set_mode, spare_scene


def write_armature(rig: Rig, collection: Collection) -> Object:
    data = bpy.data.armatures.new(rig.name)
    data.display_type = "STICK"
    obj = bpy.data.objects.new(rig.name, data)
    obj.matrix_basis = Matrix(rig.placement.tolist())
    set_mode("OBJECT")
    with spare_scene() as spare:
        spare.collection.objects.link(obj)
        with editing_bones(obj) as bones:
            made: dict[str, EditBone] = {}
            for bone in rig.skeleton:
                made[bone.name] = add_bone(bones, bone)
                made[bone.name].parent = made[bone.parent] if bone.parent is not None else None
    collection.objects.link(obj)
    return obj


def add_bone(edit_bones: ArmatureEditBones, bone: Bone, existing: EditBone | None = None) -> EditBone:
    """Add a bone to an armature in Edit Mode, or move an `existing` one to its place."""
    made = existing or edit_bones.new(bone.name)
    # Blender deletes a bone of no length.
    made.head, made.tail = bone.head.tolist(), (bone.head + unit(bone.rest[:3, 1]) * max(bone.length, 0.01)).tolist()
    made.align_roll(bone.rest[:3, 2].tolist())
    made.roll = round(made.roll, 6)
    made.use_deform = bone.deform
    return made
