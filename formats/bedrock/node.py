"""A JSON value that knows where it is, so that a bad one can be pointed at."""

import json
from typing import Any

from ...model.errors import FormatError
from ..numbers import is_number

_LARGEST = 1_000_000
"""Far beyond any model, and small enough that no product of such numbers overflows."""
_A_NUMBER = f"a number from -{_LARGEST:,} to {_LARGEST:,}"

Vector = tuple[float, ...]
ZERO: Vector = (0, 0, 0)


class Node:
    """A value of None stands for null and for an absent key alike, and reads as the default."""

    __slots__ = ("key", "parent", "value")

    def __init__(self, value: Any, key: str | int, parent: "Node | None" = None) -> None:
        """The top node's key is the name of its file."""
        self.value, self.key, self.parent = value, key, parent

    def __bool__(self) -> bool:
        return self.value is not None

    def __getitem__(self, key: str) -> "Node":
        return Node(self._object().get(key), key, self)

    @property
    def file(self) -> str:
        return self.parent.file if self.parent is not None else str(self.key)

    @property
    def path(self) -> str:
        if self.parent is None:
            return ""
        step = f"[{self.key}]" if isinstance(self.key, int) else "." + json.dumps(self.key, ensure_ascii=False)[1:-1]
        return (self.parent.path + step).removeprefix(".")

    def wrong(self, wanted: str) -> FormatError:
        shown = json.dumps(self.value, ensure_ascii=False)
        found = "missing" if self.value is None else shown if len(shown) <= 40 else shown[:37] + "..."
        return FormatError(f"{self.file}: {self.path} must be {wanted}, but is {found}.")

    def members(self) -> dict[str, "Node"]:
        return {key: Node(value, key, self) for key, value in self._object().items()}

    def count(self) -> int:
        return len(self._as(list, [], "a list, in square brackets"))

    def entries(self) -> list["Node"]:
        return [Node(self.value[index], index, self) for index in range(self.count())]

    def text(self, default: str = "") -> str:
        return self._as(str, default, "text, in quotes")

    def flag(self, default: bool = False) -> bool:
        if self.value not in (None, True, False):
            raise self.wrong("true or false")
        return default if self.value is None else bool(self.value)

    def number(self, default: float = 0) -> float:
        if self.value is None:
            return default
        if not is_number(self.value, _LARGEST):
            raise self.wrong(_A_NUMBER)
        return self.value

    def vector(self, default: Vector = ZERO) -> Vector:
        """As many numbers as the default has."""
        if self.value is None:
            return default
        if not isinstance(self.value, list) or len(self.value) != len(default):
            raise self.wrong(f"a list of {len(default)} numbers")
        if not all(is_number(each, _LARGEST) for each in self.value):
            raise next(each for each in self.entries() if not is_number(each.value, _LARGEST)).wrong(_A_NUMBER)
        return tuple(self.value)

    def _object(self) -> dict[str, Any]:
        return self._as(dict, {}, "an object, in braces")

    def _as(self, kind: type, default: Any, wanted: str) -> Any:
        if self.value is None:
            return default
        if not isinstance(self.value, kind):
            raise self.wrong(wanted)
        return self.value
