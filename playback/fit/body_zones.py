"""An item's mesh on the player: which limb each vertex follows, and which faces come near which box of the body.

A face that lies on its own limb is measured at rest, against that limb and what continues it. So a strap may pass
through an arm's side, and a sleeve may fold at the elbow. Any other face is measured in Idle, against the whole body.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, reduce
from typing import NamedTuple

import numpy as np

from ...model.asset import Asset
from ...model.boxes import box_distance
from ...model.game.clip_names import IDLE
from ...model.game.standards import CLASSIC, LIMBS
from ...model.mesh import Mesh
from ...model.rig import Clip, Rig
from ...model.transforms import PIXEL, Array, compose, invert, total
from ...rigging.body import OUTER_LAYER
from ...rigging.rest_pose import rest_pose_of
from ...rigging.sampling import welded_islands
from ..pose import biped, layers
from ..pose.figure import player_boxes
from ..pose.layer_stack import Layer
from .situations import matrices

TOUCHING = 0.02
"""Two surfaces this many pixels apart still flicker, seen from a few blocks away."""

_HUGGING = 2.5
"""Pixels from its limb within which a vertex lies on that limb."""
_WHOLLY = 0.99
_FARTHEST = 60
"""In blocks. A vertex that is further out is clamped to this, which keeps the arithmetic finite."""
_CONTINUED_BY = {
    "body": ("head", "leftLeg", "rightLeg"),
    "head": ("body",),
    "leftLeg": ("body",),
    "rightLeg": ("body",),
}
_Playing = tuple[Rig, Clip | None, tuple[str, ...], frozenset[str] | None, bool]
"""A `Layer` without its holder's name."""


class Side(NamedTuple):
    axis: int
    sign: int


@dataclass(frozen=True, eq=False)
class BodyBox:
    """The box of the player's body that one classic bone moves. Lengths are in pixels."""

    bone: str
    centre: Array
    half: Array
    layer: float
    """How far the skin's outer layer is from the box."""
    joined: tuple[int, ...]
    """The ends at which the body continues into another box: 1 for the top, -1 for the bottom."""

    @property
    def limb(self) -> str:
        return CLASSIC.limb_of[self.bone]

    @cached_property
    def sides(self) -> list[Side]:
        """The sides that can be seen. The inner side of a leg is hidden in the other leg."""
        hidden = [Side(2, end) for end in self.joined]
        hidden += [Side(0, -int(np.sign(self.centre[0])))] if "Leg" in self.bone else []
        return [side for axis in (1, 0, 2) for sign in (1, -1) if (side := Side(axis, sign)) not in hidden]

    def heights(self, points: Array) -> Array:
        """How far points (..., 3) in the box's own space are above the skin; negative under it."""
        below, above = (self.half + np.array([0, 0, end in self.joined]) for end in (-1, 1))
        return box_distance(points, -below, above, sharp=True)


@cache
def body_boxes(slim: bool) -> tuple[BodyBox, ...]:
    boxes = []
    for limb, whole in player_boxes(slim).items():
        half = np.divide(whole.size, (2, 2, 2 * len(whole.bones)))
        for storey, bone in enumerate(reversed(whole.bones)):
            top = limb != "head" and not bone.endswith("UpperArm")
            bottom = limb == "body" or storey > 0
            centre = whole.origin + half * (1, 1, 1 + 2 * storey)
            boxes.append(BodyBox(bone, centre, half, OUTER_LAYER[limb], (1,) * top + (-1,) * bottom))
    return tuple(boxes)


@dataclass(frozen=True, eq=False)
class Zone:
    """One box of the body, and the faces that are measured against it in one pose."""

    box: BodyBox
    positions: Array
    """(vertices, 3) in that pose."""
    to_box: Array
    """(4, 4) from `positions` to the box's own space, in pixels from its centre."""
    triangles: Array
    """The indices of the triangles that may touch the box or its outer layer."""
    in_idle: bool
    """True if the pose is Idle, and False if it is the rest pose."""

    def points(self, vertices: Array | None = None) -> Array:
        """(..., 3) in the box's own space, of the vertices with these numbers or else of all."""
        chosen = self.positions if vertices is None else self.positions.take(vertices, 0)
        return (chosen.reshape(-1, 3) @ self.to_box[:3, :3].T + self.to_box[:3, 3]).reshape(chosen.shape)


