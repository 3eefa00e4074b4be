"""Outlines that go round both arms or both legs, as they are posed."""

from dataclasses import dataclass

import numpy as np

from ...model.errors import TiedUpError
from ...model.names import opposite
from ...model.transforms import Array, apply, invert, unit
from .body import PosedBody, clothed_box
from .catalogue import Place

_FARTHEST = 9.5
"""Pixels between the middles of two limbs that one part can still go round."""
_ACROSS_THE_CHEST = 14
"""The same for the upper arms, which have the trunk between them."""
_CORNERS = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
_ANGLES = np.radians(np.arange(0, 360, 45))
_FACING, _BETWEEN = (np.column_stack([np.cos(turn), np.sin(turn)]).round(9) for turn in (_ANGLES, _ANGLES + np.pi / 8))
_MEETING = np.linalg.inv(np.stack([_FACING, np.roll(_FACING, -1, 0)], 1))
"""For each corner of an octagon: from how far out its two sides are, to where it is."""


@dataclass(frozen=True, eq=False)
class Outline:
    """The tightest octagon round some points."""

    reach: Array
    """(8,): how far out each side is."""
    bones: list[str]
    """The one that each corner follows."""

    @classmethod
    def around(cls, points: Array, bones: list[str]) -> "Outline":
        farthest = (points[:, :2] @ _BETWEEN.T).round(4).argmax(0)
        return cls((points[:, :2] @ _FACING.T).max(0), [bones[index] for index in farthest])

    def loop(self, margin: float, height: float) -> Array:
        """(8, 3), anticlockwise from above."""
        sides = np.stack([self.reach, np.roll(self.reach, -1)], 1) + margin
        return np.column_stack([np.einsum("cij,cj->ci", _MEETING, sides), np.full(len(sides), height)])


class Pair:
    """Two limbs, in a space whose origin lies between them, with x toward the right one and z up along both."""

    def __init__(self, body: PosedBody, right_bone: str, height: float) -> None:
        self.body, self.bones = body, (right_bone, opposite(right_bone))
        right, left = (apply(body.move(bone), (*clothed_box(bone)[0][:2], height)) for bone in self.bones)
        first, second = (body.move(bone)[:3, 2] for bone in self.bones)
        up = unit(first + second if first @ second > -0.3 else first - second)  # crossed arms run opposite ways
        across = right - left - up * (up @ (right - left))
        across = unit(across if np.linalg.norm(across) > 0.1 else np.cross(body.move(right_bone)[:3, 1], up))
        self.distance = float(np.linalg.norm(right - left))
        self.matrix = np.eye(4)
        self.matrix[:3] = np.column_stack([across, np.cross(up, across), up, (right + left) / 2])

    def require_close(self, place: Place) -> None:
        if self.distance > (_ACROSS_THE_CHEST if self.is_round_the_trunk else _FARTHEST):
            raise TiedUpError(
                f"In Idle the {place.label.lower()} are {self.distance:.0f} px apart, too far for one part round both. "
                "Pose them together first, or add a pair and join it with a link."
            )

    @property
    def is_round_the_trunk(self) -> bool:
        return self.bones[0].endswith("UpperArm")

    def corners(self, bone: str, height: float) -> Array:
        """(4, 3): those of a limb at a height of the resting figure."""
        middle, size = clothed_box(bone)
        points = np.column_stack([middle[:2] + _CORNERS * size[:2], np.full(len(_CORNERS), height)])
        return apply(invert(self.matrix) @ self.body.move(bone), points)

    def cut(self, height: float, low: float, high: float) -> Outline:
        """Round all of the limbs that lies between two levels of this space, near a height of the resting figure."""
        points, bones = [], []
        for bone in (*self.bones, *["torso"] * self.is_round_the_trunk):
            start = self.corners(bone, height)
            along = self.corners(bone, height + 1) - start
            for level in (low, high):
                steps = (level - start[:, 2]) / np.where(np.abs(along[:, 2]) > 0.1, along[:, 2], 0.1)
                points.append(start + along * steps.clip(-4, 4)[:, None])
                # Even what lies on the chest follows the arms, so that it stays whole as they move.
                bones += [bone if bone in self.bones else self.bones[int(x < 0)] for x in start[:, 0].tolist()]
        return Outline.around(np.concatenate(points), bones)

    def end(self, height: float) -> tuple[Outline, Array]:
        """Round the limbs' corners at a height of the resting figure, and the levels (8,) of those corners."""
        points = np.concatenate([self.corners(bone, height) for bone in self.bones])
        return Outline.around(points, [bone for bone in self.bones for _ in _CORNERS]), points[:, 2]


def weights_of(bones: list[str]) -> dict[str, Array]:
    """For a solid whose vertices each follow one bone."""
    return {bone: np.array([own == bone for own in bones], float) for bone in dict.fromkeys(bones)}
