"""A seat's Enter and Exit: the way between standing nearby and its pose. Lengths are in pixels."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from ...model.boxes import box_distance
from ...model.game.standards import CLASSIC
from ...model.rig import Clip
from ...model.transforms import IDENTITY, PIXEL, Array, axis_angle, blend, compose, cross, invert, placing, unit
from ...rigging.body import BOXES
from ...rigging.holds import Place
from .bounds import BONES, LEVEL, Poses, carried, corners
from .keys import keyed, poses_of
from .limbs import MOST_BEND, SIDES, Changes, bend_of, in_figure_axes, in_own_space, limb, sides, turned_further
from .seating import Seating

TRANSITION = "Generate for Furniture"
"""The `source` of these clips."""

_FRAMES = (0, 3, 6, 9, 12, 15, 18, 20)
_STANDING = sides(limb("Arm", (0, -2, 0), 6) | limb("Leg"))
_THIGHS = [f"{side}UpperLeg" for side in SIDES]
_DISTANCES = (9, 12, 6, 16, 4.5)
"""From the hips of the pose to where the player may stand, best first."""
_BEARINGS = (0, 180, 90, -90)
"""Degrees to the left of straight ahead, best first."""
_STOOPING = (1, 0.5, 0)
"""Shares of the usual stoop, best first. In a narrow cage, the head would go through the bars."""
_TURN = 50
"""Degrees that the player turns on the way. Near 90, the game's angles would jump."""
_FOLDING = (0, 0.3, 0.8, 1, 1, 0.9, 0.2, 0)
"""For each frame, how far the elbow of a held wrist is folded, so that the hand goes in last and from behind."""
_FOLDED = 110
_FOOTING = 3.5
_MOST_POINTS = 1500
_LATER = 0.6
"""What counts against a way for each that is preferred to it."""
_HARMLESS = 0.5
"""How deep the frame may be in the player without counting."""


@dataclass(frozen=True)
class _Timing:
    """For each of the frames. The first six are shares of the way from standing to the pose, and the rest degrees."""

    travel: tuple[float, ...]
    level: tuple[float, ...]
    turn: tuple[float, ...]
    trunk: tuple[float, ...]
    legs: tuple[float, ...]
    arms: tuple[float, ...]
    stoop: tuple[float, ...]
    stride: tuple[float, ...] = (0,) * 8
    """The right thigh's swing along the way, and the left one's against it."""
    lift: tuple[float, ...] = (0,) * 8
    """The right knee is raised or, if negative, the left."""
    tuck: tuple[float, ...] = (0,) * 8
    """Both knees are bent."""
    ahead: tuple[float, ...] = (0,) * 8
    """Pixels by which the hips are in front of the straight way."""


