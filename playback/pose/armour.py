"""Minecraft's armour as plain boxes, to see what it would hide of an item. Lengths are in pixels."""

from collections.abc import Collection, Iterator
from enum import Enum
from typing import NamedTuple

from ...model.material import Material, Texture


class Armour(Enum):
    HELMET = "Helmet"
    CHESTPLATE = "Chest"
    LEGGINGS = "Leggings"
    BOOTS = "Boots"


class Plate(NamedTuple):
    limb: str
    gap: float
    """How far it stands off the limb."""
    low: int
    high: int
    """The rows of the limb that it covers, counted from the limb's lower end."""
    material: Material


FACE_TOP = 5
"""The row of the head below which a helmet is open in front."""

_OUTER = Material("Armour", Texture.plain((150, 214, 208, 255)))
_INNER = Material("Inner Armour", Texture.plain((96, 160, 164, 255)))
_PLATES = {
    Armour.HELMET: [Plate("head", 1, 2, 8, _OUTER)],
    Armour.CHESTPLATE: [
        Plate("body", 1, 0, 12, _OUTER),
        *(Plate(arm, 1, 7, 12, _OUTER) for arm in ("rightArm", "leftArm")),
    ],
    Armour.LEGGINGS: [
        Plate("body", 0.5, 0, 6, _INNER),
        *(Plate(leg, 0.4, 3, 12, _INNER) for leg in ("rightLeg", "leftLeg")),
    ],
    Armour.BOOTS: [Plate(leg, 0.9, 0, 6, _OUTER) for leg in ("rightLeg", "leftLeg")],
}


def plates_of(worn: Collection[Armour]) -> Iterator[Plate]:
    return (plate for piece in Armour if piece in worn for plate in _PLATES[piece])
