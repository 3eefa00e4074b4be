"""A Bedrock model's locators, which are empties in Blender."""

import bpy
from bpy.types import Collection, Object
from mathutils import Matrix

from ...model.asset import Locator
from ...model.transforms import PIXEL
from ..data.access import armature_of
from ..read.meshes.locators import tail_of


def write_locator(locator: Locator, rig: Object, collection: Collection) -> None:
    empty = bpy.data.objects.new(locator.name, None)
    empty.empty_display_size = 2 * PIXEL
    collection.objects.link(empty)
    empty.parent = rig
    if bone := armature_of(rig).bones.get(locator.bone):
        empty.parent_type, empty.parent_bone = "BONE", bone.name
        empty.matrix_parent_inverse = tail_of(bone).inverted()
    empty.matrix_basis = Matrix(locator.matrix.tolist())
