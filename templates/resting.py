"""Rest On: places and poses players on a level top. Lengths are in pixels.

Each posture offers poses, the most natural first, and the first that the frame and the floor leave room for is taken.
No pose moves `body`, which the classic game may not play. The seat is moved instead."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum
from itertools import product

import numpy as np

from ..model.boxes import box_corners
from ..model.options import Option
from ..model.transforms import PIXEL, Array, apply, compose, invert
from ..parts.contact import travel
from ..parts.figure import Figure
from ..parts.tops import Top
from ..parts.triangles import ray_distances
from ..rigging.body import BOXES
from .motion.limbs import Changes, limb, sides, turned

_SHOULDERS = 16
_KNEES = 4
"""From the hips to the back of a hanging shin."""
_DEEPEST_SEAT = 10.1
"""On a deeper one, a player whose back is at the backrest has their legs out."""
_SPREAD = 20
"""Degrees for each leg that lies out, so that stocks get a hole for each ankle."""
_SINK = 0.25
_DROP = 1.5
"""How far above the top a pose is tried from."""
_BACK = np.array([0.0, -1, 0])
_THIGHS = ("rightUpperLeg", "leftUpperLeg")

Trial = tuple[Changes, float]
"""A pose, and how far forward of the top's middle the seat stands."""


def sitting(knees: float = 90, recline: float = 0, hands_in: float = 16, spread: float = 0) -> Changes:
    """With level thighs, each turned outward by `spread` degrees, and the hands on them."""
    arms = limb("Arm", (12, 0, hands_in), 42, -recline)
    return turned("body", (recline, 0, 0)) | sides(limb("Leg", (90, 0, -spread), knees, -recline) | arms)


def lying(incline: float = 10) -> Changes:
    """On the back, feet forward. The head is deeper than the chest, so the trunk is inclined even with no pillow."""
    return turned("body", (90 - incline, 0, 0)) | sides(limb("Leg", (incline, 0, 0)) | limb("Arm", (0, 0, 0), incline))


def standing() -> Changes:
    return turned("body") | sides(limb("Leg") | limb("Arm", (4, -2, 0), 14))


def kneeling(lean: float = 8) -> Changes:
    """Back toward the heels, with the hands on the thighs."""
    legs = limb("Leg", (34, -3, 0), 124, lean)
    return turned("body", (-lean, 0, 0)) | sides(legs | limb("Arm", (14, 0, 14), 22, lean))


@dataclass(frozen=True, eq=False)
class _Place:
    """One player's share of a top. Its middle is the origin, and the player faces +Y."""

    frame: Array
    depth: float
    floor: float

    def rear(self, heights: tuple[float, ...], way: int = 1, within: float = 3) -> tuple[float, float]:
        """The y of whatever stands behind the player at some heights, and the share of them at which anything does.

        With a `way` of -1, the same for a player who faces the other way. It is `within` some pixels of the edge."""
        starts = np.array([(x, way * self.depth / 2, z) for z in heights for x in (-2.9, -1.1, 0.1, 1.3, 3.1)])
        near = self.frame[(self.frame.min(1) < (4, np.inf, max(heights))).all(1) & (self.frame.max(1)[:, 0] > -4)]
        spots = self.depth / 2 - ray_distances(near, starts, way * _BACK).min(1, initial=np.inf)
        is_behind = ((spots > -self.depth / 2 - within) & (spots < 0.25 * self.depth)).reshape(len(heights), -1)
        return float(spots[is_behind.ravel()].max(initial=-np.inf)), float(is_behind.any(1).mean())

    def settled(self, trial: Trial, carried: tuple[str, ...]) -> tuple[float, Figure]:
        """Lower the figure until it touches the frame.

        Also returns the gap left between its `carried` bones and the top."""
        pose, ahead = trial
        above = Figure(pose, compose(np.array([0, ahead, _DROP - _corners(pose, carried)[:, 2].min()]) * PIXEL))
        drop = travel(above, self.frame, (0, 0, -1), min(2 * _DROP, above.lowest - self.floor))
        gap = max(_DROP - drop, 0) if drop < 2 * _DROP else _DROP  # as bad as being blocked: nothing carries it
        return gap, Figure(pose, compose((0, 0, -drop * PIXEL)) @ above.placement)


def _corners(pose: Changes, bones: tuple[str, ...] = tuple(BOXES)) -> Array:
    figure = Figure(pose)
    return np.concatenate([apply(figure.move(bone), box_corners(*BOXES[bone] / PIXEL)) for bone in bones])


