"""Straps and ropes that lie on the figure: on a ready-made route, or along a curve that the artist has drawn."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from itertools import groupby, pairwise

import numpy as np

from ...model.boxes import box_distance
from ...model.errors import TiedUpError
from ...model.game.regions import region_for
from ...model.game.standards import CLASSIC
from ...model.transforms import Array, apply, cross, invert, unit
from ...rigging.body import BOXES, limb_boxes
from ...surfaces.icon_tones import EMPTY, neighbours
from ...surfaces.ramps import Tone
from ...surfaces.table import Surface
from .. import settings
from ..anchors import ALL_SIDES, Anchor, Host, Side, facing
from ..figure import Figure, clothed_box
from ..hanging import Arc
from ..part import Built, Part
from ..settings import Form, Setting, setting
from ..shapes import SQUARE, Solid, sweep
from ..signs import ROWS, Ground, Sign, Stance, drawings, tones_of
from ..support import Layer, Support

_FARTHEST = 8
"""Pixels from the body at which a curve is still pressed onto it."""
_LONGEST = 400
_SWITCH = 8
"""The penalty for moving to another box of the body.

It keeps a curve on the chest from jumping to the chin or an arm."""
_SUNK, _MOST_FILLED = 0.9, 1.5
"""A strap reaches this far below the skin's outer layer, and down past what it crosses, so that no gap shows."""
_CROSSING = 0.07
"""Each further strap of one route lies this much higher, or two that cross would flicker."""
_ROPE = 0.5
"""How much thicker a rope is than its setting says."""
_STRAIGHT = 0.2
"""How far a drawn curve may stray from a straight piece of strap."""


@dataclass(frozen=True, eq=False)
class _Run:
    """A stretch of a strap that lies on one side of one box."""

    bone: str
    normal: Array
    points: Array
    """(points, 3) on the skin's outer layer."""


def _over(bone: str, *corners: tuple[float, float, float]) -> list[_Run]:
    """The runs through points of a resting box. A point that is outside the box is brought onto it."""
    low, high = clothed_box(bone)
    runs = []
    for ends in pairwise(np.clip(corners, low, high)):
        normal = np.isclose(ends, high).all(0) * 1.0 - np.isclose(ends, low).all(0)
        runs.append(_Run(bone, normal, np.array(ends)))
    return runs


_FAR = 99


def _shoulders(shift: float) -> list[list[_Run]]:
    x = float(np.clip(2.25 + shift, 0.75, 3.5))
    return [_over("torso", (own, _FAR, 13), (own, _FAR, _FAR), (own, -_FAR, _FAR), (own, -_FAR, 13)) for own in (x, -x)]


def _cross(y: float) -> Callable[[float], list[list[_Run]]]:
    def routes(shift: float) -> list[list[_Run]]:
        low = float(np.clip(13.5 + shift, 12.5, 21))
        return [_over("torso", (-3 * side, y, low), (2.75 * side, y, _FAR), (2.75 * side, 0, _FAR)) for side in (1, -1)]

    return routes


def _round_the_head(ends: float, over: float, y: float) -> Callable[[float], list[list[_Run]]]:
    def routes(shift: float) -> list[list[_Run]]:
        own = float(np.clip(y + shift, -3.75, 3.75))
        return [_over("head", (_FAR, own, ends), (_FAR, own, over), (-_FAR, own, over), (-_FAR, own, ends))]

    return routes


def _brow(shift: float) -> list[list[_Run]]:
    low = float(np.clip(29.75 + shift, 24, 32))
    return [_over("head", (0, _FAR, low), (0, _FAR, _FAR), (0, -_FAR, _FAR), (0, -_FAR, 25.5))]


@dataclass(frozen=True, eq=False)
class Way(Form):
    region: str = ""
    runs: Callable[[float], list[list[_Run]]] | None = None
    """Each strap of the route, for a shift. None for one that follows a curve."""


_THIN = {"thickness": 0.25}
_NARROW = {"thickness": 0.25, "width": 1}


class Route(Enum):
    SHOULDERS = Way("Shoulders", "Shoulder Straps", Surface.LEATHER, "TORSO", _shoulders, usual=_THIN)
    CROSS_FRONT = Way("Cross in Front", "Front Cross", Surface.LEATHER, "TORSO", _cross(_FAR), usual=_THIN)
    CROSS_BACK = Way("Cross Behind", "Back Cross", Surface.LEATHER, "TORSO", _cross(-_FAR), usual=_THIN)
    CROWN = Way("Crown", "Crown Strap", Surface.LEATHER, "HEAD", _round_the_head(25.5, _FAR, 0), usual=_NARROW)
    CHIN = Way("Chin", "Chin Strap", Surface.LEATHER, "HEAD", _round_the_head(26, -_FAR, 3), usual=_NARROW)
    CURVE = Way("Along a Curve", "Strap", Surface.LEATHER, usual=_THIN)
    BROW = Way("Brow to Nape", "Brow Strap", Surface.LEATHER, "HEAD", _brow, usual=_NARROW)


