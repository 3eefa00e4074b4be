"""Outlines that go round a limb, or round both arms or both legs as they are posed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..model.boxes import box_distance
from ..model.errors import TiedUpError
from ..model.game.standards import CLASSIC
from ..model.names import opposite
from ..model.transforms import Array, apply, invert, unit
from .figure import clothed_box, on_axis
from .shapes import Weights
from .support import Support

_FARTHEST = 9.5
"""Pixels between the middles of two limbs that one part can still go round."""
_ACROSS_THE_TRUNK = 15
"""Like `_FARTHEST`, for two arms that have the trunk between them."""

_IS_TRUNK = np.array([CLASSIC.limb_of[bone] == "body" for bone in CLASSIC.skeleton.names])
_SHARP = 0.3
"""A corner that would lose less than this is left square."""
_ANGLES = np.radians(np.arange(0, 360, 45))
_FACING, _BETWEEN = (np.column_stack([np.cos(turn), np.sin(turn)]).round(9) for turn in (_ANGLES, _ANGLES + np.pi / 8))
_MEETING = np.linalg.inv(np.stack([_FACING, np.roll(_FACING, -1, 0)], 1))
"""For each corner of an octagon, the matrix that gives its position from the reach of its two sides."""


@dataclass(frozen=True, eq=False)
class Outline:
    """The tightest octagon round some points, with sides along the axes and between them."""

    reach: Array
    """(8,): how far out each side is, anticlockwise from +x."""
    weights: Array
    """(8, classic bones): those of the point that is nearest to the corner after each side."""

    @classmethod
    def around(cls, points: Array, weights: Array) -> "Outline":
        """The outline round some points.

        If it encloses both limbs and the trunk, it follows only the limbs, so that it does not tear."""
        on_limbs = weights[:, ~_IS_TRUNK].sum(1) > 0.5
        scores = (points[:, :2] @ _BETWEEN.T).round(3) + 1000 * on_limbs[:, None]
        own = weights[scores.argmax(0)].round(2)
        return cls(reach_of(points).max(0), own / own.sum(1, keepdims=True))

    @property
    def is_square(self) -> bool:
        return bool(((self.reach[::2] + np.roll(self.reach[::2], -1)) / np.sqrt(2) - self.reach[1::2] < _SHARP).all())

    def grown(self, margin: float | Array) -> "Outline":
        """With each side further out. The corners of a square one stay square."""
        return replace(self, reach=self.reach + margin * np.tile([1, np.sqrt(2) if self.is_square else 1], 4))

    def following(self, bones: Sequence[str]) -> "Outline":
        """With weights on these bones alone, where it has any. A sack's cloth also follows limbs that are far off."""
        near = np.where(np.isin(CLASSIC.skeleton.names, bones), self.weights, 0.0)
        total = near.sum(1, keepdims=True)
        return replace(self, weights=np.where(total > 0, near / total.clip(1e-9), self.weights))

    def shrunk(self, share: float) -> "Outline":
        """The outline scaled down about its middle."""
        middle = _FACING @ (self.reach[[0, 2]] - self.reach[[4, 6]]) / 2
        return replace(self, reach=middle + share * (self.reach - middle))

    def loop(self, height: float, is_square: bool) -> tuple[Array, Array]:
        """Its eight corners, or four if it is to be square: their places (n, 3), anticlockwise, and their weights."""
        if is_square:
            right, front, left, back = self.reach[::2]
            flat, weights = (
                np.array([(right, front), (-left, front), (-left, -back), (right, -back)]),
                self.weights[::2],
            )
        else:
            flat = np.einsum("cij,cj->ci", _MEETING, np.stack([self.reach, np.roll(self.reach, -1)], 1))
            weights = self.weights
        return np.column_stack([flat, np.full(len(flat), height)]), weights


def reach_of(points: Array) -> Array:
    """(points, 8): how far out each point is toward each side of an outline."""
    return points[:, :2] @ _FACING.T


def by_bone(weights: Sequence[Array]) -> Weights:
    """A solid's weights, from those of each of its loops."""
    columns = zip(CLASSIC.skeleton.names, np.concatenate(weights).T, strict=True)
    return {bone: column for bone, column in columns if column.any()}


class Pair:
    """Two limbs at one height of the resting figure, in a frame with x toward the right one and z up along both."""

    def __init__(self, support: Support, right_bone: str, height: float) -> None:
        self.support, self.limbs, figure = support, [right_bone, opposite(right_bone)], support.wearer
        self.right, self.left = (apply(figure.move(bone), on_axis(bone, height)) for bone in self.limbs)
        first, second = (figure.move(bone)[:3, 2] for bone in self.limbs)
        up = unit(first + second if first @ second > -0.3 else first - second)  # crossed arms run opposite ways
        across = self.right - self.left - up * (up @ (self.right - self.left))
        across = unit(across if np.linalg.norm(across) > 0.1 else np.cross(figure.move(right_bone)[:3, 1], up))
        self.frame = np.eye(4)
        self.frame[:3] = np.column_stack([across, np.cross(up, across), up, (self.right + self.left) / 2])

    @property
    def has_trunk_between(self) -> bool:
        middle = apply(invert(self.support.wearer.move("torso")), self.frame[:3, 3])
        is_between = box_distance(middle, *clothed_box("torso")) < 0.5
        return self.limbs[0].endswith("UpperArm") or (self.limbs[0].endswith("Arm") and bool(is_between))

    @property
    def bones(self) -> list[str]:
        """The bones that one solid round both limbs must enclose."""
        return [*self.limbs, "torso"] if self.has_trunk_between else self.limbs

    @property
    def distance(self) -> float:
        return float(np.linalg.norm(self.right - self.left))

    def require_close(self, label: str) -> None:
        if (distance := self.distance) > (_ACROSS_THE_TRUNK if self.has_trunk_between else _FARTHEST):
            raise TiedUpError(
                f"In Idle the {label.lower()} are {distance:.0f} px apart, too far for one part round both. "
                "Pose them together first, or add a pair and join it with a link."
            )
