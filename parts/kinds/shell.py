"""Shells: a covering for a piece of the body, for both arms or legs at once, or for all but the head."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import Self

import numpy as np

from ...model.errors import TiedUpError
from ...model.game.standards import CLASSIC
from ...model.options import Option
from ...model.transforms import IDENTITY, PIXEL, Array, apply, compose, invert, unit
from ...rigging.body import BOXES, limb_boxes, most_bend
from ...surfaces.icon_tones import EMPTY, shaded
from ...surfaces.ramps import Tone
from ...surfaces.table import Surface
from .. import settings
from ..anchors import AROUND, Host, Side, anchors_on
from ..figure import clothed_box, on_axis
from ..outlines import Outline, Pair, by_bone, reach_of
from ..part import Built, Part
from ..places import Place, set_apart
from ..settings import Setting, setting
from ..shapes import FRONT, SQUARE, Solid, box, loft, on, tapered
from ..signs import Ground, Sign, Stance, drawings
from ..support import REACH, Layer, Support
from ..tailoring import STEP, gathered_hood, one_sleeve, zipped

_PLAY = 0.25
"""Room for two limbs to shift inside one shell."""
_POINT, _POINT_SIZE = 3.25, 0.25
_FORK, _TOUCHING = 13.5, 5
_SHARPEST = 130
_WIDEST_SACK = 22
_PADDING = np.tile([0.2, 0.4, 1, 0.4], 2)
"""How far a sack's padding stands out toward each side of an outline: mostly in front and behind."""
_ON_THE_TRUNK = np.equal(CLASSIC.skeleton.names, "torso")
_THIN = {"thickness": 0.125}
_ARMS = CLASSIC.bones(["leftArm", "rightArm"])


@dataclass(frozen=True, eq=False)
class Opening(Option):
    rows: tuple[int, ...]
    columns: tuple[int, ...]
    """Texels of the skin's face, from its top left."""


class Hole(Enum):
    EYES = Opening("Eyes", "A hole for each eye", (3, 4), (1, 2, 5, 6))
    MOUTH = Opening("Mouth", "A hole for the mouth", (6,), (2, 3, 4, 5))


class ShellPlace(Enum):
    HEAD = Place("Head", "Hood", Surface.CLOTH, "HEAD", "head", 24, 32, usual=_THIN)
    TORSO = Place("Torso", "Vest", Surface.CLOTH, "TORSO", "body", 12, 24, usual=_THIN)
    ARMS = Place("Arms", "Sleeves", Surface.CLOTH, "ARMS", "rightArm", 13, 24, usual=_THIN)
    HANDS = Place("Hands", "Mittens", Surface.LEATHER, "HANDS", "rightArm", 12, 15.5, usual=_THIN)
    LEGS = Place("Legs", "Leg Wraps", Surface.CLOTH, "LEGS", "rightLeg", 1, 12, usual=_THIN)
    FEET = Place("Feet", "Boots", Surface.LEATHER, "FEET", "rightLeg", 0, 3.5, usual=_THIN)
    BODY = Place("Body", "Sack", Surface.CANVAS, "TORSO", "body", 0, 24, usual=_THIN)


@dataclass(frozen=True)
class _Stretch:
    """What a shell covers of one bone, in heights of the resting figure."""

    bone: str
    low: float
    high: float
    thickness: float

    @property
    def caps(self) -> Array:
        """(2,): 1 where it closes over the lower and over the upper end of its limb, and otherwise 0."""
        bottom, top = BOXES[self.bone][:, 2] / PIXEL
        return np.array([self.low == bottom and "Upper" not in self.bone, self.high == top], int)


