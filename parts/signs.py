"""What parts are drawn with in an icon: a ground that the whole item shares, and each part's sign on it.

Drawings are text. A digit is a `Tone`, a dot is empty, and `#` is shaded by rule. So is a letter of `LEVELS`, which
also says what place of the body the pixel shows. Points are (row, column), and the middle of the icon is 7.5."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

import numpy as np

from ..model.transforms import Array
from ..surfaces.icon_tones import EMPTY, SIDE, neighbours, shaded
from ..surfaces.ramps import Tone
from .anchors import Side

Point = tuple[float, float]
Drawing = Sequence[str]
MIDDLE = (SIDE - 1) / 2
ROWS, COLUMNS = np.indices((SIDE, SIDE))

LEVELS = {
    "head": {"H": 31.5, "B": 30, "E": 28.25, "O": 26.5, "M": 25.25, "J": 24},
    "body": {"N": 23.5, "S": 22, "C": 19.5, "R": 16.5, "W": 13.5, "P": 12},
    "rightArm": {"s": 23, "u": 20.75, "e": 17.5, "w": 14.5, "f": 13, "h": 12},
    "rightLeg": {"p": 11.75, "t": 9.75, "k": 7.25, "c": 5.25, "a": 3.5, "o": 0.5},
}
"""For each limb, its letters from the top down, with their heights on the resting figure. Both of a pair share them."""
_OVERHANG = 4
_HEIGHTS = {letter: height for own in LEVELS.values() for letter, height in own.items()}


class Stance(Enum):
    """What an icon can show of Idle."""

    UPRIGHT = auto()
    ARMS_CROSSED = auto()
    LYING = auto()


def drawings(sheet: str) -> dict[str, Drawing]:
    """Drawings that stand side by side, each beneath its name. A lone `-` fills the rows beneath a short one."""
    columns = zip(*(line.split() for line in sheet.strip().splitlines()), strict=True)
    return {name: [row for row in rows if row != "-"] for name, *rows in columns}


def tones_of(drawing: Drawing) -> Array:
    """(rows, columns), with `EMPTY` for all but the digits."""
    return np.array([[int(pixel) if pixel.isdigit() else EMPTY for pixel in row] for row in drawing])


@dataclass(frozen=True, eq=False)
class Sign:
    tones: Array
    """(SIDE, SIDE) tones of the part's ramp, or `EMPTY`."""
    spots: dict[Side, Sequence[Point]] = field(default_factory=dict)
    """The free places for hardware: one point, or one for each of a pair. Hardware removes the spot that it uses."""
    ends: Sequence[Point] = ()
    """Where a link starts: one point, or one for each of a pair."""
    is_outlined: bool = True
    """False if it is drawn with no outline, and needs one wherever it forms the icon's edge."""

    @classmethod
    def flat(cls, cells: Array) -> "Sign":
        """A strap that covers these pixels, with a light upper edge."""
        above = ~neighbours(cells)[0]
        tones = np.where(cells, Tone.BASE + (above & (COLUMNS < MIDDLE)), EMPTY)
        return cls.around(tones, is_outlined=False)

    @classmethod
    def around(cls, tones: Array, is_outlined: bool = True) -> "Sign":
        """The sign with its spots and ends set halfway up its shape.

        Two shapes with a gap between them count as a pair."""
        cells = tones != EMPTY
        row = float(ROWS[cells].mean())
        distances = np.where(cells, np.abs(ROWS - row), np.inf)
        used = np.flatnonzero((distances <= distances.min() + 1.5).any(0)).tolist()
        runs = list(zip((x for x in used if x - 1 not in used), (x for x in used if x + 1 not in used), strict=True))
        spots: dict[Side, Sequence[Point]] = {
            Side.FRONT: [(row, (first + last) / 2) for first, last in runs],
            Side.OUTSIDE: [(row, used[0] + 0.5), (row, used[-1] - 0.5)],
        }
        ends = [(row, runs[0][1]), (row, runs[-1][0])] if len(runs) > 1 else spots[Side.FRONT]
        return cls(tones, spots, ends, is_outlined)


