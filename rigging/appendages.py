"""Wings, a tail and the like: what stands out behind the figure, and follows its trunk whatever limb is near."""

from collections.abc import Collection

import numpy as np

from ..model.transforms import PIXEL, Array
from .box_tree import grouped_bounds, lying_together

BEHIND = -1.5 * PIXEL
"""Nothing of an appendage is further forward than this. The back is at -2 px."""
ON_THE_BACK = frozenset({"WINGS", "TAIL"})

_TOUCH = 1 * PIXEL
_STANDS_OUT = 3.5 * PIXEL
_SPAN = 7 * PIXEL
"""Wings reach further than this from the spine, and a tail starts nearer."""
_HIPS = 15.5 * PIXEL


def appendages(points: Array, islands: Array, to_trunk: Array, to_limbs: Array, chosen: Collection[str]) -> Array:
    """(points,) "WINGS" or "TAIL" for a point of one, "TORSO" for anything else that stands out there, or "".

    The points lie as on the resting trunk, and `islands` numbers their islands. The distances (points,) are to the
    trunk and to the nearest other box of the body. `chosen` has the item's regions."""
    found = np.full(len(points), "", "U5")
    low, high = grouped_bounds(points.T, points.T, islands)
    behind = np.flatnonzero(high[1] <= BEHIND)
    if not len(behind):
        return found
    # The feathers of a wing and the joints of a tail are judged together.
    groups = np.full(low.shape[1], -1)
    groups[behind] = lying_together(low[:, behind], high[:, behind], _TOUCH)
    own = np.flatnonzero(groups[islands] >= 0)
    groups = groups[islands[own]]
    x, _, z = points[own].T
    measures = np.stack([np.abs(x), z, to_trunk[own], to_limbs[own], np.minimum(to_trunk, to_limbs)[own]])
    (inmost, _, trunk, limb, _), (widest, top, _, _, farthest) = grouped_bounds(measures, measures, groups)
    is_nearest = to_trunk[own] <= trunk[groups] + _TOUCH
    root = np.bincount(groups, z * is_nearest) / np.bincount(groups, is_nearest)
    is_spread = (trunk < _STANDS_OUT) & (widest > _SPAN + _STANDS_OUT)  # it may well brush the head
    is_a_limbs = (limb <= _TOUCH) & (trunk > limb + _TOUCH) & ~is_spread  # such as a spur or a plait
    is_dragged = (top < 10 * PIXEL) & bool({"LEGS", "FEET"} & set(chosen))
    stands_out = (farthest > _STANDS_OUT) & ~is_a_limbs & ~is_dragged
    is_low = (root < _HIPS) & (inmost < _SPAN) & ((widest < _SPAN) | (top < _HIPS))
    kinds = np.where(is_low, "TAIL", np.where(widest > _SPAN, "WINGS", "TORSO"))
    if "WINGS" in chosen:
        kinds[kinds == "TORSO"] = "WINGS"
    is_chosen = np.isin(kinds, list(ON_THE_BACK.intersection(chosen))) & (~is_a_limbs | ON_THE_BACK.issuperset(chosen))
    found[own] = np.where(stands_out | is_chosen, kinds, "")[groups]
    return found