@dataclass(frozen=True, kw_only=True)
class Shell(Part):
    """Add a covering for a piece of the body, or for all of it from the neck down"""

    layer, icon, argument, arguments = Layer.SHELL, "MESH_CUBE", "on", ("together", "holes")

    form: ShellPlace = setting(ShellPlace.HEAD, Setting("Place", "What the shell covers"))
    together: bool = settings.together()
    holes: frozenset[Hole] = setting(frozenset(), Setting("Holes", "Openings in a shell on the head", flags=Hole))
    gathered: bool = setting(
        False, Setting("Gathered", "A loose hood that is drawn in at the jaw, above a short ruffle")
    )
    extend: float = settings.extend()
    thickness: float = settings.thickness()

    def settings_in_use(self, ends: int) -> list[str]:
        own = (
            ["together", "extend"]
            if self.form.value.is_pair
            else ["holes", "gathered"] * (self.form is ShellPlace.HEAD)
        )
        return [*own, "thickness"]

    def placed(self, support: Support, hosts: Sequence[Host], others: Iterable[Part]) -> Self:
        label = self.form.value.label.lower()
        if self.together and not self.form.value.is_pair and self.form is not ShellPlace.BODY:
            raise TiedUpError(f"There is only one {label}. Round Both is for arms and legs.")
        if self.holes and self.form is not ShellPlace.HEAD:
            raise TiedUpError(f"A shell on the {label} covers no eyes or mouth. Holes are for one on the head.")
        return self

    def build(self, support: Support, hosts: Sequence[Host]) -> Built:
        place = self.form.value
        if self.form is ShellPlace.BODY:
            return self._sack(support)
        if place.is_pair:
            last = self._stretches(place.limb, _overlap(support, place.limb))[-1]
            pair = Pair(support, last.bone, last.low + 2)
            if self.together or support.binds(pair.right, pair.left):
                pair.require_close(place.label)
                solids = [
                    solid
                    for own in self._stretches(place.limb, _overlap(support, place.limb))
                    for solid in self._round_both(support, own)
                ]
                anchors = anchors_on(solids[-1], support.wearer, frame=pair.frame)
                solids = one_sleeve(support, solids) if self.form is ShellPlace.LEGS else solids
                return Built(solids, anchors, True, [place.region])
        solids, anchors = [], []
        for half, limb in enumerate(place.limbs):
            shapes = [
                set_apart(limb, self._round_one(support.resting, own))
                for own in self._stretches(limb, _overlap(support, limb))
            ]
            solids += [solid for shape in shapes for solid in shape]
            sides = (*AROUND, Side.TOP) if self.form is ShellPlace.HEAD else AROUND
            anchors += anchors_on(shapes[-1][0], support.resting.wearer, sides, half=half)
        return Built(solids, anchors, regions=[place.region])

    def close_up(self, stance: Stance) -> Ground | None:
        if self.form is ShellPlace.ARMS and stance is Stance.ARMS_CROSSED:
            return _CLOSE_UPS["CROSSED"]
        return _CLOSE_UPS.get(f"BOTH_{self.form.name}" if self.together else "", _CLOSE_UPS.get(self.form.name))

    def sign(self, ground: Ground, hosts: Sequence[Sign]) -> Sign | None:
        """It covers its limbs as the ground draws them. A close-up has no more of a limb than its shell covers."""
        place, is_own = self.form.value, any(ground is self.close_up(stance) for stance in Stance)
        limbs = ["body", "rightArm", "rightLeg"] if self.form is ShellPlace.BODY else [place.limb]
        cells = np.any([ground.limbs[limb] for limb in limbs], 0)
        if not is_own:
            stretches = self._stretches(place.limb)
            low, high = (stretches[-1].low, stretches[0].high) if place.is_pair else (place.low, place.high)
            if ground.ends or not all(ground.level(limb, end, 3).any() for limb, end in self._ends(low, high)):
                return None
            cells &= (low - 0.25 <= ground.heights) & (ground.heights <= high + 0.25)
        if not cells.any():
            return None
        tones = ground.tones if is_own or self.form is not ShellPlace.HEAD else shaded(cells)
        for hole in self.holes if self.form is ShellPlace.HEAD else ():
            height, inner, outer = (28.25, 0.2, 0.55) if hole is Hole.EYES else (25.25, 0, 0.4)
            offset = np.abs(ground.across("head"))
            is_open = ground.level("head", height) & (inner < offset) & (offset < outer)
            tones = np.where(is_open, Tone.DEEP, tones)
        return Sign.around(np.where(cells, tones, EMPTY))

    def _ends(self, low: float, high: float) -> list[tuple[str, float]]:
        """The limb and the height of its lower and its upper end."""
        limb = self.form.value.limb
        return [("rightLeg" if self.form is ShellPlace.BODY else limb, low), (limb, high)]

    def _stretches(self, limb: str, overlap: float = 0) -> list[_Stretch]:
        """What the shell covers of each bone, from the top down.

        Mittens and boots are open at the top, and sleeves and trousers at the bottom."""
        low, high = self.form.value.low, self.form.value.high
        bottom, top = BOXES[limb_boxes(limb)[-1]][0, 2] / PIXEL, BOXES[limb_boxes(limb)[0]][1, 2] / PIXEL
        if self.form is ShellPlace.BODY:
            high = top
        elif self.form.value.is_pair and low == bottom:
            high = min(max(high + self.extend, low + 1), top)
        elif self.form.value.is_pair:
            low = max(min(low - self.extend, high - 1), bottom)
        stretches = []
        for bone in limb_boxes(limb):
            bottom, top = BOXES[bone][:, 2] / PIXEL
            if "Upper" in bone and high > bottom:
                own_low = low if low >= bottom else bottom - overlap
                stretches.append(_Stretch(bone, own_low, high, self.thickness + STEP))
            elif "Upper" not in bone and low < top:
                stretches.append(_Stretch(bone, low, min(high, top + 1), self.thickness))
        return stretches

    def _round_one(self, resting: Support, stretch: _Stretch) -> list[Solid]:
        """A box round a limb and what it wears, with a thumb or a toe where it ends in one."""
        bone, caps, form = stretch.bone, stretch.caps, self.form
        levels = np.array([stretch.low, stretch.high])
        lowest, highest = levels + np.where(caps, REACH, -0.01) * (-1, 1)
        points, _ = resting.slice(IDENTITY, lowest, highest, limb_boxes(CLASSIC.limb_of[bone]))
        low, high = points.min(0) - stretch.thickness, points.max(0) + stretch.thickness
        low[2], high[2] = np.where(caps, (low[2], high[2]), levels)
        (width, depth, _), (x, y, _) = high - low, (low + high) / 2
        if form in (ShellPlace.HANDS, ShellPlace.ARMS) and caps[0]:
            sections = [(width - 1.75, depth - 1, low[2] - 1.25), (width, depth, low[2]), (width, depth, high[2])]
            thumb = box((1.5, 1.5, 2.5), (x - 0.75 * np.sign(x), high[1] + 0.25, low[2] + 1.125), (20, 0, 0))
            return on(bone, [tapered(sections).moved(compose((x, y, 0))), *[thumb] * (form is ShellPlace.HANDS)])
        if form is ShellPlace.HEAD and self.gathered:
            return on(bone, [gathered_hood(low, high, self._stencils().get(FRONT, ()))])
        inflation = float(width - np.ptp(BOXES[bone][:, 0]) / PIXEL) / 2
        shell = replace(box(high - low, (low + high) / 2), inflation=min(inflation, 1), stencils=self._stencils())
        toe = box((width - 0.75, 1.5, 2), (x, high[1] + 0.5, low[2] + 1.0625))
        return on(bone, [shell, *[toe] * bool(form is ShellPlace.FEET and caps[0])])

    def _stencils(self) -> dict[int, list[str]]:
        holes = [hole.value for hole in self.holes] if self.form is ShellPlace.HEAD else []
        is_open = {(row, column) for hole in holes for row in hole.rows for column in hole.columns}
        return {FRONT: ["".join(". "[(row, x) in is_open] for x in range(8)) for row in range(8)]} if holes else {}

    def _round_both(self, support: Support, stretch: _Stretch) -> Iterator[Solid]:
        """One piece round two limbs. Upper arms, and forearms above the fork of a V, each keep a sleeve."""
        pair = Pair(support, stretch.bone, (stretch.low + stretch.high) / 2)
        is_upper, fork = stretch.bone.endswith("UpperArm"), _fork(support, stretch)
        for bone in pair.limbs if is_upper or fork else ():
            sleeve = replace(stretch, bone=bone, low=stretch.low if is_upper else fork - 1)
            yield self._round_one(support.resting, sleeve)[0].moved(support.wearer.move(bone))
        if is_upper:
            return
        stretch = replace(stretch, high=fork or stretch.high)
        ends = np.array([stretch.low, stretch.high]) + stretch.caps * (-1, 1) * (0.25 + stretch.thickness)
        (below, weights), (above, _) = (_limb_ends(pair, height) for height in ends)
        low, high = min(below[:, 2].min(), above[:, 2].min()), max(below[:, 2].max(), above[:, 2].max())
        bottom, top = Outline.around(below, weights), Outline.around(above, weights)
        points, own = support.slice(pair.frame, low, high, pair.bones)
        if above[:, 2].mean() - below[:, 2].mean() < 1:  # crossed arms end side by side, so both ends go round both
            bottom = top = Outline.around(points, own)
        shares = ((points[:, 2] - low) / (high - low))[:, None]
        beyond = (reach_of(points) - (1 - shares) * bottom.reach - shares * top.reach).max(0).clip(0)
        margin = beyond + stretch.thickness + _PLAY
        low, high = (low, high) + stretch.caps * (-1, 1) * float(beyond.min())
        storeys = [(bottom.grown(margin), low), (top.grown(margin), high)]
        if stretch.caps[0] and stretch.bone.endswith("Arm"):  # a point beyond the fingers
            storeys.insert(0, (storeys[0][0].shrunk(_POINT_SIZE), low - _POINT))
        yield _lofted(storeys).moved(pair.frame)

    def _sack(self, support: Support) -> Built:
        """One padded piece that tapers from the shoulders to the feet, and bends softly at the hips.

        The game's crouch leans the trunk between arms that stay upright, so the arms have a lining of their own."""
        frame, margin = support.wearer.move("torso"), self.thickness + _PLAY
        knees, feet = (Pair(support, "rightLowerLeg", height) for height in (6, 0))
        feet.require_close("legs")
        points, _ = support.slice(frame, -64, 64, ["torso", *_ARMS])
        if (widest := np.ptp(points[:, :2], axis=0).max()) > _WIDEST_SACK or points[:, 2].max() > 28:
            reach = f"reach {widest:.0f} px across" if widest > _WIDEST_SACK else "are raised"
            raise TiedUpError(f"In Idle the arms {reach}, so one shell cannot hold them. Pose them close to the body.")
        levels = np.array([12, points[:, 2].max() + self.thickness])
        outlines = [Outline.around(*support.slice(frame, own - 1, own + 1, ["torso", *_ARMS])) for own in levels]
        between = np.array([np.interp(points[:, 2], levels, own) for own in np.array([o.reach for o in outlines]).T])
        beyond = (reach_of(points) - between.T).max(0).clip(0)
        hips, shoulders = (replace(own, reach=own.reach + beyond) for own in outlines)
        shins = Outline.around(*support.slice(feet.frame, 0, 6, feet.bones))
        halfway = replace(shins, reach=np.maximum(shins.reach, (5 * shins.reach + 3 * hips.reach) / 8))
        thighs = [Pair(support, "rightUpperLeg", height).frame for height in (6, 12)]
        trunk = frame @ compose((0, 0, 12))

        def loop(outline: Outline, padding: float, place: Array, level: float = 0) -> Array:
            reach = outline.reach + margin + padding * _PADDING
            return apply(place, replace(outline, reach=reach).loop(level, False)[0])

        storeys = [
            (loop(shins, 0.4, feet.frame, -margin - 0.25), _on_both("LowerLeg")),
            (
                loop(halfway, 0.8, _mitre(knees.frame, thighs[0]), -1.5),
                (_on_both("LowerLeg") + _on_both("UpperLeg")) / 2,
            ),
            (loop(hips, 1.2, _mitre(trunk, thighs[1])), (_on_both("UpperLeg") + _ON_THE_TRUNK) / 2),
            (loop(shoulders, 0.8, frame, levels[1] - 1), _on_both("UpperArm")),
            (loop(shoulders.grown(-0.4), 0, frame, levels[1] + 0.25), _on_both("UpperArm")),
        ]
        loops, shares = zip(*storeys, strict=True)
        sack = replace(loft(loops), weights=by_bone(shares))
        fronts = range(len(sack.quads) - 8 * (len(loops) - 1) + 1, len(sack.quads) - 8, 8)
        sack = replace(sack, stencils={face: zipped(sack, face) for face in fronts})
        forearms = (_Stretch(bone, 12, 18, self.thickness / 2) for bone in ("rightLowerArm", "leftLowerArm"))
        lining = [self._round_one(support.resting, own)[0].moved(support.wearer.move(own.bone)) for own in forearms]
        anchors = anchors_on(sack, support.wearer, frame=frame)
        return Built([sack, *lining], anchors, True, ["TORSO", "ARMS", "LEGS"])


