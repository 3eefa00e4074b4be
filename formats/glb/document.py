"""A GLB's container, its JSON with every type checked, and its accessors."""

import base64
import struct
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...model import limits
from ...model.errors import FormatError
from ...model.game.fields import Json
from ...model.names import listed
from ...model.transforms import Array
from .. import jsonfile
from ..numbers import is_number

_HEADER = struct.Struct("<4sII")
_CHUNK = struct.Struct("<I4s")
_DTYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
_LARGEST = float(np.finfo(np.float32).max)
_KINDS = {str: "text", bool: "true or false", list: "a list", dict: "an object"}


@dataclass(frozen=True, eq=False)
class Entry:
    """A JSON object that knows its path, so that a wrong value can be named."""

    value: Json
    path: str = ""

    def __contains__(self, key: str) -> bool:
        return key in self.value

    def where(self, key: str) -> str:
        return f"{self.path}.{key}" if self.path else key

    def wrong(self, key: str, wanted: str) -> FormatError:
        return FormatError(f"The GLB's {self.where(key)} must be {wanted}.")

    def typed(self, key: str, kind: type) -> Any:
        """The value, or an empty one if it is absent."""
        value = self.value.get(key, kind())
        if not isinstance(value, kind):
            raise self.wrong(key, _KINDS[kind])
        return value

    def text(self, key: str) -> str:
        return str(self.typed(key, str)).encode(errors="replace").decode()  # JSON can spell half a character

    def integer(self, key: str, default: int | None = None, low: int = 0) -> int:
        value: Any = self.value.get(key, default)
        if not _is_whole(value) or value < low:
            raise self.wrong(key, f"a whole number, {low} or more")
        return int(value)

    def numbers(self, key: str, default: tuple[float, ...]) -> list[float]:
        values = self.value.get(key, list(default))
        if (
            not isinstance(values, list)
            or len(values) != len(default)
            or not all(is_number(v, _LARGEST) for v in values)
        ):
            raise self.wrong(key, f"a list of {len(default)} numbers")
        return [float(value) for value in values]

    def child(self, key: str) -> "Entry":
        return Entry(self.typed(key, dict), self.where(key))

    def children(self, key: str) -> list["Entry"]:
        values = self.typed(key, list)
        for index, value in enumerate(values):
            if not isinstance(value, dict):
                raise self.wrong(f"{key}[{index}]", _KINDS[dict])
        return [Entry(value, f"{self.where(key)}[{index}]") for index, value in enumerate(values)]

    def index(self, key: str, among: list["Entry"]) -> int:
        return self._within(key, self.integer(key), among)

    def indices(self, key: str, among: list["Entry"]) -> list[int]:
        values = self.typed(key, list)
        if not all(map(_is_whole, values)):
            raise self.wrong(key, "a list of whole numbers")
        return [self._within(key, int(value), among) for value in values]

    def follow(self, key: str, among: list["Entry"]) -> "Entry":
        return among[self.index(key, among)]

    def _within(self, key: str, index: int, among: list["Entry"]) -> int:
        if not 0 <= index < len(among):
            raise FormatError(f"The GLB's {self.where(key)} names entry {index} of a list of {len(among)}.")
        return index


def _is_whole(value: Any) -> bool:
    return is_number(value, _LARGEST) and value == int(value)


