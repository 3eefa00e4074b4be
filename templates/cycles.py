"""Generated loops: a struggle about any pose, and a cycle for each gait."""

from collections.abc import Callable, Sequence
from random import Random

import numpy as np
from numpy.typing import ArrayLike

from ..model import limits
from ..model.errors import TiedUpError
from ..model.game.standards import is_player
from ..model.names import listed
from ..model.rig import Clip, Rig
from ..model.transforms import IDENTITY, Array, apply, axis_angle, compose, invert, unit
from .keys import looped
from .poses import Changes, grounded, hinged, on_all_fours, sides, turned

_FRAMES_A_TUG = 4


def struggle(rig: Rig, idle: Clip, bones: Sequence[str], strength: float = 1, frames: int = 30, seed: int = 1) -> Clip:
    """A loop of tugs that starts and ends on the Idle pose, and drives just these bones."""
    if frames < 2:
        raise TiedUpError(f"A Struggle loop needs at least 2 frames, not {frames}.")
    limits.FRAMES.enforce(frames, "The Struggle loop")
    if missing := [bone for bone in bones if bone not in rig.skeleton]:
        raise TiedUpError(f"{rig.name} has no bone called {listed(missing)}.")
    start = dict.fromkeys(bones, IDENTITY) | idle.at(0)
    pose = rig.skeleton.posed(start)
    # Python keeps the numbers of `Random.random` the same in every version, which numpy does not promise.
    chance = Random(str(seed)).random
    poses = [{bone: start[bone] for bone in bones}]
    for number in range(1, max(2, round(frames / _FRAMES_A_TUG))):
        turns = _tug(rig, pose, (-1) ** (number + seed) * (0.55 + 0.45 * chance()), chance)
        poses.append({bone: start[bone] @ _spin(pose[bone], turns.get(bone, np.zeros(3)) * strength) for bone in bones})
    return looped("Struggle", poses, frames)


def _spin(posed: Array, turn: Array) -> Array:
    """A turn, as its axis in the armature's space times its degrees, in a posed bone's own space."""
    return compose(rotation=axis_angle(invert(posed[:3, :3]) @ turn, np.radians(np.linalg.norm(turn))))


def _tug(rig: Rig, pose: Changes, side: float, chance: Callable[[], float]) -> dict[str, Array]:
    """Each bone's turn, for `_spin`, in one pull to the left or right."""

    def either() -> float:
        return 2 * chance() - 1

    if not is_player(rig.skeleton.names):
        return {bone: np.array([2 * either(), 3 * side, 2 * either()]) for bone in rig.skeleton.names}
    own = {classic: bone for classic, bone in rig.standard.counterpart.items() if bone in rig.skeleton}
    turns = {
        "body": np.array([2 * either(), 2 * side, 8 * side]),
        "torso": np.array([-4 * chance(), 2 * either(), 6 * side]),
        "head": np.array([8 * either(), 6 * side, -20 * side]),
    }
    for name, reach in (("Arm", 1), ("Leg", 0.5)):
        joints = [(f"{hand}Upper{name}", f"{hand}Lower{name}") for hand in ("right", "left")]
        joints = [(upper, lower) for upper, lower in joints if upper in own and lower in own]
        roots = [pose[own[upper]][:3, 3] for upper, _ in joints]
        across = unit(roots[0] - roots[1]) if len(roots) == 2 else IDENTITY[0, :3]
        heave, flex = 22 * chance(), 4 * either()
        for (upper, lower), root in zip(joints, roots, strict=True):
            line = unit(apply(pose[own[lower]], (0, 0.75 * rig.skeleton[own[lower]].length, 0)) - root)
            trunk = pose[own.get("torso", own[upper])][:3, 1]
            away = -1 if np.cross(trunk, across) @ line < -0.01 else 1
            # Both limbs swing about the line that joins their roots, and each rolls about the line to its own wrist
            # or ankle. Neither turn parts what is tied together.
            turns[upper] = reach * (away * heave * across + 20 * side * line)
            turns[lower] = reach * (flex + 2 * either()) * across
    return {own[classic]: turn for classic, turn in turns.items() if classic in own}


def _steps(legs: Sequence[tuple[float, float]], trunk: ArrayLike, apart: float = 0) -> list[Changes]:
    """Two steps, from one leg's swing and knee through the cycle, starting with its heel down in front.

    `trunk` is the body's lean, its roll over the standing leg and its twist, in degrees."""
    lean, roll, twist = np.asarray(trunk)
    poses = []
    for index, right in enumerate(legs):
        phase = 2 * np.pi * index / len(legs)
        body = turned("body", (-lean, roll * np.sin(phase), twist * np.cos(phase)))
        both = (hinged("Leg", swing, knee, apart, lean) for swing, knee in (right, legs[index - len(legs) // 2]))
        poses.append(grounded(body | sides(*both)))
    return poses


def crouched(depth: float, lean: float, clearance: float = 0) -> Changes:
    """Standing on both feet with the thighs and the trunk tipped by some degrees."""
    return grounded(turned("body", (-lean, 0, 0)) | sides(hinged("Leg", depth, 2 * depth, lean=lean)), clearance)


def _walk() -> Clip:
    legs = [(26, 4), (23, 14), (13, 12), (1, 6), (-11, 4), (-21, 8), (-17, 36), (2, 58), (22, 52), (30, 22)]
    return looped("Walk", _steps(legs, (3, 1.5, 3)), 20)


def _sneak() -> Clip:
    legs = [(38, 26), (35, 42), (26, 46), (14, 44), (2, 40), (14, 66), (34, 76), (44, 54)]
    return looped("Sneak", _steps(legs, (26, 1.5, 3)), 32)


def _shuffle() -> Clip:
    legs = [(10, 4), (7, 6), (3, 6), (-2, 5), (-7, 4), (0, 15), (9, 21), (13, 14)]
    return looped("Walk", _steps(legs, (4, 1.5, 3)), 16)


def _waddle() -> Clip:
    legs = [(11, 2), (7, 4), (1, 2), (-5, 2), (-10, 2), (-4, 10), (6, 14), (12, 10)]
    return looped("Walk", _steps(legs, (0, 8, 8), apart=7), 24)


def _hop() -> Clip:
    stages = [(12, 5), (28, 13), (8, 6), (14, 2, 3), (24, 0, 4), (12, 0, 2.5), (8, 2), (24, 9)]
    return looped("Walk", [crouched(*stage) for stage in stages], 16)


def _crawl() -> Clip:
    stages = [(16, 0), (8, -0.7), (0, -1), (-8, -0.7), (-16, 0), (-8, 0.7), (0, 1), (8, 0.7)]
    return looped("Crawl", [on_all_fours(*stage) for stage in stages], 24)


_GAITS = {"walk": _walk, "sneak": _sneak, "waddle": _waddle, "shuffle": _shuffle, "hop": _hop, "crawl": _crawl}


def gait(style: str) -> Clip:
    """One cycle on the spot, on the classic body and legs, for `walk`, `sneak` or a movement style.

    It is named Walk, Sneak or Crawl. The crawl drives the arms too."""
    if style not in _GAITS:
        raise TiedUpError(f"There is no gait called {style!r}; there are {listed(_GAITS)}.")
    return _GAITS[style]()
