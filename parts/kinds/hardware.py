"""Hardware: what sits on another part, from a buckle to a mouthpiece.

Each shape is modelled with y out of its host's face and z up the limb."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import Self

import numpy as np

from ...model.kinds import MODELS
from ...model.transforms import Array, compose, placing
from ...surfaces.icon_tones import EMPTY, neighbours
from ...surfaces.ramps import Tone
from ...surfaces.table import Surface
from .. import settings
from ..anchors import AROUND, Anchor, Host, Side
from ..part import Built, Part
from ..settings import Form, Setting, setting
from ..shapes import BACK, FRONT, TOP, Solid, box, fine, hoop, loft, on, paired, rectangle, tapered
from ..signs import COLUMNS, MIDDLE, Ground, Sign, drawings, stamped
from ..support import Layer, Obstacles, Support

_OUTWARD = placing(degrees=(-90, 0, 0))
"""Turns a shape that is modelled upward so that it points out of its host's face."""
_BETWEEN_STUDS = 2.25
_MOST_COVER = 1.5
"""How thick the straps over its place may be for it to sit on top of them."""
_TILTS = (0, 30, 60, 85)
"""Degrees by which what hangs is swung out, until it is clear of the body and the floor."""
_ACROSS = {Side.OUTSIDE: Side.INSIDE, Side.INSIDE: Side.OUTSIDE}


def _loop(width: float, height: float, centre: tuple[float, float, float], wall: float, corner: float = 0) -> Solid:
    return hoop(rectangle(width, height, corner=corner), 0.375, wall).moved(compose(centre) @ _OUTWARD)


def _buckle(strap: float) -> list[Solid]:
    return fine([_loop(strap + 1, strap + 1, (0, 0.15, 0), 0.5)])


def _ring(_strap: float) -> list[Solid]:
    return fine([box((1, 0.875, 1), (0, 0.3125, 0)), _loop(2.5, 2.5, (0, 0.375, -1.125), 0.5, 0.625)])


def _padlock(_strap: float) -> list[Solid]:
    keyhole = ("55554", "44#43", "43#32", "32222")
    case = replace(box((2.375, 0.875, 2), (0, 0.4375, -2)), stencils={FRONT: keyhole, BACK: keyhole})
    return fine([box((0.5, 0.875, 0.75), (0, 0.3125, -0.125)), _loop(1.5, 1.75, (0, 0.4375, -0.75), 0.375), case])


def _stud(_strap: float) -> list[Solid]:
    return fine([tapered([(1, 1, -0.0625), (0.5, 0.5, 0.375)]).moved(_OUTWARD)])


def _ball(_strap: float) -> list[Solid]:
    rings = [(2.5, -0.75, 0.625), (2.5, 0.5, 0.625), (1.5, 1.125, 0.375)]
    return fine([loft([rectangle(side, side, depth, corner) for side, depth, corner in rings]).moved(_OUTWARD)])


def _bit(_strap: float) -> list[Solid]:
    return fine([box((7, 1.25, 1.25), (0, 0.5, 0)), *paired([box((0.75, 1.75, 2.25), (3.75, 0.5, 0))])])


def _pad(strap: float) -> list[Solid]:
    """Two lobes and a bridge, as for the eyes."""
    lobes = paired([box((3, 1, 1), (2.25, 0.125, -0.05 - strap / 2))])
    return fine([box((8, 1, strap), (0, 0.125, 0.45)), *lobes])


def _cup(_strap: float) -> list[Solid]:
    """A snout with slots to breathe through."""
    snout = tapered([(7, 3.25, -0.75), (5.5, 2.5, 1.25)])
    slots = ("...........", *[".#.#.#.#.#."] * 3, "...........")
    return fine([replace(snout, stencils={TOP: slots}).moved(_OUTWARD)])


def _tuft(_strap: float) -> list[Solid]:
    return [box((3.5, 2.5, 3.5), (0, 0.75, 0)), box((2.25, 2.5, 2.25), (0, 2.5, 0.3), (12, 0, 0))]


def _knot(_strap: float) -> list[Solid]:
    ends = [box((1.5, 0.5, 4), (1.1, 0.35, -2.5), (0, -20, 0)), box((1.5, 0.5, 3), (-1.1, 0.55, -2), (0, 28, 0))]
    return fine([box((2, 1.25, 2.5), (0, 0.375, 0)), *ends])


@dataclass(frozen=True, eq=False)
class Fitting(Form):
    shape: Callable[[float], list[Solid]]
    """Builds the solids, given the width of the strap that it sits on."""
    drop: float = 0
    """How far it hangs below its place. What hangs can carry a link or other hardware at its lower end."""


