"""Motion for legs that share a shell or are tied to the arms or trunk, and so cannot sit, walk or crawl freely."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from ...model.game.held_limbs import LEGS
from ...model.game.standards import CLASSIC, LIMBS
from ...model.rig import Clip
from ...model.transforms import IDENTITY, Array, blend
from .bounds import Poses
from .keys import looped, poses_of, stacked
from .limbs import SIDES, Changes, grounded
from .moves import Move, Moves
from .stances import FACE_DOWN, is_lying
from .struggles import Arms, moving_together
from .ties import Ties

_SHARES = (1, 0.8, 0.6, 0.45, 0.3, 0.15)
"""How much of the way from Idle to a pose is tried."""
_STAGES = 8
_ARMS = ("rightArm", "leftArm")


def within_ties(poses: Clip, ties: Ties) -> Clip:
    """The poses, changed as far as it takes to keep the legs inside a shell round both, and a tether at its length."""
    if not (ties.wraps or ties.tethers_legs) or ties.strain(poses.tracks) <= 1:
        return poses
    if ties.tethers_legs:
        return _within_tether(poses, ties)
    return replace(stacked([_eased(pose, LEGS, ties) for pose in poses_of(poses)]), name=poses.name)


def _eased(pose: Changes, limbs: Collection[str], ties: Ties) -> Changes:
    """The nearest pose that keeps to the ties, if those of these limbs that it has can reach one."""
    if not (own := [limb for limb in CLASSIC.limbs(pose) if limb in limbs]):
        return pose
    moves = Moves({**ties.idle, **pose}, own, [*ties.bounds, *ties.wraps])
    return pose | moves.changes(moves.fitted(moves.row({})[None])[0])


def _within_tether(poses: Clip, ties: Ties) -> Clip:
    """The arms follow the legs, which go only as far as that allows. Someone who lies stays as in Idle."""

    def toward(pose: Changes, share: float) -> Changes:
        ways = {bone: np.array([ties.idle.get(bone, IDENTITY), change]) for bone, change in pose.items()}
        own = {bone: blend(np.arange(2), way, share) for bone, way in ways.items()}
        if not share:
            return own
        return grounded(_eased(own, _ARMS, ties)) if "body" in own else _eased(own, _ARMS, ties)

    for share in () if is_lying(ties.idle) else _SHARES:
        tried = []
        for pose in poses_of(poses):
            tried.append(toward(pose, share))
            if ties.strain(tried[-1]) > 1:
                break
        else:
            return replace(stacked(tried), name=poses.name)
    return replace(stacked([toward(pose, 0) for pose in poses_of(poses)]), name=poses.name)


def wriggle(idle: Mapping[str, Array], ties: Ties, frames: int) -> Clip:
    """A way along the floor in the Idle pose, which is laid face down if it stands: one shoulder, then the other."""
    pose = dict(idle) if is_lying(idle) else {**idle, **FACE_DOWN}
    bounds = [*ties.bounds_about(pose), *moving_together(Poses(pose))]
    moves, arms = Moves(pose, [limb for limb in LIMBS if limb != "head"], bounds), Arms(pose)

    def move(phase: float) -> Move:
        roll, hunch = np.sin(phase), (1 - np.cos(2 * phase)) / 2
        own: Move = {"body": (-9 * hunch, 6 * np.sin(phase - 0.8), 13 * roll)}
        for side in SIDES:
            legs: Move = {f"{side}UpperLeg": (24 * hunch, 5 * np.cos(phase), 8 * roll), f"{side}LowerLeg": 50 * hunch}
            own = {**own, **legs, **arms.pushed(side, (-10 * roll, 8 * hunch, 0))}
        return own

    rows = moves.fitted(np.array([moves.row(move(2 * np.pi * stage / _STAGES)) for stage in range(_STAGES)]))
    keys = {stage * frames // _STAGES: rows[stage % _STAGES] for stage in range(_STAGES + 1)}
    *poses, _ = poses_of(moves.clip("", keys))
    return looped("", [grounded(pose | own) for own in poses], frames)
