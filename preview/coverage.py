"""Which triangle each pixel shows: a z-buffer, filled span by span with no loop over triangles.

Corners are snapped to a grid, so the edge tests are exact and no machine's rounding moves a pixel.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from ..model.transforms import Array

_GRID = 256
_FARTHEST = 2**16
"""In pixels. Within this, a product of two snapped coordinates is exact in a float."""
_BATCH = 2**19
"""Roughly how many pixels are tested at once, which bounds the memory."""
_NOTHING = np.iinfo(np.int64).max

Filter = Callable[[Array, Array], Array]
"""Given triangles' numbers (n,) and their corners' shares (3, n) at n pixels: (n,) True for those to keep."""


@dataclass(frozen=True, eq=False)
class Hits:
    """The pixels that show something."""

    pixels: Array
    """(hits,) row × width + column."""
    triangles: Array
    """(hits,) the nearest triangle's number; of two equally near, the earlier."""
    shares: Array
    """(3, hits): how much each of its corners counts there."""
    depths: Array
    """(hits,)"""


def nearest(points: Array, triangles: Array, size: tuple[int, int], keep: Filter | None = None) -> Hits:
    """Draw both sides of triangles into (width, height) pixels.

    `points` is (3, vertices) in pixels: to the right, down, and away. A triangle with a corner that is not a number,
    or that is absurdly far off, is left out.
    """
    width, height = size
    snapped = np.rint((points - 0.5) * _GRID) / _GRID  # pixels' centres are now whole numbers
    snapped[:, ~(np.abs(snapped) < _FARTHEST).all(0)] = np.nan
    x, y, z = snapped.take(triangles.T, 1)
    left, right = np.maximum(np.ceil(x.min(0)), 0), np.minimum(np.floor(x.max(0)), width - 1)
    top, bottom = np.maximum(np.ceil(y.min(0)), 0), np.minimum(np.floor(y.max(0)), height - 1)
    area = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0])
    seen = np.flatnonzero((left <= right) & (top <= bottom) & (area != 0))
    x, y, z, left, right, top, bottom, area = (
        values.take(seen, -1) for values in (x, y, z, left, right, top, bottom, area)
    )

    # A corner's share at a pixel is (across × column + down × row + offset) / area.
    x1, x2, y1, y2 = x[[1, 2, 0]], x[[2, 0, 1]], y[[1, 2, 0]], y[[2, 0, 1]]
    edges = np.array([y1 - y2, x2 - x1, x1 * y2 - x2 * y1]) * np.sign(area) + 0.0
    area = np.abs(area)
    slopes = (edges * z).sum(1) / area

    def shares(which: Array, columns: Array, rows: Array) -> Array:
        across, down, offset = edges.take(which, 2)
        return (across * columns + down * rows + offset) / area[which]

    buffer = np.full(width * height, _NOTHING)
    for batch in _batches((right - left + 8) * (bottom - top + 1)):
        spans, rows = _runs(top[batch], bottom[batch])
        spans += batch.start
        within, columns = _runs(*_span_ends(edges.take(spans, 2), rows, left[spans], right[spans]))
        across, down, offset = slopes.take(spans, 1)
        depths = across[within] * columns + (down * rows + offset)[within]
        which, rows = spans[within], rows[within]
        keys = np.rint(depths * _GRID).astype(np.int64) << 32 | which
        kept = keep(seen[which], shares(which, columns, rows)) if keep else slice(None)
        np.minimum.at(buffer, (rows * width + columns)[kept], keys[kept])

    pixels = np.flatnonzero(buffer != _NOTHING)
    keys = buffer[pixels]
    which = keys & 0xFFFFFFFF
    return Hits(pixels, seen[which], shares(which, pixels % width, pixels // width), (keys >> 32) / _GRID)


def _batches(costs: Array) -> Iterator[slice]:
    starts = np.flatnonzero(np.diff(np.cumsum(costs) // _BATCH, prepend=-1)).tolist()
    return map(slice, starts, [*starts[1:], len(costs)])


def _runs(first: Array, last: Array) -> tuple[Array, Array]:
    """Every whole number of some inclusive ranges: the range that it is from, and the number."""
    counts = np.maximum(last - first + 1, 0).astype(np.int64)
    owners = np.arange(len(counts)).repeat(counts)
    return owners, np.arange(len(owners)) + (first.astype(np.int64) + counts - np.cumsum(counts))[owners]


def _span_ends(edges: Array, rows: Array, left: Array, right: Array) -> tuple[Array, Array]:
    """The first and last column inside each span's three edges. A level edge bounds the rows, not the columns."""
    across, down, offset = edges
    crossings = -(down * rows + offset) / np.where(across == 0, 1, across)
    first = np.maximum(np.where(across > 0, crossings, left).max(0), left)
    last = np.minimum(np.where(across < 0, crossings, right).min(0), right)
    return np.ceil(first), np.floor(last)
