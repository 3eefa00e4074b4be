"""Seats, and the clips of the player who takes one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ..model.game.regions import limbs_of
from ..model.game.standards import CLASSIC, SEAT_PREFIX
from ..model.rig import FPS, Clip, Rig
from ..model.transforms import IDENTITY, PIXEL, compose
from .keys import held, keyed
from .limbs import Changes, limb, lowest, sides, turned
from .struggles import struggle


def _sitting(lean: float, swing: float, bend: float) -> Changes:
    """On a seat, with the trunk leaning forward and the arms swung and bent by some degrees."""
    limbs = limb("Leg", (90, 0, 0), 90, lean) | limb("Arm", (swing, 0, 16), bend, lean)
    return turned("body", (-lean, 0, 0)) | sides(limbs)


SEATED = _sitting(0, 12, 42)


def seat_in(seat_id: str, pose: Changes, floor: ArrayLike, *clips: Clip) -> Rig:
    """A seat whose figure rests on a point, in pixels. The armature is lowered to it, since `body` may not move.

    Every clip holds the body and the limbs: those that it does not drive stay in the Idle pose. The head follows the
    mouse, unless the pose turns it."""
    pose = {bone: IDENTITY for bone in CLASSIC.skeleton.names if bone not in ("torso", "head")} | pose

    def whole(clip: Clip) -> Clip:
        still = {bone: np.tile(change, (len(clip.times), 1, 1)) for bone, change in pose.items()}
        return replace(clip, tracks=still | dict(clip.tracks))

    placement = compose(np.subtract(floor, (0, 0, round(lowest(pose), 3))) * PIXEL)
    return Rig(SEAT_PREFIX + seat_id, CLASSIC.skeleton, (held(pose), *map(whole, clips)), placement)


def new_seat(seat_id: str) -> Rig:
    """A seat above the origin, sitting with its feet on the floor."""
    return seat_in(seat_id, SEATED, (0, 0, 0))


def straining(pose: Changes, seed: int = 1) -> Clip:
    """A Struggle that is small enough for the wrists and ankles to stay in their holds."""
    return struggle(pose, limbs_of(["ARMS", "LEGS"]), strength=0.3, seed=seed)


def settling() -> tuple[Clip, Clip]:
    """Enter and Exit for SEATED: from leaning forward with the hands on the knees, to sitting back."""
    return _there_and_back([_sitting(32, 4, 40), _sitting(28, 5, 42), _sitting(14, 8, 45), _sitting(3, 11, 43), SEATED])


def shuffling(pose: Changes, lean: float) -> tuple[Clip, Clip]:
    """Enter and Exit as two steps of the feet alone. The frame is shut meanwhile, so head and wrists must stay."""
    down, back, lifted = (limb("Leg", (swing, 0, 0), bend, lean) for swing, bend in ((0, 0), (-18, 0), (8, 45)))
    steps = [sides(back, down), sides(lifted, down), sides(down, down), sides(down, lifted), sides(down, down)]
    return _there_and_back([pose | legs for legs in steps])


def trying_the_holds(pose: Changes) -> tuple[Clip, Clip]:
    """Enter and Exit as a turn of the body each way, for limbs that are held in shut clasps."""
    return _there_and_back([pose | turned("body", (0, 0, 3 * side)) for side in (0, 1, 0, -1, 0)])


def _there_and_back(stages: Sequence[Changes]) -> tuple[Clip, Clip]:
    frames = range(0, FPS + 1, FPS // (len(stages) - 1))
    enter, leave = (dict(zip(frames, order, strict=True)) for order in (stages, stages[::-1]))
    return keyed("Enter", enter), keyed("Exit", leave)
