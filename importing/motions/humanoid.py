"""Retargets a motion capture to our figure.

Only the positions of the joints are used, so rest poses, bone axes and units do not matter."""

from collections.abc import Mapping

import numpy as np

from ...formats.motion.capture import Capture
from ...model.errors import TiedUpError
from ...model.figure_motion import FigureMotion
from ...model.transforms import PIXEL, Array, axis_angle, compose, decompose, unit
from ...rigging.humanoid_names import HEAD, LIMB_JOINTS, joint_map
from .playable import at_height

Joints = Mapping[str, Array]

_UP, _DOWN = np.array([0.0, 0, 1]), np.array([0.0, 0, -1])
_LIMBS = {"Arm": ("shoulder", "elbow", "wrist"), "Leg": ("hip", "knee", "ankle")}
_LEG = 12 * PIXEL
_MOST_TWIST = np.radians(60)
"""The game's angles jump at a twist of 90°. Past this much, the forearm or shin bends sideways instead."""
_CLEAR_BEND = 0.5
"""The sine of the smallest bend whose direction can be trusted."""
_HEEL_LIFT = PIXEL
"""How far the ankles can rise while the toes are still on the floor."""
_UPRIGHT = 0.8
"""The cosine of the furthest that a standing figure leans."""
_FURTHEST_LOOK = np.cos(np.radians(75))
"""Nobody holds their head further from the chest than this through a whole motion."""


def retarget_capture(capture: Capture, corrections: Mapping[str, str]) -> FigureMotion:
    names = joint_map(capture.names, corrections, capture.subject)
    numbers = {joint: list(capture.names).index(name) for joint, name in names.items()}
    rest, posed = (
        {joint: array[number, ..., :3, 3] for joint, number in numbers.items()}
        for array in (capture.rest, capture.poses)
    )
    leg = sum(
        np.linalg.norm(posed[f"left_{a}"] - posed[f"left_{b}"], axis=1).mean()
        for a, b in (("hip", "knee"), ("knee", "ankle"))
    )
    if leg < 1e-9 or not (np.linalg.det(_trunk(posed, "hip")) > 0.5).all():
        raise TiedUpError(f"The joints of {capture.subject} do not make a figure. Check the bones that were named.")
    space = _facing_front(posed, _up(rest, posed, capture.knows_up))
    posed = {joint: places @ space.T for joint, places in posed.items()}

    # At rest the shoulders of many figures are a little behind the hips, which is no lean.
    upright = _nearest_axis(_trunk(rest, "hip")[:, 2])
    standing = (
        _axes(_across(rest, "hip"), upright) if upright @ _trunk(rest, "hip")[:, 2] > 0.95 else _trunk(rest, "hip")
    )
    rests_as_figure = np.linalg.det(standing) > 0.5 and _is_figure(rest)
    lean = _trunk(rest, "hip").T @ standing if rests_as_figure else np.eye(3)
    turns = {"body": _trunk(posed, "hip") @ lean, "torso": _trunk(posed, "shoulder") @ lean}
    turns[HEAD] = turns["torso"]
    if HEAD in numbers:
        now, before = (
            compose(rotation=decompose(array[numbers[HEAD]])[1])[..., :3, :3] for array in (capture.poses, capture.rest)
        )
        turns[HEAD] = space @ now @ before.T @ standing
        usual = (turns["torso"].swapaxes(1, 2) @ turns[HEAD]).mean(0)
        if not rests_as_figure or unit(usual.T).diagonal().min() < _FURTHEST_LOOK:
            turns[HEAD] = _looking_ahead(space @ now, turns["torso"])
    for side in ("left", "right"):
        for limb, joints in _LIMBS.items():
            halves = _limb(
                turns["torso" if limb == "Arm" else "body"], [posed[f"{side}_{joint}"] for joint in joints], limb
            )
            turns[f"{side}Upper{limb}"], turns[f"{side}Lower{limb}"] = halves
    lowest = np.min([posed[joint][:, 2] for joint in LIMB_JOINTS], 0) * _LEG / leg
    in_the_air = np.maximum(lowest - np.percentile(lowest, 25) - _HEEL_LIFT, 0)
    return at_height(FigureMotion(capture.times, turns, np.zeros((len(lowest), 3))), in_the_air)


