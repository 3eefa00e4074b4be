"""Holds: a ring round a seated player's wrists, ankles, neck or waist, which is fixed to the nearest of the frame."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import Self

import numpy as np

from ...model.errors import TiedUpError
from ...model.game.standards import PLAYER_SIZE
from ...model.kinds import WITH_SEATS
from ...model.names import opposite
from ...model.options import Option
from ...model.transforms import PIXEL, Array, apply, compose, cross, invert, unit
from ...rigging.body import BOXES
from ...surfaces.table import Surface
from .. import settings
from ..anchors import Anchor, Host, Side, facing
from ..contact import maybe_nearest, nearest_points
from ..figure import Figure, on_axis
from ..part import Built, Part
from ..settings import Form, Half, Setting, setting
from ..shapes import SQUARE, Solid, box, fine, hoop, on, rectangle, sweep
from ..support import Layer, Support
from ..triangles import Triangles
from .link import Link, LinkForm

_PLAY = 0.3125
"""Round a limb, at either size of the player. It just clears the skin's outer layer."""
_CORNER = 0.5
"""How much a rope cuts off each corner."""
_THINNEST = 0.5
"""A ring's wall, where it lies between a limb and the body."""
_OUTWARD = np.array([(0.0, -1, 0), (0, 1, 0), (1, 0, 0), (-1, 0, 0)])
"""The outward direction of each of a ring's four walls. Of walls equally near the frame, the first is fixed to it."""
_SHORTEST_LINK = 2
"""A ring that is nearer to the frame stands on a stem, whatever its kind."""
_APART = 1 / 16
"""Keeps the faces of two solids that overlap out of one plane."""


@dataclass(frozen=True, eq=False)
class Tether(Form):
    reach: float
    link: LinkForm | None = None


class HoldForm(Enum):
    CLASP = Tether("Clasp", "Clasps", Surface.IRON, 12, usual={"width": 2})
    CHAIN = Tether("Chain", "Shackles", Surface.IRON, 32, LinkForm.CHAIN, usual={"width": 2, "slack": 0.5})
    ROPE = Tether("Rope", "Ropes", Surface.ROPE, 32, LinkForm.ROPE, usual={"width": 2, "slack": 0.5})


@dataclass(frozen=True, eq=False)
class Spot(Option):
    bone: str
    """The bone that is held; of a pair, the right one."""
    height: float
    """On the resting figure."""


class Held(Enum):
    WRISTS = Spot("Wrists", "Round the forearms", "rightLowerArm", 14.75)
    ANKLES = Spot("Ankles", "Round the shins", "rightLowerLeg", 2.75)
    NECK = Spot("Neck", "Round the top of the trunk, under the head", "torso", 22.875)
    WAIST = Spot("Waist", "Round the trunk, above the hips", "torso", 15.5)


class Limbs(Enum):
    BOTH = Option("Both", "One on each side")
    RIGHT = Option("Right", "The player's right alone")
    LEFT = Option("Left", "The player's left alone")


