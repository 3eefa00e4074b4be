"""Finds which of many boxes other boxes or rays meet, without trying every pair."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..model.transforms import Array
from .unwrap import islands

_BRANCHES = 8
_BITS = 10
_SPREAD = np.sum([(np.arange(1 << _BITS, dtype=np.int64) >> bit & 1) << 3 * bit for bit in range(_BITS)], 0)
"""Each number with two zeros between its bits. Three of them interleave to an order that keeps neighbours together."""
_MOST_PAIRS = 100_000
"""A search that finds more pairs than this, as in a heap of boxes, drops its last queries."""


class Pairs(NamedTuple):
    queries: Array
    boxes: Array
    answered: int
    """How many of the queries, from the first, were searched for."""


class BoxTree:
    """Boxes along the axes, from `low` to `high` (3, boxes). There must be at least one.

    `layers` (boxes,) numbers sets of boxes that no query meets together. They are then kept apart, which is quicker."""

    def __init__(self, low: Array, high: Array, layers: Array | int = 0) -> None:
        centres = low + high
        centres = centres - centres.min(1, keepdims=True)
        x, y, z = _SPREAD[(centres * ((1 << _BITS) - 1) / max(centres.max(), 1e-9)).astype(int)]
        self._order = np.argsort(x | y << 1 | z << 2 | np.asarray(layers, np.int64) << 3 * _BITS)
        self._levels: list[tuple[Array, Array]] = []
        low, high = low.take(self._order, 1), high.take(self._order, 1)
        while not self._levels or low.shape[1] > 1:
            # The places that are left over hold NaN, which meets nothing.
            spare = np.full((3, -low.shape[1] % _BRANCHES), np.nan)
            low, high = (np.hstack([ends, spare]).reshape(3, -1, _BRANCHES) for ends in (low, high))
            self._levels.insert(0, (low, high))
            low, high = np.fmin.reduce(low, 2), np.fmax.reduce(high, 2)

    def overlapping(self, low: Array, high: Array) -> Pairs:
        """The boxes that each of some others (3, queries) touches."""

        def meets(queries: Array, own_low: Array, own_high: Array) -> Array:
            return ((own_low <= high[:, queries, None]) & (own_high >= low[:, queries, None])).all(0)

        return self._search(low.shape[1], meets)

    def crossed(self, starts: Array, ways: Array) -> Pairs:
        """The boxes that each ray (3, queries) passes through. No ray may be square to an axis."""

        def meets(queries: Array, own_low: Array, own_high: Array) -> Array:
            start, way = starts[:, queries, None], ways[:, queries, None]
            one, other = (own_low - start) / way, (own_high - start) / way
            return np.minimum(one, other).max(0).clip(0) <= np.maximum(one, other).min(0) + 1e-9

        return self._search(starts.shape[1], meets)

    def _search(self, count: int, meets: Callable[[Array, Array, Array], Array]) -> Pairs:
        queries, nodes = np.arange(count), np.zeros(count, int)
        for low, high in self._levels:
            rows, branches = np.nonzero(meets(queries, low.take(nodes, 1), high.take(nodes, 1)))
            queries, nodes = queries[rows], nodes[rows] * _BRANCHES + branches
            if len(queries) > _MOST_PAIRS:
                count = int(queries[_MOST_PAIRS])
                queries, nodes = queries[queries < count], nodes[queries < count]
        return Pairs(queries, self._order[nodes], count)


def grouped_bounds(low: Array, high: Array, groups: Array) -> tuple[Array, Array]:
    """The bounds (axes, groups) round boxes (axes, boxes), each of which is in a group that is numbered from 0."""
    order = np.argsort(groups, kind="stable")
    starts = np.searchsorted(groups[order], np.arange(groups.max() + 1))
    return np.minimum.reduceat(low.take(order, 1), starts, 1), np.maximum.reduceat(high.take(order, 1), starts, 1)


def lying_together(low: Array, high: Array, gap: float) -> Array:
    """(boxes,) numbers the groups of boxes (3, boxes) with no wider gap between them. A heap is one group."""
    queries, boxes, answered = BoxTree(low, high).overlapping(low - gap, high + gap)
    count = low.shape[1]
    return islands(count, np.column_stack([queries, boxes])) if answered == count else np.zeros(count, int)
