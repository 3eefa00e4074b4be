"""Fits a finely drawn picture to a coarse grid, as a font is hinted: the lines of the grid move to its edges.

So a bar or a gap that is narrower than a pixel still gets one, and a symmetric picture stays symmetric."""

import numpy as np

from ..model.transforms import Array
from ..surfaces.icon_tones import EMPTY, neighbours

FINE = 4
"""Samples along each side of a pixel, on average."""
_WIDEST = 8
_UNEVEN = 3
"""What it costs a pixel to be one sample wider or narrower than the others. A wrong sample costs 4, or 8 at an edge."""
_SYMMETRIC = 0.97
_STEPS = np.arange(_WIDEST)
_SHAPE_COSTS = np.abs(2 * _STEPS - _STEPS[:, None]) + _UNEVEN * (_STEPS[:, None] + 1 - FINE) ** 2
_SHAPE_COSTS += np.triu(np.full((_WIDEST, _WIDEST), 2**30), 1)
"""For each width of a strip less 1, and each line of it: what it costs to be that wide, and that far off centre."""


def chosen_samples(inks: Array) -> tuple[Array, Array]:
    """The row and the column (both height, width) of the sample that stands for each pixel."""
    solid = inks != EMPTY
    height, width = inks.shape
    row_starts, rows = _strips(_costs(inks), height // FINE)
    is_symmetric = np.count_nonzero(solid & solid[:, ::-1]) >= _SYMMETRIC * np.count_nonzero(solid)
    used = width // 2 if is_symmetric else width
    starts, columns = _strips(_costs(inks.T[:used]), used // FINE)
    rows, columns = _with_thin_lines(solid[:, :used], row_starts, starts, rows, columns)
    if not is_symmetric:
        return rows, columns
    opposite = width - 1 - columns
    opposite = np.where(solid[rows, opposite] == solid[rows, columns], opposite, columns)
    skipped = int(width // 2 - starts[-1] <= FINE // 2)  # a narrow middle is one pixel, and not two
    return np.hstack([rows, rows[:, ::-1][:, skipped:]]), np.hstack([columns, opposite[:, ::-1][:, skipped:]])


def _costs(lines: Array) -> Array:
    """(lines, _WIDEST, _WIDEST): for a strip from each line, of each width less 1, the cost of each line in it."""
    count, lines = len(lines), np.ascontiguousarray(lines, np.int8)
    later = lines[np.minimum(np.arange(count)[:, None] + _STEPS, count - 1)]
    wrong = (later != lines[:, None]).view(np.int8) + ((later ^ lines[:, None]) < 0)
    apart = 4 * wrong.sum(2)
    firsts = np.minimum(np.arange(count)[:, None, None] + np.minimum.outer(_STEPS, _STEPS), count - 1)
    return apart[firsts, np.abs(_STEPS[:, None] - _STEPS)].cumsum(1) + _SHAPE_COSTS


def _strips(costs: Array, count: int) -> tuple[Array, Array]:
    """The cheapest way to cut the lines into so many strips: the first line of each, and the one that stands for it."""
    lines, least = len(costs), costs.min(2)
    ends = np.minimum(np.arange(lines)[:, None] + np.arange(1, _WIDEST + 1), lines + 1)
    remaining, widths = np.full(lines + 2, 2**40), []
    remaining[lines] = 0
    for _ in range(count):
        totals = least + remaining[ends]
        widths.append(totals.argmin(1))
        remaining[:lines], remaining[lines] = totals.min(1), 2**40
    starts, chosen = [0], []
    for own in widths[::-1]:
        start = starts[-1]
        chosen.append(start + costs[start, own[start]].argmin())
        starts.append(start + own[start] + 1)
    return np.array(starts[:-1]), np.array(chosen)


def _with_thin_lines(
    solid: Array, row_starts: Array, starts: Array, rows: Array, columns: Array
) -> tuple[Array, Array]:
    """A slanted or curved line may miss the chosen samples. It then takes the pixels that it passes through."""
    rows, columns = np.meshgrid(rows, columns, indexing="ij")
    above, left, below, right = neighbours(solid & neighbours(solid).all(0))
    is_thin = solid & ~(above | left | below | right)

    def by_pixel(join: np.ufunc, values: Array) -> Array:
        return join.reduceat(join.reduceat(values, row_starts, 0), starts, 1)

    above, left, below, right = neighbours(is_drawn := solid[rows, columns])
    is_missed = ~is_drawn & (by_pixel(np.add, is_thin.astype(int)) >= FINE) & ~(above & below) & ~(left & right)
    found = by_pixel(np.maximum, is_thin * np.arange(solid.size).reshape(solid.shape))
    rows[is_missed], columns[is_missed] = np.divmod(found[is_missed], solid.shape[1])
    return rows, columns