@dataclass(frozen=True, kw_only=True)
class Strap(Part):
    """Add straps or ropes that lie on the figure and what it wears, on a route or along the selected curve"""

    layer, icon, argument = Layer.STRAP, "CURVE_PATH", "route"

    form: Route = setting(Route.SHOULDERS, Setting("Route", "Where the strap runs"))
    shift: float = settings.shift()
    extend: float = settings.extend()
    width: float = settings.width()
    thickness: float = settings.thickness()

    def most_hosts(self) -> int:
        return int(self.follows_a_curve())

    def follows_a_curve(self) -> bool:
        return self.form is Route.CURVE

    def settings_in_use(self, ends: int) -> list[str]:
        return [*["shift", "extend"] * (self.form is not Route.CURVE), "width", "thickness"]

    def build(self, support: Support, hosts: Sequence[Host]) -> Built:
        """A curve is pressed onto the figure in Idle. A route is on one bone, and so suits any pose."""
        way = self.form.value
        straps = (
            [_extended(runs, self.extend) for runs in way.runs(self.shift)]
            if way.runs
            else [_pressed(hosts[0], support.wearer)]
        )
        support, thickness = (
            support.resting if way.runs else support,
            self.thickness + _ROPE * (self.surface is Surface.ROPE),
        )
        is_crossed = self.form in (Route.CROSS_FRONT, Route.CROSS_BACK)
        solids = []
        anchors: list[Anchor] = []
        for number, runs in enumerate(straps):
            own = thickness + _CROSSING * number * is_crossed
            lifts = [self._lift(run, support) for run in runs]
            lifted = [
                replace(run, points=run.points + (lift + own) * run.normal)
                for run, lift in zip(runs, lifts, strict=True)
            ]
            solids.append(_swept(lifted, self.width, own + min(max(lifts), _MOST_FILLED) + _SUNK))
            found = _anchors(lifted, self.width, support.wearer)
            anchors = _at_the_crossing(found) if is_crossed else anchors + [replace(one, half=number) for one in found]
        limbs = CLASSIC.limbs(run.bone for run in straps[0])
        regions = [way.region] if way.region else list(dict.fromkeys(map(region_for, limbs)))
        return Built(solids, anchors, not way.runs, regions)

    def has_sign(self) -> bool:
        return not self.follows_a_curve()

    def close_up(self, stance: Stance) -> Ground | None:
        """A strap over the brow says nothing on its own."""
        grounds = {Route.SHOULDERS: _TRUNK, Route.CROSS_FRONT: _CHEST, Route.CROSS_BACK: _CHEST}
        return (grounds | {Route.CROWN: _HEAD, Route.CHIN: _FACE}).get(self.form)

    def sign(self, ground: Ground, hosts: Sequence[Sign]) -> Sign | None:
        """From the front. A cross on the back is drawn in shadow."""
        limb = "head" if self.form.value.region == "HEAD" else "body"
        cells, heights = ground.limbs[limb] & (ground.heights != 23.5), ground.heights
        if ground.ends or not cells.any() or np.ptp(heights[cells]) < 2.5:
            return None
        offset, rows = np.abs(ground.across(limb)), ROWS[cells]
        pixel = 2 * offset[cells].min() or 0.5
        reach = pixel * (1 if ground.is_close and not ground.is_alone else 0.5) + 0.001
        rim = ~neighbours(cells).all(0)
        if ground.is_alone and limb == "body" and rim[cells].all():  # the ground has drawn the straps' way
            cells &= heights > 20
        elif self.form in (Route.CROSS_FRONT, Route.CROSS_BACK) and ground is _CHEST:
            tones = np.minimum(tones_of(_CROSS), Tone.SHADE if self.form is Route.CROSS_BACK else Tone.SHINE)
            return Sign(tones, {Side.FRONT: [(5.5, 7.5)]}, [(8, 7.5)])
        elif self.form in (Route.CROSS_FRONT, Route.CROSS_BACK):
            down = np.abs(2 * ROWS - rows.min() - rows.max()) / (np.ptp(rows) + 1)
            cells &= np.abs(offset - down) < max(reach - pixel / 8, pixel * 5 / 8)
        elif self.form is Route.SHOULDERS:
            cells &= (np.abs(offset - 0.6) < reach) & (heights > 13)
        elif self.form is Route.BROW:
            cells &= (offset < pixel) & (heights > 29 + min(self.shift - self.extend, 0) * (not ground.is_bare))
        else:
            cells &= rim & (heights > 26 - self.extend / 2 if self.form is Route.CROWN else heights < 27 + self.extend)
        if not cells.any():
            return None
        sign = Sign.flat(cells)
        if self.form is Route.CROSS_BACK:
            return replace(sign, tones=np.where(cells, Tone.SHADE, EMPTY))
        return sign

    def _lift(self, run: _Run, support: Support) -> float:
        """The height of the highest thing beneath a run, along its middle and both its edges."""
        arc = Arc(run.points)
        middle = arc.divided(max(round(arc.length * 2), 2))
        across = unit(cross(run.normal, np.gradient(middle, axis=0))) * self.width * 0.45
        points = np.concatenate([middle, middle + across, middle - across])
        return float(support.heights(points, run.normal, limb_boxes(CLASSIC.limb_of[run.bone])).max())


