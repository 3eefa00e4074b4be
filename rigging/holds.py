"""Finds the wrists, ankles, neck and waist that a frame goes round, from its faces alone.

The frame is sliced across each limb, and rays go out from the limb's middle in every slice. So a part, a modelled ring
and a hole in a board are all found alike."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from ..model.asset import Asset
from ..model.boxes import box_distance
from ..model.game.clip_names import IDLE, OCCUPIED
from ..model.mesh import Mesh
from ..model.names import opposite
from ..model.rig import Clip, Rig
from ..model.transforms import PIXEL, Array, apply, compose, invert, on_circle
from .body import BOXES
from .posing import frame_of, posed

MOST_PLAY = 3 * PIXEL
"""The widest gap between a limb and a frame that still holds it."""
_NECK_PLAY = 4.5 * PIXEL
"""The head is farthest from the feet, so a hole that suits a player at 15/16 size too is wider."""
_STEP = PIXEL / 4
_SLANT = 6
"""Slices to either side that count as one, since a limb may pass through a board at an angle."""
_RAYS = 16
_WAYS = on_circle(np.arange(_RAYS) * 360 / _RAYS)
_LEAST_RAYS = 14
"""A clasp may have a gap, if it is too narrow for the limb."""
_MOST_REACH = 12 * PIXEL
"""From a limb's middle to the far side of a hold that it shares with its neighbour."""
_NEXT = [1, 2, 0]


class Place(StrEnum):
    WRIST = "wrist"
    ANKLE = "ankle"
    NECK = "neck"
    WAIST = "waist"


class _Zone(NamedTuple):
    """Where to look on the resting figure: from `start` to `stop` pixels along the last of the axes."""

    bone: str
    place: Place
    start: float
    stop: float
    axes: tuple[int, int, int] = (0, 1, 2)
    slant: int = _SLANT


_ZONES = (
    _Zone("rightLowerArm", Place.WRIST, 12, 18),
    _Zone("leftLowerArm", Place.WRIST, 12, 18),
    _Zone("rightLowerLeg", Place.ANKLE, 0.5, 6),
    _Zone("leftLowerLeg", Place.ANKLE, 0.5, 6),
    _Zone("head", Place.NECK, 21, 29, slant=14),  # a bowed head is far from square to its board
    _Zone("head", Place.NECK, -5, 3, (0, 2, 1)),  # a player who looks ahead goes through a pillory face first
    _Zone("torso", Place.WAIST, 13, 18),  # any lower, and a cushion that gives a little would be a hold
)


@dataclass(frozen=True, eq=False)
class Hold:
    """One place where a frame goes round a seated player. Lengths are in blocks."""

    place: Place
    bone: str
    """The classic bone that is held."""
    point: Array
    """(3,) on the resting standard figure: the middle of the limb, where the frame goes round it."""
    centre: Array
    """(3,): where that point is in the furniture's space, in Idle."""
    axes: tuple[int, int, int]
    """The resting figure's two axes that lie across the hold, and then the one that passes through it."""
    play: Array
    """(2, 2): how far the limb can go down each of those two axes, and how far up each."""

    @property
    def label(self) -> str:
        """For a message, as in "left wrist"."""
        side = next((side for side in ("left", "right") if self.bone.startswith(side)), "")
        return f"{side} {self.place}".strip()

    def drift(self, moves: Array) -> Array:
        """How far the held point is from the hold's centre, when its bone's box is moved by `moves` (..., 4, 4)."""
        return np.linalg.norm(moves[..., :3, :3] @ self.point + moves[..., :3, 3] - self.centre, axis=-1)

    def escape(self, moves: Array) -> Array:
        """How far the limb is past the hold's side, or drawn out of it lengthwise. It is 0 within the play."""
        back = invert(moves)
        shift = (self.point - back[..., :3, :3] @ self.centre - back[..., :3, 3])[..., self.axes]
        sideways = np.maximum(-shift[..., :2] - self.play[0], shift[..., :2] - self.play[1]).max(-1)
        behind, ahead = np.maximum((BOXES[self.bone] - self.point)[:, self.axes[2]] * (-1, 1), PIXEL)
        lengthwise = np.maximum(shift[..., 2] - behind, -shift[..., 2] - ahead)
        return np.maximum(np.maximum(sideways, lengthwise), 0)


def first_clip(rig: Rig, name: str) -> Clip | None:
    """The clip of this name, or else its first variant."""
    return rig.clip(name) or next((clip for clip in rig.clips if clip.parsed.base == name), None)


def shut_frame(furniture: Asset) -> Mesh:
    """The furniture's mesh as it stands round a player: in Occupied, or else in Idle."""
    rig = furniture.rig
    clip = first_clip(rig, OCCUPIED) or first_clip(rig, IDLE)
    return posed(furniture.mesh, rig.skeleton, frame_of(clip)) if clip and clip.moved else furniture.mesh


