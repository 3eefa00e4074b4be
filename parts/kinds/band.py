"""Bands: a strap, a cuff or coils of rope round the head, the trunk, each of two limbs, or both."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import Self

import numpy as np

from ...model.errors import TiedUpError
from ...model.game.standards import CLASSIC
from ...model.transforms import PIXEL, Array, apply, compose, placing
from ...rigging.body import BOXES, limb_boxes
from ...surfaces.icon_tones import EMPTY, neighbours
from ...surfaces.table import Surface
from .. import settings
from ..anchors import Anchor, Host, Side, anchors_on
from ..figure import bone_at, on_axis
from ..outlines import Outline, Pair, by_bone
from ..part import Built, Part
from ..places import Place, set_apart
from ..settings import Setting, setting
from ..shapes import Solid, box, fine, hoop, on, rectangle
from ..signs import COLUMNS, ROWS, Ground, Point, Sign, Stance, drawings
from ..support import Layer, Support

_COIL = 1
_COIL_STEP = 0.125
"""Every other coil stands out by this much, so that each shows."""
_SUNK = 0.5
"""How far a band's inside lies below what it goes round, so that no gap shows on a skin with no outer layer."""
_BETWEEN_BANDS = 0.75
_THUMB, _THUMB_LENGTH = 1.5, 2.1875
_INWARD = 1.4375
"""From the middle of a fist to its thumb, which stands at the inner edge."""
_STALL = ("00", "00")
"""A thumb stall is dark, so that its ring stands out."""
_ROUND_A_THUMB = (Side.OUTSIDE, Side.INSIDE, Side.BOTTOM)
_NUDGE = 0.06
_NARROW = 3
"""A band up to this width has two texels a pixel."""
_NECK, _NECK_CORNER = 6.25, 0.75
"""The figure has no neck, so a collar suggests one: narrower than the shoulders, and up under the chin."""
_UNDER_THE_CHIN = 0.5


def _place(label: str, name: str, surface: Surface, region: str, limb: str, low: float, high: float) -> Place:
    coils = 3 if label in ("Chest", "Upper Arms", "Thighs") else 1 if label == "Fingers" else 2
    return Place(label, name, surface, region, limb, low, high, usual={"width": high - low, "coils": coils})


class BandPlace(Enum):
    EYES = _place("Eyes", "Blindfold", Surface.CLOTH, "EYES", "head", 27, 29.5)
    MOUTH = _place("Mouth", "Mouth Band", Surface.CLOTH, "MOUTH", "head", 24.5, 26.5)
    NECK = _place("Neck", "Collar", Surface.LEATHER, "NECK", "body", 22.125, 24.625)
    CHEST = _place("Chest", "Chest Strap", Surface.LEATHER, "TORSO", "body", 18.5, 20.5)
    WAIST = _place("Waist", "Belt", Surface.LEATHER, "WAIST", "body", 12.5, 14.5)
    UPPER_ARMS = _place("Upper Arms", "Arm Straps", Surface.LEATHER, "ARMS", "rightArm", 20, 21.5)
    WRISTS = _place("Wrists", "Cuffs", Surface.IRON, "ARMS", "rightArm", 13.75, 15.25)
    THIGHS = _place("Thighs", "Thigh Straps", Surface.LEATHER, "LEGS", "rightLeg", 8.75, 10.75)
    KNEES = _place("Knees", "Knee Straps", Surface.LEATHER, "LEGS", "rightLeg", 6.5, 8)
    ANKLES = _place("Ankles", "Shackles", Surface.IRON, "FEET", "rightLeg", 2.75, 4.25)
    FINGERS = _place("Fingers", "Finger Bands", Surface.IRON, "FINGERS", "rightArm", 12.5, 13.5)