def _extended(runs: list[_Run], further: float) -> list[_Run]:
    """The runs with their ends lengthened or shortened.

    Only an end on an upright side moves, and it stays on that side."""
    changed = list(runs)
    for number in (0, -1):
        run = changed[number]
        points, other = run.points.copy(), run.points[-1 - number]
        if not run.normal[2]:
            length = np.linalg.norm(points[number] - other)
            moved = other + (points[number] - other) * max(1 + further / length, 0.5 / length)
            points[number] = moved.clip(*clothed_box(run.bone))
        changed[number] = replace(run, points=points)
    return changed


def _pressed(curve: Host, figure: Figure) -> list[_Run]:
    """Each point of a curve on the nearest side of the nearest box."""
    arc, bones = Arc(curve.path), list(BOXES)
    if not 1 <= arc.length <= _LONGEST:
        raise TiedUpError(f"{curve.name} is {arc.length:.0f} px long, and a strap can be 1 to {_LONGEST} px.")
    points = arc.divided(round(arc.length * 2))
    local = np.array([apply(invert(figure.move(bone)), points) for bone in bones])
    low, high = np.array([clothed_box(bone) for bone in bones]).swapaxes(0, 1)[:, :, None]
    distances = box_distance(local, low, high)
    if (farthest := distances.min(0).max()) > _FARTHEST:
        raise TiedUpError(f"{curve.name} is up to {farthest:.0f} px from the body. Draw it on the figure, or near it.")
    nearest, rows = _steadiest(distances.round(4)), np.arange(len(points))
    own, low, high = local[nearest, rows], low[nearest, 0], high[nearest, 0]
    sides = np.concatenate([own - high, low - own], 1).round(4).argmax(1)
    own = own.clip(low, high)
    own[rows, sides % 3] = np.concatenate([high, low], 1)[rows, sides]
    runs = []
    for (number, side), group in groupby(rows, lambda row: (nearest[row], sides[row])):
        move, on_the_side = figure.move(bones[number]), own[list(group)]
        if Arc(on_the_side).length > 0.25:
            normal = move[:3, side % 3] * (1 if side < 3 else -1)
            runs.append(_Run(bones[number], normal, apply(move, _simplified(on_the_side))))
    if not runs:
        raise TiedUpError(f"{curve.name} points straight at the body. Draw it along the surface.")
    return runs


def _steadiest(distances: Array) -> Array:
    """(points,): choose a box for each point from the distances (boxes, points), with `_SWITCH` added for each
    change."""
    totals, switch = [distances[:, 0]], _SWITCH * (1 - np.eye(len(distances)))
    for own in distances.T[1:]:
        totals.append(own + (totals[-1] + switch).min(1))
    boxes = [totals[-1].argmin()]
    for before in totals[-2::-1]:
        boxes.append((before + switch[boxes[-1]]).argmin())
    return np.array(boxes[::-1])


def _simplified(points: Array) -> Array:
    """Only the points at which a line bends."""
    along = unit(points[-1] - points[0])
    offsets = points - points[0]
    strays = np.linalg.norm(offsets - np.outer(offsets @ along, along), axis=1).round(4)
    if strays.max() < _STRAIGHT:
        return points[[0, -1]]
    bend = int(strays.argmax())
    return np.concatenate([_simplified(points[: bend + 1])[:-1], _simplified(points[bend:])])


