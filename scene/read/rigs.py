"""An asset's armatures, with their clips."""

from dataclasses import replace

from bpy.types import Object

from ...model import limits
from ...model.problems import Remark
from ...model.rig import Rig
from ..data import attachment
from ..data.access import pose_bones
from ..data.assets import SceneAsset
from ..data.cliplist import clips_of
from .armature import read_rig
from .clips.sampling import read_clips
from .detail import Detail
from .furniture.seats import placement_of


def read_own_rig(source: SceneAsset) -> Rig:
    """The asset's armature at rest, without clips."""
    rig = source.require_rig()
    if all(pose.bone.use_deform for pose in pose_bones(rig)) and rig.mode != "EDIT":  # so no mesh need be asked
        return read_rig(rig)
    return read_rig(rig, {attachment.carrying_bone(obj, rig) or "" for obj in source.meshes})


def read_rigs(source: SceneAsset, detail: Detail, remarks: list[Remark]) -> list[Rig]:
    clips = {obj: clips_of(source, obj) for obj in source.rigs}
    spans = {obj: [clip.frame_range() for clip in own] for obj, own in clips.items()}
    limits.FRAMES.enforce(sum(last - first + 1 for own in spans.values() for first, last in own), source.title)

    def with_clips(obj: Object, rig: Rig) -> Rig:
        read, found = read_clips(source.scene, obj, rig.skeleton, clips[obj], detail, spans[obj])
        remarks.extend(found)
        return replace(rig, clips=read)

    def seat(obj: Object) -> Rig:
        placement = placement_of(source.scene, obj, source.rig or obj, clips)
        return replace(with_clips(obj, read_rig(obj)), placement=placement)

    return [with_clips(source.rig, read_own_rig(source)) if source.rig else Rig(), *map(seat, source.seats)]
