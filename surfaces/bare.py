"""Tells the artist's paint from the surface beneath it.

A material saves its texture as the painter left it, which is called bare. Wherever the texture differs from that, the
artist has painted. So no later change to a ramp or a pattern can make a surface pass for paint."""

import base64
import io
from functools import lru_cache

import numpy as np

from ..model.transforms import Array
from .ramps import greyed

INKED = 254
"""The alpha of a bare texel that belongs to the shape and not to the surface, as a keyhole does. It is shown solid."""


def as_text(array: Array) -> str:
    """An array in a form that a string property can save."""
    file = io.BytesIO()
    np.savez_compressed(file, array)
    return base64.b64encode(file.getvalue()).decode()


@lru_cache(32)
def from_text(text: str) -> Array:
    """The reverse of `as_text`.

    The array is read-only because it is cached: each rebuild of a part asks for it several times."""
    array = np.load(io.BytesIO(base64.b64decode(text)))["arr_0"]
    array.flags.writeable = False
    return array


def bare_under(pixels: Array, saved: str) -> Array:
    """The saved bare texture, at the size that the artist may have given the texture since."""
    bare = from_text(saved)
    rows, columns = (np.arange(new) * old // new for new, old in zip(pixels.shape[:2], bare.shape, strict=False))
    return bare[rows[:, None], columns]


def shown(bare: Array) -> Array:
    return np.dstack([bare[..., :3], np.where(bare[..., 3] == INKED, 255, bare[..., 3])]).astype(np.uint8)


def is_painted(pixels: Array, bare: Array) -> Array:
    """(height, width): True where the artist has painted or erased."""
    return (pixels != shown(bare)).any(2)


def made_grey(pixels: Array, saved: str) -> tuple[Array, str, str]:
    """A texture in its tintable form, its bare form to save, and the tint under which it looks as it did."""
    bare = bare_under(pixels, saved)
    base = np.median(bare[..., :3], (0, 1))
    (grey, tint), (bare_grey, _) = greyed(pixels[..., :3], base), greyed(bare[..., :3], base)
    return np.dstack([grey, pixels[..., 3]]), as_text(np.dstack([bare_grey, bare[..., 3]])), tint
