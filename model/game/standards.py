"""The two player skeletons that the mod knows, and what each bone is to it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from ..names import opposite, plain
from ..skeleton import Bone, Skeleton, parents_first
from ..transforms import PIXEL, Array, unit
from .assumptions import BIPED_JOINT_OF, BIPED_REST, CLASSIC_REST

PLAYER_ARMATURE = "PlayerArmature"
FURNITURE_ARMATURE = "Furniture_Armature"
SEAT_PREFIX = "Player_"
MESH_NAME = "Item"
"""The one mesh of a GLB that the mod draws."""
PLAYER_SIZE = 15 / 16
"""The game draws a player this much smaller than its model."""

LIMBS = ("rightArm", "leftArm", "rightLeg", "leftLeg", "body", "head")
"""What the mod hands out to items: the names that `animation_bones` takes."""


@dataclass(frozen=True, eq=False)
class Standard:
    name: str
    skeleton: Skeleton
    limb_of: Mapping[str, str]
    """For each bone, one of LIMBS."""
    counterpart: Mapping[str, str]
    """For each classic bone, this skeleton's bone for the same piece of the body."""

    @property
    def root(self) -> str:
        return self.skeleton.names[0]

    def limbs(self, bones: Iterable[str]) -> list[str]:
        """The limbs that these bones belong to, in the order of LIMBS."""
        found = {self.limb_of.get(bone) for bone in bones}
        return [limb for limb in LIMBS if limb in found]

    def bones(self, limbs: Iterable[str]) -> list[str]:
        wanted = set(limbs)
        return [bone for bone in self.skeleton.names if self.limb_of[bone] in wanted]


def _matrix(head: Array, along: Array, across: Array) -> Array:
    x, y = unit(across), unit(along)
    matrix = np.eye(4)
    matrix[:3] = np.column_stack([x, y, np.cross(x, y), head])
    return matrix + 0.0


def _mirrored(bone: Bone) -> Bone:
    flip = np.diag([-1.0, 1, 1, 1])
    parent = bone.parent and opposite(bone.parent)
    return Bone(opposite(bone.name), parent, flip @ bone.rest @ flip + 0.0, bone.length)


def _both_sides(bones: list[Bone]) -> dict[str, Bone]:
    return {sided.name: sided for bone in bones for sided in (_mirrored(bone), bone)}


def _classic() -> Standard:
    bones = []
    for name, parent, (x, z), (_, tail_z) in CLASSIC_REST:
        rest = _matrix(np.array([x, 0, z]) * PIXEL, np.array([0, 0, tail_z - z]), np.array([1, 0, 0]))
        bones.append(Bone(name, parent, rest, abs(tail_z - z) * PIXEL))
    by_name = _both_sides(bones)
    limb_of = {name: name.replace("Upper", "").replace("Lower", "").replace("torso", "body") for name in by_name}
    skeleton = Skeleton(tuple(by_name[name] for name in BIPED_JOINT_OF))
    return Standard("classic", skeleton, limb_of, {name: name for name in skeleton.names})


def _biped_limb(joint: str) -> str:
    name, _, side = joint.partition("_")
    if not side:
        return "head" if name == "Head" else "body"
    return {"L": "left", "R": "right"}[side] + ("Leg" if name in ("Thigh", "Leg", "Knee") else "Arm")


def _biped() -> Standard:
    bones = [
        Bone(name, parent, _matrix(np.array(head), np.array(along), np.array(across)), length)
        for name, parent, head, along, across, length in BIPED_REST
    ]
    skeleton = parents_first(_both_sides(bones).values())
    return Standard("biped", skeleton, {name: _biped_limb(name) for name in skeleton.names}, BIPED_JOINT_OF)


CLASSIC = _classic()
BIPED = _biped()
STANDARDS = {standard.name: standard for standard in (CLASSIC, BIPED)}


def _shared_bones(standard: Standard, names: Iterable[str]) -> int:
    return len({plain(name) for name in names} & {plain(name) for name in standard.skeleton.names})


def standard_of(names: Iterable[str]) -> Standard:
    """The skeleton that these bones are most likely meant to be."""
    names = list(names)
    return max(
        STANDARDS.values(),
        key=lambda known: (_shared_bones(known, names), sum(name in known.skeleton for name in names)),
    )


def is_player(names: Iterable[str]) -> bool:
    """Whether these bones are recognisably one of the player's skeletons, misspelt or incomplete as it may be.

    Any humanoid has a few of the biped's words, so those must be most of the biped's bones or most of its own."""
    names = list(names)
    standard = standard_of(names)
    most = max(len(CLASSIC.skeleton), min(len(standard.skeleton), len(names))) / 2
    return _shared_bones(standard, names) > most


def is_exactly_player(names: Iterable[str]) -> bool:
    """Whether they have the player's own names for every piece of the body."""
    present = set(names)
    return any(present.issuperset(standard.counterpart.values()) for standard in STANDARDS.values())
