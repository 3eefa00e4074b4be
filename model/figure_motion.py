"""A motion of the whole figure that belongs to no rig yet."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from .transforms import Array


@dataclass(frozen=True, eq=False)
class FigureMotion:
    times: Array
    """(samples,) in seconds, rising from 0."""
    turns: Mapping[str, Array]
    """For every classic bone, (samples, 3, 3): how its piece of the body is turned from standing, in the world."""
    hips: Array
    """(samples, 3) in blocks: how far they are from where they stand."""
    leg_shifts: Mapping[str, Array] = field(default_factory=dict)
    """For a thigh that leaves its hip, (samples, 3) in blocks on the body's axes.

    An emote often squats this way: it lowers the body, and pushes the straight legs up into it."""
