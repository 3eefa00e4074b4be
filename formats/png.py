"""PNG files and pixels. pypng is slow on large pictures, so neither direction runs unless it has to."""

import io
import itertools
import struct
import zlib
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
import png

from ..model import limits
from ..model.errors import FormatError
from ..model.material import Texture
from ..model.remembered import once_for_each
from ..model.transforms import Array
from .metadata import PNG_SIGNATURE, without_metadata

_FRAME_EFFORT = 4
"""zlib's level for the frames of an animation."""


def size_of(data: bytes) -> tuple[int, int]:
    """Width and height, from the header alone."""
    if not data.startswith(PNG_SIGNATURE) or len(data) < 33:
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


def animated(frames: Sequence[Array], seconds: float) -> bytes:
    """An APNG that loops for ever. A program that knows only PNG shows its first frame.

    Each later frame holds only the rectangle in which it differs from the one before."""
    height, width, _ = frames[0].shape
    delay = min(max(round(1000 * seconds / len(frames)), 1), 65535)
    chunks = [
        (b"IHDR", struct.pack(">2I5B", width, height, 8, 6, 0, 0, 0)),
        (b"acTL", struct.pack(">2I", len(frames), 0)),
    ]
    numbers = itertools.count()
    texels = [np.ascontiguousarray(frame, np.uint8).view(np.uint32)[..., 0] for frame in frames]
    for index, frame in enumerate(texels):
        changed = frame != (texels[index - 1] if index else ~frame)
        (top, bottom), (left, right) = (_extent(changed.any(axis)) for axis in (1, 0))
        place = (right - left, bottom - top, left, top)
        chunks.append((b"fcTL", struct.pack(">5I2H2B", next(numbers), *place, delay, 1000, 0, 0)))
        rows = np.zeros((bottom - top, 1 + 4 * (right - left)), np.uint8)  # each starts with its filter, which is none
        rows[:, 1:] = frame[top:bottom, left:right].view(np.uint8)
        data = zlib.compress(rows.tobytes(), _FRAME_EFFORT)
        chunks.append((b"fdAT", struct.pack(">I", next(numbers)) + data) if index else (b"IDAT", data))
    png.write_chunks(file := io.BytesIO(), [*chunks, (b"IEND", b"")])
    return file.getvalue()


def _extent(flags: Array) -> tuple[int, int]:
    """The start and stop of what is True, or of the first place if nothing is."""
    found = np.flatnonzero(flags).tolist() or [0]
    return found[0], found[-1] + 1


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


def _chunks(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Each whole chunk's kind and content, whatever its checksum."""
    start = len(PNG_SIGNATURE)
    while (stop := start + 12 + int.from_bytes(data[start : start + 4])) <= len(data):
        yield data[start + 4 : start + 8], data[start + 8 : stop - 4]
        start = stop


def with_right_checksums(data: bytes) -> bytes:
    chunks = list(_chunks(data))
    if not any(kind == b"IEND" for kind, _ in chunks):
        raise FormatError("The PNG file is cut short.")
    png.write_chunks(file := io.BytesIO(), chunks)
    return file.getvalue()


def may_be_translucent(data: bytes) -> bool:
    """Whether a file may have alpha other than clear and solid. This is far quicker than decoding it.

    A row is stored as differences from its neighbours, and those between 0 and 255 can have only a few values. So a
    fade of exactly one level for each texel goes unnoticed."""
    width, height = size_of(data)
    depth, colour_type, _, _, is_interlaced = data[24:29]
    if colour_type not in (4, 6):
        return colour_type == 3 and any(kind == b"tRNS" and set(table) - {0, 255} for kind, table in _chunks(data))
    step = 2 if colour_type == 4 else 4
    if depth != 8 or is_interlaced:
        return True
    packed = b"".join(content for kind, content in _chunks(data) if kind == b"IDAT")
    try:
        stored = zlib.decompressobj().decompress(packed, height * (1 + width * step))
        rows = np.frombuffer(stored, np.uint8).reshape(height, 1 + width * step)
    except (zlib.error, ValueError) as error:
        raise FormatError(f"The PNG file is damaged: {error}") from error
    possible = np.zeros((256, 256), bool)  # by the row's filter, then by the stored value
    possible[:, [0, 255]] = possible[1:, 1] = possible[3, [127, 128, 129]] = True
    return not possible[rows[:, :1], rows[:, step::step]].all()


@once_for_each
def file_of(texture: Texture) -> bytes:
    return without_metadata(texture.png) if texture.png else encode(pixels_of(texture))


@once_for_each
def least_alpha(texture: Texture) -> int:
    """The rows are folded into one first, since numpy is slow to step over a single channel."""
    return int(pixels_of(texture).min(0)[:, 3].min())


def pixels_of(texture: Texture) -> Array:
    return decode(texture.png or b"") if texture.pixels is None else texture.pixels
