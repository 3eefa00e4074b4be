"""Standing, sitting and kneeling poses that do not pull apart the legs that an item holds."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import product

import numpy as np

from ...model.game.standards import CLASSIC
from ...model.rig import Clip
from ...model.transforms import IDENTITY, Array, placing
from .limbs import (
    DOWN,
    MOST_BEND,
    SIDES,
    Changes,
    bend_of,
    grounded,
    in_figure_axes,
    in_own_space,
    turned,
    turned_further,
)

FOLDED = 60
"""Knees that Idle bends by more degrees than this are taken to be bound so, and are never straightened."""
_LYING = 50
"""Degrees by which the trunk is tipped, at least."""
_STIFF = 0.25
"""The share of a bend that is left in a sack."""
_MOST_LEAN = 25
_SPREADS = (1.5, -1.5, 3, -3, 5, -5, 8, -8)
_ROLLS = np.arange(-45, 45.1, 1)
_ANKLE = 0.6
"""How far down the shin a cuff sits, as a share of its length."""


@dataclass(frozen=True, eq=False)
class Stance:
    """The body and the legs at one moment, in degrees and pixels."""

    right: tuple[float, float]
    """The thigh's swing forward, as seen from the floor, and the knee's bend."""
    left: tuple[float, float]
    lean: float = 0
    """How far the trunk leans forward."""
    roll: float = 0
    twist: float = 0
    apart: float = 0
    """How far each leg swings out to its side."""
    clearance: float = 0
    """How far the figure is above the floor."""
    ahead: float = 0
    arms: Changes = field(default_factory=dict)

    def narrowed(self, share: float) -> "Stance":
        """The stance with a share of the difference between its legs. At 0 they move as one."""
        legs = np.array([self.right, self.left])
        right, left = legs.mean(0) + share * (legs - legs.mean(0))
        return replace(self, right=tuple(right), left=tuple(left), apart=share * self.apart)

    def stiffened(self) -> "Stance":
        """The stance with little bend at the hips and the knees."""
        right, left = _STIFF * np.array([self.right, self.left])
        return replace(self, right=tuple(right), left=tuple(left), lean=2 * _STIFF * self.lean)

    def pose(self, idle: Mapping[str, Array] | None = None) -> Changes:
        """On the floor. The legs keep the spread that they have in `idle`, whose other limbs stay as they are."""
        idle = idle or {}
        pose = {**self.arms, **idle, **turned("body", (-self.lean, self.roll, self.twist), (0, self.ahead, 0))}
        return grounded(pose | self._legs(idle), self.clearance)

    def _legs(self, idle: Mapping[str, Array]) -> Changes:
        legs: Changes = {}
        is_free = not any(bone.endswith("Leg") for bone in idle)
        idle_swing, idle_knee = (0, 0) if is_free else np.mean([_leg_angles(idle, side) for side in SIDES], 0)
        for side, (swing, knee) in zip(SIDES, (self.right, self.left), strict=True):
            thigh, shin, outward = f"{side}UpperLeg", f"{side}LowerLeg", -self.apart * SIDES[side]
            bend = max(knee - idle_knee, 0) if idle_knee > FOLDED else knee - idle_knee
            leg = turned(shin, (-bend, 0, 0)) if is_free else _bent(idle, side, bend)
            swung = placing(degrees=(swing + self.lean - idle_swing, 0, 0)) @ placing(degrees=(0, outward, 0))
            legs |= in_own_space(thigh, swung @ in_figure_axes(leg, thigh)) | {shin: leg[shin]}
        return legs


def _leg_angles(pose: Mapping[str, Array], side: str) -> tuple[float, float]:
    _, forward, up = in_figure_axes(pose, f"{side}UpperLeg")[:3, :3] @ DOWN
    return float(np.degrees(np.arctan2(forward, -up))), bend_of(pose, f"{side}LowerLeg")[0]


def _bent(idle: Mapping[str, Array], side: str, bend: float) -> Changes:
    """One leg of `idle` with its knee bent by some degrees more."""
    thigh, shin = f"{side}UpperLeg", f"{side}LowerLeg"
    knee, hinge = bend_of(idle, shin)
    leg = turned_further(idle, shin, hinge * (np.clip(knee + bend, 0, MOST_BEND) - knee))
    # Bending the knee of a spread leg draws the ankle in. Rolling the thigh takes it out again.
    along = in_figure_axes(idle, thigh)[:3, :3] @ DOWN
    rolled = turned_further(idle, thigh, _ROLLS[:, None] * along)
    miss = _ankle_x(rolled | leg, shin) - _ankle_x({bone: idle[bone] for bone in (thigh, shin) if bone in idle}, shin)
    return leg | {thigh: rolled[thigh][(miss**2 + (_ROLLS / 2000) ** 2).argmin()]}


def _ankle_x(leg: Mapping[str, Array], shin: str) -> Array:
    return CLASSIC.skeleton.posed(leg)[shin][..., 0, :] @ (0, _ANKLE * CLASSIC.skeleton[shin].length, 0, 1)


def spreads(choices: Iterable[Clip]) -> Iterator[Clip]:
    """The clips, and then each with its legs a little further apart or closer, by which a bar between them may fit."""
    tried = []
    for clip in choices:
        tried.append(clip)
        yield clip
    for clip, degrees in product(tried, _SPREADS):
        turns = {f"{side}UpperLeg": placing(degrees=(0, 0, degrees * sign)) for side, sign in SIDES.items()}
        yield replace(clip, tracks={bone: track @ turns.get(bone, IDENTITY) for bone, track in clip.tracks.items()})


def crouched(depth: float, lean: float, clearance: float = 0) -> Stance:
    """Standing on both feet with the thighs and the trunk tipped by some degrees."""
    return Stance((depth, 2 * depth), (depth, 2 * depth), lean, clearance=clearance)


def risen(lying: Changes, bow: float = 0) -> Changes:
    """A pose that lies with its knees bent, stood up on its shins and bowed by some degrees at the hips."""
    pose = dict(lying)
    for side in SIDES:
        pose |= turned_further(lying, f"{side}UpperLeg", (bow, 0, 0))
    swing, knee = _leg_angles(pose, "right")
    return grounded(pose | turned("body", (np.clip(knee - 90 - swing, -_MOST_LEAN, _MOST_LEAN), 0, 0)), 0.25)


def is_lying(pose: Mapping[str, Array]) -> bool:
    return bool(in_figure_axes(pose, "body")[2, 2] < np.cos(np.radians(_LYING)))


FACE_DOWN = turned("body", (-85.2, 0, 0))
"""The head is deeper than the chest, so the body slopes down to the feet."""
SITTING = Stance((90, 90), (90, 90))
LEGS_OUT = Stance((90, 0), (90, 0), -26, clearance=0.75)
"""Sitting on the floor and leaning back, for legs that cannot bend."""
KNEELING = Stance((0, 90), (0, 90))
