"""The size of a picture from its file's header, so that one too large is refused before it is decoded."""

import re
import struct
from contextlib import suppress

from ..model import limits
from ..model.errors import TiedUpError
from . import png
from .metadata import JPEG_SIGNATURE, PNG_SIGNATURE

FORMATS = "PNG, JPEG, TGA, WebP or BMP"

_JPEG_MARKER = re.compile(rb"\xff([\xc0-\xcf\xda-\xfe])")
"""The start of a segment that states its length."""
_JPEG_FRAMES = frozenset(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_TGA_HEADER = re.compile(rb".[\0\1][\1\2\3\x09\x0a\x0b].{13}[\x08\x0f\x10\x18\x20]", re.DOTALL)
"""A TGA has no signature, so it is known by its colour map type, image type and depth."""


def texels_in(data: bytes) -> int:
    """Width times height; 0 if the file is none of FORMATS. Raises LimitError if a side is too long."""
    width = height = 0
    with suppress(struct.error):
        width, height = _size_of(data)
    limits.TEXTURE_SIDE.enforce(max(width, height), "The picture")
    return width * height


def size_in_game(data: bytes) -> tuple[int, int] | None:
    """None for a format that Minecraft does not decode. It goes by a file's content, whatever its name."""
    if data.startswith(b"RIFF"):
        return None
    with suppress(struct.error):
        width, height = struct.unpack_from("<HH", data, 6) if data.startswith(b"GIF8") else _size_of(data)
        return (width, height) if width and height else None
    return None


def loads_in_game(data: bytes) -> bool:
    """Minecraft's decoder verifies no checksum. Of a format other than PNG, only the header is looked at here."""
    with suppress(TiedUpError):
        if data.startswith(PNG_SIGNATURE):
            png.decode(png.with_right_checksums(data))
        return size_in_game(data) is not None
    return False


def _size_of(data: bytes) -> tuple[int, ...]:
    if data.startswith(PNG_SIGNATURE):
        return png.size_of(data)
    if data.startswith(JPEG_SIGNATURE):
        return _jpeg_size(data)
    if data.startswith(b"RIFF") and data[8:12] == b"WEBP":
        return _webp_size(data)
    if data.startswith(b"BM"):
        return tuple(map(abs, struct.unpack_from("<ii", data, 18)))
    return struct.unpack_from("<HH", data, 12) if _TGA_HEADER.match(data) else (0, 0)


def _jpeg_size(data: bytes) -> tuple[int, ...]:
    start = 2
    while marker := _JPEG_MARKER.search(data, start):
        if marker[1][0] in _JPEG_FRAMES:
            return struct.unpack_from(">HH", data, marker.end() + 3)[::-1]
        start = marker.end() + struct.unpack_from(">H", data, marker.end())[0]
    return 0, 0


def _webp_size(data: bytes) -> tuple[int, ...]:
    if data[12:16] == b"VP8X":
        return tuple(int.from_bytes(data[start : start + 3], "little") + 1 for start in (24, 27))
    if data[12:16] == b"VP8L":
        (bits,) = struct.unpack_from("<I", data, 21)
        return (bits & 0x3FFF) + 1, (bits >> 14 & 0x3FFF) + 1
    return tuple(side & 0x3FFF for side in struct.unpack_from("<HH", data, 26))
