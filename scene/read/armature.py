"""An armature's bones at rest, and where objects stand."""

from collections.abc import Collection

import numpy as np
from bpy.types import Object

from ...model import limits, transforms
from ...model.names import without_suffix
from ...model.rig import Rig
from ...model.skeleton import Bone, parents_first
from ...model.transforms import Array
from ..data.access import Elements, armature_of


def read_rig(obj: Object, carrying: Collection[str] = ()) -> Rig:
    """The rig without its clips. A bone that is `carrying` an object counts as deforming."""
    data = armature_of(obj)
    if data.is_editmode:
        obj.update_from_editmode()
    bones = data.bones
    limits.BONES.enforce(len(bones), obj.name)
    rests = matrices(bones, "matrix_local").round(6) + 0.0
    read = [
        Bone(
            bone.name,
            bone.parent.name if bone.parent else None,
            rest,
            bone.length,
            bone.use_deform or bone.name in carrying,
        )
        for bone, rest in zip(bones, rests, strict=True)
    ]
    # Blender's own order changes between versions.
    return Rig(without_suffix(obj.name), parents_first(sorted(read, key=lambda bone: bone.name)), source=obj.name)


def matrices(collection: Elements, name: str) -> Array:
    values = np.empty((len(collection), 4, 4), np.float32)
    collection.foreach_get(name, values.ravel())
    return values.transpose(0, 2, 1).astype(float)


def place_at_rest(obj: Object, relative_to: Object) -> Array:
    """One object's matrix in another's space with every rig at rest, by parenting alone.

    `matrix_world` will not do: it follows the pose, and is stale for a hidden object or in a script.
    """
    if obj.parent == relative_to and obj.parent_type == "OBJECT":
        return (np.array(obj.matrix_parent_inverse, float) @ np.array(obj.matrix_basis)).round(7) + 0.0
    return (transforms.invert(world_at_rest(relative_to)) @ world_at_rest(obj)).round(7) + 0.0


def world_at_rest(obj: Object) -> Array:
    local = np.array(obj.matrix_basis)
    if obj.parent is None:
        return local
    parent = world_at_rest(obj.parent)
    bone = armature_of(obj.parent).bones.get(obj.parent_bone) if obj.parent_type == "BONE" else None
    if bone and not bone.use_relative_parent:
        parent = parent @ np.array(bone.matrix_local) @ transforms.compose((0, bone.length, 0))
    return parent @ np.array(obj.matrix_parent_inverse) @ local
