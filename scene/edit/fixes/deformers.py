"""Takes out of a rig or a mesh what bends it in Blender but cannot bend it in the game."""

from collections.abc import Iterable

import numpy as np
from bpy.types import Object

from ...data import attachment
from ...data.access import pose_bones
from ...data.assets import SceneAsset
from .. import sharing
from ..meshes.attach import bind


def deform_last(obj: Object) -> None:
    last = sum(not modifier.use_pin_to_last for modifier in obj.modifiers) - 1
    for deformer in attachment.deformers(obj):
        obj.modifiers.move(obj.modifiers.find(deformer.name), last)


def make_plain(asset: SceneAsset, obj: Object) -> None:
    """Leave one Armature modifier, which uses the vertex groups and nothing else."""
    obj = sharing.own_object(asset, obj)
    for extra in attachment.deformers(obj)[1:]:
        obj.modifiers.remove(extra)
    bind(asset, obj)
    for deformer in attachment.deformers(obj):
        deformer.show_viewport, deformer.vertex_group = True, ""
        deformer.use_deform_preserve_volume = deformer.use_bone_envelopes = deformer.use_multi_modifier = False


def straighten(rig: Object, names: Iterable[str]) -> None:
    sharing.own_data(rig)
    for name in set(names).intersection(pose_bones(rig).keys()):
        pose_bones(rig)[name].bone.bbone_segments = 1


def even_out_scale(obj: Object) -> None:
    """Take the middle one of the three, which is the one that was meant if a single axis was scaled."""
    scale = np.array(obj.scale)
    obj.scale = (np.sign(scale) * np.median(np.abs(scale))).tolist()
