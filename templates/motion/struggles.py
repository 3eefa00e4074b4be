"""A loop of tugs about any pose, which the classic game can play and which tears nothing."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from itertools import chain
from random import Random

import numpy as np

from ...model import limits
from ...model.errors import TiedUpError
from ...model.game.standards import CLASSIC
from ...model.rig import Clip
from ...model.transforms import IDENTITY, PIXEL, Array, unit
from .keys import looped, poses_of, stacked
from .limbs import MOST_BEND, SIDES, Changes, bend_of, in_figure_axes, lowest, turned_further
from .ties import NO_TIES, Ties

_FRAMES_A_TUG = 4
_SHARES = (1, -1, 0.6, -0.6, 0.35, -0.35, 0.2, -0.2, 0.1, -0.1)
"""How much of a motion is tried, best first. A negative share goes the other way."""
_MOST_DIP = 0.25
"""Pixels by which a foot may reach lower than it does in the pose."""
_MOST_PARTING = 0.3
"""Pixels by which the distance between the ankles may change."""
_CUFF = np.array([0, 4.5 * PIXEL, 0, 1])
"""A wrist or an ankle, in the lower bone's own space."""
_ACROSS = np.array([1.0, 0, 0])

Motion = dict[str, Array]
"""For some bones, (tugs, 3): the axis of the figure that each turns about, times its degrees."""


def struggle(
    idle: Mapping[str, Array],
    limbs: Collection[str],
    strength: float = 1,
    frames: int = 30,
    seed: int = 1,
    ties: Ties = NO_TIES,
) -> Clip:
    """A loop of the classic skeleton that starts and ends on the pose, and drives just these limbs."""
    if frames < 2:
        raise TiedUpError(f"A Struggle loop needs at least 2 frames, not {frames}.")
    limits.FRAMES.enforce(frames, "The Struggle loop")
    start = {bone: idle.get(bone, IDENTITY) for bone in CLASSIC.bones(limbs) if bone != "torso" or bone in idle}
    count = max(2, round(frames / _FRAMES_A_TUG))
    tugs = stacked([start] * count)
    for motion in _motions(start, count, seed):
        choices = (_with(tugs, start, motion, strength * share) for share in _SHARES)
        playable = (clip for clip in choices if _clear_of_seams(clip, motion) and _feet_stay(clip, start))
        tugs = ties.first_to_hold(chain(playable, [tugs]))
    return looped("Struggle", poses_of(tugs), frames)


def _motions(start: Changes, count: int, seed: int) -> Iterator[Motion]:
    """What a struggle is made of. The first tug is the pose itself."""
    # Python keeps the numbers of `Random.random` the same in every version, which numpy does not promise.
    generator = Random(str(seed))

    def chance(low: float, high: float) -> Array:
        return np.array([[0], *([low + (high - low) * generator.random()] for _ in range(1, count))])

    side = chance(0.55, 1) * (-1) ** ((np.arange(count)[:, None] + seed) % 2)
    if "body" in start:
        yield {"body": np.hstack([chance(-2, 2), 2 * side, 10 * side])}
    if "head" in start:
        yield {"head": np.hstack([chance(-8, 8), 6 * side, -20 * side])}
    for name in ("Arm", "Leg"):
        joints = {f"{hand}Upper{name}": f"{hand}Lower{name}" for hand in SIDES if f"{hand}Upper{name}" in start}
        if not joints:
            continue
        lines = {upper: _line_to_cuff(start, upper, lower) for upper, lower in joints.items()}
        hinges = {lower: bend_of(start, lower)[1] for lower in joints.values()}
        # Both limbs swing about the line that joins their roots, and each rolls about the line to its own wrist or
        # ankle. Neither turn parts what is tied together.
        heave = chance(0, 1) * np.where(side > 0, 1, 0.4)
        if name == "Leg":  # the knees bend as the thighs rise, which keeps a kneeling shin out of the floor
            yield dict.fromkeys(joints, 14 * heave * _ACROSS) | {bone: 20 * heave * k for bone, k in hinges.items()}
        else:
            away = -1 if sum(line[1] for line in lines.values()) < -0.02 else 1
            yield dict.fromkeys(joints, 20 * away * heave * _ACROSS)
            flex = chance(0, 6)
            yield {lower: flex * hinge for lower, hinge in hinges.items()}
        yield {upper: (16 if name == "Arm" else 8) * side * line for upper, line in lines.items()}


def _line_to_cuff(pose: Changes, upper: str, lower: str) -> Array:
    """The direction from a limb's root to its wrist or ankle, with the trunk upright."""
    posed = CLASSIC.skeleton.posed({bone: pose[bone] for bone in (upper, lower)})
    return unit((posed[lower] @ _CUFF)[:3] - posed[upper][:3, 3])


def _with(tugs: Clip, start: Changes, motion: Motion, share: float) -> Clip:
    """The tugs with a share of a motion added. No elbow or knee passes through straight, or folds too far."""
    tracks = dict(tugs.tracks)
    for bone, turn in motion.items():
        wanted = share * turn
        if "Lower" in bone:
            bend, hinge = bend_of(start, bone)
            wanted = (np.clip(bend + wanted @ hinge, 0, max(bend, MOST_BEND)) - bend)[:, None] * hinge
        tracks |= turned_further(tracks, bone, wanted)
    return replace(tugs, tracks=tracks)


def _feet_stay(tugs: Clip, start: Changes) -> bool:
    """Whether the legs' own motion keeps the feet out of the floor, and the ankles as far apart as in the pose."""
    legs = {bone: track for bone, track in tugs.tracks.items() if bone.endswith("Leg")}
    if not legs:
        return True
    posed = CLASSIC.skeleton.posed(legs)
    right, left = (posed[f"{side}LowerLeg"] @ _CUFF for side in SIDES)
    parting = np.ptp(np.linalg.norm(right - left, axis=-1)) / PIXEL
    return bool(parting < _MOST_PARTING and lowest(start) - lowest(start | legs) < _MOST_DIP)


def _clear_of_seams(tugs: Clip, bones: Collection[str]) -> bool:
    """Whether no angle jumps. The game blends each on its own, so from 179 degrees to -179 it goes the long way."""
    turns = np.array([in_figure_axes(tugs.tracks, bone) for bone in bones if "Lower" not in bone])
    if not len(turns):
        return True
    wrapping = np.degrees(np.arctan2(-turns[..., [1, 2], [2, 0]], turns[..., [1, 0], [1, 0]]))
    sideways = np.degrees(np.arcsin(turns[..., 1, 0].clip(-1, 1)))
    steps = np.abs(wrapping - np.roll(wrapping, 1, axis=1))
    return bool(np.abs(wrapping).max() < 178 and steps.max() < 100 and np.abs(sideways).max() < 78)
