"""A GLB's container, its JSON with every type checked, and its accessors."""

import base64
import struct
from typing import ClassVar

import numpy as np

from ...model import limits
from ...model.errors import FormatError
from ...model.names import listed
from ...model.transforms import Array
from .. import jsonfile
from ..cursor import Cursor, Source

_HEADER = struct.Struct("<4sII")
_CHUNK = struct.Struct("<I4s")
_DTYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
SOURCE = Source("The GLB", float(np.finfo(np.float32).max), joiner="'s ")


class Document:
    understood: ClassVar[tuple[str, ...]] = ()
    """The prefixes of the extensions that a file may require. The game knows none."""

    def __init__(self, data: bytes) -> None:
        text, self._binary, self.spare_bytes = self.unpacked(data)
        self.top = top = Cursor(jsonfile.parse_object(text, "The GLB's JSON"), self.new_source())
        stated = (name.text() for name in top["extensionsRequired"].entries())
        if required := [name for name in stated if not name.startswith(self.understood)]:
            raise FormatError(
                f"The GLB requires {listed(required)}, which cannot be read. Export it again without extensions."
            )
        self.nodes, self.skins, self.meshes = (top[key].objects() for key in ("nodes", "skins", "meshes"))
        limits.IMPORT_OBJECTS.spend(len(self.nodes) + len(self.skins), "The GLB")
        self.materials, self.textures, self.images = (top[key].objects() for key in ("materials", "textures", "images"))
        self.accessors, self.views, self._buffers = (
            top[key].objects() for key in ("accessors", "bufferViews", "buffers")
        )
        self._buffer_bytes: dict[Cursor, memoryview] = {}
        self._values: dict[Cursor, Array] = {}

    def new_source(self) -> Source:
        return SOURCE

    def unpacked(self, data: bytes) -> tuple[bytes, memoryview, int]:
        return _chunks(data)

    def file(self, entry: Cursor, is_picture: bool = False) -> bytes:
        """The bytes of a buffer or an image that has a `uri`."""
        return embedded(entry)

    def base_colour(self, material: Cursor) -> tuple[Cursor, Cursor]:
        """A material's texture and colour factor. Either may be absent."""
        return material["pbrMetallicRoughness"]["baseColorTexture"], material["pbrMetallicRoughness"]["baseColorFactor"]

    @property
    def animation_names(self) -> list[str]:
        return [animation["name"].text() for animation in self.top["animations"].objects()]

    def view(self, view: Cursor) -> memoryview:
        buffer = view["buffer"].follow(self._buffers)
        if buffer not in self._buffer_bytes:
            self._buffer_bytes[buffer] = memoryview(self.file(buffer)) if "uri" in buffer else self._binary
        data = self._buffer_bytes[buffer][: buffer["byteLength"].integer()]
        start = view["byteOffset"].integer(0)
        stop = start + view["byteLength"].integer()
        if stop > len(data):
            raise view.error(f"ends at byte {stop:,}, past its buffer of {len(data):,}")
        return data[start:stop]

    def count(self, reference: Cursor) -> int:
        """The length of an accessor, without reading it."""
        return reference.follow(self.accessors)["count"].integer(low=1)

    def values(self, reference: Cursor, shape: str, whole: bool = False, rows: Array | None = None) -> Array:
        """The accessor that `reference` names, or some rows of it, as a read-only (count, width) array.

        With `whole`, it must hold unsigned integers."""
        accessor = reference.follow(self.accessors)
        if accessor["type"].text() != shape:
            raise accessor["type"].error(f"must be {shape}, as {reference.path} uses it")
        if accessor not in self._values:
            self._values[accessor] = self._decode(accessor, _WIDTHS[shape])
        if whole and self._values[accessor].dtype.kind != "u":
            raise accessor["componentType"].error(f"must be an unsigned integer, as {reference.path} uses it")
        values = self._values[accessor] if rows is None else self._values[accessor][rows]
        limits.IMPORT_DATA.spend(values.nbytes / limits.MEGABYTE, "The GLB")  # at each use, since each is work
        return values

    def _decode(self, accessor: Cursor, width: int) -> Array:
        dtype, count = _dtype(accessor), accessor["count"].integer(low=1)
        if "sparse" in accessor or accessor["normalized"].flag():  # these are copied whole, however little is used
            limits.IMPORT_DATA.spend(4 * count * width / limits.MEGABYTE, "The GLB")
        if "bufferView" in accessor:
            values = self._rows(accessor, dtype, count, width)
        else:
            limits.GLB_SIZE.enforce_bytes(count * width * dtype.itemsize, f"{accessor.place}, unpacked,")
            values = np.zeros((count, width), dtype)
        if "sparse" in accessor:
            sparse = accessor["sparse"]
            places, changed = sparse["indices"], sparse["count"].integer(low=1)
            rows = self._rows(places, _dtype(places), changed, 1)[:, 0]
            if rows.dtype.kind != "u" or rows.max() >= count:
                raise sparse["indices"].error(f"must be unsigned integers under {count}")
            values = values.copy()
            values[rows] = self._rows(sparse["values"], dtype, changed, width)
        if accessor["normalized"].flag() and dtype.kind != "f":
            return np.maximum(values / np.float32(np.iinfo(dtype.name).max), -1)
        return values

    def _rows(self, owner: Cursor, dtype: np.dtype[np.generic], count: int, width: int) -> Array:
        view = owner["bufferView"].follow(self.views)
        data, size, start = self.view(view), width * dtype.itemsize, owner["byteOffset"].integer(0)
        stride = view["byteStride"].integer(size)
        if not size <= stride <= 252:
            raise view["byteStride"].wrong(f"from {size} to 252")
        stop = start + stride * (count - 1) + size
        if stop > len(data):
            raise owner.error(f"ends at byte {stop:,}, past its buffer view of {len(data):,}")
        return np.ndarray((count, width), dtype, data, start, (stride, dtype.itemsize))


