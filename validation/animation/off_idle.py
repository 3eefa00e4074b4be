"""The check behind `clip.off-idle`: clips that were made for another Idle than the present one."""

from collections.abc import Iterator

import numpy as np

from ...model import fixes
from ...model.asset import Asset
from ...model.game.clip_names import IDLE, ITEM_CLIPS
from ...model.game.regions import limbs_of
from ...model.names import listed
from ...model.problems import Problem
from ...model.remembered import once_for_each
from ...model.rig import Clip
from ...playback.pose.reach import limb_points
from .frames import Frames, player_frames

_FAR = 3
"""Pixels that a limb stays away from its place in Idle, through the whole clip."""


def _should_match(clip: Clip, limb: str) -> bool:
    """Whether a limb must stay near Idle in a clip.

    Legs may sit, kneel, sneak and walk, and a crawl needs every limb."""
    context = clip.parsed.context
    if not clip.tracks or context not in ITEM_CLIPS or context in (IDLE, "Crawl"):
        return False
    return context == "Struggle" or not limb.endswith("Leg")


@once_for_each
def _gaps(frames: Frames, limbs: tuple[str, ...], idles: tuple[int, ...]) -> dict[str, list[float]]:
    """For each limb and clip: the nearest that the limb comes to where it starts in one of the clips `idles`."""
    starts, nearest = np.searchsorted(frames.owners, np.arange(len(frames.clips))), {}
    for limb, points in limb_points(frames.rig, frames.joined, list(limbs)).items():
        gaps = np.linalg.norm(points[:, None] - points[starts.take(idles)], axis=-1).max(2).min(1)
        nearest[limb] = np.minimum.reduceat(gaps, starts).tolist()
    return nearest


def clips_start_from_idle(item: Asset) -> Iterator[Problem]:
    for frames in player_frames(item):
        rig, clips = frames.rig, frames.clips
        idles = [number for number, clip in enumerate(clips) if clip.parsed.context == IDLE]
        held = rig.standard.limbs(bone for number in idles for bone in clips[number].tracks)
        limbs = [limb for limb in held if limb in limbs_of(item.regions) and limb != "body"]
        if not any(_should_match(clip, limb) for clip in clips for limb in limbs):
            continue
        far: dict[Clip, dict[str, float]] = {}
        for limb, gaps in _gaps(frames, tuple(limbs), tuple(idles)).items():
            for clip, gap in zip(clips, gaps, strict=True):
                if gap > _FAR and _should_match(clip, limb):
                    far.setdefault(clip, {})[limb] = gap
        if far:
            worst = max(far, key=lambda clip: round(max(far[clip].values()), 3))
            others = listed(clip.name for clip in far if clip is not worst)
            yield Problem(
                f"{worst.name} holds {listed(far[worst])} at least {min(far[worst].values()):.1f} px from the pose of "
                "Idle in every frame, so the player jumps to another pose as it starts."
                + (others and f" The same goes for {others}."),
                hint="If Idle has changed since, press Carry Over.",
                fix=fixes.RebaseClips(rig.source, tuple(clip.source for clip in far)),
            )
