"""Flat pictures: panels, labels, and one picture on another. Each is (height, width, 4) bytes."""

import numpy as np

from ..model.transforms import Array
from .font import lettering

Colour = tuple[int, int, int]


def filled(width: int, height: int, colour: Colour | Array) -> Array:
    return np.full((height, width), np.array([*colour, 255], np.uint8).view(np.uint32)[0])[..., None].view(np.uint8)


def enlarged(picture: Array, times: int) -> Array:
    return picture.repeat(times, 0).repeat(times, 1)


def label(text: str, colour: Colour, widest: int, size: int = 2) -> Array:
    """One line on a clear ground, at most `widest` pixels long. `size` is the side of a letter's pixel."""
    ink = enlarged(lettering(text, widest // size), size)
    return ink[..., None] * np.array([*colour, 255], np.uint8)


def paste(ground: Array, picture: Array, left: int, top: int) -> None:
    """Blend a picture onto an opaque ground that has room for it."""
    height, width, _ = picture.shape
    place = ground[top : top + height, left : left + width]
    alpha = picture[..., 3:].astype(np.uint16)
    place[:] = (picture * alpha + place * (255 - alpha) + 127) // 255
    place[..., 3] = 255


def halved(picture: Array) -> Array:
    """Half as wide and high, each pixel the mean of four."""
    rows = picture[::2].astype(np.uint16) + picture[1::2]
    return ((rows[:, ::2] + rows[:, 1::2] + 2) >> 2).astype(np.uint8)