def _on_both(piece: str) -> Array:
    """The weights (8, classic bones) of an outline whose right half follows the right limb, and its left the left."""
    sides = ["right" if corner in (0, 1, 6, 7) else "left" for corner in range(8)]
    return np.array([np.equal(CLASSIC.skeleton.names, side + piece) for side in sides], float)


def _mitre(first: Array, second: Array) -> Array:
    """The frame halfway round a bend, stretched so that what is on both sides of it keeps its depth."""
    frame = (first + second) / 2
    frame[:3, 1] /= max(float(frame[:3, 1] @ frame[:3, 1]), 0.25)
    return frame


def _fork(support: Support, stretch: _Stretch) -> float:
    """The height at which forearms that meet at the hands have parted, or 0 if they do not."""
    if not stretch.bone.endswith("LowerArm") or stretch.high <= _FORK + 2:
        return 0
    hands, elbows = (Pair(support, stretch.bone, height).distance for height in (12, 18))
    return _FORK if round(hands, 3) < _TOUCHING < round(elbows, 3) - 1.5 and stretch.low < _FORK - 1 else 0


def _overlap(support: Support, limb: str) -> float:
    """How far the upper piece runs on past the joint, to cover the point that the game's bent elbow or knee has."""
    if len(limb_boxes(limb)) == 1:
        return 0
    upper, lower = (support.wearer.move(bone)[:3, 2] for bone in limb_boxes(limb))
    bend = most_bend(limb, np.degrees(np.arccos(np.clip(unit(upper) @ unit(lower), -1, 1))))
    point = clothed_box(limb_boxes(limb)[0])[1, 1] * np.tan(np.radians(min(bend, _SHARPEST)) / 2)
    return round(float(point) + STEP, 2)