class Document:
    def __init__(self, data: bytes) -> None:
        text, self._binary, self.spare_bytes = _chunks(data)
        self.root = root = Entry(jsonfile.parse_object(text, "The GLB's JSON"))
        if required := root.typed("extensionsRequired", list):
            raise FormatError(
                f"The GLB requires {listed(required)}, which cannot be read. Export it again without extensions."
            )
        self.nodes, self.skins, self.meshes = map(root.children, ("nodes", "skins", "meshes"))
        self.materials, self.textures, self.images = map(root.children, ("materials", "textures", "images"))
        self.accessors, self.views, self._buffers = map(root.children, ("accessors", "bufferViews", "buffers"))
        self._buffer_bytes: dict[Entry, memoryview] = {}
        self._values: dict[Entry, Array] = {}

    def view(self, view: Entry) -> memoryview:
        buffer = view.follow("buffer", self._buffers)
        if buffer not in self._buffer_bytes:
            self._buffer_bytes[buffer] = memoryview(embedded(buffer)) if "uri" in buffer else self._binary
        data = self._buffer_bytes[buffer][: buffer.integer("byteLength")]
        start = view.integer("byteOffset", 0)
        stop = start + view.integer("byteLength")
        if stop > len(data):
            raise FormatError(f"The GLB's {view.path} ends at byte {stop:,}, past its buffer of {len(data):,}.")
        return data[start:stop]

    def count(self, owner: Entry, key: str) -> int:
        """The length of an accessor, without reading it."""
        return owner.follow(key, self.accessors).integer("count", low=1)

    def values(self, owner: Entry, key: str, shape: str, whole: bool = False) -> Array:
        """(count, width), not to be written to: the accessor that `owner` names. `whole` asks for indices."""
        accessor = owner.follow(key, self.accessors)
        if accessor.text("type") != shape:
            raise accessor.wrong("type", f"{shape}, as {owner.where(key)} uses it")
        if accessor not in self._values:
            self._values[accessor] = self._decode(accessor, _WIDTHS[shape])
        if whole and self._values[accessor].dtype.kind != "u":
            raise accessor.wrong("componentType", f"an unsigned integer, as {owner.where(key)} uses it")
        return self._values[accessor]

    def _decode(self, accessor: Entry, width: int) -> Array:
        dtype, count = _dtype(accessor), accessor.integer("count", low=1)
        if "bufferView" in accessor:
            values = self._rows(accessor, dtype, count, width)
        else:
            limits.GLB_SIZE.enforce_bytes(count * width * dtype.itemsize, f"The GLB's {accessor.path}, unpacked,")
            values = np.zeros((count, width), dtype)
        if "sparse" in accessor:
            sparse = accessor.child("sparse")
            places, changed = sparse.child("indices"), sparse.integer("count", low=1)
            rows = self._rows(places, _dtype(places), changed, 1)[:, 0]
            if rows.dtype.kind != "u" or rows.max() >= count:
                raise sparse.wrong("indices", f"unsigned integers under {count}")
            values = values.copy()
            values[rows] = self._rows(sparse.child("values"), dtype, changed, width)
        if accessor.typed("normalized", bool) and dtype.kind != "f":
            return np.maximum(values / np.float32(np.iinfo(dtype).max), -1)
        return values

    def _rows(self, owner: Entry, dtype: np.dtype[Any], count: int, width: int) -> Array:
        view = owner.follow("bufferView", self.views)
        data, size, start = self.view(view), width * dtype.itemsize, owner.integer("byteOffset", 0)
        stride = view.integer("byteStride", size)
        if not size <= stride <= 252:
            raise view.wrong("byteStride", f"from {size} to 252")
        stop = start + stride * (count - 1) + size
        if stop > len(data):
            raise FormatError(f"The GLB's {owner.path} ends at byte {stop:,}, past its buffer view of {len(data):,}.")
        return np.ndarray((count, width), dtype, data, start, (stride, dtype.itemsize))


def embedded(entry: Entry) -> bytes:
    """The bytes of a buffer's or an image's `uri`. The game is given the GLB alone, so no other file is opened."""
    uri = entry.text("uri")
    if not uri.startswith("data:"):
        raise FormatError(f"The GLB's {entry.path} is in another file, {uri[:80]!r}, and not embedded.")
    try:
        return base64.b64decode(uri.partition(",")[2])
    except ValueError as error:
        raise entry.wrong("uri", "base64 data") from error


def _dtype(entry: Entry) -> np.dtype[Any]:
    code = entry.integer("componentType")
    if code not in _DTYPES:
        raise entry.wrong("componentType", f"one of {', '.join(map(str, _DTYPES))}")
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
