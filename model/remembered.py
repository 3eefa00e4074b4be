"""Results that are kept from one press of a button to the next.

`recall` finds a result by the content of its inputs, and is the only way from one reading of the scene to another.
`once_for_each` ties further work to an object that never changes, such as a rig that `recall` has given back.
"""

import dataclasses
from collections.abc import Callable, Iterator, Mapping
from functools import wraps
from typing import Concatenate, NamedTuple, ParamSpec, TypeVar, cast
from weakref import WeakKeyDictionary

import numpy as np

T = TypeVar("T")
Owner = TypeVar("Owner")
Rest = ParamSpec("Rest")

_MOST_RESULTS, _MOST_BYTES = 128, 128 * 2**20


class _Result(NamedTuple):
    inputs: list[bytes]
    """Kept whole, since comparing them is ten times as quick as hashing them."""
    value: object
    size: int


_results: list[_Result] = []
"""The one that was used last comes first."""


def recall(inputs: object, work: Callable[[], T]) -> T:
    """The result of `work`, or the one that it gave before for equal inputs. Nobody may change that result.

    `inputs` holds all that the result depends on: arrays, numbers, text and bytes, in lists, dicts or dataclasses."""
    content = list(_content((work.__module__, work.__qualname__, inputs)))
    for place, known in enumerate(_results):
        if known.inputs == content:
            _results.insert(0, _results.pop(place))
            return cast(T, known.value)
    value = work()
    if (size := sum(map(len, (*content, *_content(value))))) <= _MOST_BYTES:
        _results.insert(0, _Result(content, value, size))
    while len(_results) > _MOST_RESULTS or sum(known.size for known in _results) > _MOST_BYTES:
        _results.pop()
    return value


def forget() -> None:
    _results.clear()


def _content(value: object) -> Iterator[bytes]:
    """Bytes that differ for any two values that differ. A value whose content is not known is a TypeError."""
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        yield f"{value.dtype.str}{value.shape}".encode()
        yield value.tobytes()
    elif isinstance(value, bytes):
        yield b"%d bytes:" % len(value)
        yield value
    elif value is None or isinstance(value, str | int | float):
        yield f"{value!a},".encode()
    elif isinstance(value, tuple | list):
        yield b"[%d:" % len(value)
        for entry in value:
            yield from _content(entry)
    elif isinstance(value, Mapping):
        yield from _content(("mapping", *value, *value.values()))
    elif dataclasses.is_dataclass(value):
        yield from _content((type(value).__name__, *(getattr(value, own.name) for own in dataclasses.fields(value))))
    else:
        raise TypeError(f"The content of a {type(value).__name__} is not known.")


def once_for_each(work: Callable[Concatenate[Owner, Rest], T]) -> Callable[Concatenate[Owner, Rest], T]:
    """Share a function's results for as long as its first argument lives. They must not refer to that argument."""
    results: WeakKeyDictionary[Owner, dict[object, T]] = WeakKeyDictionary()

    @wraps(work)
    def shared(owner: Owner, /, *rest: Rest.args, **named: Rest.kwargs) -> T:
        known, key = results.setdefault(owner, {}), (rest, *named.items())
        if key not in known:
            known[key] = work(owner, *rest, **named)
        return known[key]

    return shared