def find_holds(corners: Array, figure: Mapping[str, Array]) -> list[Hold]:
    """The holds among triangles (triangles, 3, 3). `figure` has the matrix (4, 4) of each classic bone's box."""
    a, b, c = corners.swapaxes(0, 1)
    low, high = np.minimum(np.minimum(a, b), c).T, np.maximum(np.maximum(a, b), c).T
    holds: dict[str, Hold] = {}
    for zone in (zone for zone in _ZONES if zone.bone in figure and zone.bone not in holds):
        if zone.place is Place.NECK and not _leads_to_trunk(zone, figure):
            continue
        middle = apply(figure[zone.bone], BOXES[zone.bone].mean(0))[:, None]
        near = corners[((low < middle + _MOST_REACH) & (high > middle - _MOST_REACH)).all(0)]
        if len(near) and (hold := _hold_in(zone, near, figure)):
            holds[zone.bone] = hold
    return list(holds.values())


def _leads_to_trunk(zone: _Zone, figure: Mapping[str, Array]) -> bool:
    """Whether the trunk lies along the way through the hold. It does not for a head that is sunk in a pillow."""
    return "torso" not in figure or abs(figure[zone.bone][:3, zone.axes[2]] @ figure["torso"][:3, 2]) > 0.3


def _hold_in(zone: _Zone, corners: Array, figure: Mapping[str, Array]) -> Hold | None:
    bone, (low, high) = zone.bone, BOXES[zone.bone][:, zone.axes[:2]]
    to_figure = np.eye(4)[:, [*zone.axes, 3]] @ compose((*(low + high) / 2, 0))
    placed = figure[bone] @ to_figure
    levels = np.arange(zone.start * PIXEL + _STEP / 2, zone.stop * PIXEL, _STEP)
    local = apply(invert(placed), corners.reshape(-1, 3)).reshape(-1, 3, 3)
    a, b, c = local[..., 2].T
    local = local[(np.maximum(np.maximum(a, b), c) > levels[0]) & (np.minimum(np.minimum(a, b), c) <= levels[-1])]
    if not all(local[..., axis].min(initial=0) < 0 < local[..., axis].max(initial=0) for axis in (0, 1)):
        return None
    reach = _first_hits(local, levels)
    if (reach < _MOST_REACH).any(0).sum() < _LEAST_RAYS:
        return None
    hits = np.dstack([np.minimum(reach, 1)[..., None] * _WAYS, np.broadcast_to(levels[:, None], reach.shape)])
    gaps = (np.abs(hits[..., :2]) - (high - low) / 2).max(2)
    play = _NECK_PLAY if zone.place is Place.NECK else MOST_PLAY
    is_close = gaps <= play
    for other in _neighbours(bone, figure):
        beside = apply(invert(figure[other]) @ placed, hits)
        is_close |= (reach < _MOST_REACH) & (
            box_distance(beside, BOXES[other][0], BOXES[other][1], sharp=True) <= MOST_PLAY
        )
    # Of the runs of slices that close the ring, the one with the most hits is the hold.
    windows = np.abs(np.arange(len(levels))[:, None] - np.arange(len(levels))) <= zone.slant
    counts = windows.astype(float) @ is_close
    scores = np.where((counts > 0).sum(1) >= _LEAST_RAYS, (counts > 0).sum(1) * is_close.size + counts.sum(1), 0)
    if not scores.any():
        return None
    is_close &= windows[scores.argmax()][:, None]
    point = apply(to_figure, (0, 0, np.median(hits[is_close][:, 2])))
    sides = np.where(is_close, gaps, np.inf).min(0)[:: _RAYS // 4].reshape(2, 2)[::-1]
    return Hold(zone.place, bone, point, apply(figure[bone], point), zone.axes, sides.clip(0, play))


def _neighbours(bone: str, figure: Mapping[str, Array]) -> list[str]:
    """The limbs that may share a hold with this one: the other wrist or ankle, or the arms beside the waist."""
    others = ["leftLowerArm", "rightLowerArm"] if bone == "torso" else [opposite(bone)]
    return [other for other in others if other != bone and other in figure]


def _first_hits(corners: Array, levels: Array) -> Array:
    """(levels, rays): how far level rays from the Z axis go to meet a triangle. Infinite for a miss."""
    above = corners[..., 2].T[..., None] > levels
    rows, slices = np.nonzero(above.any(0) & ~above.all(0))
    # Just two edges of a triangle cross a level.
    is_above = above[:, rows, slices].T
    cut, edges = np.nonzero(is_above != is_above[:, _NEXT])
    first, second = corners[rows[cut], edges], corners[rows[cut], (edges + 1) % 3]
    shares = (levels[slices[cut]] - first[:, 2]) / (second[:, 2] - first[:, 2])
    ends = (first + shares[:, None] * (second - first))[:, :2]
    aside = ends @ np.stack([-_WAYS[:, 1], _WAYS[:, 0]]) + 1e-9  # so that a ray through a corner meets one side of it
    lines, rays = np.nonzero((aside[::2] > 0) != (aside[1::2] > 0))
    start, stop = aside[2 * lines, rays], aside[2 * lines + 1, rays]
    met = ends[2 * lines] + (start / (start - stop))[:, None] * (ends[2 * lines + 1] - ends[2 * lines])
    distances = np.einsum("ij,ij->i", met, _WAYS[rays])
    reach = np.full((len(levels), _RAYS), np.inf)
    np.minimum.at(reach, (slices[lines], rays), np.where(distances > 0, distances, np.inf))
    return reach
