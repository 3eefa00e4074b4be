"""A ramp is the few tones that a surface is painted in, darkest first."""

from enum import IntEnum

import numpy as np

from ..model.material import to_bytes, to_hex
from ..model.transforms import Array

LUMA = np.array([0.299, 0.587, 0.114])
_GREY_BASE = 190
"""The least grey of a tintable surface's main tone, which leaves room for highlights."""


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


def recoloured(ramp: Array, base: Array) -> Array:
    """The ramp with another main tone, given in bytes. The other tones stay as much lighter or darker."""
    steps = (ramp @ LUMA) / (ramp[Tone.BASE] @ LUMA)
    return to_bytes(steps[:, None] * base / 255)


def greyed(colours: Array, base: Array) -> tuple[Array, str]:
    """Colours (..., 3) as greys for the game to tint, and the tint that turns the main tone `base` back.

    The greys are brightened, since a tint can only darken."""
    brightest = max(_GREY_BASE, *base.tolist())
    greys = to_bytes(colours @ LUMA * brightest / max(base @ LUMA, 1) / 255)
    return greys[..., None].repeat(3, -1), to_hex(base / brightest)
