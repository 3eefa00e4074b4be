"""Hardware: buckles, rings, padlocks and studs. Each is modelled with y out of the surface and z up the limb."""

from dataclasses import replace

import numpy as np

from ...model.designs import Design
from ..paints import SurfacePaint
from ..solids import Solid, band, box, placing, tapered
from .catalogue import SIDES
from .mounts import Hold, Mount

_UPRIGHT = (90, 0, 0)
"""Turns a band into a ring that faces out."""
_BETWEEN_STUDS = 2.25


def hardware_solids(design: Design, paint: SurfacePaint, holds: list[Hold]) -> list[Solid]:
    solids = []
    for hold in holds:
        mounts = _studded(hold, design.shift) if design.form == "STUDS" else [_spot(design, hold, len(holds) > 1)]
        for mount in mounts:
            shapes = _shape(design.form, paint, float(np.clip(hold.size[2], 1.5, 2.5)))
            solids += [replace(solid.moved(mount.matrix), weights=mount.weights) for solid in shapes]
    return solids


def _spot(design: Design, hold: Hold, is_pair: bool) -> Mount:
    """On the outside of a pair and the front of anything else, unless the body would hide it there.

    A face between two limbs is the last choice, since hardware would sink into it or lift off as they turn."""
    sides = [design.side] if design.side != "AUTO" else dict.fromkeys(["OUTSIDE" if is_pair else "FRONT", *SIDES])
    mounts = [hold.mount(side, design.shift) for side in sides]
    return min(mounts, key=lambda mount: (not _shows(hold, mount), len(mount.weights) > 1))


def _shows(hold: Hold, mount: Mount) -> bool:
    return bool(hold.body.gaps(mount.above(0.3)) > 0.2)


def _studded(hold: Hold, shift: float) -> list[Mount]:
    """Evenly along each side, except where the body would hide them."""
    mounts = []
    for side, (x, _) in SIDES.items():
        length = hold.size[1 if x else 0]
        count = max(int(length / _BETWEEN_STUDS), 1)
        mounts += [hold.mount(side, shift, length * ((number + 0.5) / count - 0.5)) for number in range(count)]
    return [mount for mount in mounts if _shows(hold, mount)] or mounts


def _shape(form: str, paint: SurfacePaint, strap: float) -> list[Solid]:
    """`strap` is the width of what it sits on."""
    if form == "BUCKLE":
        frame = band(paint, (2.25, strap + 0.75, 0.375), (0, 0.125, 0), _UPRIGHT, wall=0.4375)
        return [frame, box(paint, (1.375, 0.375, 0.375), (0.3125, 0.25, 0))]
    if form == "RING":
        ring = band(paint, (2.5, 2.5, 0.375), (0, 0.375, -1.125), _UPRIGHT, wall=0.4375, corner=0.625)
        return [box(paint, (0.875, 0.875, 0.875), (0, 0.3125, -0.125)), ring]
    if form == "PADLOCK":
        return [
            box(paint, (0.5, 0.875, 0.75), (0, 0.3125, -0.25)),
            band(paint, (1.5, 1.75, 0.3125), (0, 0.4375, -1), _UPRIGHT, wall=0.3125),
            box(replace(paint, keyhole=True), (2, 0.875, 1.75), (0, 0.4375, -2.125)),
        ]
    stud = tapered(paint, [(0.875, 0.875, -0.0625), (0.375, 0.375, 0.375)], (0, 0, 0))
    return [stud.moved(placing(degrees=(-90, 0, 0)))]
