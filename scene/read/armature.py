"""An armature's bones at rest, and where objects stand."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np
from bpy.types import Object

from ...model import limits, transforms
from ...model.names import without_suffix
from ...model.rig import Rig
from ...model.skeleton import Bone, Skeleton, parents_first
from ...model.transforms import Array


def read_rig(obj: Object, carrying: Collection[str] = ()) -> Rig:
    """The rig without its clips. A bone that is `carrying` an object counts as deforming."""
    data: Any = obj.data
    bones = data.edit_bones if data.is_editmode else data.bones
    limits.BONES.enforce(len(bones), obj.name)
    rests = matrices(bones, "matrix" if data.is_editmode else "matrix_local").round(6) + 0.0
    read = [
        Bone(bone.name, bone.parent and bone.parent.name, rest, bone.length, bone.use_deform or bone.name in carrying)
        for bone, rest in zip(bones, rests, strict=True)
    ]
    # Blender's own order changes between versions.
    return Rig(without_suffix(obj.name), parents_first(sorted(read, key=lambda bone: bone.name)), source=obj.name)


def matrices(collection: Any, name: str) -> Array:
    values = np.empty((len(collection), 4, 4), np.float32)
    collection.foreach_get(name, values.ravel())
    return values.transpose(0, 2, 1).astype(float)


def place_at_rest(obj: Object, relative_to: Object) -> Array:
    """One object's matrix in another's space with every rig at rest, by parenting alone.

    `matrix_world` will not do: it follows the pose, and is stale for a hidden object or in a script.
    """
    return (transforms.invert(world_at_rest(relative_to)) @ world_at_rest(obj)).round(7) + 0.0


def world_at_rest(obj: Object) -> Array:
    local = np.array(obj.matrix_basis)
    if obj.parent is None:
        return local
    parent = world_at_rest(obj.parent)
    data: Any = obj.parent.data
    if obj.parent_type == "BONE" and (bone := data.bones.get(obj.parent_bone)) and not bone.use_relative_parent:
        parent = parent @ np.array(bone.matrix_local) @ transforms.compose((0, bone.length, 0))
    return parent @ np.array(obj.matrix_parent_inverse) @ local


def with_offset_recovered(seat: Rig) -> Rig:
    """Apply All Transforms moves a seat's place into its bones, where the game does not look. This moves it back."""
    standard = seat.standard.skeleton
    if not all(name in seat.skeleton for name in standard.names):
        return seat
    heads, expected = (np.array([each[name].head for name in standard.names]) for each in (seat.skeleton, standard))
    if not np.isfinite(heads).all() or transforms.near(heads, expected):
        return seat
    offset, _ = transforms.fit(expected, heads)
    if not transforms.near(transforms.apply(offset, expected), heads, 1e-3):
        return seat
    back = transforms.invert(offset)
    skeleton = Skeleton(tuple(replace(bone, rest=back @ bone.rest) for bone in seat.skeleton))
    return replace(seat, skeleton=skeleton, placement=seat.placement @ offset)
