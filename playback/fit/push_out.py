"""Moves what the skin hides of an item to just above the outer layer, one island at a time."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...model.transforms import Array, invert
from .body_zones import BodyBox, Side, Worn, Zone
from .hidden_by_skin import HiddenIslands, contacts, hidden_islands

_CLEARANCE = 0.25
"""Pixels above the outer layer."""


@dataclass(frozen=True, eq=False)
class _Push:
    island: int
    zone: Zone
    side: Side
    start: float
    """How far from the box's centre the surface is, toward that side."""
    distance: float
    whole: bool = False
    """True to move all of the island. Otherwise the box's middle stays, so that a ring grows."""


def push_out(worn: Worn, sunk: bool) -> Array:
    """(vertices, 3): the move at rest that frees the `sunk` islands, or else those that lie on the skin."""
    hidden = hidden_islands(worn)
    order = np.argsort(worn.islands, kind="stable")
    members = np.split(order, np.cumsum(np.bincount(worn.islands))[:-1])
    chosen = hidden.sunk == sunk
    pushes = [
        push
        for island, zone in zip(hidden.numbers[chosen], hidden.zones[chosen], strict=True)
        for push in _freeing(island, worn.zones[zone], members[island])
    ]
    if not sunk:
        pushes += [push for push in _lifting(worn, hidden) if push.island not in hidden.numbers]

    moves = np.zeros(worn.positions.shape)
    done = set()
    posing = worn.mesh.blended(worn.in_idle[0])[:, :3, :3] if any(push.zone.in_idle for push in pushes) else None
    for push in sorted(pushes, key=lambda push: -push.distance):
        zone, (axis, sign), vertices = push.zone, push.side, members[push.island]
        if (key := (push.island, zone.box.limb, push.side)) not in done:  # both halves of a limb ask for the same
            done.add(key)
            share = (
                np.ones(len(vertices))
                if push.whole
                else (sign * zone.points(vertices)[:, axis] / push.start).clip(0, 1)
            )
            move = (share * sign * push.distance)[:, None] * invert(zone.to_box)[:3, axis]
            if zone.in_idle and posing is not None:
                move = np.einsum("vjk,vk->vj", invert(posing[vertices]), move)
            moves[vertices] += move
    return moves


def _clear_of(box: BodyBox, axis: int) -> float:
    return float(box.half[axis] + box.layer + _CLEARANCE)


def _lifting(worn: Worn, hidden: HiddenIslands) -> Iterator[_Push]:
    for contact in contacts(worn, hidden):
        box, axis = contact.zone.box, contact.side.axis
        owners = worn.islands[worn.mesh.triangles[contact.triangles, 0]]
        for island in np.unique(owners):
            start = box.half[axis] + contact.heights[owners == island].min()
            yield _Push(island, contact.zone, contact.side, start, _clear_of(box, axis) - start)


def _freeing(island: int, zone: Zone, vertices: Array) -> Iterator[_Push]:
    """The pushes that free a sunk island. A ring round the box grows; any other island leaves by the nearest side."""
    box, points = zone.box, zone.points(vertices)

    def reach(side: Side) -> float:
        return float((side.sign * points[:, side.axis]).max())

    around = [Side(axis, sign) for axis in (0, 1) for sign in (1, -1)]
    if all(reach(side) > box.half[side.axis] / 3 for side in around):
        ends = [side for side in box.sides if side.axis == 2 and reach(side) > box.half[2] - 1]
        for side in (*around, *ends):
            yield _Push(island, zone, side, reach(side), max(_clear_of(box, side.axis) - reach(side), 0))
    else:
        exits = [side for side in box.sides if side.axis or box.limb != "body"]  # the arms hide the trunk's sides
        side = min(exits, key=lambda side: box.half[side.axis] - reach(side))
        to_skin = box.half[side.axis] + reach(Side(side.axis, -side.sign))
        yield _Push(island, zone, side, 0, max(to_skin, _clear_of(box, side.axis) - reach(side)), whole=True)
