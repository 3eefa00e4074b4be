"""Which limbs of a clip follow a new Idle, and when."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ...model.game.clip_names import GAITS, ITEM_CLIPS, SEAT_CLIPS
from ...model.rig import Clip, Rig
from ...model.transforms import IDENTITY, blend, near
from .clip_fixes import Tracks, rebased
from .reach import limb_points

_PASSING = 1
"""Pixels. A swinging limb that comes this near to its place in Idle is swinging about that place already."""


def carried_over(rig: Rig, clip: Clip, idle: Clip, owned: Collection[str]) -> Tracks:
    """New tracks for the bones that must change. `owned` are the limbs that a clip with no scope may move."""
    limbs = _limbs(rig, clip, idle, owned)
    if clip.parsed.context == "Enter":
        return {bone: track[::-1] for bone, track in _faded(rig, _backwards(clip), idle, limbs).items()}
    return (_faded if clip.parsed.context == "Exit" else rebased)(rig, clip, idle, limbs)


def _limbs(rig: Rig, clip: Clip, idle: Clip, owned: Collection[str]) -> list[str]:
    """The legs and the body are free to sit, kneel, sneak and walk, and a crawl needs every limb."""
    context, held = clip.parsed.context, rig.standard.limbs(idle.tracks)
    if clip.parsed.scope != idle.parsed.scope:  # the clip would play keys that the game ignores in Idle
        held = [limb for limb in held if limb in owned]
    if context in SEAT_CLIPS:
        return held
    if context not in ITEM_CLIPS or context == "Crawl":
        return []
    limbs = [limb for limb in held if limb != "body" and not limb.endswith("Leg")]
    return [limb for limb in limbs if not (context in GAITS and _swings_about_idle(rig, clip, idle, limb))]


def _swings_about_idle(rig: Rig, clip: Clip, idle: Clip, limb: str) -> bool:
    player = replace(rig, clips=(clip, idle)).as_player
    points, held = (limb_points(player, own, [limb])[limb] for own in player.clips)
    return not near(points, points[0]) and np.linalg.norm(points - held[0], axis=-1).max(1).min() < _PASSING


def _backwards(clip: Clip) -> Clip:
    return replace(clip, tracks={bone: track[::-1] for bone, track in clip.tracks.items()})


def _faded(rig: Rig, clip: Clip, idle: Clip, limbs: Collection[str]) -> Tracks:
    """The clip starts from `idle`, and ends as it did."""
    shares, tracks = np.linspace(0, 1, len(clip.times)), {}
    for bone, track in rebased(rig, clip, idle, limbs).items():
        pairs = np.stack(np.broadcast_arrays(track, clip.tracks.get(bone, IDENTITY)), 1)
        tracks[bone] = np.array([blend(np.arange(2), pair, share) for pair, share in zip(pairs, shares, strict=True)])
    return tracks