_STEPPING = _Timing(
    travel=(0, 0.08, 0.4, 0.66, 0.92, 1, 1, 1),
    level=(0, 0, 0.4, 1, 1, 1, 1, 1),
    turn=(0, 0.05, 0.3, 0.6, 0.9, 1, 1, 1),
    trunk=(0, 0, 0.1, 0.3, 0.65, 0.95, 1, 1),
    legs=(0, 0, 0, 0.15, 0.55, 0.95, 1, 1),
    arms=(0, 0, 0.05, 0.25, 0.6, 0.9, 0.99, 1),
    stoop=(0, 4, 5, 5, 3, 0, -1, 0),
    stride=(0, 10, 24, 0, -16, 0, 0, 0),
    lift=(0, 40, 0, -46, 0, 16, 0, 0),
)
_DUCKING = _Timing(
    travel=(0, 0, 0.04, 0.2, 0.55, 0.9, 1, 1),
    level=_STEPPING.level,
    turn=(0, 0.3, 0.7, 0.95, 1, 1, 1, 1),
    trunk=(0, 0.2, 0.6, 0.92, 1, 1, 1, 1),
    legs=_STEPPING.legs,
    arms=(0, 0.15, 0.55, 0.9, 1, 1, 1, 1),
    stoop=(0,) * 8,
    stride=(0, 0, 4, 16, 8, -10, 0, 0),
    lift=(0, 0, 10, 34, 0, -30, 0, 0),
)
"""Into a pillory: the player bows first, and then walks into it."""
_LOWERING = _Timing(
    travel=(0, 0.06, 0.25, 0.55, 0.88, 1, 1, 1),
    level=(0, 0, 0.3, 0.8, 1, 1, 1, 1),
    turn=(0, 0.3, 0.7, 0.95, 1, 1, 1, 1),
    trunk=(0, 0, 0.15, 0.4, 0.7, 0.92, 1, 1),
    legs=(0, 0.05, 0.3, 0.62, 0.92, 1, 1, 1),
    arms=(0, 0.05, 0.2, 0.45, 0.7, 0.9, 1, 1),
    stoop=(0, 8, 22, 32, 26, 10, 1, 0),
    stride=(0, 12, 6, 0, 0, 0, 0, 0),
    lift=(0, 26, -20, 0, 0, 0, 0, 0),
    tuck=(0, 0, 10, 14, 4, 0, 0, 0),
)
_PERCHING = replace(
    _LOWERING,
    travel=(0, 0.12, 0.3, 0.46, 0.84, 1, 1, 1),
    level=(0, 0, 0, 0, 0.85, 1, 1, 1),
    legs=(0, 0.02, 0.12, 0.26, 0.86, 1, 1, 1),
    tuck=(0, 0, 4, 6, 0, 0, 0, 0),
)
"""Onto a seat from which the feet do not reach the floor. They stay on it until the thighs are at the seat."""
_STRETCHING = _Timing(
    travel=(0, 0.5, 1, 1, 1, 1, 1, 1),
    level=(0, 0, 0, 0, 0.15, 1, 1, 1),
    turn=(1,) * 8,
    trunk=(0, 0, 0, 0.4, 0.9, 1, 1, 1),
    legs=(0, 0, 0, 0.2, 0.55, 0.95, 1, 1),
    arms=(0, 0, 0.1, 0.4, 0.6, 0.6, 0.9, 1),
    stoop=(0, 2, 4, 16, 4, -4, -2, 0),
    stride=(0, 14, 0, 0, 0, 0, 0, 0),
    lift=(0, 30, 0, 0, 0, 0, 0, 0),
    tuck=(0, 0, 8, 76, 112, 104, 30, 0),
    ahead=(4.75, 4.75, 4.5, 1.75, 0, 0, 0, 0),
)
"""With the legs out, as in stocks: the player steps in front of the seat, sits, and then stretches them."""
_LYING_BACK = replace(
    _LOWERING,
    travel=(0, 0.04, 0.25, 0.75, 1, 1, 1, 1),
    level=(0, 0, 0.8, 1, 1, 1, 1, 1),
    trunk=(0, 0, 0, 0.05, 0.3, 0.7, 0.96, 1),
    legs=(0, 0.15, 0.75, 1, 1, 1, 1, 1),
    stoop=(0, 14, 22, 14, 4, 0, 0, 0),
    tuck=(0, 20, 30, 24, 24, 16, 2, 0),
)


def transitions(seating: Seating) -> tuple[Clip, Clip]:
    """Enter and Exit, from and to the place near the seat from which the way is clearest of the frame."""
    way = _Way(seating)
    starts = [(bearing, distance) for distance, bearing in product(_DISTANCES, _BEARINGS)]
    start = starts[way.clearest(way.through(*own, _STOOPING[-1]) for own in starts)[0]]
    _, tracks = way.clearest(way.through(*start, stooping) for stooping in _STOOPING)
    poses = poses_of(Clip("", np.array(_FRAMES), tracks))
    enter = keyed("Enter", dict(zip(_FRAMES, poses, strict=True)))
    leave = keyed("Exit", {_FRAMES[-1] - frame: pose for frame, pose in zip(_FRAMES[::-1], poses[::-1], strict=True)})
    return replace(enter, source=TRANSITION), replace(leave, source=TRANSITION)


