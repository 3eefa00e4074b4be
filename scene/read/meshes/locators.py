"""The empties on a rig's bones, as a Bedrock model's locators."""

import numpy as np
from bpy.types import Bone
from mathutils import Matrix

from ....model.asset import Locator
from ....model.names import without_suffix
from ...data.access import armature_of
from ...data.assets import SceneAsset
from ...data.saved import object_settings
from ..space import export_space


def read_locators(asset: SceneAsset) -> tuple[Locator, ...]:
    """The plain empties that hang from the rig's bones, where they are at rest."""
    rig = asset.rig
    if rig is None:
        return ()
    space, bones = export_space(asset), armature_of(rig).bones
    return tuple(
        Locator(
            without_suffix(obj.name),
            obj.parent_bone,
            space @ np.array(tail_of(bones[obj.parent_bone]) @ obj.matrix_parent_inverse @ obj.matrix_basis),
        )
        for obj in asset.objects
        if obj.type == "EMPTY" and obj.instance_type == "NONE" and object_settings(obj).role != "HELPER"
        if (obj.parent, obj.parent_type) == (rig, "BONE") and obj.parent_bone in bones
    )


def tail_of(bone: Bone) -> Matrix:
    """Where Blender hangs a bone's children."""
    return bone.matrix_local @ Matrix.Translation((0, bone.length, 0))