@dataclass(frozen=True, kw_only=True)
class Band(Part):
    """Add a strap, cuffs or coils of rope that go round the figure and whatever it wears"""

    layer, icon, argument, arguments = Layer.STRAP, "MESH_TORUS", "on", ("together",)

    form: BandPlace = setting(BandPlace.WRISTS, Setting("Place", "What the band goes round"))
    together: bool = settings.together()
    shift: float = settings.shift()
    width: float = settings.width()
    coils: int = setting(3, Setting("Coils", "How often the rope goes round", 1, 9, step=1))
    thickness: float = settings.thickness()

    def settings_in_use(self, ends: int) -> list[str]:
        size = "coils" if self.surface is Surface.ROPE else "width"
        return [*["together"] * self.form.value.is_pair, "shift", size, "thickness"]

    def placed(self, support: Support, hosts: Sequence[Host], others: Iterable[Part]) -> Self:
        """Move a new band up if another band is already in its place."""
        if self.together and not self.form.value.is_pair:
            raise TiedUpError(
                f"A band on the {self.form.value.label.lower()} is one piece. Round Both is for arms and legs."
            )
        tops = [own.shift + own._span / 2 for own in others if isinstance(own, Band) and own.form is self.form]
        return replace(self, shift=min(max(tops) + _BETWEEN_BANDS + self._span / 2, 12)) if tops else self

    def build(self, support: Support, hosts: Sequence[Host]) -> Built:
        place, height = self.form.value, self._height
        if both := self._round_several(support, height):
            frame, bones = both
            rings = [ring.moved(frame) for ring in self._rings(support, frame, bones)]
            return Built(rings, self._anchors(rings, support, frame), True, [place.region])
        solids, anchors = [], []
        for half, limb in enumerate(place.limbs):
            bone = bone_at(limb, height)
            if self.form is BandPlace.FINGERS:
                stall, ring = on(bone, self._thumb(support.resting, bone))
                solids += [stall, ring]
                anchors += anchors_on(ring, support.resting.wearer, _ROUND_A_THUMB, half=half)
                continue
            frame = compose(on_axis(bone, height))
            rings = [ring.moved(frame) for ring in self._rings(support.resting, frame, limb_boxes(limb))]
            rings = set_apart(limb, on(bone, rings))
            solids += rings
            anchors += self._anchors(rings, support.resting, frame, half)
        return Built(solids, anchors, regions=[place.region])

    def close_up(self, stance: Stance) -> Ground | None:
        if stance is Stance.LYING and self.form is BandPlace.ANKLES:
            return _ALL_FOUR
        return _CLOSE_UPS.get((self.form, self.together))

    def sign(self, ground: Ground, hosts: Sequence[Sign]) -> Sign | None:
        """A loop in its own close-up, and elsewhere a stripe."""
        place = self.form.value
        is_own = ground is _CLOSE_UPS.get((self.form, self.together)) or (ground is _ALL_FOUR and place.is_pair)
        cells = ground.level(place.limb, (place.low + place.high) / 2 if is_own else self._height)
        if ground is _ALL_FOUR and cells.any():
            loops = Sign.around(np.where(cells, ground.tones, EMPTY))
            return replace(loops, ends=[end for end in ground.ends if cells[int(end[0])].any()] or loops.ends)
        if not cells.any() or (ground.ends and not is_own):
            return None
        if (self._span <= 1 or ground.is_garment or ground.is_alone) and not is_own:
            cells &= ~neighbours(cells)[0] | (np.ptp(ROWS[cells]) > np.ptp(COLUMNS[cells]))
        if ground.ends:
            return Sign(np.where(cells, ground.tones, EMPTY), dict(ground.spots), ground.ends)
        if self.together:
            cells = np.maximum.accumulate(cells, 1) & np.maximum.accumulate(cells[:, ::-1], 1)[:, ::-1]
        return Sign.flat(cells)

    @property
    def _span(self) -> float:
        return self.coils * _COIL if self.surface is Surface.ROPE else self.width

    @property
    def _height(self) -> float:
        """The height of the band's middle, kept within the limb."""
        place = self.form.value
        boxes = limb_boxes(place.limb)
        low, high = BOXES[boxes[-1]][0, 2] / PIXEL, max(BOXES[boxes[0]][1, 2] / PIXEL, place.high)
        margin = min(self._span, high - low) / 2
        return min(float(np.clip((place.low + place.high) / 2 + self.shift, low + margin, high - margin)), high - 0.75)

    def _round_several(self, support: Support, height: float) -> tuple[Array, list[str]] | None:
        """The frame and the bones of a band that goes round several limbs, by its setting or because a shell beneath
        it does."""
        place, figure = self.form.value, support.wearer
        if place.is_pair:
            pair = Pair(support, bone_at(place.limb, height), height)
            if self.together:
                pair.require_close(place.label)
            return (pair.frame, pair.bones) if self.together or support.binds(pair.right, pair.left) else None
        if place.limb != "body" or self.form is BandPlace.NECK:
            return None
        frame, arm = figure.move("torso") @ compose((0, 0, height)), bone_at("rightArm", height)
        is_bound = support.binds(frame[:3, 3], apply(figure.move(arm), on_axis(arm, height)))
        return (frame, ["torso", *CLASSIC.bones(["leftArm", "rightArm"])]) if is_bound else None

    def _rings(self, support: Support, frame: Array, bones: Sequence[str]) -> list[Solid]:
        """The band's solids, in the frame's space. All coils share one outline, so that they lie level."""
        points, weights = support.slice(frame, 0.01 - self._span / 2, self._span / 2 - 0.01, bones)
        if self.form is BandPlace.NECK:
            depth = 2 * np.abs(points[:, 1]).max()
            points, weights = rectangle(max(_NECK, depth), depth, corner=_NECK_CORNER), weights[:1].repeat(8, 0)
        outline, sizes = Outline.around(points, weights).following(bones), [(0.0, self.width, self.thickness)]
        if self.surface is Surface.ROPE:
            levels = enumerate((np.arange(self.coils) - (self.coils - 1) / 2) * _COIL)
            sizes = [(level, _COIL, self.thickness + _COIL_STEP * (1 + number % 2)) for number, level in levels]
        edges = np.array([(level - width / 2, level + width / 2) for level, width, _ in sizes]).ravel()
        nudge = _clear_of(edges, support.slice(frame, edges.min() - 0.5, edges.max() + 0.5, bones)[0][:, 2])
        rings = []
        for level, width, thickness in sizes:
            loop, own = outline.grown(thickness).loop(level + nudge, outline.is_square)
            ring = hoop(loop, width, thickness + _SUNK)
            rings.append(replace(ring, weights=by_bone([own] * 4), density=2 if width <= _NARROW else 1))
        return rings

    def _thumb(self, support: Support, bone: str) -> list[Solid]:
        """The figure has no fingers, so a stall stands out from the front of the fist, with a square ring round it."""
        x, _, z = on_axis(bone, self._height + 0.125)
        front = support.slice(compose((x, 0, z)), -0.5, 0.5, [bone])[0][:, 1].max()
        stall = box((_THUMB, _THUMB, _THUMB_LENGTH + _SUNK), (0, 0, (_THUMB_LENGTH - _SUNK) / 2))
        side, span = _THUMB + 2 * self.thickness, min(self._span, _THUMB_LENGTH - 0.75)
        ring = hoop(rectangle(side, side, _THUMB_LENGTH - 0.375 - span / 2), span, self.thickness + 0.125)
        place = placing((x - _INWARD * np.sign(x), front, z), (-90, 0, 0))
        return [own.moved(place) for own in (replace(stall, stencils=dict.fromkeys(range(6), _STALL)), *fine([ring]))]

    def _anchors(self, rings: Sequence[Solid], support: Support, frame: Array, half: int = 0) -> list[Anchor]:
        drop = compose((0, 0, -_UNDER_THE_CHIN * (self.form is BandPlace.NECK)))
        found = anchors_on(rings[len(rings) // 2], support.wearer, frame=frame, half=half)
        return [replace(anchor.moved(drop), size=(anchor.size[0], self._span)) for anchor in found]


def _clear_of(edges: Array, levels: Array) -> float:
    """The least step down that keeps a band's edges off the levels of the faces beneath, where they would flicker."""
    steps = -np.arange(8) * _NUDGE
    is_clear = (np.abs((steps[:, None] + edges)[..., None] - np.unique(levels.round(3))) > _NUDGE / 2).all((1, 2))
    return float(steps[is_clear.argmax()])


_DRAWN = drawings("""
mouth              neck               waist              wrists
................   ................   ................   ................
................   ................   ................   ................
.....111111.....M  .....111111.....N  ................   ................
...1144333311...M  ...1122222211...N  ....11111111....W  ................
..140......030..M  ..141000000130..N  ..112222222211..W  ................
.140........030.M  ..140......030..N  .14100000000130.W  ................
.140........030.M  ..141......130..N  .140........030.W  ................
.141........130.M  ..154411113330..N  .14411111111330.W  ..111......111..w
.15411111111330.M  ...0443333320...N  .15444443333320.W  .14541....14541.w
..044443333320..M  ....00000000....N  .14333333331320.W  142.230..142.230w
...0000000000...M  ................   ..033333333220..W  14...30..14...30w
................   ................   ...00000001430..W  132.220..132.220w
................   ................   ..........1320..W  .03320....03320.w
................   ................   ...........00...W  ..000......000..w
................   ................   ................   ................
................   ................   ................   ................
""") | drawings("""
both_wrists       fingers            ankles             all_four
................  ................   ................   ................
...hhhh..hhhh...  ................   ..111......111..a  ..1111....1111..w
..hhhhh..hhhhh..  ................   .14441....14431.a  .154430..154430.w
..hhhhh..hhhhh..  .1111......1111.f  14...30..14...30a  .14..30..14..30.w
..hhhhh..hhhhh..  154440....154440f  14...30..14...30a  .14..30..14..30.w
...ffff..ffff...  14..30....14..30f  1511130..1511130a  .13330....03330.w
....wwwwwwww....  14..30....14..30f  1444320..1444320a  ..000......000..w
....wwwwwwww....  133320....133320f  .03320....03320.a  .......CC.......
....wwwwwwww....  .0000......0000.f  ..000......000..a  .......CC.......
....wwwwwwww....  ................   ................   ..111......111..a
...eeee..eeee...  ................   ................   .15441....14430.a
..eeeee..eeeee..  ................   ................   .14..30..14..30.a
..eeee....eeee..  ................   ................   .14..30..14..30.a
.eeeee....eeeee.  ................   ................   .133330..133330.a
.eeee......eeee.  ................   ................   ..0000....0000..a
................  ................   ................   ................
""")


def _loop(name: str, front: float, sides: tuple[float, float], back: Point | None = None) -> Ground:
    row, column = sides
    spots = {Side.FRONT: [(front, 7.5)], Side.OUTSIDE: [(row, column), (row, 15 - column)]}
    return Ground(_DRAWN[name], True, {**spots, **({Side.BACK: [back]} if back else {})}, [(front + 1, 7.5)])


_CLOSE_UPS = {
    (BandPlace.MOUTH, False): _loop("mouth", 9, (8, 2.5)),
    (BandPlace.NECK, False): _loop("neck", 8, (7, 3), (5, 13)),
    (BandPlace.WAIST, False): _loop("waist", 8, (9, 2)),
    (BandPlace.WRISTS, False): Ground(
        _DRAWN["wrists"],
        spots={Side.OUTSIDE: [(12.5, 3), (12.5, 12)], Side.BACK: [(9, 0), (9, 15)]},
        ends=[(7, 3), (7, 12)],
        sag=(-1.2, 0),
    ),
    (BandPlace.WRISTS, True): Ground(_DRAWN["both_wrists"], is_close=True),
    (BandPlace.FINGERS, False): Ground(
        _DRAWN["fingers"], spots={Side.OUTSIDE: [(7, 2), (7, 13)]}, ends=[(8, 3), (8, 12)], sag=(1, 0)
    ),
    (BandPlace.ANKLES, False): Ground(
        _DRAWN["ankles"],
        spots={Side.OUTSIDE: [(6.5, 2), (6.5, 13)], Side.BACK: [(2, 2), (2, 13)]},
        ends=[(8, 3), (8, 12)],
        sag=(1, 0),
    ),
}
_ALL_FOUR = Ground(_DRAWN["all_four"], ends=[(5, 5), (5, 10), (10, 10), (10, 5)], is_alone=True)
"""For a wearer who lies with the wrists tied to the ankles. The links between them cross."""
