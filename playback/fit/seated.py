"""How a seated player meets the frame: how deep it goes in, what carries it, and where it could move to."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...model.boxes import box_corners
from ...model.transforms import PIXEL, Array, apply, compose, invert, unit
from ...rigging.body import BOXES
from ...rigging.holds import Hold, find_holds
from .faces import Bounded, Faces
from .floor import heights

GIVE = 1.05
"""Pixels by which a player may be in the frame, as in a cushion, or off it. The twentieth allows for rounding."""

_LOW, _HIGH = np.array(list(BOXES.values())).swapaxes(0, 1) / PIXEL
_CENTRES, _HALVES = (_LOW + _HIGH) / 2, (_HIGH - _LOW) / 2
_BATCH = 20_000
"""Pairs of a box and a triangle that are worked on at once."""
_STEP = 0.25
_MOST_STEPS = 800
_FARTHEST_MOVE = 32
_CUFF = 3.5
"""Pixels from a limb's box within which a piece may be a cuff."""
_SIX_WAYS = np.concatenate([np.eye(3), -np.eye(3)])

BoxMoves = Mapping[str, Array]
"""For each of BOXES, (frames, 4, 4) in blocks: carries it to its place on the furniture."""


@dataclass(frozen=True, eq=False)
class Seated:
    """A player on a shut frame. Lengths are in pixels."""

    faces: Faces
    idle: Mapping[str, Array]
    """For each of BOXES, its matrix (4, 4) in the first frame of Idle."""

    @cached_property
    def _middles(self) -> Array:
        return np.array([apply(self.idle[bone], box.mean(0)) for bone, box in BOXES.items()]) / PIXEL

    @cached_property
    def holds(self) -> list[Hold]:
        drawn = self.faces.drawn[0]
        near = drawn.within(self._middles.min(0) - 12, self._middles.max(0) + 12)
        return find_holds(drawn.corners[near] * PIXEL, self.idle)

    @cached_property
    def _cuffs(self) -> Array:
        """The pieces that lie close round a held limb. A cuff is often a solid box, and looks no different."""
        found = [np.zeros(0, int)]
        for hold in self.holds:
            low, high = self.faces.piece_bounds
            limb = apply(self.idle[hold.bone], box_corners(*BOXES[hold.bone])) / PIXEL
            is_near = (limb.min(0) - 2 * _CUFF <= low.T) & (limb.max(0) + 2 * _CUFF >= high.T)
            rows = np.flatnonzero(is_near.all(1)[self.faces.pieces])
            local = apply(invert(self.idle[hold.bone]), self.faces.corners[rows] * PIXEL)
            middle = np.where(np.arange(3) == hold.axes[2], hold.point, BOXES[hold.bone].mean(0))
            reach = np.ptp(BOXES[hold.bone], axis=0) / 2 * (np.arange(3) != hold.axes[2]) + _CUFF * PIXEL
            strays = (np.abs(local - middle) > reach).any((1, 2))
            found.append(np.setdiff1d(self.faces.pieces[rows], self.faces.pieces[rows[strays]]))
        return np.concatenate(found)

    def shifted(self, offsets: Array) -> dict[str, Array]:
        """The Idle figure, with one frame for each offset (frames, 3)."""
        moves = compose(offsets * PIXEL)
        return {bone: moves @ matrix for bone, matrix in self.idle.items()}

    def depths(self, figure: BoxMoves, least: float = GIVE) -> Array:
        """(boxes, frames): how far the frame's faces reach into each box, where that is over `least`; else -inf."""
        drawn, rows = self.faces.drawn
        depths = face_depths(drawn, figure, least)
        if (depths > GIVE).any() and len(self._cuffs):
            return face_depths(Bounded(drawn.corners[~np.isin(self.faces.pieces[rows], self._cuffs)]), figure, least)
        return depths

    def enclosed(self, offset: Array | float = 0) -> Array:
        """(boxes,) True where the middle of a box is inside a solid piece of the frame, with the player moved."""
        middles, (low, high) = self._middles + offset, self.faces.bounds
        inside = ((middles > low.min(1)) & (middles < high.max(1))).all(1)
        if inside.any():
            count = int(inside.sum())
            hits = self.faces.hits(middles[inside].repeat(6, 0), np.tile(_SIX_WAYS, (count, 1)))

            def leave_all_ways(counted: Array) -> Array:
                return (np.bincount(hits.rays, hits.exits * counted, 6 * count).reshape(-1, 6) > 0).all(1)

            found = leave_all_ways(np.ones(len(hits.rows)))
            if found.any():
                is_cuff = np.isin(self.faces.pieces[hits.rows], self._cuffs)
                found = leave_all_ways(self.faces.is_opaque[hits.rows] & ~is_cuff)
            inside[inside] = found
        return inside

    @cached_property
    def height(self) -> float:
        """Of the player's lowest corner above the floor."""
        return float(heights({bone: matrix[None] for bone, matrix in self.idle.items()}).min()) / PIXEL

    def is_carried(self, figure: BoxMoves) -> bool:
        """Whether the player hangs in a hold, or touches the floor or the frame in some frame."""
        if heights(figure).min() / PIXEL <= GIVE:
            return True
        return bool(np.isfinite(face_depths(self.faces.drawn[0], figure, -GIVE)).any() or self.holds)

    def fall(self) -> float:
        """How far the player would fall, to the frame or the floor. What it only brushes does not stop it."""
        drops = np.append(np.arange(0, self.height, max(_STEP, self.height / _MOST_STEPS)), self.height)
        depths = face_depths(self.faces.drawn[0], self.shifted(np.outer(drops, (0, 0, -1))), -1e-3).max(0)
        stopped = np.flatnonzero(depths > GIVE)
        step = int(stopped[0]) if len(stopped) else len(drops) - 1
        while step and -np.inf < depths[step - 1] < depths[step] - _STEP / 4:
            step -= 1
        return float(drops[step])

    def way_out(self) -> Array | None:
        """(3,) the shortest move, up or sideways, that frees the player and leaves it carried and in its holds."""
        across = unit(self.idle["torso"][:3, 0] * (1, 1, 0) + (1e-6, 0, 0))
        forward = np.cross((0, 0, 1), across)
        ways = np.array([(0, 0, 1), forward, -forward, across, -across])
        offsets = (np.arange(_STEP, _FARTHEST_MOVE, _STEP)[:, None, None] * ways).reshape(-1, 3)
        for hold in self.holds:
            offsets = offsets[hold.escape(compose(offsets * PIXEL) @ self.idle[hold.bone]) <= _STEP * PIXEL]
        if not len(offsets):
            return None
        depths = self.depths(self.shifted(offsets), _STEP / 2).max(0)
        # A move that ends on the surface is worth a few pixels more than one that leaves the player a little in it.
        lengths = np.linalg.norm(offsets, axis=1) + 4 * (depths > 0)
        for number in np.argsort(lengths, kind="stable"):
            offset = offsets[number]
            is_clear = depths[number] <= GIVE and not self.enclosed(offset).any()
            if is_clear and self.is_carried(self.shifted(offset[None])):
                return offset
        return None


