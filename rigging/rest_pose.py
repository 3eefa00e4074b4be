"""A player skeleton's rest pose, compared with the standard one, which faces +Y with its limbs hanging."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..model.game.standards import Standard
from ..model.skeleton import Skeleton
from ..model.transforms import IDENTITY, Array, apply, axis_angle, compose, fit, invert, near, unit

_SEGMENTS = tuple((f"{side}Upper{limb}", f"{side}Lower{limb}") for side in ("left", "right") for limb in ("Arm", "Leg"))
_LANDMARKS = ("head", *(upper for upper, _ in _SEGMENTS))
"""Classic bones whose heads stay where they are in any stance, and that all rigs put in much the same place."""

# Smaller differences than these are another choice of pivots in the same body, and must not move a mesh.
_SAME_TURN = 0.15
_SAME_RATIO = 1.25
_SAME_BLOCKS = 0.25
_SAME_DIRECTION = np.cos(np.radians(20))


@dataclass(frozen=True, eq=False)
class RestPose:
    """Matrices (4, 4) from the standard figure's space to the skeleton's own."""

    figure: Array
    """For the body as a whole: its facing, size and place."""
    pieces: dict[str, Array]
    """For what each bone moves. It differs from `figure` on a limb that is held out."""


@lru_cache(maxsize=16)
def rest_pose_of(skeleton: Skeleton, standard: Standard) -> RestPose:
    """The skeleton may lack bones, and have any rolls."""
    usual = standard.skeleton
    if all(name in skeleton for name in usual.names):
        own, standards = (np.array([bones[name].rest for name in usual.names]) for bones in (skeleton, usual))
        if near(own, standards, 1e-5):  # as nearly all rigs are
            return RestPose(IDENTITY, dict.fromkeys(usual.names, IDENTITY))
    figure = _figure(skeleton, standard)
    pieces = dict.fromkeys(standard.skeleton.names, figure)
    for upper, lower in segments(standard):
        if upper in skeleton and lower in skeleton:
            limb = figure @ _held_out(skeleton, standard.skeleton, upper, lower, invert(figure))
            pieces |= {name: limb for name in pieces if name == upper or upper in standard.skeleton.ancestors(name)}
    return RestPose(figure, pieces)


def segments(standard: Standard) -> list[tuple[str, str]]:
    """The upper and the lower bone of each arm and leg."""
    return [(standard.counterpart[upper], standard.counterpart[lower]) for upper, lower in _SEGMENTS]


def shows_facing(skeleton: Skeleton, standard: Standard) -> bool:
    """Whether a skeleton has enough of its bones to tell which way it is turned."""
    names = _landmarks(skeleton, standard)
    both = (np.array([version[name].head for name in names]) for version in (standard.skeleton, skeleton))
    return len(names) > 2 and all(np.linalg.matrix_rank(heads - heads[0], 1e-3) > 1 for heads in both)


def _landmarks(skeleton: Skeleton, standard: Standard) -> list[str]:
    """The trunk's pivots vary more from rig to rig, so they only stand in for absent ones."""
    names = [standard.counterpart[bone] for bone in _LANDMARKS]
    if not all(name in skeleton for name in names):
        names += standard.bones(["body"])
    return [name for name in names if name in skeleton]


def _figure(skeleton: Skeleton, standard: Standard) -> Array:
    names = _landmarks(skeleton, standard)
    usual, own = (np.array([version[name].head for name in names]) for version in (standard.skeleton, skeleton))
    if near(usual, own) or not np.isfinite(own).all() or not shows_facing(skeleton, standard):
        return IDENTITY
    matrix, size = fit(usual, own)
    turn = matrix[:3, :3]
    if near(turn, turn.round(), _SAME_TURN):
        turn = turn.round()
    if 1 / _SAME_RATIO < size < _SAME_RATIO:
        size = 1
    figure = np.eye(4)
    figure[:3, :3] = turn * size
    offset = own.mean(0) - apply(figure, usual.mean(0))
    if np.linalg.norm(offset) > _SAME_BLOCKS * size:
        figure[:3, 3] = offset
    return figure


def _held_out(skeleton: Skeleton, usual: Skeleton, upper: str, lower: str, to_figure: Array) -> Array:
    """What carries a hanging limb to where this one is, in the standard figure's space."""
    top, middle = (to_figure @ skeleton[name].rest for name in (upper, lower))
    hanging, held = unit(usual[lower].head - usual[upper].head), unit(middle[:3, 3] - top[:3, 3])
    # A shoulder's pivot may be off the arm's axis, so the bone's own direction is better, if it runs along the limb.
    if unit(top[:3, 1]) @ held > _SAME_DIRECTION:
        hanging, held = usual[upper].rest[:3, 1], unit(top[:3, 1])
    cosine = float(hanging @ held)
    if not held.any() or not cosine < _SAME_DIRECTION:
        return IDENTITY
    axis = np.cross(hanging, held) if cosine > -0.9999 else (0, 1, 0)  # straight up is reached sideways
    turn = compose(rotation=axis_angle(axis, np.arccos(max(cosine, -1))))
    return compose(middle[:3, 3]) @ turn @ compose(-usual[lower].head)
