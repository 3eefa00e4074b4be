"""Where the classic game, which blends each angle as a plain number, takes a wrong way between two frames."""

import numpy as np

from ...model.transforms import Array, compose, euler, unit
from .channels import LOWER_BONES, Channels
from .reach import reach_of

_JUMP = 90
"""An angle that changes by more degrees than this in one frame has jumped."""
_LOWER_LENGTH = 6
_STRAIGHT = 1
"""A limb that bends by fewer degrees has no direction to jump from."""


def seam_gaps(bone: str, does: Channels, blended: Array) -> Array:
    """(frames,) in pixels: how far a classic bone's end is from where it should be, half way to the next frame.

    `blended` (frames,) is True where a next frame follows. The gap is 0 wherever no angle jumps."""
    is_lower = bone in LOWER_BONES
    angles = np.column_stack([does.bend, does.direction]) if is_lower else does.euler
    jumps = np.abs(np.diff(angles, axis=0)).max(1, initial=0)
    if is_lower:
        jumps *= np.minimum(does.bend[:-1], does.bend[1:]) > _STRAIGHT
    gaps = np.zeros(len(angles))
    if len(at := np.flatnonzero((jumps > _JUMP) & blended[:-1])):
        versions = np.radians([angles[at], angles[at + 1], (angles[at] + angles[at + 1]) / 2])
        step, gap = _of_bends(versions) if is_lower else _of_turns(versions, bone)
        gaps[at] = gap * (np.radians(jumps[at]) > 2 * step)  # a limb may really turn that fast
    return gaps


def _of_turns(versions: Array, bone: str) -> tuple[Array, Array]:
    """The true angle between two frames, and the gap, from angles (3, jumps, 3): before, after and as blended."""
    before, after, played = euler(versions, "XZY")
    cosines = (before * after).sum(1)
    shown, meant = compose(rotation=[played, before + after * np.copysign(1, cosines)[:, None]])[..., :3, :3]
    gaps = np.linalg.norm((shown - meant) @ reach_of(bone).T, axis=1).max(1)
    return 2 * np.arccos(np.abs(cosines).clip(0, 1)), gaps


def _of_bends(versions: Array) -> tuple[Array, Array]:
    """The same for a forearm or a shin, from its bend and direction (3, jumps, 2)."""
    bend, direction = np.moveaxis(versions, -1, 0)
    before, after, played = np.stack(
        [np.sin(bend) * np.cos(direction), np.sin(bend) * np.sin(direction), np.cos(bend)], -1
    )
    return np.arccos((before * after).sum(1).clip(-1, 1)), _LOWER_LENGTH * np.linalg.norm(
        played - unit(before + after), axis=1
    )
