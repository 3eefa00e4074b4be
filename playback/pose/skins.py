"""A player's skin file, as the game takes it."""

import numpy as np

from ...formats import png
from ...model.errors import FormatError
from ...model.material import Texture
from ...model.transforms import Array
from ...templates.reference import SKIN_SIZE, SkinBox, skin_boxes


def read_skin(data: bytes) -> Texture:
    """An old skin, of half the height, gets its left limbs from its right ones."""
    width, height = png.size_of(data)
    if width != SKIN_SIZE or height not in (SKIN_SIZE, SKIN_SIZE // 2):
        raise FormatError(f"It is {width} × {height} px, and a skin is 64 × 64 or 64 × 32.")
    pixels = np.zeros((SKIN_SIZE, SKIN_SIZE, 4), np.uint8)
    pixels[:height] = png.decode(data)
    if height < SKIN_SIZE:
        boxes = skin_boxes()
        for limb in ("Arm", "Leg"):
            _mirror(_unfolded(pixels, boxes[f"right{limb}"]), _unfolded(pixels, boxes[f"left{limb}"]))
        if pixels[:height, 32:, 3].min() >= 128:  # saved without alpha, so its hat is only the background
            pixels[:16, 32:] = 0
        pixels[20:32, 40:56, 3] = 255  # an old skin is never slim
    for box in skin_boxes(is_slim(Texture(pixels))).values():
        _unfolded(pixels, box)[..., 3] = 255  # the game makes the inner layer solid
    return Texture(pixels)


def is_slim(skin: Texture) -> bool:
    """A file does not say. A slim skin leaves clear the last two columns of a wide arm."""
    return not png.pixels_of(skin)[20:32, 54:56, 3].any()


def _unfolded(pixels: Array, box: SkinBox) -> Array:
    (width, depth, height), (left, top) = box.size, box.uv
    return pixels[top : top + depth + height, left : left + 2 * (width + depth)]


def _mirror(right: Array, left: Array) -> None:
    """Each face of a limb is four texels wide. Its two sides change places, and every face is flipped."""
    left[:, :12], left[:, 12:] = right[:, 11::-1], right[:, :11:-1]
    left[:4, 8:12] = right[:4, 11:7:-1]