@dataclass(frozen=True, eq=False)
class Ground:
    """A picture of some of the body, or of one garment. What no part covers is shown as a plain dummy."""

    drawing: Drawing
    """`SIDE` rows. A letter at the end of a row gives the level of the digits in it."""
    is_close: bool = False
    """Whether there is room for hardware at its full size."""
    spots: Mapping[Side, Sequence[Point]] = field(default_factory=dict)
    ends: Sequence[Point] = ()
    """Where links start, if the picture is of a band."""
    sag: Point = (1, 0)
    """The way that a slack link bows."""
    is_garment: bool = False
    """Whether it is a shell's close-up. Straps on that are narrow, so that the garment still shows."""
    is_alone: bool = False
    """Whether the body only gives the parts their places, and is not shown."""

    is_folded: bool = False
    """Whether the forearms lie level across the chest."""

    @property
    def is_bare(self) -> bool:
        """Whether it is only a place for straps, with no picture of its own."""
        return self.is_alone and not self.is_garment and not self.ends

    @cached_property
    def _letters(self) -> Array:
        return np.array([[row[SIDE:] if own.isdigit() else own for own in row[:SIDE]] for row in self.drawing])

    @cached_property
    def heights(self) -> Array:
        """(SIDE, SIDE) on the resting figure."""
        return np.array([[_HEIGHTS.get(letter, np.nan) for letter in row] for row in self._letters])

    @cached_property
    def limbs(self) -> dict[str, Array]:
        """The pixels of each limb of `LEVELS`."""
        return {limb: np.isin(self._letters, list(levels)) for limb, levels in LEVELS.items()}

    @cached_property
    def tones(self) -> Array:
        """Arms and the head stand out from the rest by a crease."""
        drawn, solid = tones_of([row[:SIDE] for row in self.drawing]), self._letters != "."
        front = self.limbs["rightArm"] | self.limbs["head"]
        ruled = shaded(solid)
        is_crease = solid & ~front & neighbours(front).any(0)
        return np.where(drawn != EMPTY, drawn, np.where(is_crease, np.minimum(ruled, Tone.DARK), ruled))

    def across(self, limb: str) -> Array:
        """(SIDE, SIDE): from -1 at the left edge of a limb that it shows, to 1 at the right."""
        used = COLUMNS[self.limbs[limb]]
        return (2 * COLUMNS - used.min() - used.max()) / (np.ptp(used) + 1)

    def placing(self, limb: str, points: Array) -> Array | None:
        """(2, points): the rows and the columns of points (points, 3) that are on a limb at rest, in pixels.

        What stands out from the limb is squeezed into the room beside it. None if any is out of the picture."""
        cells = self.limbs[limb]
        if self.is_folded and limb == "rightArm":
            x, _, z = points.T
            return np.array([ROWS[cells].mean() + np.abs(x) - 6, MIDDLE - np.sign(x) * (z - 12)])
        levels = np.unique(self.heights[cells])
        if len(levels) < 2 or np.abs(points[:, 2] - points[:, 2].clip(levels[0], levels[-1])).max() > _OVERHANG:
            return None
        rows = [ROWS[cells & (self.heights == level)].mean() for level in levels]
        first, last = ROWS[cells].min(), ROWS[cells].max()
        heights = (levels[0] - _OVERHANG, *levels, levels[-1] + _OVERHANG)
        rows = [min(last + 2, SIDE - 0.5), *rows, max(first - 2, -0.5)]
        half, x = np.abs(COLUMNS[cells] - MIDDLE).max() + 0.5, points[:, 0]
        edge = 8 if limb == "rightArm" else 4
        out = np.interp(np.abs(x), (0, edge, edge + 1, edge + 4), (0, half - 1.5, half, min(half + 3.5, SIDE / 2)))
        return np.array([np.interp(points[:, 2], heights, rows), MIDDLE - np.sign(x) * out])

    def level(self, limb: str, height: float, within: float = 1.6) -> Array:
        """The pixels of a limb that are nearest to a height. There are none if that is out of the picture."""
        distances = np.where(self.limbs[limb], np.abs(self.heights - height), np.inf)
        return distances <= min(distances.min(), within * (1 + self.is_bare))


def pixel_at(place: Array) -> Array:
    """Rows or columns as whole numbers. A tie goes outward, so that what is symmetric stays so."""
    offset = np.round(place - MIDDLE, 6)
    return (MIDDLE + np.where(offset > 0, 1, -1) * (np.floor(np.abs(offset)) + 0.5)).astype(int)


def stamped(drawing: Drawing, points: Sequence[Point], drop: float = 0) -> Array:
    """(SIDE, SIDE) tones: a drawing with its middle `drop` below each point, moved in if it would cross the edge."""
    tones, stamp = np.full((SIDE, SIDE), EMPTY), tones_of(drawing)
    height, width = stamp.shape
    for row, column in points:
        top = int(np.clip(np.floor(row + drop - height / 2 + 1), 0, SIDE - height))
        left = column - (width - 1) / 2
        left = int(np.clip(np.ceil(left) if column > MIDDLE else np.floor(left), 0, SIDE - width))
        np.copyto(tones[top : top + height, left : left + width], stamp, where=stamp != EMPTY)
    return tones
