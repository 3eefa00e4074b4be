"""One channel's keys, and its value at any time."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

import numpy as np

from ...model.transforms import Array
from .easing import Easing, linear
from .molang import Expression, Value

Triple = tuple[Expression, ...]
_SAME_MOMENT = 1e-3
"""Blockbench rounds a key's time to four places."""
_FARTHEST = 1e6


class Blend(Enum):
    LINEAR = auto()
    STEP = auto()
    SMOOTH = auto()
    BEZIER = auto()


@dataclass(frozen=True, eq=False)
class Key:
    time: float
    arriving: Triple
    leaving: Triple
    """The same object as `arriving`, unless the channel jumps here."""
    blend: Blend = Blend.LINEAR
    easing: Easing = linear
    """The easing of the span that ends here."""
    handles: Array = field(default_factory=lambda: np.zeros((2, 2, 3)))
    """Left and right, then time and value, then the axis: offsets from the key."""

    @property
    def jumps(self) -> bool:
        return self.arriving is not self.leaving

    def with_life_time(self, life_time: Value) -> "Key":
        arriving = tuple(part.with_life_time(life_time) for part in self.arriving)
        leaving = tuple(part.with_life_time(life_time) for part in self.leaving) if self.jumps else arriving
        return replace(self, arriving=arriving, leaving=leaving)


@dataclass(frozen=True, eq=False)
class Curve:
    keys: Sequence[Key]
    """One or more, in order of time."""

    @property
    def varies(self) -> bool:
        """Whether an expression in it depends on the time."""
        return any(part.varies for key in self.keys for part in (*key.arriving, *key.leaving))

    @property
    def size(self) -> int:
        """The most tokens of Molang that one key has."""
        return max(sum(part.size for part in (*key.arriving, *key.leaving)) for key in self.keys)

    @np.errstate(all="ignore")
    def at(self, times: Array, loops: bool = False) -> Array:
        """(times, 3), given times that rise."""
        cuts = np.searchsorted(times + _SAME_MOMENT, [key.time for key in self.keys])
        spans = enumerate(np.split(times, cuts), -1)
        values = np.concatenate([self._after(number, span, loops) for number, span in spans if len(span)])
        return np.nan_to_num(values, posinf=0, neginf=0).clip(-_FARTHEST, _FARTHEST)

    def _after(self, number: int, times: Array, loops: bool) -> Array:
        """The values at times that lie between the key of this number and the next."""
        if number < 0:
            return _values(self.keys[0].arriving, times)
        start = self.keys[number]
        a = _values(start.leaving, times)
        if start is self.keys[-1] or start.blend is Blend.STEP:
            return a
        end = self.keys[number + 1]
        b, t = _values(end.arriving, times), ((times - start.time) / (end.time - start.time)).clip(0, 1)[:, None]
        if Blend.SMOOTH in (start.blend, end.blend):
            before = self._neighbour(number - 1, loops) if not start.jumps else None
            after = self._neighbour(number + 2, loops) if not end.jumps else None
            outer = (_values(before.leaving, times) if before else a, _values(after.arriving, times) if after else b)
            return _catmull_rom(outer[0], a, b, outer[1], t)
        if Blend.BEZIER in (start.blend, end.blend):
            return _bezier(start, end, a, b, t)
        return a + (b - a) * end.easing(t)

    def _neighbour(self, number: int, loops: bool) -> Key | None:
        """The key of this number, if any. A loop's last key repeats its first, so the one after it is the second."""
        if 0 <= number < len(self.keys):
            return self.keys[number]
        return self.keys[-2 if number < 0 else 1] if loops and len(self.keys) > 2 else None


def _values(triple: Triple, times: Array) -> Array:
    values = np.empty((len(times), 3))
    for axis, part in enumerate(triple):
        values[:, axis] = part.at(times)
    return values


def _catmull_rom(before: Array, a: Array, b: Array, after: Array, t: Array) -> Array:
    return _cubic(a, a + (b - before) / 6, b - (after - a) / 6, b, t)


def _cubic(a: Array | float, near_a: Array, near_b: Array, b: Array | float, t: Array) -> Array:
    return (1 - t) ** 3 * a + 3 * (1 - t) * t * ((1 - t) * near_a + t * near_b) + t**3 * b


def _bezier(start: Key, end: Key, a: Array, b: Array, shares: Array) -> Array:
    """The values of a Bézier span. The point of the curve at each time is found by bisection."""
    (right_time, right_value), (left_time, left_value) = start.handles[1], end.handles[0]
    length = end.time - start.time
    first, second = (right_time / length).clip(0, 1), (1 + left_time / length).clip(0, 1)
    t = np.full(a.shape, 0.5)
    for step in 0.5 ** np.arange(2, 18):
        t += np.where(_cubic(0, first, second, 1, t) < shares, step, -step)
    return _cubic(a, a + right_value, b + left_value, b, t)
