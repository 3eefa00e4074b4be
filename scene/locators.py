"""A Bedrock model's locators, which are empties in Blender."""

from typing import Any

import bpy
import numpy as np
from bpy.types import Collection
from mathutils import Matrix

from ..model.asset import Locator
from ..model.names import without_suffix
from ..model.transforms import PIXEL
from .assets import SceneAsset
from .saved import saved


def write_locator(locator: Locator, rig: Any, collection: Collection) -> None:
    empty = bpy.data.objects.new(locator.name, None)
    empty.empty_display_size = 2 * PIXEL
    collection.objects.link(empty)
    empty.parent = rig
    if bone := rig.data.bones.get(locator.bone):
        empty.parent_type, empty.parent_bone = "BONE", bone.name
        empty.matrix_parent_inverse = _tail(bone).inverted()
    empty.matrix_basis = Matrix(locator.matrix.tolist())


def read_locators(asset: SceneAsset) -> tuple[Locator, ...]:
    """The plain empties that hang from the rig's bones, where they are at rest."""
    rig: Any = asset.rig
    return tuple(
        Locator(
            without_suffix(obj.name), bone.name, np.array(_tail(bone) @ obj.matrix_parent_inverse @ obj.matrix_basis)
        )
        for obj in asset.objects
        if obj.type == "EMPTY" and obj.instance_type == "NONE" and saved(obj).role != "HELPER"
        if rig and (obj.parent, obj.parent_type) == (rig, "BONE") and (bone := rig.data.bones.get(obj.parent_bone))
    )


def _tail(bone: Any) -> Matrix:
    """Where Blender hangs a bone's children."""
    return bone.matrix_local @ Matrix.Translation((0, bone.length, 0))
