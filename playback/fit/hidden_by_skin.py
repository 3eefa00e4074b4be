"""What the player's skin hides of an item: whole islands, and faces that lie on it. Lengths are in pixels."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...model.game.standards import LIMBS
from ...model.remembered import once_for_each
from ...model.transforms import PIXEL, Array, unit
from ...rigging.sampling import areas_of, spread
from .body_zones import TOUCHING, Side, Worn, Zone, may_touch

_ALL_BUT = 0.95
"""The share of an island's area that must be hidden."""
_MOST_VERTICES = 0.6
"""The share of an island's vertices that must be hidden too. A solid cuff is mostly end faces, but its corners show."""
_PARALLEL = np.cos(np.radians(10))
_LEAST_AREA = 1
"""The least total area on the skin, in square pixels, that anyone would notice."""
_RIM = 0.6
"""How far a face may reach over the edge of another limb than its own, as a jacket does at the neck."""
_RIVET = 2
"""The longest side of an island that may lie sunk in a strap."""
_COVER = 1.5
"""How far above a point another face of the item still covers it."""
_SAMPLES, _FEWEST_SAMPLES, _ALL_SAMPLES = 128, 8, 32_768
_CHUNK = 4_096


@dataclass(frozen=True, eq=False)
class HiddenIslands:
    """Islands that are almost wholly hidden. Each array has one entry for each island."""

    numbers: Array
    """As in `Worn.islands`."""
    zones: Array
    """The index in `Worn.zones` of the zone that holds most of the island."""
    heights: Array
    """The height of the island's outermost point above the skin."""
    sunk: Array
    """True if the skin hides it, and False if only the outer layer does."""


@dataclass(frozen=True, eq=False)
class Contact:
    """Faces that lie on one side of one box, from its skin to its outer layer."""

    zone: Zone
    side: Side
    triangles: Array
    heights: Array
    """(triangles,) above the skin."""
    area: float


_NOTHING = HiddenIslands(np.zeros(0, int), np.zeros(0, int), np.zeros(0), np.zeros(0, bool))


@once_for_each
def hidden_islands(worn: Worn) -> HiddenIslands:
    """Find the islands that the skin hides. One that lies under another island, like a rivet, is left out."""
    heights, homes, under = _vertex_heights(worn)
    triangles = worn.mesh.triangles
    if not (under.any() and under[triangles].all(1).any()):
        return _NOTHING
    islands, used = worn.islands, worn.mesh.used
    count = islands.max() + 1
    suspects = np.bincount(islands, under, count) > _MOST_VERTICES * np.bincount(islands, used, count)
    in_skin, in_layer, hosts = _hidden_shares(worn, suspects)
    numbers = np.flatnonzero(in_layer >= _ALL_BUT)
    if not len(numbers):
        return _NOTHING
    members = np.flatnonzero(np.isin(islands, numbers) & under)
    members = members[np.lexsort((heights[members], islands[members]))]
    starts = np.searchsorted(islands[members], numbers)
    stops = np.searchsorted(islands[members], numbers, "right")
    outermost, sunk = members[stops - 1], in_skin[numbers] >= _ALL_BUT
    points = worn.positions[members] / PIXEL
    sizes = (np.maximum.reduceat(points, starts) - np.minimum.reduceat(points, starts)).max(1)
    covered = _under_the_item(worn, outermost, homes[outermost])
    kept = ~covered | (sunk & (sizes > _RIVET))
    return HiddenIslands(numbers[kept], hosts[numbers[kept]], heights[outermost][kept], sunk[kept])


def _vertex_heights(worn: Worn) -> tuple[Array, Array, Array]:
    """(vertices,) each: the height above the skin, the zone that gives it, and whether the outer layer hides it."""
    count = len(worn.positions)
    heights, homes, under = np.full(count, np.inf), np.zeros(count, int), np.zeros(count, bool)
    for number, zone in enumerate(worn.zones):
        vertices = np.flatnonzero(np.bincount(worn.mesh.triangles.take(zone.triangles, 0).ravel()))
        own = zone.box.heights(zone.points(vertices))
        under[vertices[own <= zone.box.layer + TOUCHING]] = True
        lower = own < heights[vertices]
        heights[vertices[lower]], homes[vertices[lower]] = own[lower], number
    return heights, homes, under