def _blended(start: Array, end: Array, shares: tuple[float, ...]) -> Array:
    return blend(np.arange(2), np.array([start, end]), shares)


class _Way:
    """The poses of Enter for one seat. They are worked out upright, so a seat's armature may be tipped."""

    def __init__(self, seating: Seating) -> None:
        self.pose = dict.fromkeys(("body", *_STANDING), IDENTITY) | dict(seating.idle)
        tip = np.arccos(np.clip(seating.up[2], -1, 1))
        self.tipped = compose(rotation=axis_angle(cross(LEVEL, seating.up), tip))
        self.body = invert(self.tipped) @ in_figure_axes(self.pose, "body")
        self.up, self.floor, self.ends = seating.up, seating.floor, corners()
        self.lowest = self._lowest(self.pose)[0]
        _, back, rise = self.body[:3, 2]
        hips = self._hips(self.body)[2] - self.lowest
        self.timing = _STEPPING if hips > 9.5 else _LYING_BACK if back < 0 and rise < 0.6 else _LOWERING
        _, ahead, raised = -(self.body @ in_figure_axes(self.pose, _THIGHS[0]))[:3, 2]
        self.sits = self.timing is _LOWERING and ahead > 0.8 and raised < 0.3
        if self.sits and self.lowest > self.floor + 1 and hips > 4:
            self.timing = _PERCHING
        elif self.sits and bend_of(self.pose, "rightLowerLeg")[0] < 20:
            self.timing = _STRETCHING
        elif self.timing is _STEPPING and back > 0.5:
            self.timing = _DUCKING
        self.held = [hold.bone for hold in seating.holds if hold.place is Place.WRIST]
        points, normals = seating.surface
        self.tops = points[normals @ self.up > 0.7] @ self.tipped[:3, :3]
        self.points = points[:: len(points) // _MOST_POINTS + 1]
        self.area = len(points) / max(len(self.points), 1)
        self.limbs = self._limbs()

    def _hips(self, body: Array) -> Array:
        return (CLASSIC.skeleton["body"].head @ self.tipped[:3, :3] + body[:3, 3]) / PIXEL

    def _lowest(self, changes: Changes) -> Array:
        return (carried(Poses(changes).moves, self.ends)[:, 0] @ self.up).min(1)

    def _limbs(self) -> Changes:
        """Tracks of all but `body`. The thighs turn as seen from the floor, so they are left out."""
        tracks = {}
        for bone in (bone for bone in self.pose if bone not in ("body", *_THIGHS)):
            shares = self.timing.legs if bone.endswith("Leg") else self.timing.arms
            start = _STANDING.get(bone, IDENTITY)
            if bone.endswith("LowerArm"):  # the game would swing an elbow round whose direction changed
                start = turned_further({}, bone, bend_of(_STANDING, bone)[0] * bend_of(self.pose, bone)[1])[bone]
            tracks[bone] = _blended(start, self.pose[bone], shares)
        for bone in self.held * (self.timing is not _DUCKING):
            bend, hinge = bend_of(self.pose, bone)
            tracks |= turned_further(tracks, bone, np.outer(_FOLDING, max(_FOLDED - bend, 0) * hinge))
        for side, sign in SIDES.items():
            shin, (bend, hinge) = f"{side}LowerLeg", bend_of(self.pose, f"{side}LowerLeg")
            room = np.maximum(MOST_BEND - bend * np.array(self.timing.legs), 0)
            tracks |= turned_further(tracks, shin, np.minimum(self._knee(sign), room)[:, None] * hinge)
        return tracks

    def _knee(self, sign: int) -> Array:
        return np.multiply(self.timing.lift, sign).clip(0) + self.timing.tuck

    def through(self, bearing: float, distance: float, stooping: float = 1) -> Changes:
        """The tracks at each of the frames, for a player who starts in some direction from the pose."""
        timing, toward = self.timing, placing(degrees=(0, 0, bearing))[:3, 1]
        spot = self._hips(self.body)[:2] + distance * toward[:2] + (0, timing.ahead[0])
        yaw = -_TURN * np.sin(np.radians(bearing))  # whoever comes from one side faces the seat a little
        heading = _blended(placing(degrees=(0, 0, yaw)), IDENTITY, timing.turn)
        stoop = np.array([placing(degrees=(-stooping * degrees, 0, 0)) for degrees in timing.stoop])
        trunk = stoop @ _blended(IDENTITY, self.body, timing.trunk)
        trunk[:, :3, 3] = 0
        tracks, across = dict(self.limbs), unit(cross(-toward, LEVEL))
        for side, sign in SIDES.items():
            thigh, step = f"{side}UpperLeg", sign * min(distance / _DISTANCES[0], 1) * np.array(timing.stride)[:, None]
            end = self.body @ in_figure_axes(self.pose, thigh)
            end[:3, 3] = 0
            leg = in_own_space(thigh, _blended(IDENTITY, end, timing.legs))
            leg = turned_further(leg, thigh, step * across * (1, 0.4, 1) + self._knee(sign)[:, None] * (0.5, 0, 0))
            tracks |= in_own_space(thigh, invert(trunk) @ in_figure_axes(leg, thigh))
            swing = stooping * self._reach() - step * across * (0.8, 0, 0)
            tracks |= turned_further(tracks, f"{side}UpperArm", swing)
        body = heading @ trunk
        body[:, :3, 3] = self.body[:3, 3] + np.outer(1 - np.array(timing.travel), distance * PIXEL * toward)
        body[:, 1, 3] += np.multiply(timing.ahead, PIXEL)
        levels = np.interp(timing.level, (0, 1), (self._footing(spot), self.lowest))
        body[:, 2, 3] += (levels - self._lowest(tracks | in_own_space("body", self.tipped @ body))) * PIXEL
        tracks |= in_own_space("body", self.tipped @ body)
        return {bone: np.concatenate([track[:-1], self.pose[bone][None]]) for bone, track in tracks.items()}

    def _reach(self) -> Array:
        """The arms go forward as the trunk stoops, for balance."""
        return np.outer(np.multiply(self.timing.stoop, 1 - np.array(self.timing.arms)), (2.2, 0, 0))

    def _footing(self, spot: Array) -> float:
        """The height of what there is to stand on at a spot: the floor, or the frame no higher than the pose rests."""
        is_under = (np.abs(self.tops[:, :2] - spot) < (_FOOTING, 2)).all(1) & (self.tops[:, 2] < self.lowest + 1)
        return float(self.tops[is_under, 2].max(initial=min(self.floor, self.lowest)))

    def clearest(self, ways: Iterable[Changes]) -> tuple[int, Changes]:
        """The way that is least in the frame, with its number. Of two that are nearly alike, the earlier."""
        tried: list[tuple[float, int, Changes]] = []
        for number, tracks in enumerate(ways):
            tried.append((round(self.collision(tracks) + _LATER * number, 1), number, tracks))
            if min(tried)[0] <= _LATER * (number + 1):
                break
        return min(tried)[1:]

    def collision(self, tracks: Changes) -> float:
        """How much of the frame the player is in, at the start above all. A climb counts a little too."""
        poses, total = Poses({bone: track[:-2] for bone, track in tracks.items()}), 0.0
        weights = np.array([4, *[1] * (len(_FRAMES) - 3)])
        for bone, box in BOXES.items():
            back = poses.inverses[:, 0, BONES.index(bone)]
            local = (back[:, :3, :3] @ self.points.T + back[:, :3, 3:]).swapaxes(1, 2)
            total += weights @ (
                box_distance(local, box[0] / PIXEL, box[1] / PIXEL, sharp=True).round(3) < -_HARMLESS
            ).sum(1)
        start = (carried(poses.moves[:1], self.ends)[0, 0] @ self.up).min()
        # Nobody steps down from a height that they could not step up to, and nobody stands on a bed or a seat.
        from_floor = self.sits or self.timing is _LYING_BACK
        rise = abs(start - (self.floor if from_floor else self.lowest))
        return float(total * self.area + (12 if from_floor else 1) * rise**2 / 2)
