"""A motion on somebody else's skeleton, whichever file or armature it came from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...model import limits
from ...model.errors import FormatError
from ...model.transforms import Array

RATE = 60
"""Samples a second, where the source has none of its own."""


@dataclass(frozen=True, eq=False)
class Capture:
    subject: str
    """The file or the armature, to begin a sentence with."""
    names: Sequence[str]
    rest: Array
    """(joints, 4, 4) in the scene, on Blender's axes, in any unit."""
    times: Array
    """(samples,) in seconds, rising from 0."""
    poses: Array
    """(joints, samples, 4, 4), like `rest`."""
    knows_up: bool = True
    """False for a format that does not say which axis is up."""

    def __post_init__(self) -> None:
        if not (np.abs(self.poses) < 1e12).all() or not (np.abs(self.rest) < 1e12).all():
            raise FormatError(f"{self.subject} has a joint that is impossibly far away.")


def sample_times(seconds: float, bones: int, subject: str) -> Array:
    """The times at which to sample a motion of this length. Raises LimitError if there would be too many."""
    limits.FRAMES.enforce(np.round(seconds * RATE), subject)
    limits.MOTION_POSES.enforce(round(seconds * RATE) * bones, subject)
    return np.linspace(0, seconds, round(seconds * RATE) + 1)
