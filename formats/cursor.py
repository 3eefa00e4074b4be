"""A JSON value that knows its place in its file, so that an error can point at a wrong one."""

import json
from collections.abc import Sequence, Sized
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeVar

from ..model.errors import FormatError
from ..model.game.fields import Json
from .numbers import is_number

Vector = tuple[float, ...]
ZERO: Vector = (0, 0, 0)
Reads = dict[int, set[str | int]]
"""By the `id` of an object or a list, the keys whose values were read."""
WHOLE = -1
"""Among those keys: all that it holds is accounted for."""

_ABSENT: object = object()
_T = TypeVar("_T")


@dataclass(frozen=True)
class Source:
    """The file that a cursor is in, and what its format allows."""

    name: str
    largest: float
    """No number may be further from zero."""
    null_is_absent: bool = False
    """Otherwise null is a wrong value like any other."""
    joiner: str = ": "
    """What a message puts between the name and a path."""
    takes_quoted_numbers: bool = False
    reads: Reads | None = field(default=None, compare=False)
    """If given, it is filled in as the file is read, for `unread.note_unread`."""


class Cursor:
    """`top["bones"].entries()[0]["pivot"].vector()`: each step checks a type, and raises FormatError with the path.

    A key that is absent gives a cursor that is false, and reads as the default. The path is only spelt out for an
    error, which keeps large files quick to read. Cursors are equal only to themselves, so they can key a cache."""

    __slots__ = ("_key", "_parent", "_value", "source")

    def __init__(self, value: object, source: Source, key: str | int = "", parent: "Cursor | None" = None) -> None:
        self._value = _ABSENT if value is None and source.null_is_absent else value
        self.source, self._key, self._parent = source, key, parent

    def __bool__(self) -> bool:
        return self._value is not _ABSENT

    def __getitem__(self, key: str) -> "Cursor":
        return Cursor(self._object().get(key, _ABSENT), self.source, key, self)

    def __contains__(self, key: str) -> bool:
        return bool(self[key])

    @property
    def value(self) -> object:
        """Unchecked; None if it is absent."""
        self._note_read()
        return None if self._value is _ABSENT else self._value

    @property
    def top(self) -> "Cursor":
        return self if self._parent is None else self._parent.top

    def pass_over(self) -> None:
        """Count all that it holds as read, because it is left out on purpose or has a note of its own."""
        if self.source.reads is not None and isinstance(self.value, dict | list):
            self.source.reads.setdefault(id(self._value), set()).add(WHOLE)

    @property
    def path(self) -> str:
        if self._parent is None:
            return ""
        key = self._key
        step = f"[{key}]" if isinstance(key, int) else "." + json.dumps(key, ensure_ascii=False)[1:-1]
        return (self._parent.path + step).removeprefix(".")

    @property
    def place(self) -> str:
        """The file and the path, to begin a sentence with."""
        return f"{self.source.name}{self.source.joiner}{self.path}"

    def error(self, fault: str) -> FormatError:
        return FormatError(_whole_characters(f"{self.place} {fault}."))

    def wrong(self, wanted: str) -> FormatError:
        """An error that says what the value must be, and shows what it is."""
        shown = json.dumps(self._value, ensure_ascii=False) if self else "missing"
        return self.error(f"must be {wanted}, but is {shown if len(shown) <= 40 else shown[:37] + '...'}")

    def members(self) -> dict[str, "Cursor"]:
        return {key: Cursor(value, self.source, key, self) for key, value in self._object().items()}

    def count(self) -> int:
        return len(self._list())

    def entries(self) -> list["Cursor"]:
        return [Cursor(value, self.source, index, self) for index, value in enumerate(self._list())]

    def objects(self) -> list["Cursor"]:
        """The entries of a list that may hold only objects."""
        entries = self.entries()
        for entry in entries:
            entry._object()
        return entries

    def text(self, default: str = "") -> str:
        return _whole_characters(self._as(str, default, "text, in quotes"))

    def flag(self, default: bool = False) -> bool:
        if self and self.value not in (True, False):
            raise self.wrong("true or false")
        return bool(self._value) if self else default

    def number(self, default: float = 0) -> float:
        if self._value is _ABSENT:
            return default
        if not is_number(value := self._unquoted(), self.source.largest):
            raise self._not_a_number()
        return value

    def integer(self, default: int | None = None, low: int = 0) -> int:
        """Without a default, it may not be absent."""
        value: object = default if self._value is _ABSENT else self._unquoted()
        if not is_number(value, self.source.largest) or value != int(value) or value < low:
            raise self.wrong(f"a whole number, {low} or more")
        return int(value)

    def numbers(self, count: int) -> Vector:
        """A list of exactly `count` numbers. It may not be absent."""
        values, largest = self.value, self.source.largest
        if not isinstance(values, list) or len(values) != count:
            raise self.wrong(f"a list of {count} numbers")
        if not all(is_number(value, largest) for value in values):
            raise next(entry for entry in self.entries() if not is_number(entry.value, largest))._not_a_number()
        return tuple(values)

    def vector(self, default: Vector = ZERO) -> Vector:
        """A list of as many numbers as the default has; the default if it is absent."""
        return default if self._value is _ABSENT else self.numbers(len(default))

    def index_in(self, among: Sized) -> int:
        index = self.integer()
        if index >= len(among):
            raise self.error(f"names entry {index} of a list of {len(among)}")
        return index

    def indices_in(self, among: Sized) -> list[int]:
        return [entry.index_in(among) for entry in self.entries()]

    def follow(self, among: Sequence[_T]) -> _T:
        """The entry of another list that this value is the index of."""
        return among[self.index_in(among)]

    def _note_read(self) -> None:
        if self.source.reads is not None and self._parent is not None and isinstance(self._key, str):
            self.source.reads.setdefault(id(self._parent._value), set()).add(self._key)

    def _unquoted(self) -> object:
        if isinstance(value := self.value, str) and self.source.takes_quoted_numbers:
            with suppress(ValueError):
                return float(value)
        return value

    def _not_a_number(self) -> FormatError:
        largest = self.source.largest
        shown = f"{largest:,.0f}" if largest < 1e12 else f"{largest:.2g}"
        return self.wrong(f"a number from -{shown} to {shown}")

    def _object(self) -> Json:
        return self._as(dict, {}, "an object, in braces")

    def _list(self) -> list[object]:
        return self._as(list, [], "a list, in square brackets")

    def _as(self, kind: type[_T], default: _T, wanted: str) -> _T:
        self._note_read()
        if isinstance(self._value, kind):
            return self._value
        if self:
            raise self.wrong(wanted)
        return default


def _whole_characters(text: str) -> str:
    """JSON can spell half a character, which can be neither printed nor given to Blender."""
    return text if text.isascii() else text.encode(errors="replace").decode()
