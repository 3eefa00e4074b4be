"""Bands: a strap, a cuff or coils of rope round the head, the trunk, each of two limbs, or both."""

from dataclasses import replace

import numpy as np

from ...model.designs import Design
from ...model.transforms import PIXEL
from ...rigging.body import BOXES, limb_boxes
from ..paints import SurfacePaint
from ..solids import Solid, band, hoop, on
from .body import PosedBody, bone_at, clothed_box, on_both_limbs
from .catalogue import BANDS, Place
from .together import Pair, weights_of

_COIL = 1.25
_COIL_STEP = 0.2
"""Every other coil stands out by this much, so that each shows."""
_INTO_THE_LIMB = 0.5
"""How far a band's inside lies below the skin's outer layer, so that no gap shows on a skin without one."""
_NECK = 6.25
"""The figure has no neck, so a collar suggests one: round, narrower than the shoulders, and up under the chin."""


def band_solids(design: Design, paint: SurfacePaint, body: PosedBody) -> list[Solid]:
    place = BANDS[design.form]
    rings = _rings(design)
    height = _height(place, design.shift, sum(width for _, width, _ in rings))
    bone = bone_at(place.limb, height)
    if design.together and place.is_pair:
        pair = Pair(body, bone, height)
        pair.require_close(place)
        return [_round_both(paint, pair, height, *ring) for ring in rings]
    middle, size = clothed_box(bone)
    solids = []
    for level, width, thickness in rings:
        centre, wall = (*middle[:2], height + level), thickness + _INTO_THE_LIMB
        if design.form == "NECK":
            solids.append(band(paint, (*[_NECK + 2 * thickness] * 2, width), centre, wall=1, corner=2))
        else:
            solids.append(band(paint, (*(size[:2] + 2 * thickness), width), centre, wall=wall))
    return on_both_limbs(on(bone, *solids)) if place.is_pair else on(bone, *solids)


def _rings(design: Design) -> list[tuple[float, float, float]]:
    """The level of each one's middle, its width and its thickness."""
    if design.surface != "ROPE":
        return [(0, design.width, design.thickness)]
    levels = (np.arange(design.coils) - (design.coils - 1) / 2) * _COIL
    return [(level, _COIL, design.thickness + _COIL_STEP * (1 + number % 2)) for number, level in enumerate(levels)]


def _height(place: Place, shift: float, width: float) -> float:
    """That of its middle, which stays on the limb."""
    boxes = limb_boxes(place.limb)
    low, high = BOXES[boxes[-1]][0, 2] / PIXEL, max(BOXES[boxes[0]][1, 2] / PIXEL, place.high)
    margin = min(width, high - low) / 2
    return float(np.clip((place.low + place.high) / 2 + shift, low + margin, high - margin))


def _round_both(paint: SurfacePaint, pair: Pair, height: float, level: float, width: float, thickness: float) -> Solid:
    low, high = level - width / 2, level + width / 2
    outline = pair.cut(height, low, high)
    outer = [outline.loop(thickness, edge) for edge in (low, high)]
    middle = outer[0].mean(0) * (1, 1, 0)
    inward = 1 - (thickness + _INTO_THE_LIMB) / (np.ptp(outer[0], axis=0) / 2 + (0, 0, np.inf))
    inner = [middle + (loop - middle) * inward for loop in outer]
    return replace(hoop(paint, *outer, *inner[::-1]), weights=weights_of(outline.bones * 4)).moved(pair.matrix)
