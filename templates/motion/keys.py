"""Clips from a few poses. They run straight from key to key, so that they stay easy to edit."""

from collections.abc import Mapping, Sequence

import numpy as np

from ...model.game.clip_names import IDLE
from ...model.game.standards import CLASSIC, PLAYER_ARMATURE
from ...model.rig import FPS, Clip, Rig
from ...model.transforms import IDENTITY, Array, blend
from ...rigging.posing import frame_of
from .limbs import Changes

_WITHOUT_CLIPS = Rig(PLAYER_ARMATURE, CLASSIC.skeleton)
"""Always the same one, so that what is worked out about it is remembered."""


def player(*clips: Clip) -> Rig:
    return Rig(PLAYER_ARMATURE, CLASSIC.skeleton, clips) if clips else _WITHOUT_CLIPS


def held(changes: Mapping[str, Array], name: str = IDLE) -> Clip:
    """A clip of one frame."""
    return Clip(name, tracks={bone: change[None].copy() for bone, change in changes.items()})


def keyed(name: str, keys: Mapping[int, Changes]) -> Clip:
    """A clip through poses, given by their frames from 0. A bone that a pose leaves out is at rest there."""
    frames = np.arange(max(keys) + 1)
    bones = dict.fromkeys(bone for pose in keys.values() for bone in pose)
    tracks = {
        bone: blend(np.array(list(keys)), np.array([pose.get(bone, IDENTITY) for pose in keys.values()]), frames)
        for bone in bones
    }
    return Clip(name, frames / FPS, tracks)


def stacked(poses: Sequence[Changes]) -> Clip:
    """Poses of the same bones, one to a frame."""
    return Clip("", np.arange(len(poses)) / FPS, {bone: np.array([pose[bone] for pose in poses]) for bone in poses[0]})


def poses_of(clip: Clip) -> list[Changes]:
    return [frame_of(clip, frame) for frame in range(len(clip.times))]


def looped(name: str, poses: Sequence[Changes], frames: int) -> Clip:
    """A clip that spreads the poses evenly over its length, and ends on the first."""
    return keyed(name, {i * frames // len(poses): pose for i, pose in enumerate([*poses, poses[0]])})
