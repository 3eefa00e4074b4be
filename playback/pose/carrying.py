"""Retargets one clip between player rigs. That costs nothing if their skeletons are the same."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from ...model.game.standards import CLASSIC, PLAYER_ARMATURE
from ...model.rig import Clip, Rig
from ...model.skeleton import Skeleton
from ...model.transforms import near
from ...rigging.retarget import retarget_rig

CLASSIC_PLAYER = Rig(PLAYER_ARMATURE, CLASSIC.skeleton)


def carried(clip: Clip, source: Rig, target: Rig) -> Clip:
    """A clip of one player rig on the standard bones of another, so that it looks as it did."""
    own, wanted = source.as_player.skeleton, target.as_player.skeleton
    if any(bone not in own for bone in clip.tracks):  # control bones are baked in
        (clip,) = replace(source, clips=(clip,)).as_player.clips
    if not clip.tracks or same_skeleton(own, wanted):
        return clip
    return retarget_rig(Rig(skeleton=own, clips=(clip,)), target.standard, wanted).clips[0]


@lru_cache(maxsize=64)
def same_skeleton(a: Skeleton, b: Skeleton) -> bool:
    if {bone.name: bone.parent for bone in a} != {bone.name: bone.parent for bone in b}:
        return False
    return near(np.array([bone.rest for bone in a]), np.array([b[bone.name].rest for bone in a]), 1e-5)
