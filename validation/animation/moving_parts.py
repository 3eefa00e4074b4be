"""Rules about the doors, lids and clasps of furniture."""

from collections.abc import Iterator

import numpy as np

from ...model import fixes
from ...model.asset import Asset
from ...model.game.clip_names import IDLE, OCCUPIED, SHAKE
from ...model.kinds import WITH_SEATS
from ...model.names import listed
from ...model.problems import ClipKeys, Moment, Problem
from ...model.rig import Clip, Rig
from ...model.transforms import IDENTITY, PIXEL, Array, apply
from ..framework import WARNING, rule
from ..model.meshes import BROKEN_MESH
from ..model.rigs import BROKEN_RIG

_LEAST_OPENING = 1
"""Pixels."""
_AJAR = 1 / 3
"""The share of its way to Idle that a part may move and only be rattling."""


@rule(
    "furniture.opens",
    WARNING,
    "A part that is shut in `Occupied` stands open while a player struggles",
    kinds=WITH_SEATS,
    buttons="SF",
    unless=(*BROKEN_RIG, *BROKEN_MESH, "clip.name", "clip.missing-bone", "clip.rotation-mode"),
)
def parts_stay_shut(asset: Asset) -> Iterator[Problem]:
    rig = asset.game_rig
    idles, shut, shakes = ([clip for clip in rig.clips if clip.parsed.base == name] for name in (IDLE, OCCUPIED, SHAKE))
    if not (idles and shut):
        return
    found: list[tuple[float, int, str, Clip]] = []
    for bone in dict.fromkeys([*idles[0].moved, *shut[0].moved]):
        corners = _corners(asset, rig, bone)
        opening = _gaps(corners, bone, idles[0], shut[0])[0]
        for clip in (shakes or idles[:1]) if opening > _LEAST_OPENING else ():
            gaps = _gaps(corners, bone, clip, shut[0])
            if (is_open := gaps > max(_LEAST_OPENING, _AJAR * opening)).mean() >= 0.5:
                found.append((gaps[is_open][0], clip.frame_at(clip.times[is_open.argmax()]), bone, clip))
    if not found:
        return
    pixels, frame, _, clip = max(found, key=lambda entry: entry[0])
    bones = tuple(dict.fromkeys(bone for _, _, bone, _ in found))
    where = f"In {clip.name} at frame {frame}" if shakes else f"There is no {SHAKE}, so the game plays {IDLE}. There"
    yield Problem(
        f"{where}, {listed(bones)} {'are' if bones[1:] else 'is'} up to {pixels:.1f} px from where {OCCUPIED} has "
        f"{'them' if bones[1:] else 'it'}, so the furniture stands open while a player struggles.",
        hint=f"Key it in {SHAKE} as it is in {OCCUPIED}, or press Shake.",
        select=ClipKeys(rig.source, clip.source, bones),
        fix=fixes.KeepShut(rig.source, tuple(dict.fromkeys(own.source for *_, own in found if shakes)), bones),
        moment=Moment(rig.source, clip.source, frame),
    )


def _corners(asset: Asset, rig: Rig, bone: str) -> Array:
    """(corners, 3) in the bone's own space: the box round all that it moves. There are none if it moves nothing."""
    carried = [name for name in rig.skeleton.names if bone in (name, *rig.skeleton.ancestors(name))]
    chosen = asset.mesh.used & (asset.mesh.weights_on(carried).sum(1) > 0.5)
    if not chosen.any():
        return np.zeros((0, 3))
    points = apply(rig.skeleton.inverse_rest[bone], asset.mesh.positions[chosen])
    return np.stack(np.meshgrid(*zip(points.min(0), points.max(0), strict=True)), -1).reshape(-1, 3)


def _gaps(corners: Array, bone: str, clip: Clip, shut: Clip) -> Array:
    """(frames,) in pixels: how far the bone's own motion takes the corners from where they are when it is shut."""
    change = clip.tracks.get(bone, IDENTITY[None]) - shut.tracks.get(bone, IDENTITY[None])[0]
    moves = corners @ change[:, :3, :3].swapaxes(1, 2) + change[:, None, :3, 3]
    return np.linalg.norm(moves, axis=2).max(1, initial=0) / PIXEL
