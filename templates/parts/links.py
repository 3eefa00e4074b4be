"""Links: a chain, a rope, a strap or a bar from one part to another.

An item has no bones of its own, so what lies between two limbs follows a blend of both. Each link of a chain has one
blend for all its vertices: it then keeps its shape when the limbs part, and only slides in its neighbours."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise, product

import numpy as np

from ...model.designs import Design
from ...model.errors import TiedUpError
from ...model.transforms import Array, unit
from ..paints import SurfacePaint
from ..solids import Solid, band, box, lofted
from .body import PosedBody, keeps_shapes
from .catalogue import SIDES
from .hanging import Arc, hung, straight
from .mounts import Hold, Mount

_EYE = 0.625
"""How far above the surface a link begins."""
_WIRE, _BREADTH = 1 / 6, 5 / 9
"""Of a chain's link, as shares of its length."""
_MOST_PIECES = 41
_MOST_ROUTES = 6
_STRAP = 0.375
_SEGMENT = 2
_DEEPEST_BAR = 0.75
_SHORTEST = 2.5
"""Ends that are closer leave no room for a link to be seen, so other sides are preferred."""
_BLENDS = np.linspace(0, 1, 101)
_SECTION = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])


def link_solids(design: Design, paint: SurfacePaint, body: PosedBody, hosts: Sequence[list[Hold]]) -> list[Solid]:
    """One host must be a pair. Of two, a pair is joined to the other at both its limbs."""
    if len(hosts) == 1 and len(hosts[0]) == 1:
        raise TiedUpError(
            f"{design.hosts[0]} is one piece, and a link cannot join it to itself. Select two parts, or a pair."
        )
    first, second = hosts if len(hosts) > 1 else (hosts[0][:1], hosts[0][1:])
    sides = list(SIDES) if design.side == "AUTO" else [design.side]
    starts, ends = ([[hold.mount(side) for side in sides] for hold in holds] for holds in (first, second))
    solids = []
    for index in range(max(len(starts), len(ends))):
        choices = (zip if len(hosts) == 1 else product)(starts[index % len(starts)], ends[index % len(ends)])
        start, end, arc = _route(design, body, choices)
        solids += _along(design, paint, body, start, end, arc)
        if design.form != "ROPE":  # two links may share the eye of a single part
            eyes = [mount for mount, holds in ((start, first), (end, second)) if index < len(holds)]
            solids += [_eye(paint, mount, design.width + 0.625 if design.form == "BAR" else 0.875) for mount in eyes]
    return solids


def _eye(paint: SurfacePaint, mount: Mount, side: float) -> Solid:
    return replace(box(paint, (side, 1.125, side), (0, 0.4375, 0)).moved(mount.matrix), weights=mount.weights)


def _route(design: Design, body: PosedBody, choices: Iterable[tuple[Mount, Mount]]) -> tuple[Mount, Mount, Arc]:
    """The two ends between which it hangs best."""
    routes = []
    for start, end in choices:
        a, b = start.above(_EYE), end.above(_EYE)
        distance = float(np.linalg.norm(b - a))
        least = distance + 10 * max(_SHORTEST - distance, 0)
        routes.append((round(least, 3), distance, start, end))
    best, lowest = None, np.inf
    for least, distance, start, end in sorted(routes, key=lambda route: route[0])[:_MOST_ROUTES]:
        if least >= lowest:
            break
        arc = _arc(design, body, start.above(_EYE), end.above(_EYE), distance)
        if (cost := round(arc.cost + least - distance - design.slack * (design.form != "BAR"), 2)) < lowest:
            best, lowest = (start, end, arc), cost
    assert best
    if design.form == "BAR" and best[2].sunk > _DEEPEST_BAR:
        raise TiedUpError("The body is in the way of a straight bar. Change the pose or the side, or use a chain.")
    if best[2].length < 0.5:
        raise TiedUpError("Both ends of the link would be in one spot. Move the parts apart, or give it slack.")
    return best


