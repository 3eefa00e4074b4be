"""How an icon is shaded: a ramp for each colour, and a tone of it for each pixel of a shape."""

from functools import lru_cache

import numpy as np

from ..model.transforms import Array
from .ramps import LUMA, Tone

SIDE = 16
EMPTY = -1
_BRIGHTNESS = np.array([0.36, 0.56, 0.8, 1, 1, 1])
_RICHNESS = np.array([0.6, 0.4, 0.2, 0, 0, 0])
"""Dark tones are more saturated, so gold darkens toward brown and not toward olive."""
_GLEAM = {False: np.array([0, 0, 0, 0, 0.17, 0.36]), True: np.array([0, 0, 0, 0, 0.38, 0.8])}
_SUNLIGHT = np.array([255, 250, 232])
_LIGHTEST_OUTLINE = np.array([58, 96])
"""A lighter one would be lost on the grey of an inventory's slot."""
_DIMMEST, _BRIGHTEST = 84, 226
"""The main tone leaves room for an outline below it, and for a highlight above."""
_GREY, _BELOW_SLOT, _ABOVE_SLOT = 32, 100, 190
"""A grey between these levels would be lost on the slot too, so it is moved to one of them."""


@lru_cache
def icon_ramp(rgb: tuple[float, ...], is_metal: bool) -> Array:
    """(tones, 3) bytes round a main tone. They lie further apart than a surface's, since an icon gets no lighting."""
    colour = np.array(rgb)
    main = colour * min(1.1, _BRIGHTEST / max(colour.max(), 1)) + max(_DIMMEST - 1.1 * colour.max(), 0)
    if np.ptp(main) < _GREY and _BELOW_SLOT < (level := main @ LUMA) < _ABOVE_SLOT:
        main = main * (_BELOW_SLOT if level < _BELOW_SLOT + 16 else _ABOVE_SLOT) / level
    tones = main * _BRIGHTNESS[:, None] * (1 - _RICHNESS[:, None] * (1 - main / main.max()))
    tones[: Tone.SHADE] *= np.minimum(_LIGHTEST_OUTLINE / (tones[: Tone.SHADE] @ LUMA), 1)[:, None]
    light = np.minimum(main * 1.08, 255)
    tones[Tone.LIGHT :] = (light + (_SUNLIGHT - light) * _GLEAM[is_metal][:, None])[Tone.LIGHT :]
    return (tones + 0.5).astype(np.uint8)


def neighbours(grid: Array, outside: float = 0) -> Array:
    """(4, rows, columns): what lies above, to the left of, below and to the right of each pixel."""
    around = np.full((grid.shape[0] + 2, grid.shape[1] + 2), outside, grid.dtype)
    around[1:-1, 1:-1] = grid
    return np.array([around[:-2, 1:-1], around[1:-1, :-2], around[2:, 1:-1], around[1:-1, 2:]])


def outlined(tones: Array, solid: Array) -> Array:
    """The tones with the edge of a shape darkened, most of all below and to the right.

    What is one or two pixels wide would be all outline, so it keeps a lighter side."""
    above, left, below, right = ~neighbours(solid)
    is_thin = (above & below) | (left & right)
    is_narrow = (above & neighbours(below)[2]) | (left & neighbours(right)[3])
    most = np.where(below | right, Tone.DEEP, np.where(above | left, Tone.DARK + is_narrow, Tone.SHINE))
    return np.where(solid, np.minimum(tones, np.where(is_thin, Tone.SHADE, most)), EMPTY)


def lit(solid: Array) -> Array:
    """The tones of a shape that is lit from the top left, with one highlight."""
    above, left, below, right = ~neighbours(solid)
    tones = Tone.BASE + (above | left).astype(int) - (below | right)
    corners = np.flatnonzero(solid & above & left & ~below & ~right)
    tones.flat[corners[:1]] = Tone.SHINE
    return np.where(solid, tones, Tone.BASE)


def shaded(solid: Array) -> Array:
    """The tones of a lit shape whose own edge is its outline."""
    return outlined(lit(solid & neighbours(solid).all(0)), solid)
