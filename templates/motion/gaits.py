"""A cycle on the spot for each way of moving."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...model.errors import TiedUpError
from ...model.game.standards import CLASSIC
from ...model.names import listed
from ...model.rig import Clip
from ...model.transforms import Array
from .keys import looped, poses_of, stacked
from .limbs import limb, sides, turned
from .stances import Stance, crouched, is_lying, spreads
from .tethered import within_ties, wriggle
from .ties import NO_TIES, Ties

GAIT = "Generate Gait: "
"""With the style after it, the `source` of these clips."""

_STRIDES = (1, 0.8, 0.65, 0.5, 0.4, 0.3, 0.22, 0.15, 0.1, 0)
"""The shares of a full stride that are tried, longest first."""


@dataclass(frozen=True, eq=False)
class _Gait:
    name: str
    frames: int
    stances: Sequence[Stance]


def _steps(
    legs: Sequence[tuple[float, float]], lean: float, roll: float, twist: float, apart: float = 0
) -> list[Stance]:
    """Two steps, from one leg's swing and knee through the cycle, starting with its heel down in front.

    The body rolls over the standing leg."""
    phases = 2 * np.pi * np.arange(len(legs)) / len(legs)
    return [
        Stance(legs[index], legs[index - len(legs) // 2], lean, roll * np.sin(phase), twist * np.cos(phase), apart)
        for index, phase in enumerate(phases)
    ]


def _on_all_fours(stride: float = 0, lift: float = 0) -> Stance:
    """Hands and knees on the floor. The right hand and left knee are `stride` degrees ahead, and the others behind.

    With a positive `lift` that pair is raised, and with a negative one the other."""
    lean = 77.8  # at which the arms are just long enough
    pairs = ((stride, max(lift, 0)), (-stride, max(-lift, 0)))
    arms = sides(*(limb("Arm", (0.7 * swing - 20 * raised, 0, 0), 50 * raised, lean) for swing, raised in pairs))
    # A knee that bent much past a right angle would come through what is worn on it, so the thighs trail a little.
    left, right = ((0.8 * swing - 11, 79 + 0.8 * swing + 11 * raised) for swing, raised in pairs)
    return Stance(right, left, lean, ahead=-5, arms=arms)


ALL_FOURS = _on_all_fours()
LOOKING_AHEAD = turned("head", (62, 0, 0))
"""On all fours."""

_WALK = [(26, 4), (23, 14), (13, 12), (1, 6), (-11, 4), (-21, 8), (-17, 36), (2, 58), (22, 52), (30, 22)]
_SNEAK = [(34, 24), (32, 42), (25, 46), (14, 44), (4, 42), (14, 66), (32, 74), (40, 52)]
_SHUFFLE = [(10, 4), (7, 6), (3, 6), (-2, 5), (-7, 4), (0, 15), (9, 21), (13, 14)]
_WADDLE = [(11, 2), (7, 4), (1, 2), (-5, 2), (-10, 2), (-4, 10), (6, 14), (12, 10)]
_HOP = [(12, 5), (28, 13), (8, 6), (14, 2, 3), (24, 0, 4), (12, 0, 2.5), (8, 2), (24, 9)]
_CRAWL = [(16, 0), (8, -0.7), (0, -1), (-8, -0.7), (-16, 0), (-8, 0.7), (0, 1), (8, 0.7)]
_GAITS = {
    "walk": _Gait("Walk", 20, _steps(_WALK, 3, 1.5, 3)),
    "sneak": _Gait("Sneak", 32, _steps(_SNEAK, 26, 1.5, 3)),
    "waddle": _Gait("Walk", 24, _steps(_WADDLE, 0, 8, 8, apart=7)),
    "shuffle": _Gait("Walk", 16, _steps(_SHUFFLE, 4, 1.5, 3)),
    "hop": _Gait("Walk", 16, [crouched(*stage) for stage in _HOP]),
    "crawl": _Gait("Crawl", 24, [_on_all_fours(*stage) for stage in _CRAWL]),
}


def gait(style: str, idle: Mapping[str, Array] | None = None, ties: Ties = NO_TIES) -> Clip:
    """One cycle on the classic body and legs, for `walk`, `sneak` or a movement style, named Walk, Sneak or Crawl.

    The legs keep the spread that they have in `idle`, and take the longest steps that `ties` allow. The other limbs of
    `idle` keep their pose. The crawl drives the arms too, unless they are among those.

    Someone who lies or crawls with their legs tethered, or who crawls with every limb bound, wriggles instead."""
    if style not in _GAITS:
        raise TiedUpError(f"There is no gait called {style!r}; there are {listed(_GAITS)}.")
    cycle, idle = _GAITS[style], idle or {}
    is_helpless = all(limb in CLASSIC.limbs(idle) and ties.joins(limb) for limb in ("rightArm", "rightLeg"))
    if (style == "crawl" or is_lying(idle)) and (ties.tethers_legs or is_helpless):
        return replace(wriggle(idle, ties, cycle.frames), name=cycle.name, source=GAIT + style)
    stances = [stance.stiffened() for stance in cycle.stances] if ties.is_stiff else cycle.stances
    strides = (stacked([stance.narrowed(share).pose(idle) for stance in stances]) for share in _STRIDES)
    steps = within_ties(ties.first_to_hold(spreads(strides)), ties)
    return replace(looped(cycle.name, poses_of(steps), cycle.frames), source=GAIT + style)
