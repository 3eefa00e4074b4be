"""Where players pass through a board."""

from collections.abc import Sequence

import numpy as np

from ..model.boxes import BOX_EDGES, box_corners
from ..model.transforms import PIXEL, Array, apply, invert
from ..rigging.body import BOXES
from .figure import Figure, clothed_box

_GIVE = 0.75
"""A player who is less deep in a board only leans on it."""
_STEP = 0.25
_EDGE = 0.5
"""A player who overlaps a board's edge by less is beside it."""


def holes_for(players: Sequence[Figure], matrix: Array, size: Array) -> Array:
    """(holes, 2, 2): the low and high corner of each opening, which just clears the skin's outer layer at either size.

    The board is about the origin of `matrix`, with its thickness along z."""
    back, half, holes = invert(matrix), size / 2, []
    for player in players:
        for bone, bare in BOXES.items():
            core = _section(back @ player.move(bone), bare / PIXEL, max(half[2] - _GIVE, 0))
            if len(core) and (core.min(0) < half[:2] - _EDGE).all() and (core.max(0) > _EDGE - half[:2]).all():
                sizes = (player, player.smaller)
                points = np.concatenate([_section(back @ own.move(bone), clothed_box(bone), half[2]) for own in sizes])
                low, high = (points.min(0) / _STEP).round(2), (points.max(0) / _STEP).round(2)
                holes.append((np.floor(low) * _STEP, np.ceil(high) * _STEP))
    found = np.unique(np.reshape(holes, (-1, 2, 2)), axis=0)
    is_within = ((found[:, None, 0] >= found[:, 0]) & (found[:, None, 1] <= found[:, 1])).all(2)
    return found[is_within.sum(1) == 1]  # one inside another would only add faces


def _section(move: Array, bounds: Array, depth: float) -> Array:
    """(points, 2): the corners of what a moved box has within a depth of z = 0."""
    start, end = apply(move, box_corners(*bounds))[BOX_EDGES].swapaxes(0, 1)
    meets = (np.minimum(start, end)[:, 2] <= depth) & (np.maximum(start, end)[:, 2] >= -depth)
    start, step = start[meets], (end - start)[meets]
    rise = np.where(np.abs(step[:, 2]) > 1e-9, step[:, 2], 1e-9)
    shares = ((np.array([[-depth], [depth]]) - start[:, 2]) / rise).clip(0, 1)
    return (start + shares[..., None] * step).reshape(-1, 3)[:, :2]
