"""A ramp is the few tones that a surface is painted in, darkest first.

It is worked out from its main colour in whole numbers, so it is the same on every machine."""

from enum import IntEnum
from functools import lru_cache

import numpy as np

from ..model.material import to_hex
from ..model.transforms import Array

Colour = tuple[int, int, int]
"""Red, green and blue bytes."""

_LUMA = np.array([299, 587, 114])
LUMA = _LUMA / 1000
_GREY_BASE = 190
"""The least grey of a tintable surface's main tone, which leaves room for highlights."""
_GREY_STEP = 28
"""Between two greys. A dark tint brings them closer, so they begin well apart."""
_HALF_STEPS = (-7, -4, -2, 0, 2, 4)
"""How far each tone lies from the main one. The darkest is further off, since it draws seams and outlines."""
_LEAST_STEP = 7
_PALE = 180
"""The shadows of a lighter colour are richer than it, or they would look like grey stone."""
_YELLOW = 60


class Tone(IntEnum):
    DEEP = 0
    DARK = 1
    SHADE = 2
    BASE = 3
    LIGHT = 4
    SHINE = 5


def ramp_of(text: str) -> Array:
    """(tones, 3) bytes, from one hex colour for each tone."""
    return np.frombuffer(bytes.fromhex(text), np.uint8).reshape(-1, 3)


@lru_cache(256)
def ramp_around(base: Colour, step: int, turn: int) -> Array:
    """(tones, 3) bytes, `step` apart in lightness. Each turns `turn` degrees further toward yellow than the last.

    Near black or white the tones on that side move closer, and the main one gives way until they can be told apart."""
    colour = np.array(base)
    darkest, lightest = -_HALF_STEPS[0] * _LEAST_STEP // 2, 255 - _HALF_STEPS[-1] * _LEAST_STEP // 2
    middle = min(max(_lightness(colour), darkest), lightest)
    down, up = min(step, 2 * middle // -_HALF_STEPS[0]), min(step, 2 * (255 - middle) // _HALF_STEPS[-1])
    tones = []
    for half_steps in _HALF_STEPS:
        lightness = middle + half_steps * (up if half_steps > 0 else down) // 2
        turned = _turned(colour, half_steps * turn // 2)
        chroma = (turned - _lightness(turned)) * (lightness + middle) // (2 * middle)
        chroma += chroma * max(middle - lightness, 0) * max(middle - _PALE, 0) // 1500
        tones.append(_with_chroma(lightness, chroma + np.array([1, 0, -2]) * (half_steps * min(turn, 2) // 4)))
    return np.frombuffer(np.array(tones, np.uint8).tobytes(), np.uint8).reshape(-1, 3)


def grey_ramp(base: Array) -> Array:
    """(tones, 3) bytes: the ramp for the game to tint, whose main tone `greyed` gives for `base`."""
    grey = _grey_of(base)
    return ramp_around((grey, grey, grey), _GREY_STEP, 0)


def greyed(colours: Array, base: Array) -> tuple[Array, str]:
    """Colours (..., 3) as greys for the game to tint, and the tint that turns the main tone `base` back.

    The greys are brightened, since a tint can only darken."""
    grey, lightness = _grey_of(base), max(int(base @ _LUMA), 1000)
    greys = ((colours @ _LUMA * grey + lightness // 2) // lightness).clip(0, 255).astype(np.uint8)
    return greys[..., None].repeat(3, -1), to_hex(base / grey)


def _grey_of(base: Array) -> int:
    return int(max(_GREY_BASE, *base.tolist()))


def _lightness(colour: Array) -> int:
    return int(colour @ _LUMA + 500) // 1000


def _with_chroma(lightness: int, chroma: Array) -> Array:
    """A grey with as much of a colour's difference from grey as fits in bytes."""
    percent = min(100, 100 * (255 - lightness) // max(chroma.max(), 1), 100 * lightness // max(-chroma.min(), 1))
    return lightness + chroma * percent // 100


def _turned(colour: Array, degrees: int) -> Array:
    """The colour with its hue turned toward yellow, or away from it by negative degrees. It passes neither end."""
    low, spread, strongest = colour.min(), np.ptp(colour), colour.argmax()
    if not spread or not degrees:
        return colour
    hue = 120 * strongest + 60 * (colour[strongest - 2] - colour[strongest - 1]) // spread
    from_yellow = (hue - _YELLOW + 180) % 360 - 180
    hue = _YELLOW + (1 if from_yellow > 0 else -1) * np.clip(abs(from_yellow) - degrees, 0, 180)
    return low + spread * (np.abs((hue - np.array([0, 120, 240])) % 360 - 180) - 60).clip(0, 60) // 60