class HardwareForm(Enum):
    BUCKLE = Fitting("Buckle", "Buckle", Surface.IRON, _buckle)
    RING = Fitting("Ring", "Ring", Surface.IRON, _ring, drop=2.125)
    PADLOCK = Fitting("Padlock", "Padlock", Surface.GOLD, _padlock, drop=3)
    STUDS = Fitting("Studs", "Studs", Surface.IRON, _stud)
    BALL = Fitting("Ball", "Ball", Surface.LEATHER, _ball)
    BIT = Fitting("Bit", "Bit", Surface.WOOD, _bit)
    PAD = Fitting("Eye Pad", "Eye Pad", Surface.QUILT, _pad)
    CUP = Fitting("Cup", "Cup", Surface.LEATHER, _cup)
    KNOT = Fitting("Knot", "Knot", Surface.CLOTH, _knot, usual={"side": Side.BACK})
    TUFT = Fitting("Tuft", "Tuft", Surface.FUR, _tuft)


@dataclass(frozen=True, kw_only=True)
class Hardware(Part):
    """Put a buckle, a ring, a padlock, studs or a mouthpiece on the active part"""

    layer, icon, assets = Layer.FITTING, "LOCKED", MODELS

    form: HardwareForm = setting(HardwareForm.BUCKLE, Setting("Kind", "What sits on the part"))
    side: Side = settings.side()
    shift: float = settings.shift()
    along: float = setting(0.0, Setting("Sideways", "How far it is from the middle of its side", -32, 32))
    mirror: bool = settings.mirror()
    scale: float = setting(1.0, Setting("Scale", "Its size, against the usual one", 0.5, 2, "FACTOR"))

    def most_hosts(self) -> int:
        return 1

    def settings_in_use(self, ends: int) -> list[str]:
        return ["side", "shift", *["along", "mirror"] * (self.form is not HardwareForm.STUDS), "scale"]

    def passes_on(self) -> bool:
        return self.form is HardwareForm.STUDS

    def gives_way_to(self, chosen: Part) -> bool:
        """A second buckle goes beside the first, and not on it."""
        return chosen.form is self.form

    def placed(self, support: Support, hosts: Sequence[Host], others: Iterable[Part]) -> Self:
        """Put new hardware on a side that has none yet."""
        taken = {own.side for own in others if isinstance(own, Hardware) and own.form is not HardwareForm.STUDS}
        if Side.AUTO in taken:
            taken.add(Side.OUTSIDE if any(anchor.half for anchor in hosts[0].anchors) else Side.FRONT)
        free = (side for side in (self.side, Side.BACK, *AROUND) if side not in taken)
        return self if self.form is HardwareForm.STUDS else replace(self, side=next(free, self.side))

    def build(self, support: Support, hosts: Sequence[Host]) -> Built:
        (host,) = hosts
        support = support if host.spans_limbs else support.resting
        halves = host.halves(self.side, support.wearer)
        obstacles = support.obstacles(np.array([anchor.above(0.3) for own in halves for anchor in own]), 3)
        if self.form is HardwareForm.STUDS:
            spots = [spot for own in halves for spot in self._rows(own, obstacles)]
        else:
            spots = [self._slid(_best(own, len(halves) > 1, obstacles), self.along) for own in halves]
            if self.mirror and len(halves) == 1 and (self.along or spots[0].side in _ACROSS):
                ((other, *_),) = host.halves(_ACROSS.get(spots[0].side, spots[0].side), support.wearer)
                spots.append(replace(self._slid(other, -self.along), half=1))
        solids, anchors, form = [], [], self.form.value
        drop, scaled = form.drop * self.scale, compose(scale=(self.scale, 1, self.scale))
        for spot in spots:
            cover = support.heights(spot.above(0)[None], spot.matrix[:3, 1], list(spot.weights), _MOST_COVER)[0]
            matrix = _swung(spot.matrix @ compose((0, cover * any(spot.size), 0)), drop, obstacles)
            shape = [solid.moved(scaled) for solid in form.shape(float(np.clip(min(spot.size), 1, 2.5)))]
            solids += on(spot.weights, (solid.moved(matrix) for solid in shape))
            tip = (0, 0.375, -drop) if drop else (0, max(solid.points[:, 1].max() for solid in shape), 0)
            side, size = (Side.BOTTOM, (0, 0)) if drop else (Side.FRONT, (1, 1))
            anchors.append(Anchor(side, matrix @ compose(tip), spot.weights, size, spot.half))
        return Built(solids, [] if self.passes_on() else anchors, host.spans_limbs)

    def has_sign(self) -> bool:
        return self.form is HardwareForm.STUDS or self.form.name in _LARGE

    def sign(self, ground: Ground, hosts: Sequence[Sign]) -> Sign | None:
        """It is large in the middle of a close-up. What is on the back comes round into view, unless it hangs."""
        if not hosts:
            return None
        host = hosts[0]
        if self.form is HardwareForm.STUDS:
            cells = host.tones >= (Tone.BASE if ground.ends else Tone.SHADE)
            is_stud = cells & ~neighbours(cells)[2] & (np.abs(COLUMNS - MIDDLE) % 3 == 1.5)
            return Sign(np.where(is_stud, Tone.LIGHT, EMPTY), host.spots, host.ends)
        is_aside = self.side in _ACROSS or (self.along and self.side is not Side.BACK)
        wanted = Side.OUTSIDE if is_aside else self.side
        is_pair = len(host.ends) > 1
        choices = (wanted, *[Side.OUTSIDE] * (is_pair and wanted is Side.AUTO), Side.FRONT, *host.spots)
        side = next((own for own in choices if own in host.spots), None)
        is_hidden = side is Side.OUTSIDE or (side is Side.FRONT and ground.is_bare) or bool(self.form.value.drop)
        is_crowded = self.form is HardwareForm.PADLOCK and ground.is_garment and is_pair
        if side is None or is_crowded or (wanted is Side.BACK and is_hidden):
            return Sign(np.full_like(host.tones, EMPTY), ends=host.ends)
        points = host.spots.pop(side)
        if side is Side.OUTSIDE and not self.mirror and not is_pair:
            points = points[-1:]
        is_large = ground.is_close and side is Side.FRONT and wanted is not Side.BACK and not is_pair
        drawing = (_LARGE if is_large else _SMALL)[self.form.name]
        if self.form is HardwareForm.BUCKLE and not (is_large or host.is_outlined):
            drawing = ["54"]  # a whole buckle would be wider than what its strap goes round
        drop = (len(drawing) - 2) / 2 * bool(self.form.value.drop or self.form is HardwareForm.KNOT)
        tips = [(row + drop + len(drawing) // 2, column) for row, column in points]
        return Sign(stamped(drawing, points, drop), {Side.BOTTOM: tips}, tips, len(drawing) > 1)

    def _slid(self, anchor: Anchor, along: float) -> Anchor:
        """The anchor moved across its face by the settings, but not past the face's edge."""
        room = np.maximum(np.array(anchor.size) / 2 - 0.25, 0)
        x, z = np.clip((-along if anchor.half else along, self.shift), -room, room)
        return replace(anchor, matrix=anchor.matrix @ compose((x, 0, z)))

    def _rows(self, anchors: Sequence[Anchor], obstacles: Obstacles) -> list[Anchor]:
        """Places spread evenly along each side, except where the body would hide them."""
        spots = []
        for anchor in [own for own in anchors if own.side in AROUND] or anchors:
            count = max(int(anchor.size[0] / _BETWEEN_STUDS), 1)
            spots += [self._slid(anchor, anchor.size[0] * ((number + 0.5) / count - 0.5)) for number in range(count)]
        return [spot for spot in spots if _shows(spot, obstacles)] or spots


def _shows(anchor: Anchor, obstacles: Obstacles) -> bool:
    return bool(obstacles.gaps(anchor.above(0.3)) > 0.2)


def _best(anchors: Sequence[Anchor], is_pair: bool, obstacles: Obstacles) -> Anchor:
    """On the outside of a pair and the front of anything else, unless the body would hide it there.

    A face between two limbs is the last choice, since hardware would sink into it or lift off as they turn."""
    first = Side.OUTSIDE if is_pair else Side.FRONT
    return min(anchors, key=lambda own: (not _shows(own, obstacles), len(own.weights) > 1, own.side is not first))


def _swung(matrix: Array, drop: float, obstacles: Obstacles) -> Array:
    choices = [matrix @ placing(degrees=(tilt, 0, 0)) for tilt in (_TILTS if drop else _TILTS[:1])]
    return next((own for own in choices if obstacles.gaps((own @ (0, 0.4, -drop, 1))[:3]) > 0), choices[0])


_LARGE = drawings("""
BUCKLE  RING    PADLOCK  BALL    BIT           PAD           CUP           KNOT      TUFT
5443    ..11..  .1431.   .1111.  11........11  111111111111  ....1111....  ..1441..  ...111.
4..2    .1541.  .4..2.   154430  541111111143  154444444330  ..11544311..  ..1320..  .115540
4..2    15..30  154430   145430  434444443332  143333333320  .1544443330.  .140140.  1554430
3221    14..20  140030   144320  320000000021  033320033220  140404303020  140..130  .144330
-       .0320.  133220   133220  00........00  .0000..0000.  140404303020  10....00  .1.3320
-       ..00..  .0000.   .0000.  -             -             140404303020  -         ....20.
-       -       -        -       -             -             .1333332220.  -         -
-       -       -        -       -             -             ..00000000..  -         -
""")
_SMALL = drawings("""
BUCKLE  RING  PADLOCK  BALL  BIT   PAD   CUP   KNOT  TUFT
543     .4.   .43.     43    4443  4443  4443  .43.  43
402     4.2   4..2     32    2222  3..2  3112  .32.  32
322     .2.   5443     -     -     -     -     3..1  -
-       -     4112     -     -     -     -     -     -
-       -     3221     -     -     -     -     -     -
""")