def _is_figure(joints: Joints) -> bool:
    """False for a rest pose in which every bone simply lies along one axis."""
    trunk, legs = (unit(_middle(joints, a) - _middle(joints, b)) for a, b in (("shoulder", "hip"), ("hip", "ankle")))
    return bool(min(trunk @ legs, unit(_across(joints, "shoulder")) @ unit(_across(joints, "hip"))) > _UPRIGHT)


def _looking_ahead(bone: Array, chest: Array) -> Array:
    """The head's turns, where the rest pose does not tell which way its bone faces.

    The bone's axis that is most often up is taken for up, and the head looks ahead on average."""
    usual = (chest.swapaxes(1, 2) @ bone).mean(0)
    axes = _axes(usual[0], _nearest_axis(usual[2]))
    return bone @ axes if np.linalg.det(axes) > 0.5 else chest


def _middle(joints: Joints, joint: str) -> Array:
    return (joints[f"left_{joint}"] + joints[f"right_{joint}"]) / 2


def _across(joints: Joints, joint: str) -> Array:
    return joints[f"right_{joint}"] - joints[f"left_{joint}"]


def _axes(right: Array, up: Array) -> Array:
    """(..., 3, 3): the turn of a figure with these directions. `up` is kept exactly."""
    front = unit(np.cross(unit(up), unit(right)))
    return np.stack([np.cross(front, unit(up)), front, unit(up)], -1)


def _trunk(joints: Joints, facing: str) -> Array:
    """The trunk's rotation. It points from the hips to the shoulders, and faces as the `facing` joints do."""
    return _axes(_across(joints, facing), _middle(joints, "shoulder") - _middle(joints, "hip"))


def _nearest_axis(direction: Array) -> Array:
    return np.sign(direction) * (np.arange(3) == np.abs(direction).argmax())


def _up(rest: Joints, posed: Joints, is_known: bool) -> Array:
    """The axis along which the figure stands: in the motion or, if it crawls or lies there, at rest."""
    at_rest = _nearest_axis(_middle(rest, "shoulder") - _middle(rest, "ankle"))
    if is_known and at_rest[2] > 0:
        return _UP
    trunk, thighs = (
        unit(_middle(posed, a) - _middle(posed, b)).mean(0) for a, b in (("shoulder", "hip"), ("hip", "knee"))
    )
    in_motion = _nearest_axis(trunk + thighs)
    stands = min(unit(trunk) @ in_motion, unit(thighs) @ in_motion) > _UPRIGHT
    return in_motion if stands else at_rest if at_rest.any() else _UP


def _facing_front(posed: Joints, up: Array) -> Array:
    """The rotation that stands the figure upright, with its hips facing our front on average."""
    axes = _axes(_across(posed, "hip").mean(0), up)
    return (axes if np.linalg.det(axes) > 0.5 else _axes(np.roll(up, 1), up)).T


def _swing(direction: Array) -> Array:
    """(..., 3, 3): the least turn from hanging straight down to a direction."""
    hinge = np.cross(_DOWN, direction)
    sine = np.linalg.norm(hinge, axis=-1, keepdims=True)
    angle = np.arctan2(sine[..., 0], direction @ _DOWN)
    return compose(rotation=axis_angle(np.where(sine > 1e-9, hinge, (1, 0, 0)), angle))[..., :3, :3]


def _within(turns: Array, direction: Array) -> Array:
    return np.einsum("fji,fj->fi", turns, unit(direction))


def _limb(parent: Array, joints: list[Array], kind: str) -> tuple[Array, Array]:
    """The turns of its two halves. The upper one twists so that an elbow bends forward, and a knee back."""
    top, middle, end = joints
    upper = parent @ _swing(_within(parent, middle - top))
    sideways, ahead, _ = (_within(upper, end - middle) * (1 if kind == "Arm" else -1)).T
    twist = -_MOST_TWIST * sideways / np.maximum(np.hypot(sideways, ahead), _CLEAR_BEND)
    upper = upper @ compose(rotation=axis_angle(_UP, twist))[:, :3, :3]
    return upper, upper @ _swing(_within(upper, end - middle))
