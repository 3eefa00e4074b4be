"""What a piece of furniture means for the motion of one of its players. Lengths are in pixels, in the seat's space."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ...model.mesh import Mesh
from ...model.transforms import IDENTITY, PIXEL, Array, apply, invert, unit
from ...rigging.body import BOXES, box_distances
from ...rigging.holds import Hold, find_holds
from ...rigging.sampling import areas_of, spread
from .bounds import (
    BONES,
    Bound,
    Poses,
    above,
    carried,
    corners,
    depths_of_fixed,
    in_pose,
    kept_near,
    pinned,
    points_on,
)

_SURROUNDINGS = 44
"""How far from the hips the frame is looked at."""
_SAMPLES_A_PIXEL, _MOST_SAMPLES = 1.6, 40_000
_REACH = {bone: 9 if bone == "head" else 8 if "Lower" in bone else 7 for bone in BOXES}
"""How far each box may go from its place in Idle. Only the frame within that reach need be measured."""
_MOST_SINKING, _MOST_SLIP, _MOST_LIFT = 0.5, 0.4, 0.25
_MOST_ROLL = 0.6
"""How far one ear may move against the other, in a hole that the head goes through face first."""
_TOUCHING = 1.0
_FACING_UP = 0.5
_MOST_CONTACTS = 200


@dataclass(frozen=True, eq=False)
class Seating:
    idle: Mapping[str, Array]
    placement: Array = field(default_factory=lambda: IDENTITY)
    """(4, 4) in blocks: where the classic seat stands in the furniture."""
    frame: Mesh = field(default_factory=Mesh)
    """The furniture as it stands round a player, with its moving parts shut."""

    @cached_property
    def up(self) -> Array:
        return unit(self.placement[2, :3])

    @cached_property
    def floor(self) -> float:
        """The furniture's floor, as a height along `up`."""
        return float(apply(invert(self.placement), np.zeros(3)) @ self.up) / PIXEL

    @cached_property
    def surface(self) -> tuple[Array, Array]:
        """Points (n, 3) all over the frame near the seat, and the way that it faces at each."""
        areas = areas_of(self._triangles).round(3)
        if not areas.any():
            return np.zeros((0, 3)), np.zeros((0, 3))
        samples = spread(areas, min(int(areas.sum() * _SAMPLES_A_PIXEL) + 1, _MOST_SAMPLES))
        own = self._triangles[samples.rows]
        return samples.points(own).round(3), unit(np.cross(own[:, 1] - own[:, 0], own[:, 2] - own[:, 0])).round(3)

    @cached_property
    def bounds(self) -> list[Bound]:
        """The player stays in every hold, out of the frame and the floor, and on what carries them."""
        ends, (points, boxes, _) = corners(), self._near
        places = carried(self._posed.moves, ends)[0, 0]
        held = points_on([hold.bone for hold in self.holds], [hold.point / PIXEL for hold in self.holds])
        ears = points_on("head", (4, 0, 28)) - points_on("head", (-4, 0, 28))
        is_face_first = any(hold.bone == "head" and hold.axes[2] == 1 for hold in self.holds)
        return [
            kept_near(self._posed, ends, np.repeat([_REACH[bone] for bone in BOXES], 8)),
            pinned(self._posed, held, _MOST_SLIP),
            Bound(depths_of_fixed, (points, boxes), self._depths.clip(0), _MOST_SINKING),
            above(min(self.floor, (places @ self.up).min()), ends, self.up),
            self._resting(),
            *[pinned(self._posed, ears, _MOST_ROLL)] * is_face_first,
        ]

    def _resting(self) -> Bound:
        """The gap to the floor, or to the faces that are just beneath the player in Idle, grows no wider."""
        points, boxes, is_level = self._near
        rows = np.flatnonzero(is_level & (self._depths > -_TOUCHING))
        rows = rows[np.argsort(-self._depths[rows].round(3), kind="stable")[:_MOST_CONTACTS]]
        beneath, ends = (points[rows], boxes[rows]), corners()

        def gap(poses: Poses) -> Array:
            heights = carried(poses.moves, ends) @ self.up - self.floor
            return np.concatenate([heights, -depths_of_fixed(poses, *beneath)], -1).min(-1, keepdims=True)

        return Bound(gap, (), in_pose(self._posed, gap).clip(0), _MOST_LIFT)

    @cached_property
    def _posed(self) -> Poses:
        return Poses(self.idle)

    @cached_property
    def _triangles(self) -> Array:
        """(n, 3, 3), sorted by place, so that the points on them do not depend on the order of the objects."""
        own = (apply(invert(self.placement), self.frame.positions) / PIXEL)[self.frame.triangles]
        hips = apply(self._posed.moves[0, 0, BONES.index("torso")], (0, 0, 12))
        is_near = (own.min(1) < hips + _SURROUNDINGS) & (own.max(1) > hips - _SURROUNDINGS)
        own = own[is_near.all(1) & np.isfinite(own).all((1, 2))]
        return own[np.lexsort(own.sum(1).round(2).T)]

    @cached_property
    def holds(self) -> list[Hold]:
        """Each wrist, ankle, neck or waist that the frame goes round."""
        figure = {bone: self._posed.moves[0, 0, BONES.index(bone)].copy() for bone in BOXES}
        for move in figure.values():
            move[:3, 3] *= PIXEL
        return find_holds(self._triangles * PIXEL, figure)

    @cached_property
    def _near(self) -> tuple[Array, Array, Array]:
        """Each pair of a point of the frame and a box that can reach it, and whether the frame faces up there."""
        places, normals = self.surface
        rows: list[Array] = []
        bones: list[str] = []
        for bone, box in BOXES.items():
            move, back = (own[0, 0, BONES.index(bone)] for own in (self._posed.moves, self._posed.inverses))
            distances = box_distances(apply(back, places) * PIXEL, [bone])[:, 0] / PIXEL
            ahead = np.einsum("ij,ij->i", apply(move, box.mean(0) / PIXEL) - places, normals)
            found = np.flatnonzero((distances.round(3) < _REACH[bone]) & (ahead.round(3) > -_REACH[bone] / 2))
            rows, bones = [*rows, found], bones + [bone] * len(found)
        chosen = np.concatenate(rows)
        boxes = np.array([BONES.index(bone) for bone in bones], int)
        return points_on(bones, places[chosen]), boxes, normals[chosen] @ self.up > _FACING_UP

    @cached_property
    def _depths(self) -> Array:
        return in_pose(self._posed, depths_of_fixed, *self._near[:2])
