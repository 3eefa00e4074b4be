"""Pixel-art surfaces, drawn to the size of each face."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..model.material import TINT_PREFIX
from ..model.transforms import Array
from .surfaces import SURFACES

TINT = f"{TINT_PREFIX}1"

Pattern = Callable[[Array, Array, int], Array]
"""From the row and the column of each texel of a face, and a seed, to its brightness in percent."""


@dataclass(frozen=True)
class Paint:
    material: str
    colour: tuple[int, int, int]
    pattern: Pattern

    def tile(self, height: int, width: int, seed: int) -> Array:
        """(height, width, 4) bytes. The grain runs along the rows."""
        rows, columns = np.indices((height, width))
        shaded = self.pattern(rows, columns, seed)[..., None] * self.colour // 100
        return np.dstack([shaded.clip(0, 255), np.full((height, width), 255)]).astype(np.uint8)


@dataclass(frozen=True)
class SurfacePaint:
    """One of `SURFACES`, for a solid."""

    material: str
    surface: str
    keyhole: bool = False


def of_surface(surface: str, channel: str = "", keyhole: bool = False) -> SurfacePaint:
    """With a tint `channel` it is grey. A keyhole goes on the solid's largest faces."""
    return SurfacePaint(channel or SURFACES[surface].name, surface, keyhole)


def speckle(rows: Array, columns: Array, seed: int) -> Array:
    """-1, 0 or 1 for each texel. It is a hash, since numpy's random numbers may change between versions."""
    mixed = (rows.astype(np.int64) * 7919 + columns * 104_729 + seed * 611_953) % 65_521
    return (mixed * mixed * 31 + mixed) % 65_521 % 3 - 1


def _inset(steps: Array) -> Array:
    """How many texels lie between each one and the nearer end."""
    return np.minimum(steps, steps.max() - steps)


def _metal(rows: Array, columns: Array, seed: int) -> Array:
    bevel = 16 * (rows == 0) - 16 * (rows == rows.max())
    return 100 + bevel + 4 * speckle(rows, columns // 2, seed)


def _keyhole(rows: Array, columns: Array, seed: int) -> Array:
    hole = (_inset(columns) == _inset(columns).max()) & (_inset(rows) == _inset(rows).max())
    return np.where(hole & (rows.max() > 1), 30, _metal(rows, columns, seed))


def _leather(rows: Array, columns: Array, seed: int) -> Array:
    stitches = (_inset(rows) == 1) & (columns % 2 == 1) & (rows.max() > 4)
    return 100 - 20 * (_inset(rows) == 0) * (rows.max() > 1) + 22 * stitches + 4 * speckle(rows, columns, seed)


def _quilted(rows: Array, columns: Array, seed: int) -> Array:
    seams = ((rows + columns) % 6 == 0) | ((rows - columns) % 6 == 0)
    return 100 - 14 * seams + 3 * speckle(rows, columns, seed)


def _knit(rows: Array, columns: Array, seed: int) -> Array:
    """Ribs down the length, and a zigzag round any face that has room for one."""
    zigzag = (rows == 2 + columns % 2) & (rows.max() > 5)
    return 100 - 9 * (columns % 2) + 34 * zigzag + 2 * speckle(rows, columns, seed)


def _cloth(rows: Array, columns: Array, seed: int) -> Array:
    return 100 - 12 * (rows % 3 == 2) + 6 * speckle(rows, (columns + 2 * rows) // 5, seed)


def _canvas(rows: Array, columns: Array, seed: int) -> Array:
    hem = np.minimum(_inset(rows), _inset(columns)) == 0
    return 100 - 9 * hem + 2 * speckle(rows, columns, seed)


def _wood(rows: Array, columns: Array, seed: int) -> Array:
    return 100 + 8 * speckle(rows, (columns + 3 * rows) // 5, seed) + 2 * speckle(rows, columns, seed)


IRON = Paint("metal", (104, 110, 121), _metal)
LOCK = Paint("metal", (214, 170, 72), _keyhole)
CANVAS = Paint("canvas", (226, 219, 200), _canvas)
OAK = Paint("wood", (172, 130, 78), _wood)
DARK_OAK = Paint("wood", (112, 78, 46), _wood)
DYED_LEATHER = Paint(TINT, (205, 205, 205), _leather)
DYED_PADDING = Paint(TINT, (220, 220, 220), _quilted)
WOOL = Paint("wool", (236, 230, 216), _knit)
DYED_WOOL = Paint(TINT, (190, 190, 190), _knit)
DYED_CLOTH = Paint(TINT, (220, 220, 220), _cloth)
