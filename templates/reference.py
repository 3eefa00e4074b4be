"""The jointed figure that artists model on, laid out as a Minecraft skin so that any skin file fits it."""

from dataclasses import dataclass

import numpy as np

from ..model.material import Material, Texture
from ..model.mesh import Mesh
from ..model.transforms import PIXEL, Array
from ..rigging.body import BOXES, limb_boxes
from .paints import speckle
from .solids import BOX_QUADS, as_part, quad_mesh

SKIN_SIZE = 64
MATERIAL_NAME = "Reference Body"

_JOINT = 0.5
"""The height of the strip at an elbow or a knee, in pixels."""
_UV_OFFSETS = {
    "head": (0, 0),
    "body": (16, 16),
    "rightArm": (40, 16),
    "leftArm": (32, 48),
    "rightLeg": (0, 16),
    "leftLeg": (16, 48),
}
_COLOURS = {
    ".": (214, 190, 162),  # skin
    "m": (176, 146, 122),  # mouth
    "e": (58, 54, 58),  # eyes
    "h": (124, 104, 88),  # hair
    "s": (132, 152, 160),  # shirt
    "c": (110, 129, 138),  # collar and hems
    "t": (84, 92, 110),  # trousers
    "b": (56, 56, 62),  # boots
}
_ROWS = {"head": "hh......", "body": "ssssssssssct", "Arm": "sssssssc....", "Leg": "ttttttttttbb"}
"""Each limb's colours from top to bottom."""
_HEAD = (  # right side, face, left side and back
    "hhhhhhhh hhhhhhhh hhhhhhhh hhhhhhhh",
    "hhhhhhhh hhhhhhhh hhhhhhhh hhhhhhhh",
    "hhhhhh.. ........ ..hhhhhh hhhhhhhh",
    "hhhh.... ..e..e.. ....hhhh hhhhhhhh",
    "hhh..... ..e..e.. .....hhh hhhhhhhh",
    "hh...... ........ ......hh hhhhhhhh",
    "........ ...mm... ........ hhhhhhhh",
    "........ ........ ........ ........",
)
_NECKLINE = ("ssc..css", "sssccsss")


@dataclass(frozen=True)
class SkinBox:
    """One whole limb, in pixels and in Blender's axes."""

    origin: tuple[int, ...]
    """The corner with the lowest x, y and z."""
    size: tuple[int, ...]
    uv: tuple[int, int]
    """The top left texel of its unfolded faces on the skin."""
    bones: tuple[str, ...]
    """What moves it, from the top down."""


def skin_boxes(slim: bool = False) -> dict[str, SkinBox]:
    """The figure's six boxes, by limb."""
    boxes = {}
    for limb, uv in _UV_OFFSETS.items():
        bones = limb_boxes(limb)
        corners = np.rint(np.concatenate([BOXES[bone] for bone in bones]) / PIXEL).astype(int)
        if slim and limb.endswith("Arm"):
            corners[:, 0] = corners[:, 0].clip(-7, 7)
        boxes[limb] = SkinBox(tuple(corners.min(0).tolist()), tuple(np.ptp(corners, axis=0).tolist()), uv, tuple(bones))
    return boxes


def reference_body(slim: bool = False) -> Mesh:
    """The figure on the classic bones, with 3-pixel arms if it is slim."""
    material = Material(MATERIAL_NAME, skin(slim))
    return as_part("Alex" if slim else "Steve", [_limb(box, material) for box in skin_boxes(slim).values()])


def _limb(box: SkinBox, material: Material) -> Mesh:
    """A box, cut by a loop just above and just below its joint. The strip between them closes the bend."""
    width, depth, height = box.size
    levels = [0, height] if len(box.bones) == 1 else [0, (height - _JOINT) / 2, (height + _JOINT) / 2, height]
    points = np.array([(x, y, z) for z in levels for x, y in ((0, 0), (width, 0), (width, depth), (0, depth))], float)
    storeys = len(levels) - 1
    bottom, top, sides = BOX_QUADS[0], BOX_QUADS[1] + 4 * (storeys - 1), BOX_QUADS[2:]
    quads = np.vstack([bottom, top, *(sides + 4 * storey for storey in range(storeys))])
    x, y, z = np.moveaxis(points[quads], -1, 0)
    row = depth + height - z
    unfolded = np.array(
        [
            (depth + 2 * width - x, y),  # bottom
            (depth + width - x, y),  # top
            (2 * depth + width + x, row),  # back
            (y, row),  # right
            (depth + width - x, row),  # front
            (2 * depth + width - y, row),  # left
        ]
    )
    texels = unfolded[[0, 1, *[2, 3, 4, 5] * storeys], :, np.arange(len(quads))].transpose(0, 2, 1)
    uvs = (texels + box.uv) / (SKIN_SIZE, -SKIN_SIZE) + (0, 1)
    bone_of = np.where(points[:, 2] > height / 2, box.bones[0], box.bones[-1])
    return quad_mesh(points + box.origin, quads, uvs, material, {bone: bone_of == bone for bone in box.bones})


def skin(slim: bool = False) -> Texture:
    """A plain mannequin, on the base layer alone."""
    letters = np.full((SKIN_SIZE, SKIN_SIZE), " ")
    for limb, box in skin_boxes(slim).items():
        (width, depth, height), (left, top) = box.size, box.uv
        rows = _ROWS[limb.removeprefix("left").removeprefix("right")]
        own = letters[top : top + depth + height, left : left + 2 * (width + depth)]
        own[depth:] = np.array(list(rows))[:, None]
        own[:depth, depth : depth + 2 * width] = np.repeat([rows[0], rows[-1]], width)
    letters[8:16, :32] = _letters(_HEAD)
    letters[20:22, 20:28] = _letters(_NECKLINE)
    pixels = np.zeros((SKIN_SIZE, SKIN_SIZE, 4), int)
    for letter, colour in _COLOURS.items():
        pixels[letters == letter] = (*colour, 255)
    down, across = np.indices(letters.shape)
    pixels[..., :3] += (2 * speckle(down, across, 0) * (letters != " "))[..., None]
    return Texture(pixels.astype(np.uint8))


def _letters(lines: tuple[str, ...]) -> Array:
    return np.array([list(line.replace(" ", "")) for line in lines])
