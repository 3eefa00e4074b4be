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
_BATCH = 2**17
"""Roughly how many pixels are tested at once, which bounds the memory and keeps it in the processor's cache."""
_NOTHING = np.iinfo(np.int64).max


@dataclass(frozen=True, eq=False)
class Spots:
    """Pixels that triangles cover."""

    triangles: Array
    """(spots,) the number of the triangle at each."""
    columns: Array
    rows: Array
    planes: Array
    """(3, 3, all triangles): across, down and offset, for each corner. They give its share at a pixel."""

    @classmethod
    def within(cls, triangles: Array, shares: Array, count: int) -> "Spots":
        """Points given by their corners' shares (3, spots), on some of `count` triangles."""
        planes = np.array([(1, 0, -1), (0, 1, -1), (0, 0, 1)], float)
        return cls(triangles, shares[0], shares[1], np.broadcast_to(planes[..., None], (3, 3, count)))

    def blended(self, values: Array) -> Array:
        """(spots,) from a value at each corner of each triangle (all triangles, 3)."""
        if len(self.triangles) < len(values):  # most triangles are not shown, as in an icon
            across, down, offset = (self.planes.take(self.triangles, 2) * values[self.triangles].T).sum(1)
        else:
            across, down, offset = (self.planes * values.T).sum(1).take(self.triangles, 1)
        found = across * self.columns
        found += down * self.rows
        found += offset
        return found

    def __getitem__(self, chosen: Array) -> "Spots":
        return Spots(self.triangles[chosen], self.columns[chosen], self.rows[chosen], self.planes)


@dataclass(frozen=True, eq=False)
class Hits(Spots):
    """The pixels that show something, each with the nearest triangle; of two equally near, the earlier."""

    pixels: Array
    """(hits,) row × width + column."""
    depths: Array
    """(hits,)"""


Filter = Callable[[Spots], Array]
"""Gives (spots,) True for those to keep."""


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
    slopes = (edges * z).sum(1) / area * _GRID
    planes = np.zeros((3, 3, len(triangles)))
    planes[..., seen] = edges / area
    sides = _sides(edges)

    buffer = np.full(width * height, _NOTHING)
    for batch in _batches((right - left + 8) * (bottom - top + 1)):
        spans, rows = _runs(top[batch], bottom[batch])
        spans += batch.start
        down, offset, across = sides.take(spans, 2)
        crossings = (down * rows + offset) / across
        first = np.ceil(np.maximum(crossings[:2].max(0), left[spans]))
        within, columns = _runs(first, np.floor(np.minimum(crossings[2:].min(0), right[spans])))
        across, down, offset = slopes.take(spans, 1)
        depths = across[within] * columns
        depths += (down * rows + offset)[within]
        keys, which = np.rint(depths, out=depths).astype(np.int64), seen[spans][within]
        keys <<= 32
        keys |= which
        kept = keep(Spots(which, columns, rows[within], planes)) if keep else slice(None)
        columns += (rows * width)[within]
        np.minimum.at(buffer, columns[kept], keys[kept])

    pixels = np.flatnonzero(buffer != _NOTHING)
    keys, rows = buffer[pixels], pixels // width
    return Hits(keys & 0xFFFFFFFF, pixels - rows * width, rows, planes, pixels, (keys >> 32) / _GRID)


def _batches(costs: Array) -> Iterator[slice]:
    starts = np.flatnonzero(np.diff(np.cumsum(costs) // _BATCH, prepend=-1)).tolist()
    return map(slice, starts, [*starts[1:], len(costs)])


def _runs(first: Array, last: Array) -> tuple[Array, Array]:
    """Every whole number of some inclusive ranges: the range that it is from, and the number."""
    counts = np.maximum(last - first + 1, 0).astype(np.int64)
    owners = np.arange(len(counts)).repeat(counts)
    numbers = (first.astype(np.int64) + counts - np.cumsum(counts))[owners]
    numbers += np.arange(len(owners))
    return owners, numbers


def _sides(edges: Array) -> Array:
    """(3, 4, triangles): two edges on each triangle's left and two on its right; a lone one is there twice.

    An edge crosses a row at the column (first × row + second) / third. A level edge bounds no column."""
    ranked = np.argsort(-edges[0], 0)
    middle = np.take_along_axis(edges[0], ranked[1:2], 0)[0]
    chosen = ranked[0], np.where(middle > 0, *ranked[1::-1]), np.where(middle < 0, *ranked[1:]), ranked[2]
    across, down, offset = edges.reshape(3, -1).take(np.array(chosen) * len(middle) + np.arange(len(middle)), 1)
    return np.array([down, offset, -across])