@dataclass(frozen=True, eq=False)
class _Ring:
    matrix: Array
    """(4, 4) at the middle of its opening, with z up the limb."""
    outside: Array
    """(3,): its size."""
    is_pressed: Array
    """(4,) True for each wall that lies between the limb and another piece of the body."""

    def wall(self, number: int) -> Array:
        """The middle of a wall's outer face."""
        return apply(self.matrix, _OUTWARD[number] * self.outside / 2)

    def anchor(self, number: int, bone: str) -> Anchor:
        matrix = facing(self.wall(number), self.matrix[:3, :3] @ _OUTWARD[number], self.matrix[:3, 2])
        return Anchor(Side.FRONT, matrix, {bone: 1}, (self.breadth(number), float(self.outside[2])))

    def breadth(self, number: int) -> float:
        return float(self.outside[number // 2])


@dataclass(frozen=True, kw_only=True)
class Hold(Part):
    """Hold the active seat's wrists, ankles, neck or waist as they are in Idle, from the nearest of the frame"""

    layer, icon, arguments, assets, holds_a_seat = Layer.FITTING, "PINNED", ("on",), WITH_SEATS, True

    form: HoldForm = setting(HoldForm.CLASP, Setting("Kind", "What leads from the player to the frame"))
    on: Held = setting(Held.WRISTS, Setting("On", "What it goes round"))
    limbs: Limbs = setting(Limbs.BOTH, Setting("Limbs", "Which of the pair it holds"))
    width: float = settings.width()
    shift: float = settings.shift()
    slack: float = settings.slack()
    half: Half = settings.half()
    wall: float = setting(_THINNEST, Setting("Wall", "How thick the ring is", _THINNEST, 2, step=0))
    rise: float = setting(0.0, Setting("Rise", "How far above the ring it looks for the frame", -24, 24, step=0))

    def most_hosts(self) -> int:
        return 1

    def settings_in_use(self, ends: int) -> list[str]:
        has_sides = self.on.value.bone != "torso"
        own = ["slack", "rise"] if self.form.value.link else ["half"]
        return ["on", *["limbs"] * has_sides, "width", "wall", "shift", *own]

    def placed(self, support: Support, hosts: Sequence[Host], others: Iterable[Part]) -> Self:
        """On what no other hold has yet, since two rings in one place would flicker."""
        rivals = (own for own in others if isinstance(own, Hold) and own.on is self.on)
        taken = {
            bone for own in rivals if abs(own.shift - self.shift) < (own.width + self.width) / 2 for bone in own._bones
        }
        for limbs in (self.limbs, Limbs.RIGHT, Limbs.LEFT):
            if taken.isdisjoint((free := replace(self, limbs=limbs))._bones):
                return free
        raise TiedUpError(
            f"This seat already has a hold on the {self.on.value.label.lower()}. "
            "Select that hold to change its kind, or to shift it out of the way."
        )

    def halves(self) -> list[Part]:
        """Each limb's clasp opens on its own."""
        if self.form.value.link or self.half is not Half.WHOLE:
            return []
        each = [Limbs.RIGHT, Limbs.LEFT] if self.is_pair else [self.limbs]
        return [replace(self, half=Half.FIXED), *(replace(self, half=Half.OPENING, limbs=own) for own in each)]

    @property
    def is_pair(self) -> bool:
        return len(self._bones) > 1

    @property
    def _bones(self) -> list[str]:
        right = self.on.value.bone
        both = {Limbs.RIGHT: right, Limbs.LEFT: opposite(right)}
        return list(dict.fromkeys(bone for side, bone in both.items() if self.limbs in (side, Limbs.BOTH)))

    def build(self, support: Support, hosts: Sequence[Host]) -> Built:
        figure, solids, anchors = hosts[0].player, [], []
        if figure is None:
            raise TiedUpError(f"{hosts[0].name} is not a seat.")
        for half, bone in enumerate(self._bones):
            ring = self._ring(figure, bone)
            wall, mount = self._mount(ring, figure, support)
            (carrier,) = mount.weights
            walls = [solid.moved(ring.matrix) for solid in self._walls(ring, wall)]
            solids += on(carrier, walls if self.wall >= 1 else fine(walls))
            if self.form.value.link or self.half is not Half.OPENING:
                solids += self._fixing(ring.anchor(wall, carrier), mount, support)
            anchors.append(replace(ring.anchor(wall ^ 1, carrier), half=half))
        return Built(solids, anchors, is_posed=True)

    def _ring(self, figure: Figure, bone: str) -> _Ring:
        """The ring round a limb.

        It fits both sizes of the player, but is tighter on a side where the body leaves no room."""
        spot = on_axis(bone, self.on.value.height + self.shift)
        matrix = figure.move(bone) @ compose(spot)
        smaller = apply(invert(matrix) @ figure.smaller.move(bone), spot)
        matrix = matrix @ compose((0, 0, smaller[2] / 2))
        limb = np.abs(_OUTWARD) @ np.ptp(BOXES[bone], axis=0) / PIXEL / 2
        play = _PLAY + _CORNER / 2 * (self.form is HoldForm.ROPE)
        reaches = play + np.maximum(limb, PLAYER_SIZE * limb + _OUTWARD @ smaller)
        rims = apply(matrix, _OUTWARD * (reaches + self.wall / 2)[:, None])
        is_pressed = figure.depths(rims) > 0
        tight = limb + _APART + _THINNEST
        # Beside the neck, a raised arm overlaps the trunk. The wall then lies just inside the trunk.
        is_deep = figure.depths(apply(matrix, _OUTWARD * tight[:, None])) > 1
        reaches = np.where(is_pressed, np.where(is_deep, limb - 2 * _APART, tight), reaches + self.wall)
        outside = np.append(reaches @ np.abs(_OUTWARD[:, :2]), self.width)
        if is_pressed.any() and bone.startswith("left"):  # it may overlap the right one
            outside -= 2 * _APART * np.array([0, 1, 1])
        return _Ring(matrix @ compose(reaches @ _OUTWARD / 2), outside, is_pressed)

    def _walls(self, ring: _Ring, fixed: int) -> list[Solid]:
        """The ring's solids, centred on its middle. The wall that opens is opposite the one fixed to the frame."""
        width, depth, height = ring.outside.tolist()
        wall = _THINNEST if ring.is_pressed.any() else self.wall
        if self.form.value.link or self.half is Half.WHOLE:
            corner = _CORNER * (self.form is HoldForm.ROPE and not ring.is_pressed.any())
            return [hoop(rectangle(width, depth, corner=corner), height, wall)]
        across, along = ring.breadth(fixed), ring.breadth(fixed ^ 2)
        if self.half is Half.OPENING:
            walls = [box((across, wall, height), (0, (along - wall) / 2, 0))]
        else:
            walls = [box((across, wall, height), (0, (wall - along) / 2, 0))]
            walls += [box((wall, along - 2 * wall, height), (x * (across - wall) / 2, 0, 0)) for x in (1, -1)]
        return [own.moved(facing(np.zeros(3), -_OUTWARD[fixed], np.array([0, 0, 1]))) for own in walls]

    def _mount(self, ring: _Ring, figure: Figure, support: Support) -> tuple[int, Anchor]:
        """The wall that is nearest to the frame by a way that is clear of the player, and that spot of the frame."""
        found: list[tuple[float, int, Array, Array, Triangles]] = []
        reach = self.form.value.reach
        walls = np.array([ring.wall(number) for number in range(4)])
        sought = walls + np.array([0, 0, self.rise if self.form.value.link else 0])
        for _, mesh in support.near(sought, reach):
            is_near = maybe_nearest(mesh.corners, sought, reach)
            for number in np.flatnonzero(~ring.is_pressed & is_near.any(1)).tolist():
                start, triangles = walls[number], mesh[np.flatnonzero(is_near[number])]
                corners = triangles.corners
                normals = unit(cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
                spots = nearest_points(corners, sought[number])
                distances = np.linalg.norm(spots - sought[number], axis=1).round(3)
                squareness = (normals * unit(start - spots)).sum(1)  # which decides between the faces at an edge
                face = (distances - 1e-4 * squareness).argmin()
                way = start + np.linspace(0, 1, 12)[:, None] * (spots[face] - start)
                is_best = distances[face] <= min((own[0] for own in found), default=reach)
                if is_best and figure.depths(way).max() < 0.5:
                    found.append((distances[face], number, spots[face], normals[face], triangles[face[None]]))
        if not found:
            raise TiedUpError(
                f"No part of the frame is within {reach:g} px of the {self.on.value.label.lower()}, with the player "
                f"out of the way. Add a beam there{'' if self.form.value.link else ', or use a chain'}."
            )
        _, number, spot, normal, nearest = min(found, key=lambda own: own[:2])
        bone = support.frame[int(nearest.weights.sum((0, 1)).argmax())]
        narrowest = float(np.linalg.norm(nearest.corners - np.roll(nearest.corners, 1, 1), axis=2).min().round(3))
        return number, Anchor(Side.FRONT, facing(spot, normal, _square_to(normal)), {bone: 1}, (1, narrowest))

    def _fixing(self, start: Anchor, mount: Anchor, support: Support) -> list[Solid]:
        """What leads from the ring to the frame. Nothing, if the ring is set in the frame."""
        gap, link = start.above(0) - mount.above(0), self.form.value.link
        if gap @ mount.matrix[:3, 1] < _APART:
            return []
        plate = box((2.5, 0.75, 2.5), (0, 0.125, 0)).moved(mount.matrix)
        if link and np.linalg.norm(gap) >= _SHORTEST_LINK:
            ends = [Host("", [start]), Host("", [mount])]
            solids = list(Link.usual(link, slack=self.slack).build(support, ends).solids)
        else:
            path = np.array([mount.above(0), start.above(-_THINNEST / 2)])
            along = unit(path[1] - path[0])
            across = unit(cross(_square_to(along), along))
            side = min(1.25, self.width - 4 * _APART)
            solids = [sweep(SQUARE * side, path, np.tile(across, (2, 1)), np.tile(cross(along, across), (2, 1)))]
        has_room = np.linalg.norm(gap) > 0.5 + _APART and mount.size[1] > 1  # a plate would hide a ring or a thin bar
        return on(mount.weights, fine([*solids, *[plate] * bool(has_room and link is not LinkForm.ROPE)]))


def _square_to(direction: Array) -> Array:
    """A reference axis for a direction: up, or forward if the direction is nearly vertical."""
    return np.eye(3)[1 if abs(direction[2]) > 0.9 else 2]
