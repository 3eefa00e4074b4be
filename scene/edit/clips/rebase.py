"""Carry Over: fits a rig's other clips to its present Idle."""

from collections.abc import Collection
from functools import partial

import numpy as np
from bpy.types import Object

from ....model.errors import TiedUpError
from ....model.game.clip_names import IDLE, ClipName
from ....model.game.regions import limbs_of
from ....model.game.standards import LIMBS
from ....model.names import listed
from ....model.rig import Clip, Rig
from ....model.transforms import IDENTITY, blend, near
from ....playback.pose.clip_fixes import Tracks
from ....playback.pose.rebasing import carried_over
from ...data.assets import SceneAsset, refreshed
from ...data.cliplist import SceneClip, clip_named, clips_of
from ...read.armature import read_rig
from ...read.clips.sampling import read_clips
from ...write.fingerprints import is_as_generated, mark_as_generated, recipe_of
from ..fixes import pose_fixes
from . import clip_list, generated
from .poses import require_player

_SAME = 0.002
"""Tracks that differ by less than this, in blocks and radians, count as equal."""


def follow_idle(asset: SceneAsset, rig: Object) -> list[str]:
    """Carry over only the clips that are as they were generated. They hold no work that would need a backup."""
    ours = [clip.action.name for clip in clips_of(asset, rig) if is_as_generated(clip)]
    return rebase_clips(asset, rig, ours, backs_up=False)


def follow_mesh(asset: SceneAsset) -> str:
    """Generate again those unedited clips that a new tie, hold or frame no longer allows.

    Returns what to add to the report of the tool that changed the mesh, which has done its work either way."""
    asset, changed = refreshed(asset), []
    try:
        for rig in asset.seats if asset.traits.has_seats else asset.rigs:
            if clip_list.idle_of(rig) and (torn := generated.torn(asset, rig)):
                changed += rebase_clips(asset, rig, [clip.action.name for clip in torn], backs_up=False)
    except TiedUpError as error:
        return f". The generated clips could not be fitted to it. {error}"
    return f". Generated {listed(dict.fromkeys(changed))} again to fit" if changed else ""


def rebase_clips(
    asset: SceneAsset, rig: Object, actions: Collection[str] | None = None, backs_up: bool = True
) -> list[str]:
    """Change all clips, or those of some `actions`, or else none. Returns the names of those that changed.

    A posture, a gait or a Struggle that is still as it was generated is made afresh, to fit the mesh as well."""
    require_player(rig)
    every = clips_of(asset, rig)
    idles = [clip for clip in every if ClipName.parse(clip.name).context == IDLE]
    if not idles:
        raise TiedUpError(f"{rig.name} has no Idle to carry its clips over to. Press Save Pose as Idle.")
    (idle,), _ = read_clips(asset.scene, rig, read_rig(rig).skeleton, [clip_named(idles, IDLE) or idles[0]])
    others = [clip for clip in every if clip not in idles and (actions is None or clip.action.name in actions)]
    owned = limbs_of(asset.settings.item.regions) if asset.traits.is_worn and asset.collection else LIMBS
    fresh = generated.made_afresh(asset, rig, others)
    recipes = {clip.name: recipe_of(clip) for clip in others if is_as_generated(clip)}

    def change(clip: SceneClip) -> pose_fixes.Change:
        if clip.name in fresh:
            return partial(_replaced, fresh=fresh[clip.name])
        return partial(carried_over, idle=idle, owned=owned)

    changes = {clip.action.name: change(clip) for clip in others if clip.curves}
    changed = pose_fixes.change_clips(asset, rig, changes, backs_up)
    for clip in clips_of(asset, rig):
        if clip.name in changed and clip.name in recipes:
            mark_as_generated(clip, recipes[clip.name])
    return changed


def _replaced(_rig: Rig, clip: Clip, fresh: Clip) -> Tracks:
    """The tracks of `fresh` that differ, over the clip's own frames."""
    moments = np.linspace(0, fresh.duration, len(clip.times))
    tracks = {bone: blend(fresh.times, track, moments) for bone, track in fresh.tracks.items()}
    return {bone: track for bone, track in tracks.items() if not near(track, clip.tracks.get(bone, IDENTITY), _SAME)}