def face_depths(faces: Bounded, figure: BoxMoves, least: float) -> Array:
    """(boxes, frames): how far each box must shrink on every side to clear the faces, where that is over `least`.

    It is -inf elsewhere. With a negative `least`, a box that clears them gives minus the gap."""
    moves = np.array([figure[bone] for bone in BOXES])
    turns = moves[..., :3, :3]
    centres = np.einsum("bfij,bj->bfi", turns, _CENTRES) + moves[..., :3, 3] / PIXEL
    reach = np.einsum("bfij,bj->bfi", np.abs(turns), _HALVES - least)
    lows, highs = (centres - reach).min(1), (centres + reach).max(1)
    depths = np.full(moves.shape[:2], -np.inf)
    rows = faces.within(lows.min(0), highs.max(0))
    low, high = (ends.take(rows, 1) for ends in faces.bounds)
    is_near = ((low <= highs[..., None]) & (high >= lows[..., None])).all(1)
    for box in np.flatnonzero(is_near.any(1)):
        own = np.flatnonzero(is_near[box])
        middles, halves = (high[:, own] + low[:, own]) / 2, (high[:, own] - low[:, own]) / 2
        for start in range(0, moves.shape[1], step := max(_BATCH // len(own), 1)):
            centre, back = centres[box, start : start + step], turns[box, start : start + step].swapaxes(1, 2)
            # The bounds of each triangle against the box, along the world's axes and then along the box's.
            apart = middles - centre[..., None]
            meets = np.abs(apart) <= halves + reach[box, start : start + step, :, None]
            meets &= np.abs(back @ apart) <= np.abs(back) @ halves + (_HALVES[box] - least)[:, None]
            frames, near = np.nonzero(meets.all(1))
            if len(frames):
                local = (faces.corners[rows[own[near]]] - centre[frames, None]) @ turns[box, start + frames]
                np.maximum.at(depths[box], start + frames, _depths_in_box(local, _HALVES[box]))
    return np.where(depths > least, depths, -np.inf)


def _depths_in_box(corners: Array, half: Array) -> Array:
    """(triangles,) how far a box about the origin must shrink to clear each, by the 13 axes that can part the two."""
    columns = np.ascontiguousarray(corners.transpose(1, 2, 0))
    edges = columns[[1, 2, 0]] - columns
    axes = np.zeros((13, *columns.shape[1:]))
    axes[:3], axes[3] = np.eye(3)[..., None], np.cross(edges[0], edges[1], axis=0)
    for own in range(3):  # each edge crossed with one of the box's axes
        following, last = (own + 1) % 3, (own + 2) % 3
        axes[4 + own :: 3, following], axes[4 + own :: 3, last] = -edges[:, last], edges[:, following]
    along = np.einsum("akt,ckt->cat", axes, columns)
    sizes = np.abs(axes)
    overlaps = np.einsum("akt,k->at", sizes, half) - np.maximum(along.min(0), -along.max(0))
    return ((overlaps + 1e-6) / (sizes.sum(1) + 1e-9)).min(0)
