"""Shells: a covering for a piece of the body, to start from."""

from dataclasses import replace

import numpy as np

from ...model.designs import Design
from ...model.transforms import PIXEL
from ...rigging.body import BOXES, limb_boxes
from ..paints import SurfacePaint
from ..solids import Solid, box, lofted, on, tapered
from .body import PosedBody, clothed_box, on_both_limbs
from .catalogue import SHELLS, Place
from .together import Pair, weights_of

_OVERLAP = {"rightArm": 1.25, "rightLeg": 2.45}
"""How far the upper piece runs on past the joint, to cover it when it bends. A knee must be covered when sitting."""
_STEP = 0.06
"""The upper piece is this much thicker, or the two would flicker where they overlap."""


def shell_solids(design: Design, paint: SurfacePaint, body: PosedBody) -> list[Solid]:
    place, thickness = SHELLS[design.form], design.thickness
    pieces = _pieces(place, thickness)
    if design.together and place.is_pair:
        return _round_both(paint, place, pieces, body)
    solids = [solid for bone, *extent in pieces for solid in on(bone, *_shape(design.form, paint, bone, *extent))]
    return on_both_limbs(solids) if place.is_pair else solids


def _pieces(place: Place, thickness: float) -> list[tuple[str, float, float, float]]:
    """For each bone that it covers: the bone, the lowest and highest level, and the thickness."""
    pieces = []
    for bone in limb_boxes(place.limb):
        bottom, top = BOXES[bone][:, 2] / PIXEL
        if place.high <= bottom:
            continue
        own = thickness + _STEP * ("Upper" in bone)
        cap = (clothed_box(bone)[1][2] - (top - bottom)) / 2 + own
        low = bottom - _OVERLAP[place.limb] if "Upper" in bone else place.low - cap * (place.low == bottom)
        high = place.high + cap if place.high == top else min(place.high, top + 1)
        pieces.append((bone, low, high, own))
    return pieces


def _shape(form: str, paint: SurfacePaint, bone: str, low: float, high: float, thickness: float) -> list[Solid]:
    (x, _, _), size = clothed_box(bone)
    width, depth = size[:2] + 2 * thickness
    if form == "HANDS":
        sections = [(width - 1.75, depth - 1, low - 1.25), (width, depth, low), (width, depth, high)]
        thumb = box(paint, (1.5, 1.5, 2.5), (x - 0.75, depth / 2 + 0.25, low + 1.125), (20, 0, 0))
        return [tapered(paint, sections, (x, 0, 0)), thumb]
    solids = [box(paint, (width, depth, high - low), (x, 0, (low + high) / 2))]
    if form == "FEET":
        solids.append(box(paint, (width - 0.75, 1.5, 2), (x, depth / 2 + 0.5, low + 1.0625)))
    return solids


def _round_both(
    paint: SurfacePaint, place: Place, pieces: list[tuple[str, float, float, float]], body: PosedBody
) -> list[Solid]:
    """The upper arms have the trunk between them, so each keeps a sleeve of its own."""
    Pair(body, pieces[-1][0], place.low + 2).require_close(place)
    solids = []
    for bone, low, high, thickness in pieces:
        pair = Pair(body, bone, (low + high) / 2)
        if pair.is_round_the_trunk:
            sleeves = on_both_limbs(on(bone, *_shape("ARMS", paint, bone, low, high, thickness)))
            solids += [sleeve.moved(body.move(*sleeve.weights)) for sleeve in sleeves]
            continue
        (bottom, below), (top, above) = pair.end(low), pair.end(high)
        levels = np.concatenate([below, above])
        if np.mean(above) - np.mean(below) < 1:  # crossed arms end side by side, so both ends go round both
            bottom = top = pair.cut((low + high) / 2, levels.min(), levels.max())
        margin = thickness + 0.25
        solid = lofted(paint, [bottom.loop(margin, levels.min()), top.loop(margin, levels.max())])
        solids.append(replace(solid, weights=weights_of(bottom.bones + top.bones)).moved(pair.matrix))
    return solids
