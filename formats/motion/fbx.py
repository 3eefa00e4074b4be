"""Prepares a binary FBX file for Blender's importer, which has no limits and opens any picture that a file names."""

import struct
import zlib

from ...model import limits
from ...model.errors import FormatError

SIGNATURE = b"Kaydara FBX Binary"

_VERSION_AT, _FIRST_RECORD = 23, 27
_PICTURES = (b"Video", b"Texture")
_COUNTED = dict.fromkeys((b"Model", b"Geometry", b"Material"), limits.IMPORT_OBJECTS)
_COUNTED[b"AnimationStack"] = limits.IMPORT_CLIPS
_VALUE_SIZES = dict(zip(b"ZBCYIFDL", (1, 1, 1, 2, 4, 4, 8, 8), strict=True))
_ARRAY_ITEM_SIZES = dict(zip(b"bcifld", (1, 1, 4, 4, 8, 8), strict=True))


def without_pictures(data: bytes, file: str) -> bytes:
    """The file with its picture records renamed, so that Blender passes them over. Its size is counted on the way."""
    try:
        return _without_pictures(data, file)
    except (struct.error, zlib.error, IndexError, OverflowError, ValueError) as error:
        raise FormatError(f"{file} is damaged or cut short.") from error


def _without_pictures(data: bytes, file: str) -> bytes:
    """A record is a header, a name, values and then its child records. An empty header ends each list of records."""
    (version,) = struct.unpack_from("<I", data, _VERSION_AT)
    header = struct.Struct("<QQQB" if version >= 7500 else "<IIIB")
    result, place, outermost_end = bytearray(data), _FIRST_RECORD, 0
    while True:
        end, values, _, name_size = header.unpack_from(data, place)
        if not end and place >= outermost_end:
            return bytes(result)
        start, outermost_end = place + header.size, max(outermost_end, end)
        place = start + name_size
        name = data[start:place]
        if name in _PICTURES:
            result[start:place] = b"_" * name_size
        elif name in _COUNTED:
            _COUNTED[name].spend(1, file)
        for _ in range(values if end else 0):
            place = _after_value(data, place, file)


def _after_value(data: bytes, place: int, file: str) -> int:
    kind, place = data[place], place + 1
    if kind in _VALUE_SIZES:
        return place + _VALUE_SIZES[kind]
    if kind not in _ARRAY_ITEM_SIZES:  # text or raw bytes
        return place + 4 + int(struct.unpack_from("<I", data, place)[0])
    count, is_packed, stored = map(int, struct.unpack_from("<III", data, place))
    size, start = count * _ARRAY_ITEM_SIZES[kind], place + 12
    limits.IMPORT_DATA.spend(size / limits.MEGABYTE, file)
    if is_packed and len(zlib.decompressobj().decompress(data[start : start + stored], size + 1)) > size:
        raise ValueError("An array is longer than it says.")
    return start + stored
