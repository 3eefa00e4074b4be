"""Seats, and the clips of the player who takes one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ..model.game.standards import CLASSIC, LIMBS, SEAT_PREFIX
from ..model.rig import FPS, Clip, Rig
from ..model.transforms import IDENTITY, PIXEL, compose
from .cycles import struggle
from .keys import held, keyed, player
from .poses import POSES, Changes, grounded, hinged, limb, sides, turned

SEATED = POSES["sitting"].changes | sides(limb("Arm", (14, 0, 0), (-0.35, 0.78, -0.55)))


def seat_in(seat_id: str, pose: Changes, place: ArrayLike, *clips: Clip) -> Rig:
    """A seat whose every clip holds all eleven bones: those that it does not drive stay in the Idle pose."""
    pose = dict.fromkeys(CLASSIC.skeleton.names, IDENTITY) | pose

    def whole(clip: Clip) -> Clip:
        still = {bone: np.tile(change, (len(clip.times), 1, 1)) for bone, change in pose.items()}
        return replace(clip, tracks=still | dict(clip.tracks))

    placement = compose(np.asarray(place) * PIXEL)
    return Rig(SEAT_PREFIX + seat_id, CLASSIC.skeleton, (held(pose), *map(whole, clips)), placement)


def new_seat(seat_id: str) -> Rig:
    """A seat at the origin, sitting with its feet on the floor."""
    return seat_in(seat_id, SEATED, (0, 0, 0))


def straining(pose: Changes, seed: int = 1) -> Clip:
    """A Struggle that is small enough for the wrists and ankles to stay in their holds."""
    bones = CLASSIC.bones(name for name in LIMBS if name != "body")
    return struggle(player(), held(pose), bones, strength=0.3, seed=seed)


def mounting(pose: Changes, ahead: float) -> tuple[Clip, Clip]:
    """Enter and Exit, between the pose and standing some pixels ahead of it."""
    path = keyed("", {0: turned("body", pixels=(0, ahead, 0)), FPS: pose})
    return _there_and_back([grounded(path.at(share * path.duration)) for share in (0, 0.12, 0.5, 0.88, 1)])


def shuffling(pose: Changes, lean: float) -> tuple[Clip, Clip]:
    """Enter and Exit as two steps of the feet alone. The frame is shut meanwhile, so head and wrists must stay."""
    down, back, lifted = (hinged("Leg", swing, bend, lean=lean) for swing, bend in ((0, 0), (-18, 0), (8, 45)))
    steps = [sides(back, down), sides(lifted, down), sides(down, down), sides(down, lifted), sides(down, down)]
    return _there_and_back([pose | legs for legs in steps])


def glancing(pose: Changes) -> tuple[Clip, Clip]:
    """Enter and Exit as a look at each wrist, for limbs that are held in shut clasps."""
    return _there_and_back([pose | turned("head", (8 * abs(side), 0, 40 * side)) for side in (0, 1, 0, -1, 0)])


def _there_and_back(stages: Sequence[Changes]) -> tuple[Clip, Clip]:
    frames = range(0, FPS + 1, FPS // (len(stages) - 1))
    enter, leave = (dict(zip(frames, order, strict=True)) for order in (stages, stages[::-1]))
    return keyed("Enter", enter), keyed("Exit", leave)
