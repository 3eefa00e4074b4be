"""The posed player that parts are fitted to."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property

import numpy as np

from ..model.boxes import box_corners, box_distance
from ..model.game.standards import CLASSIC, PLAYER_SIZE
from ..model.transforms import IDENTITY, PIXEL, Array, apply, invert
from ..rigging.body import BOXES, OUTER_LAYER, limb_boxes

_LEAST_SIZE = 0.45
_BOUNDS = np.array(list(BOXES.values())) / PIXEL


def bone_at(limb: str, height: float) -> str:
    """The bone that moves a limb at a height of the resting figure."""
    upper, lower = limb_boxes(limb)[0], limb_boxes(limb)[-1]
    return upper if height * PIXEL >= BOXES[upper][0, 2] else lower


@cache
def clothed_box(bone: str) -> Array:
    """(2, 3): the lowest and the highest corner of a bone's box at rest, with the skin's outer layer."""
    return BOXES[bone] / PIXEL + np.array([[-1], [1]]) * OUTER_LAYER[CLASSIC.limb_of[bone]]


def on_axis(bone: str, height: float) -> Array:
    """(3,): the middle of a bone's box at a height of the resting figure."""
    return np.append(clothed_box(bone).mean(0)[:2], height)


def keeps_shapes(turns: Array) -> Array:
    """Whether blended bone matrices (..., 3, 3) keep a shape's volume. One that flattens it magnifies any movement."""
    return np.linalg.svd(turns, compute_uv=False)[..., -1].round(4) >= _LEAST_SIZE


@dataclass(frozen=True, eq=False)
class Figure:
    pose: Mapping[str, Array] = field(default_factory=dict)
    """Each posed classic bone's change from rest."""
    placement: Array = field(default_factory=lambda: IDENTITY)
    """Where a seat stands in its furniture, in blocks."""

    @cached_property
    def skinning(self) -> dict[str, Array]:
        return {bone: self.placement @ move for bone, move in CLASSIC.skeleton.skinning(self.pose).items()}

    @cached_property
    def smaller(self) -> "Figure":
        """This figure at the reduced size at which the game may draw a player on furniture."""
        return Figure(self.pose, self.placement @ np.diag([*[PLAYER_SIZE] * 3, 1]))

    def move(self, bone: str) -> Array:
        """(4, 4) in pixels: carries a point of the resting figure to its place. Any other bone stays at rest."""
        move = self.skinning.get(bone, IDENTITY).copy()
        move[:3, 3] /= PIXEL
        return move

    def blend(self, weights: Mapping[str, float]) -> Array:
        """`move` for a point that follows several bones."""
        return np.sum([weight * self.move(bone) for bone, weight in weights.items()], 0)

    @cached_property
    def lowest(self) -> float:
        """The height of its lowest corner."""
        return (
            min(float(apply(self.skinning[bone], box_corners(*box))[:, 2].min()) for bone, box in BOXES.items()) / PIXEL
        )

    @cached_property
    def _into_boxes(self) -> Array:
        return invert(np.array([self.move(bone) for bone in BOXES]))

    def depths(self, points: Array) -> Array:
        """(points,): how many pixels each is inside the figure; negative outside."""
        local = points @ self._into_boxes[:, :3, :3].swapaxes(1, 2) + self._into_boxes[:, None, :3, 3]
        return -box_distance(local, _BOUNDS[:, :1], _BOUNDS[:, 1:]).min(0)

    def corners(self, bone: str) -> Array:
        """(8, 3) of a bone's box, with the skin's outer layer."""
        return apply(self.move(bone), box_corners(*clothed_box(bone)))


RESTING = Figure()
