"""PNG files and pixels. pypng is slow on large pictures, so neither direction runs unless it has to."""

import io
import struct
import zlib
from functools import lru_cache

import numpy as np
import png

from ..model import limits
from ..model.errors import FormatError
from ..model.material import Texture
from ..model.transforms import Array

SIGNATURE = b"\x89PNG\r\n\x1a\n"


def size_of(data: bytes) -> tuple[int, int]:
    """Width and height, from the header alone."""
    if not data.startswith(SIGNATURE) or len(data) < 33:
        raise FormatError("The picture is not a PNG file.")
    width, height = struct.unpack_from(">II", data, 16)
    if not width or not height:
        raise FormatError("The PNG file is damaged: it has no pixels.")
    limits.TEXTURE_SIDE.enforce(max(width, height), "The picture")
    return width, height


def encode(pixels: Array) -> bytes:
    """A PNG file from (height, width, 4) bytes, top row first."""
    height, width, _ = pixels.shape
    file = io.BytesIO()
    rows = np.ascontiguousarray(pixels, np.uint8).reshape(height, -1)
    png.Writer(width, height, greyscale=False, alpha=True).write_packed(file, map(bytes, rows))
    return file.getvalue()


@lru_cache(maxsize=8)
def decode(data: bytes) -> Array:
    """(height, width, 4) bytes, top row first, read-only."""
    width, height = size_of(data)
    try:
        _, _, rows, info = png.Reader(bytes=data).asRGBA()
        samples = np.array([np.asarray(row) for row in rows]).reshape(height, width, 4)
    except (png.Error, zlib.error, ValueError, IndexError, EOFError) as error:
        raise FormatError(f"The PNG file is damaged: {error}") from error
    pixels = samples if info["bitdepth"] == 8 else np.rint(samples * (255 / (2 ** info["bitdepth"] - 1)))
    pixels = pixels.astype(np.uint8, copy=False)
    pixels.flags.writeable = False
    return pixels


def file_of(texture: Texture) -> bytes:
    return texture.png or encode(pixels_of(texture))


def pixels_of(texture: Texture) -> Array:
    return decode(texture.png or b"") if texture.pixels is None else texture.pixels
