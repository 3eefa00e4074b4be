"""Writes the player as a template for Blockbench, and recognises its cubes in a model that was made on it."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ...model.game.standards import CLASSIC
from ...model.transforms import Array
from ...rigging.body import BOXES, limb_boxes
from ..cursor import Vector
from .cubes import Cube
from .geometry import Geometry, Group
from .writer import bone_entry, document, in_file, numbers

_PREFIX = "reference_"
_LIMBS = ("body", "head", "rightArm", "leftArm", "rightLeg", "leftLeg")


def _box(limb: str) -> tuple[Vector, Vector]:
    """Origin and size, in file space."""
    corners = in_file(np.concatenate([BOXES[bone] for bone in limb_boxes(limb)]))
    return tuple(numbers(corners.min(0))), tuple(numbers(np.ptp(corners, axis=0)))


_BODY = {_PREFIX + limb: _box(limb) for limb in _LIMBS}


def write_template(box_uvs: Mapping[str, tuple[int, int]], texture_size: tuple[int, int]) -> bytes:
    """An empty bone for each limb, with the limb's own cube in a child, given each limb's place on the skin."""
    bones = []
    for limb in _LIMBS:
        # A humanoid's body turns about the neck.
        pivot = CLASSIC.skeleton["head" if limb == "body" else limb_boxes(limb)[0]].head
        origin, size = _BODY[_PREFIX + limb]
        cube = {"origin": origin, "size": size, "uv": box_uvs[limb]}
        bones += [bone_entry(limb, None, pivot), bone_entry(_PREFIX + limb, limb, pivot) | {"cubes": [cube]}]
    corners = np.concatenate(list(BOXES.values()))
    return document("tiedup_player", texture_size, (corners.min(0), corners.max(0)), bones)


def is_own_box(group: str, low: Array, high: Array) -> bool:
    """Whether a box in model space is one of the template's."""
    return _BODY.get(group) == ((-high[0], low[1], low[2]), tuple(high - low))


def without_reference(geometry: Geometry, notes: list[str]) -> Geometry:
    """Remove the template's own cubes. Other cubes in its groups stay, since Blockbench often puts new ones there."""

    def is_own(group: Group, cube: Cube) -> bool:
        return _BODY.get(group.name) == (cube.origin, cube.size) and not cube.inflate and not any(cube.rotation)

    if not any(is_own(group, cube) for group in geometry.groups for cube in group.cubes):
        return geometry
    notes.append("The template's own body was left out.")
    groups = (
        replace(kept, cubes=tuple(cube for cube in kept.cubes if not is_own(kept, cube))) for kept in geometry.groups
    )
    return replace(geometry, groups=tuple(groups))
