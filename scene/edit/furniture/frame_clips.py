"""The frame's clips, in which its moving parts are open only while nobody is seated."""

from collections.abc import Sequence

import numpy as np
from bpy.types import Object

from ....model.game.clip_names import IDLE, LOCK_CLOSE, LOCK_OPEN, OCCUPIED, SHAKE, ClipName
from ....model.transforms import IDENTITY, Array, blend
from ....templates.motion.transitions import TRANSITION
from ...data.assets import SceneAsset
from ...data.cliplist import SceneClip, clip_named, clips_of, listed_clips
from ...write.clip_entries import new_clip
from ...write.fingerprints import mark_as_generated, recipe_of
from ...write.keys import write_tracks
from ..clips import clip_list
from ..clips.keys import first_pose

GENERATED = TRANSITION
"""The recipe of a Shake, an Enter or an Exit that the artist has not keyed."""


def shut_pose(asset: SceneAsset) -> dict[str, Array]:
    """The frame's pose while somebody is seated."""
    clips = clips_of(asset, asset.require_rig())
    source = clip_named(clips, OCCUPIED) or clip_named(clips, IDLE)
    return first_pose(source) if source else {}


def key_moving_part(asset: SceneAsset, bone: str, opening: Array) -> None:
    """Key a bone in every clip. Missing clips are added, since the game would play the open Idle in their place.

    `opening` is (frames, 4, 4), from shut to open."""
    rig = asset.require_rig()
    for name in (IDLE, OCCUPIED, LOCK_CLOSE, LOCK_OPEN, SHAKE):
        if not clip_named(listed_clips(rig), name):
            _add_still(asset, rig, name, len(opening) if name in (LOCK_CLOSE, LOCK_OPEN) else 1)
    tracks = {IDLE: opening[-1:], LOCK_CLOSE: opening[::-1], LOCK_OPEN: opening}
    for clip in map(clip_list.made_own, listed_clips(rig)):
        recipe = recipe_of(clip)
        _key_across(clip, bone, tracks.get(ClipName.parse(clip.name).context, opening[:1]))
        if recipe:
            mark_as_generated(clip, recipe)
    clip_list.play_active(asset.scene, rig)


def keep_shut(asset: SceneAsset, shakes: Sequence[SceneClip], bones: Sequence[str]) -> None:
    """Hold the bones shut in these clips. With no clips, add a Shake in which all is shut."""
    if not shakes:
        _add_still(asset, asset.require_rig(), SHAKE, 1)
    shut = shut_pose(asset)
    for clip in shakes:
        for bone in bones:
            _key_across(clip, bone, shut.get(bone, IDENTITY)[None])


def _add_still(asset: SceneAsset, rig: Object, name: str, frames: int) -> None:
    tracks = {bone: np.tile(change, (frames, 1, 1)) for bone, change in shut_pose(asset).items()}
    write_tracks(clip := new_clip(rig, name, listed=bool(asset.collection)), np.arange(frames), tracks)
    if name == SHAKE:  # so that the Shake button replaces it without asking
        mark_as_generated(clip, GENERATED)


def _key_across(clip: SceneClip, bone: str, track: Array) -> None:
    """Stretch the track over the clip's own length, unless it has none."""
    first, last = clip.frame_range()
    frames = np.arange(first, (last if last > first else first + len(track) - 1) + 1)
    steps = np.linspace(0, len(track) - 1, len(frames))
    write_tracks(clip, frames, {bone: blend(np.arange(len(track)), track, steps)})