def embedded(entry: Cursor) -> bytes:
    """The bytes of a buffer's or an image's `uri`. The game is given the GLB alone, so no other file is opened."""
    uri = entry["uri"].text()
    if not uri.startswith("data:"):
        raise entry.error(f"is in another file, {uri[:80]!r}, and not embedded")
    return decoded(entry["uri"])


def decoded(uri: Cursor) -> bytes:
    """The bytes of a data URI."""
    try:
        return base64.b64decode(uri.text().partition(",")[2])
    except ValueError as error:
        raise uri.error("must be base64 data") from error


def _dtype(entry: Cursor) -> np.dtype[np.generic]:
    code = entry["componentType"].integer()
    if code not in _DTYPES:
        raise entry["componentType"].wrong(f"one of {', '.join(map(str, _DTYPES))}")
    return np.dtype(_DTYPES[code])


def _chunks(data: bytes) -> tuple[bytes, memoryview, int]:
    """The JSON, the binary chunk, and how many bytes follow the declared end."""
    limits.GLB_SIZE.enforce_bytes(len(data), "The file")
    if not data.startswith(b"glTF"):
        raise FormatError(f"The file is not a GLB: {_what_else(data)}.")
    if len(data) < _HEADER.size:
        raise FormatError("The GLB is truncated: it ends within its header.")
    _, version, length = _HEADER.unpack_from(data)
    if version != 2:
        raise FormatError(f"The GLB is of glTF version {version}; the game reads version 2.")
    if length > len(data):
        raise FormatError(f"The GLB is truncated: it has {len(data):,} of the {length:,} bytes that it declares.")
    chunks: dict[bytes, memoryview] = {}
    start = _HEADER.size
    while len(chunks) < 2 and start + _CHUNK.size <= length:
        size, kind = _CHUNK.unpack_from(data, start)
        start += _CHUNK.size + size
        if start > length:
            raise FormatError(f"The GLB is truncated: a chunk ends at byte {start:,}, past its length of {length:,}.")
        if not chunks and kind != b"JSON":
            break
        chunks[kind] = memoryview(data)[start - size : start]
    if not chunks:
        raise FormatError("The GLB does not begin with a JSON chunk.")
    return bytes(chunks[b"JSON"]).rstrip(b"\0"), chunks.get(b"BIN\0", memoryview(b"")), len(data) - length


def _what_else(data: bytes) -> str:
    if not data:
        return "it is empty"
    if data.startswith(b"version https://git-lfs"):
        return "it is a Git LFS pointer; fetch the file itself"
    if b"{" in data[:8]:
        return "it is text, like a .gltf; export it as glTF Binary"
    return "it does not begin with glTF"