def _limb_ends(pair: Pair, height: float) -> tuple[Array, Array]:
    """The corners (8, 3) of both limbs at a height of the resting figure, in the pair's frame, and their weights."""
    square = np.column_stack([SQUARE * np.ptp(clothed_box(pair.limbs[0]), axis=0)[:2], np.zeros(4)])
    moves = {bone: invert(pair.frame) @ pair.support.wearer.move(bone) for bone in pair.limbs}
    points = np.concatenate([apply(move, square + on_axis(bone, height)) for bone, move in moves.items()])
    columns = np.repeat([CLASSIC.skeleton.names.index(bone) for bone in moves], 4)
    return points, np.eye(len(CLASSIC.skeleton))[columns]


def _lofted(storeys: Sequence[tuple[Outline, float]]) -> Solid:
    is_square = all(outline.is_square for outline, _ in storeys)
    loops, weights = zip(*(outline.loop(level, is_square) for outline, level in storeys), strict=True)
    return replace(loft(loops), weights=by_bone(weights))


_DRAWN = drawings("""
HEAD               TORSO              HANDS              FEET
................   ................   ................   ................
...1111111111...H  ...111....111...S  ................   ................
..154444443330..H  ...1541..1430...S  .111........111.h  ..11111..11111..p
..144333333320..B  ...1441111330...S  15441......15430h  ..15430..15430..p
..143333333320..B  ...1443223320...S  14330......14320h  ..14330..14320..c
..143333333320..E  ..144333133320..C  1433011..1114320h  ..14330..14320..a
..143333333320..E  ..143333133320..C  1433140..1413320h  ..14330..14320..a
..143333333320..O  ..143333133320..R  1433330..1333320h  ..14320..14320..a
..133333333320..O  ..133333133320..R  133320....033220f  .114320..143311.a
..133333333220..O  ..133333133320..R  .13220....13220.f  1443320..1333430a
...1233333220...O  ..133333133220..W  .14430....14430.w  1433320..1333320a
....12222220....M  ..133333133220..W  .14330....14330.w  1332220..1222220o
...1423323220...J  ..122220012220..P  .13220....13220.w  0000000..0000000o
..143233233220..J  ...0000..0000...P  .00000....00000.e  ................
..000000000000..J  ................   ................   ................
................   ................   ................   ................
""") | drawings("""
BODY               CROSSED            BOTH_ARMS          BOTH_LEGS
................   ................   ................   ................
......1111......N  ....111..111....N  ...SS......SS...   ...1111111111...p
.....154430.....N  ..111441144111..N  ..S..S....S..S..   ...1544114430...p
....15000030....N  .15413200231430.N  ..S...S..S...S..   ...1443003320...p
....14000020....N  .14413333331430.C  ...RRRRRRRRRR...   ...1433113320...p
...1544003330...S  .14411111111130.e  ...1544003330...u  ...1433003320...t
...1444513320...C  .14555444444120.e  ...1443553320...u  ...1433113320...p
...1433153320...R  .13443333333120.e  ....14300320....u  ...1433003320...p
...1433513320...R  ..0000000000130.e  ....14333320....e  ....14311320....k
...1433153320...W  ..1555444444430.e  ....14355320....u  ....14300320....c
....14351320....t  ..1443333333220.e  .....140020.....u  ....14311320....c
....14315320....k  ...00000000000..e  .....143320.....w  ....14300320....c
....14351320....c  ...1222222220...R  .....143320.....h  ....14311320....a
.....143320.....a  ...1333333220...W  .....133220.....h  ...1433003320...o
.....133220.....o  ...0000000000...P  ......0000......h  ...1332002220...o
......0000......o  ................   ................   ...0000000000...o
""")
_CLOSE_UPS = {
    name: Ground(drawing, name in ("HEAD", "TORSO"), is_garment=True, is_alone=True, is_folded=name == "CROSSED")
    for name, drawing in _DRAWN.items()
}
_CLOSE_UPS["BOTH_HANDS"] = _CLOSE_UPS["BOTH_ARMS"]
