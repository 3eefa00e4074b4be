"""The figure that parts are fitted to, in pixels."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from ...model.game.standards import CLASSIC
from ...model.transforms import IDENTITY, PIXEL, Array, compose, invert
from ...rigging.body import BOXES, limb_boxes
from ..motion.limbs import lowest
from ..reference import OUTER_LAYER
from ..solids import Solid, paired

_LEAST_SIZE = 0.45
_APART = 0.02
"""Pixels. Two legs touch, so what is round one overlaps what is round the other, and level faces would flicker."""


def bone_at(limb: str, height: float) -> str:
    """The bone that moves a limb at a height of the resting figure."""
    upper, lower = limb_boxes(limb)[0], limb_boxes(limb)[-1]
    return upper if height * PIXEL >= BOXES[upper][0, 2] else lower


def clothed_box(bone: str) -> tuple[Array, Array]:
    """The middle and the size of a bone's box at rest, with the skin's outer layer."""
    low, high = BOXES[bone] / PIXEL
    return (low + high) / 2, high - low + 2 * OUTER_LAYER[CLASSIC.limb_of[bone]][1]


def keeps_shapes(turns: Array) -> Array:
    """Whether blends of bones (..., 3, 3) are sound. One that flattens shapes makes any movement a large one."""
    return np.linalg.svd(turns, compute_uv=False)[..., -1].round(4) >= _LEAST_SIZE


def on_both_limbs(solids: list[Solid]) -> list[Solid]:
    """Those of a right limb with their mirror images."""
    both = paired(solids)
    nudge = compose((0, _APART, _APART)) if any("Leg" in bone for bone in solids[0].weights) else IDENTITY
    return [*solids, *(solid.moved(nudge) for solid in both[len(solids) :])]


class PosedBody:
    def __init__(self, pose: Mapping[str, Array]) -> None:
        self.pose = pose
        self.skinning = CLASSIC.skeleton.skinning(pose)

    def move(self, bone: str) -> Array:
        """(4, 4): carries a point of the resting figure to its place."""
        move = self.skinning[bone].copy()
        move[:3, 3] /= PIXEL
        return move

    def turn(self, weights: Mapping[str, float]) -> Array:
        """(3, 3): what a blend of bones does to shapes. Bones that are turned far apart flatten them."""
        return np.sum([weight * self.skinning[bone][:3, :3] for bone, weight in weights.items()], 0)

    def gaps(self, points: Array) -> Array:
        """How far points (..., 3) are from the skin's outer layer and the floor; negative inside either."""
        back, halves, floor = self._obstacles
        flat = points.reshape(-1, 3).T
        beyond = np.abs(back[:, :3, :3] @ flat + back[:, :3, 3:]) - halves
        to_boxes = np.sqrt((np.maximum(beyond, 0) ** 2).sum(1)) + np.minimum(beyond.max(1), 0)
        return np.minimum(to_boxes.min(0), flat[2] - floor).reshape(points.shape[:-1])

    @cached_property
    def _obstacles(self) -> tuple[Array, Array, float]:
        """For each box, the matrix into its own space and half its size; and the floor's height."""
        middles, sizes = np.array([clothed_box(bone) for bone in BOXES]).swapaxes(0, 1)
        back = invert(np.array([self.move(bone) for bone in BOXES]))
        back[:, :3, 3] -= middles
        return back, sizes[..., None] / 2, min(lowest(self.pose), 0)


RESTING = PosedBody({})
