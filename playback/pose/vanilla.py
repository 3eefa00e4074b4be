"""How Minecraft itself moves the limbs that no item, context or seat holds."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, lru_cache

import numpy as np
from numpy.typing import ArrayLike

from ...model.game.standards import CLASSIC, LIMBS, PLAYER_SIZE
from ...model.transforms import IDENTITY, PIXEL, Array, compose, euler, invert

PIVOTS = {
    "rightArm": (5, 0, 22),
    "leftArm": (-5, 0, 22),
    "rightLeg": (1.9, 0, 12),
    "leftLeg": (-1.9, 0, 12),
    "body": (0, 0, 24),
    "head": (0, 0, 24),
}
"""What each part turns about, in pixels. Here `body` is the trunk's box alone, which hangs from the neck."""

_CROUCH_SHIFTS = {"Arm": (0, 0, -3.2), "Leg": (0, -4, -0.2), "body": (0, 0, -3.2), "head": (0, 0, -4.2)}
_CROUCH_DROP = 0.125 / PLAYER_SIZE
"""In the model's blocks: the game drops the figure after it has shrunk it."""
_PHASE_A_TICK = 0.6662
_SWAY_TICKS, _LOOK_TICKS = 70, 80
_MOST_YAW, _MOST_PITCH = np.radians(50), np.radians(90)
_BONES = {limb: "torso" if limb == "body" else CLASSIC.bones([limb])[0] for limb in LIMBS}


@dataclass(frozen=True)
class State:
    """What the player is doing, as far as Minecraft's own motion depends on it."""

    amplitude: float = 0
    """How far the limbs swing: four times the blocks moved in a tick, and at most 1."""
    crouching: bool = False
    riding: bool = False
    holding: bool = False
    """Whether the player holds something in the right hand."""
    looking: bool = False
    """The head turns as far as it can, each way."""

    @property
    def cycle(self) -> int:
        """The ticks that one stride or one look round takes; 0 if only the arms sway."""
        if self.amplitude:
            return round(2 * np.pi / (_PHASE_A_TICK * self.amplitude))
        return _LOOK_TICKS if self.looking else 0

    def loop_ticks(self, others: int) -> int:
        """How long a loop must be to show this state beside clips that last `others` ticks."""
        return max(others, self.cycle) or _SWAY_TICKS


STATES = {
    "WALK": State(0.863),
    "SPRINT": State(1),
    "SNEAK": State(0.259, crouching=True),
    "CROUCH": State(crouching=True),
    "CRAWL": State(0.173),
    "RIDE": State(riding=True),
    "LOOK": State(looking=True),
}
"""The player's state in each situation. In any other the player keeps still."""


@dataclass(frozen=True, eq=False)
class LimbPose:
    pivot: Array
    """(3,) in pixels."""
    euler: Array
    """(..., 3) in radians: ex, ey and ez, which mean Ry(ey) Rz(ez) Rx(ex)."""


def limb_poses(
    state: State, age: ArrayLike = 0, phase: ArrayLike = 0, yaw: ArrayLike = 0, pitch: ArrayLike = 0
) -> dict[str, LimbPose]:
    """Each of LIMBS at an age in ticks, a phase of the stride, and a look to the right and down, in radians."""
    age, phase, yaw, pitch = np.broadcast_arrays(*(np.asarray(value, float) for value in (age, phase, yaw, pitch)))
    zero, swing = np.zeros(age.shape), state.amplitude * np.cos(phase)
    angles = {"head": (-pitch, zero, -yaw), "body": (zero - 0.5 * state.crouching, zero, zero)}
    for side, sign in (("right", 1), ("left", -1)):
        arm = sign * swing + np.radians(36) * state.riding
        if state.holding and side == "right":
            arm = arm / 2 + np.radians(18)
        arm = arm - 0.4 * state.crouching - 0.05 * sign * np.sin(0.067 * age)
        angles[f"{side}Arm"] = (arm, -0.05 * sign * (1 + np.cos(0.09 * age)), zero)
        seated = tuple(zero + angle for angle in np.radians((81, -4.5 * sign, -18 * sign)))
        walking = (-1.4 * sign * swing, zero - 0.005 * sign, zero - 0.005 * sign)
        angles[f"{side}Leg"] = seated if state.riding else walking
    return {
        limb: LimbPose(np.add(PIVOTS[limb], _shift(limb) * state.crouching), np.stack(angles[limb], -1))
        for limb in LIMBS
    }


def limb_matrix(limb: str, pose: LimbPose) -> Array:
    """(..., 4, 4): carries a point of the part at rest to its place, in blocks."""
    return compose(pose.pivot * PIXEL, euler(pose.euler, "XZY")) @ compose(np.multiply(PIVOTS[limb], -PIXEL))


@lru_cache(maxsize=64)
def swing(state: State, ticks: int, frames: int, stride: float = 0) -> Mapping[str, Array]:
    """The changes (frames, 4, 4) of the standard head, upper arms and thighs, through a loop that lasts `ticks`.

    They leave out what `crouch` adds. The stride is a little faster or slower, so that it ends with the loop.
    It starts some strides on."""
    share = np.linspace(0, 1, frames)
    laps = 2 * np.pi * share * (max(round(ticks / state.cycle), 1) if state.cycle else 0)
    age = ticks * np.minimum(share, 1 - share)  # there and back, since the sway itself never repeats
    yaw, pitch = _look(laps) if state.looking else (0, 0)
    poses = limb_poses(state, age, laps + 2 * np.pi * stride, yaw, pitch)
    limbs = [limb for limb in LIMBS if limb != "body"]
    pivots = np.array([PIVOTS[limb] for limb in limbs])[:, None] * PIXEL
    turns = compose(pivots, euler(np.array([poses[limb].euler for limb in limbs]), "XZY")) @ compose(-pivots)
    rests = np.array([CLASSIC.skeleton[_BONES[limb]].rest for limb in limbs])[:, None]
    return dict(zip((_BONES[limb] for limb in limbs), invert(rests) @ turns @ rests, strict=True))


@cache
def crouch() -> Mapping[str, Array]:
    """What goes before each standard bone's change while the player crouches: the trunk leans and the pivots move.

    No clip reaches either, so this holds for held limbs too."""
    poses = limb_poses(State(crouching=True))
    moves = {
        _BONES[limb]: limb_matrix(limb, pose if limb == "body" else replace(pose, euler=np.zeros(3)))
        for limb, pose in poses.items()
    }
    for bone in CLASSIC.skeleton:
        moves.setdefault(bone.name, moves[bone.parent] if bone.parent else IDENTITY)
    drop = compose((0, 0, -_CROUCH_DROP))
    changes = CLASSIC.skeleton.changes({bone.name: drop @ moves[bone.name] @ bone.rest for bone in CLASSIC.skeleton})
    return {bone: changes[bone] for bone in (CLASSIC.root, *_BONES.values())}


def _look(laps: Array) -> tuple[Array, Array]:
    """Where the head looks: right and left in the first half of the loop, then down and up."""
    turn, first_half = np.sin(2 * laps), laps % (2 * np.pi) < np.pi
    return _MOST_YAW * turn * first_half, _MOST_PITCH * turn * ~first_half


def _shift(limb: str) -> Array:
    return np.array(_CROUCH_SHIFTS[limb.removeprefix("left").removeprefix("right")])