@dataclass(frozen=True, eq=False)
class Worn:
    mesh: Mesh
    rig: Rig
    idle: Layer | None
    """What the item plays while its wearer stands. None if that is in a file that is not here."""
    is_classic: bool
    slim: bool

    @cached_property
    def positions(self) -> Array:
        return np.nan_to_num(self.mesh.positions).clip(-_FARTHEST, _FARTHEST)

    @cached_property
    def shares(self) -> Array:
        """(vertices, influences): the weights on the rig's bones, with a sum of 1 or 0."""
        weights = np.nan_to_num(self.mesh.weights_on(self.rig.skeleton.names), posinf=0, neginf=0)
        sums = total(weights)
        return weights / np.where(sums > 0, sums, 1)[:, None]

    @cached_property
    def limbs(self) -> Array:
        """(vertices,) into LIMBS, for a vertex that follows one limb alone, and otherwise -1."""
        standard = self.rig.standard
        folded = self.rig.skeleton.folded_onto(standard.counterpart.values())
        of_bone = [
            LIMBS.index(standard.limb_of[kept]) if (kept := folded.get(bone)) else -1 for bone in self.mesh.bones
        ]
        followed = np.array(of_bone or [-1])[self.mesh.joints]
        limbs = np.full(len(followed), -1)
        for limb in set(of_bone):
            limbs[np.einsum("vi,vi->v", self.shares, followed == limb) >= _WHOLLY] = limb
        return limbs

    @cached_property
    def islands(self) -> Array:
        """(vertices,): the number of the island that each vertex is in."""
        return welded_islands(self.positions, self.mesh.triangles)

    @cached_property
    def in_idle(self) -> tuple[dict[str, Array], dict[str, Array]]:
        """The matrices (4, 4) of the rig's bones, and of the body's boxes, as `matrices` gives them."""
        tracks = self.idle.on(self.rig, self.is_classic).tracks if self.idle else {}
        both = matrices(self.rig, Clip(IDLE, tracks={bone: track[:1] for bone, track in tracks.items()}))
        skinning, figure = ({bone: track[0] for bone, track in moves.items()} for moves in both)
        return skinning, figure

    @cached_property
    def zones(self) -> list[Zone]:
        boxes, standard = body_boxes(self.slim), self.rig.standard
        pieces = rest_pose_of(self.rig.as_player.skeleton, standard).pieces
        to_box = _to_boxes(boxes, {bone: pieces[own] for bone, own in standard.counterpart.items()})
        hugged = np.full(len(self.positions), -1, np.int8)
        for box in boxes:
            if len(own := np.flatnonzero(self.limbs == LIMBS.index(box.limb))):
                points = Zone(box, self.positions, to_box[box], own, False).points(own)
                hugged[own[box.heights(points) <= _HUGGING]] = LIMBS.index(box.limb)
        first, second, third = hugged.take(self.mesh.triangles).T
        lies_on = np.where((first == second) & (first == third), first, -1)
        zones: list[Zone] = []
        for box in boxes:
            hosts = (lies_on == LIMBS.index(limb) for limb in (box.limb, *_CONTINUED_BY.get(box.limb, ())))
            zones += self._zone(box, self.positions, to_box[box], reduce(np.logical_or, hosts), in_idle=False)
        if self.idle and (free := lies_on < 0).any():
            skinning, figure = self.in_idle
            to_box = _to_boxes(boxes, figure)
            posed = np.nan_to_num(self.mesh.skinned(skinning, normals=False).positions).clip(-_FARTHEST, _FARTHEST)
            zones += [zone for box in boxes for zone in self._zone(box, posed, to_box[box], free, in_idle=True)]
        return zones

    def _zone(self, box: BodyBox, positions: Array, to_box: Array, judged: Array, in_idle: bool) -> Iterator[Zone]:
        if judged.any():
            reach = box.half + box.layer + TOUCHING
            near = judged & may_touch(to_box[:3, :3] @ positions.T + to_box[:3, 3:], self.mesh.triangles, -reach, reach)
            if near.any():
                yield Zone(box, positions, to_box, np.flatnonzero(near), in_idle)


def lacks_its_clips(item: Asset) -> bool:
    """Whether the item borrows its clips from an `animation_source` that was not found."""
    source = item.value("animation_source", str)
    return bool(source) and source != item.definition.get("model") and not item.borrowed_clips


def worn_meshes(item: Asset) -> list[Worn]:
    """The wide mesh on the wide player and, if there is one, the slim mesh on the slim player."""
    is_classic = item.generation.standard is CLASSIC
    standing = (layers.resolve if is_classic else biped.resolve)("STAND", [item])
    own = standing.layers[-1] if standing.layers else Layer(item.display_name, item.rig, None)
    idle = None if lacks_its_clips(item) else (own.rig, own.clip, own.limbs, own.joints, own.passes_root_on)
    return [_worn(mesh, item.rig, idle, is_classic, number > 0) for number, mesh in enumerate(item.meshes) if mesh]


@lru_cache(maxsize=2)
def _worn(mesh: Mesh, rig: Rig, idle: _Playing | None, is_classic: bool, slim: bool) -> Worn:
    """Variants that share their meshes share what is measured on them too."""
    return Worn(mesh, rig, idle and Layer("", *idle), is_classic, slim)


def may_touch(columns: Array, triangles: Array, low: Array, high: Array) -> Array:
    """(triangles,) False where a triangle of the points (3, vertices) is wholly beyond one side of a box."""
    beyond = np.concatenate([columns < low[:, None], columns > high[:, None]]).view(np.uint8)
    sides = reduce(np.bitwise_or, (row << bit for bit, row in enumerate(beyond)))
    first, second, third = sides.take(triangles).T
    return (first & second & third) == 0


def _to_boxes(boxes: Sequence[BodyBox], figure: Mapping[str, Array]) -> dict[BodyBox, Array]:
    """`Zone.to_box` for each box, given the matrices that carry the standard figure's to their places."""
    centring = compose([-box.centre for box in boxes], scale=(1 / PIXEL,) * 3)
    return dict(zip(boxes, centring @ invert(np.array([figure[box.bone] for box in boxes])), strict=True))