def _hidden_shares(worn: Worn, suspects: Array) -> tuple[Array, Array, Array]:
    """For each suspected island: the share of it under the skin, the share under the outer layer, and its main zone."""
    triangles = worn.mesh.triangles
    owners = worn.islands[triangles[:, 0]]
    chosen = np.flatnonzero(suspects[owners])
    chosen = chosen[np.argsort(owners[chosen], kind="stable")]
    areas = areas_of(worn.positions[triangles[chosen]])
    totals = np.bincount(owners[chosen], areas, len(suspects))
    if not (count := np.count_nonzero(totals)):
        return totals, totals, totals
    for_each = int(np.clip(_ALL_SAMPLES // count, _FEWEST_SAMPLES, _SAMPLES))
    samples = spread(areas / np.where(totals > 0, totals, 1)[owners[chosen]], count * for_each)
    sampled = chosen[samples.rows]
    in_skin, in_layer = np.zeros((2, len(sampled)), bool)
    votes = np.zeros((len(worn.zones), len(suspects)))
    for number, zone in enumerate(worn.zones):
        if len(rows := np.flatnonzero(np.isin(sampled, zone.triangles))):
            heights = zone.box.heights(samples.points(zone.points(triangles[sampled]))[rows])
            in_skin[rows] |= heights < -TOUCHING
            under = rows[heights <= zone.box.layer + TOUCHING]
            in_layer[under] = True
            votes[number] = np.bincount(owners[sampled[under]], minlength=len(suspects))
    skin, layer = (np.bincount(owners[sampled], hidden, len(suspects)) / for_each for hidden in (in_skin, in_layer))
    return skin, layer, votes.argmax(0)


def _under_the_item(worn: Worn, vertices: Array, homes: Array) -> Array:
    """(vertices,) True where the item covers a vertex, seen from the nearest side of its zone's box."""
    covered = np.zeros(len(vertices), bool)
    for number in np.unique(homes):
        zone, rows = worn.zones[number], np.flatnonzero(homes == number)
        points, sides = zone.points(vertices[rows]), zone.box.sides
        nearest = np.argmax([sign * points[:, axis] - zone.box.half[axis] for axis, sign in sides], 0)
        for index in np.unique(nearest):
            covered[rows[nearest == index]] = _covered(worn, zone, sides[index], points[nearest == index])
    return covered


@once_for_each
def contacts(worn: Worn, hidden: HiddenIslands) -> list[Contact]:
    """Find the outward faces that lie on the skin. Faces that the item covers, and sunk islands, are left out."""
    found = list(_contacts(worn, hidden.numbers[hidden.sunk]))
    return found if sum(contact.area for contact in found) >= _LEAST_AREA else []


def _contacts(worn: Worn, sunk: Array) -> Iterator[Contact]:
    for zone in worn.zones:
        box, corners = zone.box, zone.points(worn.mesh.triangles[zone.triangles])
        normals = unit(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
        level = np.flatnonzero((np.abs(normals) > _PARALLEL).any(1))
        if not len(level):
            continue
        for side in box.sides:
            rows = level[side.sign * normals[level, side.axis] > _PARALLEL]
            if len(rows):
                heights = side.sign * corners[rows, :, side.axis] - box.half[side.axis]
                rows = rows[(heights.max(1) >= -TOUCHING) & (heights.min(1) <= box.layer + TOUCHING)]
            if len(rows) and len(sunk):
                rows = rows[~np.isin(worn.islands[worn.mesh.triangles[zone.triangles[rows], 0]], sunk)]
            if len(rows):
                yield from _contact(worn, zone, side, zone.triangles[rows], corners[rows])


def _contact(worn: Worn, zone: Zone, side: Side, triangles: Array, corners: Array) -> Iterator[Contact]:
    box, areas = zone.box, areas_of(corners)
    samples = spread(areas, _SAMPLES)
    points = samples.points(corners[samples.rows])
    heights = side.sign * points[:, side.axis] - box.half[side.axis]
    is_own = worn.limbs[worn.mesh.triangles[triangles[samples.rows], 0]] == LIMBS.index(box.limb)
    over_the_side = np.delete(np.abs(points) - box.half, side.axis, 1).max(1) < np.where(is_own, 0, -_RIM)
    lying = over_the_side & (heights >= -TOUCHING) & (heights <= box.layer + TOUCHING)
    if lying.any():
        lying[lying] = ~_covered(worn, zone, side, points[lying])
    if lying.any():
        owners = worn.islands[worn.mesh.triangles[triangles, 0]]
        cleared = np.setdiff1d(owners[samples.rows], owners[samples.rows[lying]])
        kept = ~np.isin(owners, cleared)
        lowest = (side.sign * corners[kept, :, side.axis]).min(1) - box.half[side.axis]
        yield Contact(zone, side, triangles[kept], lowest.clip(0, box.layer), float(areas.sum() * lying.mean()))


def _covered(worn: Worn, zone: Zone, side: Side, points: Array) -> Array:
    """(points,) True where a face of the item is straight above a point, and clear of the outer layer.

    Of many points only some are tried, and the others get the answer of the one before them."""
    step = -(-len(points) // _SAMPLES)
    order = [*(axis for axis in range(3) if axis != side.axis), side.axis]
    tried, everything = (array[:, order] * (1, 1, side.sign) for array in (points[::step], zone.points()))
    floor = zone.box.half[side.axis] + zone.box.layer + TOUCHING
    low, high = np.append(tried.min(0)[:2], floor), tried.max(0) + np.array([0, 0, _COVER])
    above = worn.mesh.triangles[may_touch(everything.T, worn.mesh.triangles, low, high)]
    covered = np.zeros(len(tried), bool)
    for start in range(0, len(above), _CHUNK):
        levels = _crossings(tried[~covered], everything[above[start : start + _CHUNK]])
        covered[~covered] = ((levels > floor) & (levels <= tried[~covered, 2:] + _COVER)).any(1)
    return covered.repeat(step)[: len(points)]


def _crossings(points: Array, corners: Array) -> Array:
    """(points, triangles): the z at which the upright line through a point meets a triangle, or -inf if it misses."""
    first, second = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
    spans = first[:, 0] * second[:, 1] - first[:, 1] * second[:, 0]
    is_edge_on = np.abs(spans) < 1e-9
    spans[is_edge_on] = 1
    x, y = (points[:, axis, None] - corners[:, 0, axis] for axis in range(2))
    u, v = (x * second[:, 1] - y * second[:, 0]) / spans, (y * first[:, 0] - x * first[:, 1]) / spans
    meets = (u >= -1e-4) & (v >= -1e-4) & (u + v <= 1 + 1e-4) & ~is_edge_on
    return np.where(meets, corners[:, 0, 2] + u * first[:, 2] + v * second[:, 2], -np.inf)
