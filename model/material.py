"""Materials as the game sees them: a name and a picture."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .transforms import Array

TINT_PREFIX = "tintable_"
NO_TINT = "#FFFFFF"


@dataclass(frozen=True, eq=False)
class Texture:
    """A picture as pixels, as a PNG file, or both. `formats.png` gives whichever is wanted."""

    pixels: Array | None = None
    """(height, width, 4) bytes: sRGB with straight alpha, top row first."""
    png: bytes | None = None

    @classmethod
    def plain(cls, colour: ArrayLike) -> "Texture":
        """One sRGB colour, as four bytes."""
        return cls(np.full((4, 4, 4), colour, np.uint8))


@dataclass(frozen=True, eq=False)
class Material:
    name: str
    """As the source has it, less Blender's `.001`."""
    texture: Texture | None = None
    """None if it could not be read, or was not asked for."""
    needs_uv: bool = True
    """False for a plain colour, and for a bake that brought its own UVs."""
    source: str = ""
    """The full name of the Blender material that it came from, which includes its library."""
    tint: str = NO_TINT
    """The default colour that the Blender material has saved."""
    surface: str = ""
    """The ready-made surface that its texture was painted with, if any."""
    bare: str = ""
    """That texture before the artist painted on it, as `surfaces/bare.py` saves it."""

    @property
    def tintable(self) -> bool:
        return is_tint_channel(self.name)


def is_tint_channel(name: str) -> bool:
    return bool(re.fullmatch(rf"{TINT_PREFIX}[0-9]+", name))


def next_tint_channel(taken: Iterable[str]) -> str:
    numbers = [int(name.removeprefix(TINT_PREFIX)) for name in taken if is_tint_channel(name)]
    return f"{TINT_PREFIX}{max(numbers, default=0) + 1}"


def to_srgb(linear: ArrayLike) -> Array:
    values = np.clip(linear, 0, 1)
    return np.where(values <= 0.0031308, values * 12.92, 1.055 * values ** (1 / 2.4) - 0.055)


def to_linear(srgb: ArrayLike) -> Array:
    values = np.asarray(srgb, float)
    return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


def to_bytes(shares: ArrayLike) -> Array:
    """Values from 0 to 1, as 0 to 255."""
    return (np.clip(np.nan_to_num(shares), 0, 1) * 255 + 0.5).astype(np.uint8)


def to_hex(srgb: ArrayLike) -> str:
    return "#" + to_bytes(srgb)[:3].tobytes().hex().upper()


def from_hex(text: object) -> Array | None:
    """Red, green and blue from 0 to 1; None if this is not six hex digits, with or without a `#`."""
    if not isinstance(text, str) or not re.fullmatch(r"#?[0-9A-Fa-f]{6}", text):
        return None
    return np.array(list(bytes.fromhex(text.removeprefix("#")))) / 255