def _arc(design: Design, body: PosedBody, start: Array, end: Array, distance: float) -> Arc:
    if design.form == "BAR":
        return straight(start, end, design.width / 2, body)
    breadth = design.link_size * _BREADTH if design.form == "CHAIN" else design.width
    return hung(start, end, distance + design.slack, min(breadth / 2, _EYE), body)


def _along(design: Design, paint: SurfacePaint, body: PosedBody, start: Mount, end: Mount, arc: Arc) -> list[Solid]:
    if design.form == "CHAIN":
        count = int(
            np.clip(round(arc.length / (design.link_size * (1 - 2 * _WIRE)) / 2 - 0.5) * 2 + 1, 3, _MOST_PIECES)
        )
        blends = _blends(body, start, end, (np.arange(count) + 0.5) / count)
        return _chain(paint, arc.divided(count), _flat_side(arc, start), design.link_size, blends)
    count = 1 if design.form == "BAR" else int(np.clip(round(arc.length / _SEGMENT / 2) * 2, 4, _MOST_PIECES))
    points = arc.divided(count)
    if design.form == "ROPE":  # it has no eyes, and runs into its hosts
        points[0], points[-1] = start.above(0.1), end.above(0.1)
    size = (design.width, _STRAP if design.form == "STRAP" else design.width)
    return [_tube(paint, points, _flat_side(arc, start), size, _blends(body, start, end, np.arange(count + 1) / count))]


def _flat_side(arc: Arc, start: Mount) -> Array:
    """The direction that is square to the plane in which it hangs."""
    chord, bulge = arc.points[-1] - arc.points[0], arc.points.mean(0) - (arc.points[0] + arc.points[-1]) / 2
    choices = (np.cross(chord, other) for other in (bulge, start.matrix[:3, 1], start.matrix[:3, 2], (0.6, 0.8, 0)))
    return unit(next((side for side in choices if np.linalg.norm(side) > 0.01), start.matrix[:3, 0]))


def _blends(body: PosedBody, start: Mount, end: Mount, shares: Array) -> list[dict[str, float]]:
    """The weights at each share of the way from one mount to the other."""
    turns = np.multiply.outer(1 - _BLENDS, body.turn(start.weights)) + np.multiply.outer(
        _BLENDS, body.turn(end.weights)
    )
    usable = _BLENDS[keeps_shapes(turns)]
    chosen = usable[np.abs(usable - shares[:, None]).round(6).argmin(1)].tolist()
    bones = dict.fromkeys([*start.weights, *end.weights])
    return [
        {bone: (1 - share) * start.weights.get(bone, 0) + share * end.weights.get(bone, 0) for bone in bones}
        for share in chosen
    ]


def _chain(
    paint: SurfacePaint, joints: Array, side: Array, size: float, blends: Sequence[Mapping[str, float]]
) -> list[Solid]:
    """Every other link lies on its side."""
    wire, links = size * _WIRE, []
    for number, ((start, end), weights) in enumerate(zip(pairwise(joints), blends, strict=True)):
        along = unit(end - start)
        facing = unit(np.cross(along, side)) if number % 2 else unit(side - along * (along @ side))
        matrix = np.eye(4)
        matrix[:3] = np.column_stack([along, np.cross(facing, along), facing, (start + end) / 2])
        length = float(np.linalg.norm(end - start)) + 2 * wire
        link = band(paint, (max(length, 3 * wire), size * _BREADTH, wire), (0, 0, 0), wall=wire)
        links.append(replace(link.moved(matrix), weights=weights))
    return links


def _tube(
    paint: SurfacePaint, points: Array, side: Array, size: tuple[float, float], blends: Sequence[Mapping[str, float]]
) -> Solid:
    along = unit(np.gradient(points, axis=0))
    inward = unit(np.cross(along, side))
    section = _SECTION * size
    loops = points[:, None] + section[:, :1] * np.cross(inward, along)[:, None] + section[:, 1:] * inward[:, None]
    weights = {bone: np.repeat([blend[bone] for blend in blends], len(section)) for bone in blends[0]}
    return replace(lofted(paint, list(loops)), weights=weights)
