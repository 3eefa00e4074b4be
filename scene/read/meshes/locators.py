"""The empties on a rig's bones, as a Bedrock model's locators."""

from typing import Any

import numpy as np
from mathutils import Matrix

from ....model.asset import Locator
from ....model.names import without_suffix
from ...data.assets import SceneAsset
from ...data.saved import object_settings
from ..space import export_space


def read_locators(asset: SceneAsset) -> tuple[Locator, ...]:
    """The plain empties that hang from the rig's bones, where they are at rest."""
    rig: Any = asset.rig
    space = export_space(asset)
    return tuple(
        Locator(
            without_suffix(obj.name),
            bone.name,
            space @ np.array(tail_of(bone) @ obj.matrix_parent_inverse @ obj.matrix_basis),
        )
        for obj in asset.objects
        if obj.type == "EMPTY" and obj.instance_type == "NONE" and object_settings(obj).role != "HELPER"
        if rig and (obj.parent, obj.parent_type) == (rig, "BONE") and (bone := rig.data.bones.get(obj.parent_bone))
    )


def tail_of(bone: Any) -> Matrix:
    """Where Blender hangs a bone's children."""
    return bone.matrix_local @ Matrix.Translation((0, bone.length, 0))
