"""Applies the fixes that take a seated player out of the frame, or keep it in its holds."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from ....model import fixes
from ....model.errors import TiedUpError
from ....model.game.standards import LIMBS
from ....model.rig import Clip
from ....model.transforms import PIXEL, invert
from ....playback.pose.clip_fixes import calmed
from ....validation.fit.on_the_frame import Sitting, sittings
from ...data.assets import SceneAsset
from ...read.armature import world_at_rest
from ...read.asset import read_asset
from ...read.space import world_of_export
from .pose_fixes import Change, change_clips, move_seat

_SHARES = (0.7, 0.5, 0.3, 0.15, 0)
"""How much of a movement is kept, best first."""


def _sitting(asset: SceneAsset, rig: str) -> Sitting:
    furniture = read_asset(asset)
    found = next((each for each in sittings(furniture) if each.rig.source == rig and each.loops), None)
    if found is None:
        raise TiedUpError(f"{rig} has changed. Validate again.")
    return found


def shift_seat(asset: SceneAsset, rig: str, pixels: ArrayLike) -> None:
    """Move a seat by an offset (3,) in the furniture's space."""
    seat = asset.rig_named(rig)
    move_seat(asset, seat, (invert(world_at_rest(seat)) @ world_of_export(asset))[:3, :3] @ np.multiply(pixels, PIXEL))


def free_seat(asset: SceneAsset, rig: str) -> None:
    offset = _sitting(asset, rig).seated().way_out()
    if offset is None:
        raise TiedUpError(
            f"No move of {rig} takes its player out of the frame and leaves it carried and held, so nothing was "
            "changed. Change the pose or the frame."
        )
    shift_seat(asset, rig, offset)


def calm_limbs(asset: SceneAsset, fix: fixes.CalmLimbs) -> None:
    sitting = _sitting(asset, fix.rig)
    clips = [clip for clip in sitting.loops if clip.source in fix.clips]
    changes = {clip.source: _least_calming(sitting, clip, fix.limbs) for clip in clips}
    change_clips(asset, asset.rig_named(fix.rig), changes)


def _least_calming(sitting: Sitting, clip: Clip, limbs: Collection[str]) -> Change:
    """The change that keeps most of a clip's movement and draws no finding.

    The body may be what carries a limb off, and the other held limbs may be keyed to make up for the body."""
    idle = sitting.loops[0]
    for share in _SHARES:
        for chosen in (limbs, {*limbs, "body"}, LIMBS):
            change = partial(calmed, idle=idle, limbs=chosen, share=share)
            tried = replace(clip, tracks={**clip.tracks, **change(sitting.rig, clip)})
            clips = (tried,) if clip is idle else (idle, tried)
            frames = replace(sitting.frames, clips=clips)
            if not any(replace(sitting, frames=frames, loops=clips).problems()):
                return change
    raise TiedUpError(f"Holding those limbs still does not cure {clip.name}, so nothing was changed.")
