"""Seats, and the clips of the player who takes one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ...model.game.regions import limbs_of
from ...model.game.standards import CLASSIC, SEAT_PREFIX
from ...model.rig import FPS, Clip, Rig
from ...model.transforms import IDENTITY, PIXEL, compose
from ..motion.keys import held, keyed
from ..motion.limbs import DOWN, SIDES, Changes, in_figure_axes, limb, lowest, sides, turned, turned_further
from ..motion.struggles import struggle

SEATED = turned("body") | sides(limb("Leg", (90, 0, 0), 90) | limb("Arm", (12, 0, 16), 42))


def seat_in(seat_id: str, pose: Changes, floor: ArrayLike, *clips: Clip) -> Rig:
    """A seat whose figure rests on a point, in pixels. The armature is lowered to it, since `body` may not move.

    Every clip holds the body and the limbs: those that it does not drive stay in the Idle pose. The head follows the
    mouse, unless the pose turns it."""
    pose = {bone: IDENTITY for bone in CLASSIC.skeleton.names if bone not in ("torso", "head")} | pose
    placement = compose(np.subtract(floor, (0, 0, round(lowest(pose), 3))) * PIXEL)
    return Rig(
        SEAT_PREFIX + seat_id, CLASSIC.skeleton, (held(pose), *(holding(pose, clip) for clip in clips)), placement
    )


def holding(pose: Changes, clip: Clip) -> Clip:
    """The clip, with the bones that it does not drive in a pose."""
    still = {bone: np.tile(change, (len(clip.times), 1, 1)) for bone, change in pose.items()}
    return replace(clip, tracks=still | dict(clip.tracks))


def new_seat(seat_id: str) -> Rig:
    """A seat above the origin, sitting with its feet on the floor."""
    return seat_in(seat_id, SEATED, (0, 0, 0))


def straining(pose: Changes, seed: int = 1) -> Clip:
    """A Struggle that is small enough for the wrists and ankles to stay in their holds."""
    return struggle(pose, limbs_of(["ARMS", "LEGS"]), strength=0.3, seed=seed)


def entering_and_leaving(pose: Changes) -> tuple[Clip, Clip]:
    """Enter and Exit for any pose. Whoever sits leans back into it, with their legs as they are.

    Anyone else turns a little each way. The frame is shut meanwhile, and their limbs may be in its holds."""
    thighs = [f"{side}UpperLeg" for side in SIDES]
    is_upright = in_figure_axes(pose, "body")[2, 2] > 0.8
    if not (is_upright and all((in_figure_axes(pose, thigh)[:3, :3] @ DOWN)[1] > 0.8 for thigh in thighs)):
        return _there_and_back([pose | turned_further(pose, "body", (0, 0, 3 * side)) for side in (0, 1, 0, -1, 0)])

    def leaning(degrees: float) -> Changes:
        turns = {"body": -degrees} | dict.fromkeys(thighs, degrees)
        return pose | {bone: turned_further(pose, bone, (turn, 0, 0))[bone] for bone, turn in turns.items()}

    return _there_and_back([leaning(degrees) for degrees in (30, 26, 14, 3, 0)])


def shuffling(pose: Changes, lean: float) -> tuple[Clip, Clip]:
    """Enter and Exit as two steps of the feet alone. The frame is shut meanwhile, so head and wrists must stay."""
    down, back, lifted = (limb("Leg", (swing, 0, 0), bend, lean) for swing, bend in ((0, 0), (-18, 0), (8, 45)))
    steps = [sides(back, down), sides(lifted, down), sides(down, down), sides(down, lifted), sides(down, down)]
    return _there_and_back([pose | legs for legs in steps])


def _there_and_back(stages: Sequence[Changes]) -> tuple[Clip, Clip]:
    frames = range(0, FPS + 1, FPS // (len(stages) - 1))
    enter, leave = (dict(zip(frames, order, strict=True)) for order in (stages, stages[::-1]))
    return keyed("Enter", enter), keyed("Exit", leave)
