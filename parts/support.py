"""What a part is fitted to: the figure or the furniture, with all that lies beneath the part."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property

import numpy as np

from ..model.boxes import BOX_QUADS, box_corners, box_distance
from ..model.game.standards import CLASSIC
from ..model.mesh import Mesh
from ..model.transforms import Array, apply, invert, unit
from ..rigging.body import BOXES
from .figure import RESTING, Figure, clothed_box
from .triangles import Triangles

REACH = 4
"""How far from the skin something may stand and still be worn like clothing, unless it goes all round."""
_COVERS = 0.7
"""The share of a limb's side that a modelled piece or a block must cover. Less is a detail, such as a buckle."""
_MOST_OBSTACLES = 64
_BOX_TRIANGLES = BOX_QUADS[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


class Layer(IntEnum):
    """A part lies on those of a lower layer, whichever came first, and on earlier ones of its own."""

    SHELL = 0
    """Also blocks and modelled meshes."""
    STRAP = 1
    FITTING = 2
    """Hardware and links. Nothing lies on these."""


@dataclass(frozen=True, eq=False)
class Underlay:
    """A mesh that lies beneath a part. It is read only if the part comes near it."""

    layer: Layer
    bones: Sequence[str]
    bounds: Array
    """(2, 3) at rest."""
    read: Callable[[], Mesh]
    _bounds: dict[Figure, Array] = field(default_factory=dict, init=False)
    _triangles: dict[Figure, Triangles] = field(default_factory=dict, init=False)

    def bounds_on(self, figure: Figure) -> Array:
        if figure not in self._bounds:
            self._bounds[figure] = posed_bounds(self.bounds, self.bones, figure)
        return self._bounds[figure]

    def meets(self, low: Array, high: Array, figure: Figure) -> bool:
        own_low, own_high = self.bounds_on(figure)
        return bool((own_low <= high).all() and (own_high >= low).all())

    def triangles_on(self, figure: Figure, bones: Sequence[str]) -> Triangles:
        """The mesh's triangles on a figure. They are cached for all the parts that lie on this mesh."""
        if figure not in self._triangles or self._triangles[figure].bones != bones:
            self._triangles[figure] = Triangles.of(self.read(), figure, bones)
        return self._triangles[figure]


def posed_bounds(bounds: Array, bones: Sequence[str], figure: Figure) -> Array:
    """(2, 3): a box that holds whatever lies within `bounds` at rest and follows these bones."""
    if not (figure.pose and bones):
        return bounds
    corners = np.concatenate([apply(figure.move(bone), box_corners(*bounds)) for bone in bones])
    return np.array([corners.min(0), corners.max(0)])


@dataclass(frozen=True, eq=False)
class Support:
    wearer: Figure = RESTING
    """An item's figure in Idle. Furniture is built as it stands at rest, so for it this one rests too."""
    beneath: Sequence[Underlay] = ()
    frame: Sequence[str] = ()
    """The bones of a piece of furniture, its root first. Empty for an item."""
    seats: Sequence[Figure] = ()
    """The players on that furniture, in Idle."""

    @property
    def bones(self) -> Sequence[str]:
        return self.frame or CLASSIC.skeleton.names

    @property
    def figures(self) -> Sequence[Figure]:
        return self.seats if self.frame else [self.wearer]

    @cached_property
    def resting(self) -> "Support":
        """This support with the figure at rest. A part on one limb is built on it, and then suits every pose."""
        return replace(self, wearer=RESTING) if self.wearer.pose else self

    def near(self, points: Array, margin: float) -> Iterator[tuple[Layer, Triangles]]:
        """The meshes beneath that may come within a margin of some points (n, 3)."""
        low, high = points.min(0) - margin, points.max(0) + margin
        for underlay in self.beneath:
            if underlay.meets(low, high, self.wearer):
                yield underlay.layer, underlay.triangles_on(self.wearer, self.bones)

    def body(self, bones: Sequence[str]) -> Triangles:
        """The wearer's boxes, with the skin's outer layer."""
        corners = np.concatenate([self.wearer.corners(bone)[_BOX_TRIANGLES] for bone in bones])
        numbers = np.repeat([self.bones.index(bone) for bone in bones], len(_BOX_TRIANGLES))
        return Triangles(corners, np.eye(len(self.bones))[numbers, None].repeat(3, 1), numbers, self.bones)

    def slice(self, frame: Array, low: float, high: float, bones: Sequence[str]) -> tuple[Array, Array]:
        """The corners of some of the wearer's boxes and of their clothing, between two levels of a frame.

        Gives their places in that frame (n, 3), and their weights (n, bones)."""
        back = invert(frame)
        body, weights, _ = self.body(bones).sliced(back, low, high)
        found = [(body, weights)]
        for layer, triangles in self.near(apply(frame, body), REACH) if len(body) else ():
            points, weights, pieces = triangles.following(bones).sliced(back, low, high)
            worn = _is_clothing(points[:, :2], pieces, body[:, :2]) | (layer is Layer.STRAP)
            found.append((points[worn], weights[worn]))
        return np.concatenate([points for points, _ in found]), np.concatenate([weights for _, weights in found])

    def heights(self, points: Array, outward: Array, bones: Collection[str], most: float = REACH) -> Array:
        """(points,): how far above each point the uppermost mesh on these bones is. 0 where there is none."""
        starts, heights = points + most * outward, np.zeros(len(points))
        ends = np.concatenate([points, starts])
        for _, triangles in self.near(ends, 0):
            nearby = triangles.within(ends.min(0), ends.max(0)).following(bones)
            heights = np.maximum(heights, most - nearby.distances(starts, -outward).min(1, initial=np.inf))
        return heights.round(4)

    def binds(self, first: Array, second: Array) -> bool:
        """Whether one shell holds two points of the posed figure, with no wall between them."""
        length, toward = np.linalg.norm(second - first), unit(second - first)
        for layer, triangles in self.near(np.array([first, second]), 0):
            ahead, behind = (triangles.distances(first[None], way)[0] for way in (toward, -toward))
            nearest = np.full(triangles.pieces.max(initial=0) + 1, np.inf)
            np.minimum.at(nearest, triangles.pieces, ahead)
            is_round_both = (length < nearest) & np.isfinite(nearest)
            if layer is Layer.SHELL and is_round_both[triangles.pieces[np.isfinite(behind)]].any():
                return True
        return False

    def obstacles(self, ends: Array, margin: float) -> "Obstacles":
        """What a chain between some ends (n, 3) must hang clear of: the figures, the shells near it, and the floor."""
        boxes = [(figure.move(bone), clothed_box(bone)) for figure in self.figures for bone in BOXES]
        for layer, triangles in self.near(ends, margin):
            for piece in np.unique(triangles.pieces)[:_MOST_OBSTACLES] if layer is Layer.SHELL else ():
                own = triangles[triangles.pieces == piece]
                move = self.wearer.move(self.bones[own.weights.sum((0, 1)).round(3).argmax()])
                local = apply(invert(move), np.concatenate([ends, own.corners.reshape(-1, 3)]))
                bounds = np.array([local[len(ends) :].min(0), local[len(ends) :].max(0)])
                if (box_distance(local[: len(ends)], *bounds) > 0).all():  # the box of a slanting beam may hold an end
                    boxes.append((move, bounds))
        lowest = 0 if self.frame else self.wearer.lowest
        moves, bounds = (
            np.reshape([box[0] for box in boxes], (-1, 4, 4)),
            np.reshape([box[1] for box in boxes], (-1, 2, 3)),
        )
        return Obstacles(invert(moves), bounds, min(lowest, 0))


@dataclass(frozen=True, eq=False)
class Obstacles:
    into_boxes: Array
    """(boxes, 4, 4): into each one's own space."""
    bounds: Array
    """(boxes, 2, 3) in that space."""
    floor: float

    def gaps(self, points: Array) -> Array:
        """How far points (..., 3) are from the boxes and the floor; negative inside either."""
        flat = points.reshape(-1, 3)
        local = (self.into_boxes[:, :3, :3] @ flat.T + self.into_boxes[:, :3, 3:]).swapaxes(1, 2)
        to_boxes = box_distance(local, self.bounds[:, :1], self.bounds[:, 1:]).min(0, initial=np.inf)
        return np.minimum(to_boxes, flat[:, 2] - self.floor).reshape(points.shape[:-1])


def _is_clothing(points: Array, pieces: Array, body: Array) -> Array:
    """(points,): True for those of the pieces that go round a slice of the body, or lie along one of its sides."""
    low, high = np.full((pieces.max(initial=0) + 1, 2), np.inf), np.full((pieces.max(initial=0) + 1, 2), -np.inf)
    np.minimum.at(low, pieces, points)
    np.maximum.at(high, pieces, points)
    body_low, body_high = body.min(0), body.max(0)
    covers = np.minimum(high, body_high) - np.maximum(low, body_low) >= _COVERS * (body_high - body_low)
    is_close = ((low > body_low - REACH) & (high < body_high + REACH)).all(1)
    return (covers.all(1) | (covers.any(1) & is_close))[pieces]
