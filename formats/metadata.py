"""Takes out of pictures what programs write beside the pixels: paths, names, dates, places and thumbnails.

Nothing is decoded, so the pixels stay exactly as they are. A damaged file stays damaged, for the checks to report.
"""

import base64
import json
import re
import struct
from contextlib import suppress

PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
JPEG_SIGNATURE = b"\xff\xd8\xff"
_PNG_CHUNKS_OF_NUMBERS = (b"tRNS", b"gAMA", b"cHRM", b"sRGB", b"sBIT", b"acTL", b"fcTL", b"fdAT")
"""The optional chunks that say how the picture looks, and can hold no words."""
_JPEG_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd8\xff]")
"""One that starts a segment or ends the picture. Compressed data never holds such a pair."""
_JPEG_END = 0xD9
_JPEG_NOTES = {*range(0xE0, 0xF0), 0xFE}
_JPEG_COLOUR_NOTES = (b"JFIF\0", b"Adobe")
_GLB_START = struct.Struct("<4sIII4s")
_GLB_CHUNK = struct.Struct("<I4s")


def without_metadata(data: bytes) -> bytes:
    """A PNG, a JPEG, or a GLB with such pictures in it. Any other file comes back as it is."""
    if data.startswith(b"glTF"):
        with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError, struct.error):
            return _bare_glb(data)
    return _bare_picture(data)


def _bare_picture(data: bytes) -> bytes:
    if data.startswith(PNG_SIGNATURE):
        return _bare_png(data)
    return _bare_jpeg(data) if data.startswith(JPEG_SIGNATURE) else data


def _bare_png(data: bytes) -> bytes:
    kept: list[bytes | memoryview] = [PNG_SIGNATURE]
    start, kind = len(PNG_SIGNATURE), b""
    while start < len(data) and kind != b"IEND":
        kind, stop = data[start + 4 : start + 8], start + 12 + int.from_bytes(data[start : start + 4])
        if not kind[:1].islower() or kind in _PNG_CHUNKS_OF_NUMBERS:  # a small letter marks a chunk as optional
            kept.append(memoryview(data)[start:stop])
        start = stop
    return b"".join(kept)


def _bare_jpeg(data: bytes) -> bytes:
    kept, start = list[bytes](), 0
    while found := _JPEG_MARKER.search(data, start):
        kind, body = found[0][1], found.end()
        if kind == _JPEG_END:
            return b"".join([*kept, data[start:body]])
        stop = body + int.from_bytes(data[body : body + 2])
        is_note = kind in _JPEG_NOTES and not data.startswith(_JPEG_COLOUR_NOTES, body + 2)
        kept.append(data[start : found.start() if is_note else stop])
        start = stop
    return b"".join([*kept, data[start:]])


def _bare_glb(data: bytes) -> bytes:
    """A picture only gets shorter, so it keeps its place in the buffer, and nothing else moves."""
    magic, version, _, size, json_kind = _GLB_START.unpack_from(data)
    text, rest = data[_GLB_START.size :][:size], bytearray(data[_GLB_START.size + size :])
    document, has_changed = json.loads(text.rstrip(b"\0")), False
    for image in document.get("images", ()):
        if "bufferView" in image:
            view = document["bufferViews"][image["bufferView"]]
            start = _GLB_CHUNK.size + view.get("byteOffset", 0)
            old = bytes(rest[start : start + view["byteLength"]])
            if (new := _bare_picture(old)) != old:
                rest[start : start + len(old)] = new.ljust(len(old), b"\0")
                view["byteLength"], has_changed = len(new), True
        elif image.get("uri", "").startswith("data:"):
            head, _, encoded = image["uri"].partition(",")
            if (new := _bare_picture(old := base64.b64decode(encoded))) != old:
                image["uri"], has_changed = f"{head},{base64.b64encode(new).decode()}", True
    if not has_changed:
        return data
    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    return _GLB_START.pack(magic, version, _GLB_START.size + len(text) + len(rest), len(text), json_kind) + text + rest
