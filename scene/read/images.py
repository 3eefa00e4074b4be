"""Blender's images as textures."""

from pathlib import Path

import bpy
import numpy as np
from bpy.types import Image

from ...formats import png
from ...model import limits
from ...model.errors import TiedUpError
from ...model.material import Texture, to_bytes, to_srgb
from ...model.transforms import Array

_SMALL = 256 * 256
"""Up to this many pixels, a packed image is encoded afresh: the PNGs that Blender packs differ between versions."""


def path_of(image: Image) -> Path:
    """A file saved on Windows has backslashes in its relative paths."""
    return Path(bpy.path.abspath(image.filepath.replace("\\", "/"), library=image.library))


def is_readable(image: Image | None) -> bool:
    """Asking for the size loads an image that a scripted run has not needed yet."""
    if image is None:
        return False
    limits.TEXTURE_SIDE.enforce(max(image.size), f"The image {image.name}")
    return min(image.size) > 0


def read_texture(image: Image, opacity: float = 1) -> Texture:
    """The image as it looks, unsaved paint included."""
    values = float_pixels(image)
    space = image.colorspace_settings
    is_linear = image.is_float or space.is_data or space.name.startswith("Linear")
    if image.is_float and image.alpha_mode in ("STRAIGHT", "PREMUL") and not space.is_data:
        values[..., :3] /= np.where(values[..., 3:] > 0, values[..., 3:], 1)  # held premultiplied
    if image.alpha_mode == "NONE":
        values[..., 3] = 1
    if is_linear or opacity < 1:
        values[..., 3] *= opacity
        return Texture(from_linear(values) if is_linear else to_bytes(values))
    values *= 255
    values += 0.5
    return Texture(values.astype(np.uint8), _unchanged_file(image))


def float_pixels(image: Image) -> Array:
    """(height, width, 4), top row first."""
    width, height = image.size
    values = np.empty((height, width, image.channels), np.float32)
    image.pixels.foreach_get(values.ravel())  # type: ignore[attr-defined]
    if image.channels < 4:
        values = np.dstack([np.broadcast_to(values, (height, width, 3)), np.ones((height, width), np.float32)])
    return values[::-1]


def from_linear(values: Array) -> Array:
    return to_bytes(np.dstack([to_srgb(values[..., :3]), values[..., 3]]))


def _unchanged_file(image: Image) -> bytes | None:
    if image.is_dirty or image.source != "FILE" or image.alpha_mode == "NONE":
        return None
    if image.packed_file:
        data = bytes(image.packed_file.data) if image.size[0] * image.size[1] > _SMALL else b""
    else:
        data = path_of(image).read_bytes() if path_of(image).is_file() else b""
    return data if data.startswith(png.SIGNATURE) and png.size_of(data) == tuple(image.size) else None


def load_texture(path: Path) -> Texture:
    """A picture in any format that Blender reads."""
    try:
        image = bpy.data.images.load(str(path))
    except RuntimeError as error:
        raise TiedUpError(f"Cannot open the image {path}.") from error
    try:
        if not is_readable(image):
            raise TiedUpError(f"{path} is not a picture that Blender can read.")
        return read_texture(image)
    finally:
        bpy.data.images.remove(image)