def _sit(place: _Place) -> Iterator[Trial]:
    front, (back, _) = place.depth / 2, place.rear((5.1, 8.1, 11.1))
    has_back, hands = np.isfinite(back), (16, 40)
    hips = max(front - _KNEES, back + 2, -1)
    if (not has_back or front - back < _DEEPEST_SEAT) and place.floor < -1.5:
        # The edge may be further forward than the top shows, if it is rounded or has a rail below it.
        for knees, ahead in product((90, 60, 30), hips + np.array([0, 0.75, 1.25, 2])):
            lean = int(min(np.degrees(np.arctan2(ahead - 2 - back, 11)), 18)) if has_back else 0
            for recline, inward in product((*range(lean, 0, -3), 0), hands):
                yield sitting(knees, recline, inward), ahead
    start = back + 2 if has_back else max(-4, 2 - front)
    for ahead, spread, inward in product((0, 0.5, 1, 2, 4, 6, 8, 10, 12), (_SPREAD, 0), hands):
        yield sitting(0, 0, inward, spread), start + ahead


def _lie(place: _Place) -> Iterator[Trial]:
    for shift, incline in product((0, -1, 1, -2.5, 2.5, -4.5, 4.5, -7, 7), range(10, 32, 3)):
        ends = _corners(pose := lying(incline))[:, 1]
        yield pose, shift - (ends.min() + ends.max()) / 2


def _upright(pose: Changes) -> Callable[[_Place], Iterator[Trial]]:
    """With the back to a post or a wall, if one stands behind and none in front, and otherwise in the middle."""

    def trials(place: _Place) -> Iterator[Trial]:
        heights = (10.1, 16.1, 22.1)
        back, is_caged = place.rear(heights)[0], place.rear(heights, -1)[1] > 0
        for step in range(2, 9) if np.isfinite(back) and not is_caged else ():
            yield pose, back + step
        for step in range(int(place.depth / 2) + 1):
            yield pose, step

    return trials


@dataclass(frozen=True, eq=False)
class Way(Option):
    trials: Callable[[_Place], Iterator[Trial]]
    carried: tuple[str, ...] = tuple(BOXES)
    """The bones that lie on the top."""
    heights: tuple[float, float] = (-np.inf, np.inf)
    """The usual heights of a top for this posture."""


class Posture(Enum):
    SIT = Way("Sit", "With the shins over the edge, or the legs out on a deep or low top", _sit, _THIGHS, (3.5, 16))
    LIE = Way("Lie", "On the back, along the long side", _lie, _THIGHS)
    STAND = Way("Stand", "In the middle, or against a post", _upright(standing()))
    KNEEL = Way("Kneel", "Back on the heels", _upright(kneeling()))


def facing(top: Top, frame: Array, posture: Posture, heading: Array) -> Top:
    """The top with its y the way that players face on it. `heading` (3,) decides where nothing else does."""

    def score(own: Top) -> float:
        place, (width, depth) = _place(own.matrix, own, frame), own.size
        if posture is Posture.LIE:  # the head goes to the end that has more on it or beyond it
            heights, within, shape = (0.6, 1.6, 3.1, 6.1, 9.1), 16, 40 * np.sign(depth - width)
        else:
            heights, within, shape = (2.1, 5.1, 8.1, 11.1, 14.1), 3, 1.2 * (width > 1.3 * depth)
        backing = place.rear(heights, 1, within)[1] - place.rear(heights, -1, within)[1]
        return float(8 * backing + shape + 0.5 * heading @ own.matrix[:3, 1])

    return max(top.turns(), key=lambda own: round(score(own), 4))


def room_on(top: Top) -> int:
    """How many players fit side by side. The arms of the outer ones may hang over."""
    return max(int(top.size[0] / _SHOULDERS + 0.5), 1)


def rested(top: Top, frame: Array, posture: Posture, count: int) -> list[Figure] | None:
    """Players who are spread along a top, from its left. None if the frame leaves one of them no room.

    `frame` has the triangles (n, 3, 3) of all that they must keep out of, the top's own among them."""
    figures, pitch = [], max(top.size[0] / count, _SHOULDERS)
    for number in range(count):
        matrix = top.matrix @ compose(((number - (count - 1) / 2) * pitch, 0, 0))
        place, tried = _place(matrix, top, frame), []
        for trial in posture.value.trials(place):
            tried.append(place.settled(trial, posture.value.carried))
            if tried[-1][0] <= _SINK:
                break
        gap, figure = min(tried, key=lambda own: round(own[0], 1))
        if gap >= _DROP:
            return None
        matrix[:3, 3] = matrix[:3, 3] * PIXEL
        figures.append(Figure(figure.pose, (matrix @ figure.placement).round(7) + 0.0))
    return figures


def _place(matrix: Array, top: Top, frame: Array) -> _Place:
    local = apply(invert(matrix), frame)
    is_near = (local.min(1)[:, 0] < _SHOULDERS) & (local.max(1)[:, [0, 2]] > (-_SHOULDERS, -2 * _KNEES)).all(1)
    return _Place(local[is_near], float(top.size[1]), min(-top.height, 0))