def _swept(runs: Sequence[_Run], width: float, depth: float) -> Solid:
    """One strap whose upper face goes through the runs. It is mitred where it turns from one side to the next."""
    stations: list[tuple[Array, Array, Array, str]] = []
    for run in runs:
        steps = unit(np.diff(run.points, axis=0))
        along = unit(steps[[0, *range(len(steps))]] + steps[[*range(len(steps)), -1]])
        own = [(at, cross(run.normal, way), run.normal, run.bone) for at, way in zip(run.points, along, strict=True)]
        if stations and abs(cosine := float(stations[-1][2] @ run.normal)) < 0.9:
            (end, across, normal, bone), start = stations.pop(), own.pop(0)[0]
            edge = unit(cross(normal, run.normal))
            planes = np.array([normal, run.normal, edge])
            corner = np.linalg.solve(planes, (planes * (end, start, (end + start) / 2)).sum(1))
            slant = float(across @ edge)
            stretched = edge / np.copysign(max(abs(slant), 0.6), slant)
            stations.append((corner, stretched, (normal + run.normal) / (1 + cosine), bone))
        stations += own
    path, across, up = (np.array([station[column] for station in stations]) for column in range(3))
    bones = np.repeat([station[3] for station in stations], len(SQUARE))
    solid = sweep((SQUARE - (0, 0.5)) * (width, depth), path, across, up)
    solid = replace(solid, quads=np.roll(solid.quads, -1, 1))  # texels follow a face's first edge: not a mitre
    return replace(solid, weights={bone: bones == bone for bone in dict.fromkeys(bones.tolist())}, density=2)


def _anchors(runs: Sequence[_Run], width: float, figure: Figure) -> list[Anchor]:
    """One in the middle of the longest run on each side of the figure."""
    anchors = {}
    for run in sorted(runs, key=lambda run: round(Arc(run.points).length, 3)):
        axes, arc = figure.move(run.bone)[:3, :3], Arc(run.points)
        side = max(ALL_SIDES, key=lambda side: run.normal @ axes @ side.value.outward)
        matrix = facing(arc.divided(2)[1], run.normal, axes[:, 1 if side in (Side.TOP, Side.BOTTOM) else 2])
        across, _, up = np.maximum(np.ptp(run.points @ matrix[:3, :3], axis=0), width).tolist()
        anchors[side] = Anchor(side, matrix, {run.bone: 1}, (across, up))
    return [anchors[side] for side in ALL_SIDES if side in anchors]


def _at_the_crossing(anchors: Sequence[Anchor]) -> list[Anchor]:
    matrix = anchors[0].matrix.copy()
    matrix[0, 3] = 0
    return [replace(anchors[0], matrix=matrix, size=(1.5, 1.5))]


_DRAWN = drawings("""
head              trunk             chest              cross
................  ................  ................   ................
................  ................  ..1111....1111..N  ...120....021...
......HHHH......  ..SSSSSSSSSSSS..  .14444111143330.N  ...430....032...
....HHHHHHHH....  ..SSSSSSSSSSSS..  1443333333333320S  ...1430..0321...
...HHHHHHHHHH...  ..SSSSSSSSSSSS..  1433333333333320S  ....14300321....
...HHHHHHHHHH...  ..CCCCCCCCCCCC..  1333333333333320C  .....143321.....
...BBBBBBBBBB...  ..CCCCCCCCCCCC..  0001333333332000C  ......1331......
...EEEEEEEEEE...  ..CCCCCCCCCCCC..  ...1333333320...C  ......4332......
...EEEEEEEEEE...  ..CCCCCCCCCCCC..  ...1333333320...C  .....431132.....
...OOOOOOOOOO...  ...CCCCCCCCCC...  ...1333333320...C  ....431..132....
...OOOOOOOOOO...  ...CCCCCCCCCC...  ...1333333320...C  ...131....120...
...MMMMMMMMMM...  ...RRRRRRRRRR...  ...1333333320...R  ................
....JJJJJJJJ....  ...WWWWWWWWWW...  ...1333333320...W  ................
......JJJJ......  ................  ...1333333220...W  ................
................  ................  ...0000000000...P  ................
................  ................  ................   ................
""") | drawings("""
face
................
....11111111....H
...1444444330...H
..144433333320..H
..143333333320..H
..143333333320..H
..143333333320..B
..143333333320..E
..143003300320..E
..143003300320..E
..143333333320..O
..133333333220..O
...1333003320...M
....13333320....J
.....000000.....J
................
""")
_HEAD, _TRUNK = (Ground(_DRAWN[name], is_close=True, is_alone=True) for name in ("head", "trunk"))
_FACE, _CHEST = Ground(_DRAWN["face"]), Ground(_DRAWN["chest"])
"""Larger than the dummy's, so that they still show between several straps."""
_CROSS = _DRAWN["cross"]
"""Crossed straps on that chest."""
