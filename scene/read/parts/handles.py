"""The handles of the part that the artist has selected."""

from collections.abc import Sequence

import numpy as np
from bpy.types import Object

from ....model.errors import TiedUpError
from ....model.mesh import Mesh
from ....model.transforms import Array, invert, unit
from ....parts.handles import Grip, Handle, handles_of
from ....parts.part import Part
from ...data.access import armature_of, pose_bones, view_layer
from ...data.assets import SceneAsset
from ...data.links import is_linked
from ...data.part_settings import is_part, part_of
from ...data.records import is_slim_copy, record_of
from ..armature import matrices
from .state import Outcome, is_edited, parts_of
from .surroundings import Surroundings


def chosen_part() -> Object | None:
    """The active object, if it is a selected part. Where Alex is shown, a slim copy stands for its part."""
    obj = view_layer().objects.active
    if not (obj and obj.select_get() and obj.visible_get()):
        return None
    part = record_of(obj).source if is_slim_copy(obj) else obj
    return part if part and is_part(part) else None


def why_fixed(asset: SceneAsset, obj: Object) -> str:
    """Why dragging would not change a part; empty if it would."""
    if obj not in parts_of(asset) or asset.is_newer or is_linked(obj) or is_linked(asset.anchor):
        return f"{obj.name} is no part that can be changed in this file"
    return f"You have edited {obj.name}, so its settings wait until you rebuild it" if is_edited(obj) else ""


def handles_for(asset: SceneAsset, obj: Object) -> list[Handle]:
    """The handles of a part. There are none if it cannot be changed or built."""
    around = Surroundings(asset)

    def build(part: Part) -> Mesh:
        return around.on_rig(around.build(obj, part).mesh)

    try:
        can_change = not why_fixed(asset, obj) and around.has_hosts(obj)
        return list(handles_of(part_of(obj), Outcome.of(obj).ends, build)) if can_change else []
    except TiedUpError:
        return []


def grips_of(handles: Sequence[Handle], rig: Object, toward_viewer: Array) -> list[Grip]:
    """In the rig's space, on the figure or the furniture as it is posed now. The direction is in the world's."""
    bones = armature_of(rig).bones
    rests = dict(zip(bones.keys(), invert(matrices(bones, "matrix_local")), strict=True))
    posed = zip(pose_bones(rig).keys(), matrices(pose_bones(rig), "matrix"), strict=True)
    skinning = {bone: matrix @ rests[bone] for bone, matrix in posed}
    toward_viewer = unit(invert(np.array(rig.matrix_world)[:3, :3]) @ toward_viewer)
    grips: list[Grip] = []
    for handle in handles:
        grips.append(handle.grip(skinning, toward_viewer, grips))
    return grips
