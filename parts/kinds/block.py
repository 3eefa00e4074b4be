"""Blocks: a box, a beam, a board, a cushion, a row of bars, a rim or a bolster, placed in pixels."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import Self

import numpy as np

from ...model.boxes import BOX_CORNERS
from ...model.errors import TiedUpError
from ...model.game.standards import CLASSIC, PLAYER_ARMATURE
from ...model.kinds import MODELS
from ...model.names import opposite
from ...model.options import Option
from ...model.rig import Rig
from ...model.transforms import PIXEL, Array, angles_of, apply, compose, invert, placing
from ...rigging import auto_weights
from ...surfaces.table import Surface
from .. import settings
from ..anchors import ALL_SIDES, Host, anchors_on
from ..figure import RESTING, Figure
from ..holes import holes_for
from ..part import Built, Part
from ..settings import Form, Half, Setting, Vector, setting
from ..shapes import MIRROR, Solid, box, hoop, loft, on, panel, rectangle, tapered
from ..support import Layer, Support

_LEAST = 0.125
_LARGEST = 128
_BEVEL = 0.75
_SNAP = 0.5
_PLAYER = Rig(PLAYER_ARMATURE, CLASSIC.skeleton)


class BlockForm(Enum):
    BOX = Form("Box", "Box", Surface.LEATHER)
    BEAM = Form("Beam", "Beam", Surface.WOOD, usual={"size": (2, 2, 16)})
    BOARD = Form("Board", "Board", Surface.WOOD, usual={"size": (12, 12, 1)})
    CUSHION = Form("Cushion", "Cushion", Surface.QUILT, usual={"size": (10, 10, 2)})
    BARS = Form("Bars", "Bars", Surface.IRON, usual={"size": (17, 1, 16)})
    RIM = Form("Rim", "Rim", Surface.WOOD, usual={"size": (16, 16, 2), "thickness": 2})
    BOLSTER = Form("Bolster", "Bolster", Surface.CLOTH, usual={"size": (24, 24, 5)})


_PLAIN = (BlockForm.BOX, BlockForm.BEAM, BlockForm.BOARD)


class Carrier(Enum):
    """The names are those of the classic bones."""

    NEAREST = Option("Nearest", "The piece of the body that it lies on")
    head = Option("Head", "")
    torso = Option("Trunk", "")
    rightUpperArm = Option("Right Upper Arm", "")  # noqa: N815
    rightLowerArm = Option("Right Forearm", "")  # noqa: N815
    leftUpperArm = Option("Left Upper Arm", "")  # noqa: N815
    leftLowerArm = Option("Left Forearm", "")  # noqa: N815
    rightUpperLeg = Option("Right Thigh", "")  # noqa: N815
    rightLowerLeg = Option("Right Shin", "")  # noqa: N815
    leftUpperLeg = Option("Left Thigh", "")  # noqa: N815
    leftLowerLeg = Option("Left Shin", "")  # noqa: N815


@dataclass(frozen=True, kw_only=True)
class Block(Part):
    """Add a block, placed and sized in pixels. It follows the nearest limb, or the frame of the furniture"""

    layer, icon, arguments, assets = Layer.SHELL, "CUBE", ("centre", "size", "mirror"), MODELS

    form: BlockForm = setting(BlockForm.BOX, Setting("Kind", "The shape of the block"))
    centre: Vector = setting(
        (0.0, 0.0, 0.0), Setting("Centre", "Its middle, with the figure at rest", -256, 256, step=_SNAP)
    )
    size: Vector = setting((4.0, 4.0, 4.0), Setting("Size", "Its width, depth and height", 0, _LARGEST, step=_SNAP))
    rotation: Vector = setting((0.0, 0.0, 0.0), Setting("Rotation", "Degrees about X, Y and Z", -360, 360, "DEGREES"))
    spacing: float = setting(4.0, Setting("Spacing", "From the middle of one bar to that of the next", 1.5, 32, step=0))
    mirror: bool = settings.mirror()
    follows: Carrier = setting(Carrier.NEAREST, Setting("Follows", "The piece of the body that moves it"))
    thickness: float = settings.thickness()
    cut: bool = setting(False, Setting("Cut Holes", "Leave it open wherever a seat's player passes through it in Idle"))
    half: Half = settings.half()

    def settings_in_use(self, ends: int) -> list[str]:
        own = {BlockForm.BARS: ["spacing"], BlockForm.RIM: ["thickness"]}.get(self.form, [])
        return ["centre", "size", "rotation", *own, "mirror", "follows", *["cut", "half"] * self.has_holes]

    @property
    def can_be_cut(self) -> bool:
        return self.form in _PLAIN

    @property
    def has_holes(self) -> bool:
        return self.cut and self.can_be_cut

    def halves(self) -> list[Part]:
        is_whole = self.has_holes and self.half is Half.WHOLE
        return [replace(self, half=half) for half in (Half.FIXED, Half.OPENING)] if is_whole else []

    def meets(self, players: Sequence[Figure]) -> bool:
        """Whether a player passes through it, or through its mirror image."""
        axes = self._panel_axes()
        return any(len(holes_for(players, own @ axes, self.size @ axes[:3, :3])) for own in self._places())

    def origin(self) -> Array:
        return placing(self.centre, self.rotation)

    def transformed(self, change: Array) -> Self:
        """The settings after a move, turn or scale, snapped to half pixels and whole degrees."""
        matrix = self.origin() @ change
        scale = np.linalg.norm(matrix[:3, :3], axis=0)
        turn = matrix[:3, :3] / np.maximum(scale, 1e-9)
        turn[:, 0] *= np.sign(np.linalg.det(turn))

        def snapped(new: Array, old: Vector, step: float, least: float = -np.inf) -> Vector:
            return _vector(np.where(np.abs(new - old) < 1e-3, old, np.maximum(np.round(new / step) * step, least)))

        centre, size = snapped(matrix[:3, 3], self.centre, _SNAP), snapped(scale * self.size, self.size, _SNAP, _SNAP)
        return replace(self, centre=centre, size=size, rotation=snapped(angles_of(turn), self.rotation, 1))

    def is_fitted(self) -> bool:
        return False

    def on_arrival(self, support: Support, hosts: Sequence[Host]) -> Self:
        """A new block starts on the floor, or in front of the chest."""
        return replace(self, centre=(0, 0, self.size[2] / 2) if support.frame else (0, 2.5 + self.size[1] / 2, 18))

    def placed(self, support: Support, hosts: Sequence[Host], others: Iterable[Part]) -> Self:
        """Convert the given centre, which is on the posed figure, to the resting figure."""
        if not np.isfinite([self.centre, self.size]).all():
            raise TiedUpError("A block's centre and size must be numbers.")
        if support.frame:
            return self
        bone = self._nearest(support.wearer)
        matrix = invert(support.wearer.move(bone)) @ self.origin()
        at_rest = replace(self, centre=_vector(matrix[:3, 3]), rotation=_vector(angles_of(matrix[:3, :3])))
        return at_rest if at_rest._nearest(RESTING, check=False) == bone else replace(at_rest, follows=Carrier[bone])

    def build(self, support: Support, hosts: Sequence[Host]) -> Built:
        if min(self.size) < _LEAST:
            raise TiedUpError(f"A block of {' × '.join(f'{side:g}' for side in self.size)} px has no size.")
        if support.frame:
            bone = support.frame[0]
        else:
            bone = self._nearest(RESTING) if self.follows is Carrier.NEAREST else self.follows.name
        shapes = [[self._panel(own, support.seats)] if self.has_holes else self._solids() for own in self._places()]
        solids = on(bone, (solid.moved(self.origin()) for solid in shapes[0]))
        points = np.concatenate([solid.points for solid in shapes[0]])
        extent = box(np.ptp(points, axis=0), (points.min(0) + points.max(0)) / 2) if self.has_holes else box(self.size)
        anchors = anchors_on(on(bone, [extent.moved(self.origin())])[0], RESTING, ALL_SIDES, self.origin())
        for shape in shapes[1:]:
            other = bone if support.frame else opposite(bone)
            solids += on(other, (solid.moved(self.origin()).mirrored() for solid in shape))
            anchors += [replace(anchor.mirrored(), weights={other: 1}) for anchor in anchors]
        return Built(solids, anchors, is_posed=self.has_holes)

    def _places(self) -> list[Array]:
        """Its origin, and that of its mirror image if it has one that is elsewhere."""
        has_image = self.mirror and (self.centre[0] or any(self.rotation[1:]))
        return [self.origin(), MIRROR @ self.origin()] if has_image else [self.origin()]

    def _panel_axes(self) -> Array:
        """(4, 4) from a panel's axes to its own: z is its thickness, and y runs up it or, if it lies flat, across."""
        thinnest, shorter, longer = np.argsort(self.size, kind="stable").tolist()
        rises = np.abs(self.origin()[2, :3])
        order = [shorter, longer] if rises[longer] > rises[shorter] + 0.01 else [longer, shorter]
        return np.eye(4)[:, [*order, thinnest, 3]]

    def _panel(self, place: Array, players: Sequence[Figure]) -> Solid:
        """About the origin, with the holes that it needs at a place. Its halves meet in a line through all of them."""
        axes = self._panel_axes()
        size = self.size @ axes[:3, :3]
        holes, low, high = holes_for(players, place @ axes, size), -size / 2, size / 2
        if self.half is not Half.WHOLE:
            line = (holes[:, 0, 1].max() + holes[:, 1, 1].min()) / 2 if len(holes) else 0
            line = np.clip(round(line - low[1]) + low[1], low[1] + _SNAP, high[1] - _SNAP)
            holes[:, 0, 1], holes[:, 1, 1] = np.minimum(holes[:, 0, 1], line), np.maximum(holes[:, 1, 1], line)
            is_upper = (self.half is Half.OPENING) == ((self.origin() @ axes)[2, 1] > -0.01)
            (low if is_upper else high)[1] = line
        if not (solid := panel(low, high, holes)):
            raise TiedUpError("The holes would leave nothing of it. Make it larger than the player who passes through.")
        return solid.moved(axes)

    def _nearest(self, figure: Figure, check: bool = True) -> str:
        points = apply(self.origin(), BOX_CORNERS * self.size) * PIXEL
        body = auto_weights.PlayerWeights(_PLAYER, (), figure.skinning)
        if check:
            body.require_near(points, "The block")
        return body.bones[int(body.rigid(points, np.zeros(len(points), int))[0].argmax())]

    def _solids(self) -> list[Solid]:
        """The block's solids, centred on the origin."""
        size = np.array(self.size, float)
        thinnest, middle, longest = np.argsort(size, kind="stable").tolist()
        if self.form is BlockForm.CUSHION:
            axes = np.roll(np.eye(4)[:, :3], 2 - thinnest, 1)
            width, depth, height = size @ axes[:3]
            bevel = min(_BEVEL, height / 3)
            rim = (width - 2 * bevel, depth - 2 * bevel)
            levels = [(*rim, -height / 2), (width, depth, bevel - height / 2)]
            cushion = tapered([*levels, *((*own[:2], -own[2]) for own in levels[::-1])])
            return [cushion.moved(np.column_stack([axes, (0, 0, 0, 1)]))]
        if self.form is BlockForm.BOLSTER:
            axes = self._panel_axes()
            return [_bolster(*size @ axes[:3, :3]).moved(axes)]
        if self.form is BlockForm.RIM:
            axes = self._panel_axes()
            width, depth, height = size @ axes[:3, :3]
            wall = min(self.thickness, min(width, depth) / 2 - _LEAST / 4)
            return [hoop(rectangle(width, depth), height, wall).moved(axes)]
        if self.form is not BlockForm.BARS:
            return [box(size)]
        across = middle if thinnest == 2 or longest == 2 else longest  # they stand upright, unless the block lies flat
        room = size[across] - size[thinnest]
        size[across] = size[thinnest]
        count = max(min(round(room / self.spacing), int(room / size[thinnest] / 1.25)), 0)
        places = np.linspace(-room / 2, room / 2, count + 1) if count else np.zeros(1)
        return [box(size).moved(compose(np.eye(3)[across] * place)) for place in places]


def _bolster(width: float, depth: float, height: float) -> Solid:
    """A level, padded ring of eight sides, whose wall is nearly as thick as it is high."""
    corner = min(width, depth) / 4
    wall = min(0.75 * height, corner)
    bevel = wall / 4

    def loop(inset: float, level: float) -> Array:
        cut = corner - inset * (2 - np.sqrt(2))
        return rectangle(width - 2 * inset, depth - 2 * inset, level - height / 2, cut)

    outside = [(bevel, 0), (0, bevel), (0, height - bevel), (bevel, height)]
    inside = [(wall - bevel, height), (wall, height - bevel), (wall, 0)]
    return loft([loop(*own) for own in (*outside, *inside)], is_ring=True)


def _vector(values: Array) -> Vector:
    x, y, z = (values.round(4) + 0.0).tolist()
    return x, y, z
