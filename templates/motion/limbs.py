"""Functions that build, measure and mirror a pose of the classic skeleton."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from ...model.boxes import box_corners
from ...model.game.standards import CLASSIC
from ...model.names import opposite
from ...model.skeleton import Skeleton
from ...model.transforms import IDENTITY, PIXEL, Array, axis_angle, compose, cross, invert, on_circle, placing, unit
from ...rigging.body import BOXES

Changes = dict[str, Array]
"""For each posed bone and no other, (4, 4): its change from rest, in its own space."""

SIDES = {"right": 1, "left": -1}
"""Each side of the figure, with the sign of its x."""
MOST_BEND = 125
"""Degrees. A little further, and the game turns an elbow or a knee inside out."""
DOWN = np.array([0.0, 0, -1])

_KNEE = 180
_STRAIGHT = 0.5
_CORNERS = np.array(
    [
        invert(CLASSIC.skeleton[bone].rest) @ np.vstack([box_corners(low, high).T, np.ones(8)])
        for bone, (low, high) in BOXES.items()
    ]
)
"""(boxes, 4, 8): the corners of each of the figure's boxes, in its bone's own space."""


def _axes(skeleton: Skeleton, bone: str) -> Array:
    """(4, 4): the bone's rest matrix without its place."""
    axes = skeleton[bone].rest.copy()
    axes[:3, 3] = 0
    return axes


_CLASSIC_AXES = {bone: _axes(CLASSIC.skeleton, bone) for bone in CLASSIC.skeleton.names}


def mirrored(changes: Mapping[str, Array], skeleton: Skeleton) -> Changes:
    """The same pose, or the same tracks (..., 4, 4), with left and right exchanged across x = 0."""
    result = {}
    for bone, change in changes.items():
        other = opposite(bone) if opposite(bone) in skeleton else bone
        across = invert(_axes(skeleton, other)) @ np.diag([-1.0, 1, 1, 1]) @ _axes(skeleton, bone)
        result[other] = across @ change @ invert(across)
    return result


def in_own_space(bone: str, motion: Array) -> Changes:
    """A classic bone's change, from its motion (..., 4, 4) along the figure's axes."""
    axes = _CLASSIC_AXES[bone]
    return {bone: axes.T @ motion @ axes}


def in_figure_axes(changes: Mapping[str, Array], bone: str) -> Array:
    """The reverse of `in_own_space`. A bone that is not posed does not move."""
    axes = _CLASSIC_AXES[bone]
    return axes @ changes.get(bone, IDENTITY) @ axes.T


def turned(bone: str, degrees: ArrayLike = (0, 0, 0), pixels: ArrayLike = (0, 0, 0)) -> Changes:
    """A classic bone turned and moved along the figure's axes.

    A positive x swings a limb forward and leans the trunk back; a positive y swings a limb to the left."""
    return in_own_space(bone, placing(np.asarray(pixels) * PIXEL, degrees))


def turned_further(changes: Mapping[str, Array], bone: str, turn: ArrayLike) -> Changes:
    """A posed bone turned about its head. `turn` (..., 3) is an axis of the figure times its degrees."""
    motion = in_figure_axes(changes, bone)
    result = compose(rotation=axis_angle(turn, np.radians(np.linalg.norm(turn, axis=-1)))) @ motion
    result[..., :3, 3] = motion[..., :3, 3]
    return in_own_space(bone, result)


def _hinge(toward: float) -> Array:
    """The axis of a bend: toward 0 degrees it goes forward, toward 90 to the left, and toward 180 back."""
    return np.append(on_circle(toward), 0).round(12)


def bend_of(changes: Mapping[str, Array], lower: str) -> tuple[float, Array]:
    """How many degrees a forearm or a shin is bent, and the axis about which it bends further."""
    pointing = unit(in_figure_axes(changes, lower)[:3, :3] @ DOWN)
    degrees = float(np.degrees(np.arccos(np.clip(pointing @ DOWN, -1, 1))))
    if degrees < _STRAIGHT:
        return degrees, _hinge(_KNEE if lower.endswith("Leg") else 0)
    return degrees, unit(cross(DOWN, pointing))


def limb(name: str, degrees: ArrayLike = (0, 0, 0), bend: float = 0, lean: float = 0) -> Changes:
    """The right `Arm` or `Leg` turned at its root, and bent the way that its joint does.

    The turn is as seen from the floor, if the trunk leans forward by `lean` degrees."""
    upper = in_own_space(f"rightUpper{name}", placing(degrees=(lean, 0, 0)) @ placing(degrees=degrees))
    return upper | turned(f"rightLower{name}", (-bend if name == "Leg" else bend, 0, 0))


def arm(upper: ArrayLike, lower: ArrayLike, toward: float = 0, lean: float = 0) -> Changes:
    """The right arm with each half pointing some way, as seen from the floor.

    The game keeps no twist of a forearm, so the shoulder rolls until the elbow bends `toward` one of the arm's own
    sides: 0 is its front, and 90 its inner side."""
    along, pointing = unit(upper), unit(lower)
    hinge, own = unit(cross(along, pointing)), _hinge(toward)
    turn = np.eye(4)
    turn[:3, :3] = np.column_stack([along, hinge, cross(along, hinge)]) @ np.array([DOWN, own, cross(DOWN, own)])
    elbow = compose(rotation=axis_angle(own, np.arccos(along @ pointing)))
    return in_own_space("rightUpperArm", placing(degrees=(lean, 0, 0)) @ turn) | in_own_space("rightLowerArm", elbow)


def sides(right: Changes, left: Changes | None = None) -> Changes:
    """A right limb with its mirror image, or with that of another right limb."""
    return right | mirrored(left or right, CLASSIC.skeleton)


def lowest(changes: Mapping[str, Array]) -> float:
    """The height of the figure's lowest corner, in pixels: in a pose, or in any frame of some tracks."""
    posed = CLASSIC.skeleton.posed(changes)
    heights = (posed[bone][..., 2, :] @ corners for bone, corners in zip(BOXES, _CORNERS, strict=True))
    return float(min(box.min() for box in heights)) / PIXEL


def grounded(changes: Changes, clearance: float = 0) -> Changes:
    """The pose with `body` raised or lowered until the figure's lowest corner is some pixels above the floor."""
    lift = turned("body", pixels=(0, 0, clearance - lowest(changes)))["body"]
    return changes | {"body": lift @ changes.get("body", IDENTITY)}
