"""The jointed figure that artists model on, laid out as a Minecraft skin so that any skin file fits it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..model.boxes import BOX_CORNERS, BOX_QUADS
from ..model.material import Material, Texture
from ..model.mesh import Mesh
from ..model.transforms import PIXEL, Array
from ..parts.meshing import as_piece, quad_mesh
from ..rigging.body import BOXES, OUTER_LAYER, limb_boxes
from ..surfaces.patterns import noise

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
OUTER_UV_OFFSETS = {
    "head": (32, 0),
    "body": (16, 32),
    "rightArm": (40, 32),
    "leftArm": (48, 48),
    "rightLeg": (0, 32),
    "leftLeg": (0, 48),
}
"""Where the hat, jacket, sleeves and trouser legs are on the skin."""
_SHADES = {
    "rightArm": (1.42, 1.28, 1.2),
    "leftArm": (0.6, 0.72, 0.84),
    "rightLeg": (1.42, 1.26, 1.12),
    "leftLeg": (0.8, 0.84, 0.92),
}
"""Factors on the clothes: the right side is light and the left dark, so that crossed limbs can be told apart."""
_CAP = 2
"""The rows of hair that the outer layer has. Lower ones do not go all round the head."""
_BARE = (".", "m", "e")
"""What no clothes cover."""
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

    origin: tuple[float, ...]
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


def reference_body(slim: bool = False, outer: bool = False) -> Mesh:
    """The figure on the classic bones, with 3-pixel arms if it is slim. With `outer`, its skin's outer layer alone."""
    material = Material(MATERIAL_NAME, skin(slim))
    strip = (-_JOINT / 2, _JOINT / 2)
    limbs = []
    for limb, box in skin_boxes(slim).items():
        layer, inflation = (replace(box, uv=OUTER_UV_OFFSETS[limb]), OUTER_LAYER[limb]) if outer else (box, 0)
        limbs.append(box_mesh(layer, material, strip if len(box.bones) > 1 else (), inflation))
    return as_piece(figure_name(slim) + " Outer Layer" * outer, limbs)


def figure_name(slim: bool) -> str:
    return "Alex" if slim else "Steve"


def box_mesh(box: SkinBox, material: Material, cuts: Sequence[float], inflation: float = 0) -> Mesh:
    """A box with every face moved out by `inflation`. It has a loop at each of `cuts` above its middle.

    Both are in pixels. A loop on a joint follows the upper bone."""
    width, depth, height = box.size
    levels = [0, *(height / 2 + cut for cut in cuts), height]
    points = np.array([(x, y, z) for z in levels for x, y in (BOX_CORNERS[:4, :2] + 0.5) * (width, depth)])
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
    bone_of = np.where(points[:, 2] >= height / 2, box.bones[0], box.bones[-1])
    inflated = points + box.origin + (2 * points / box.size - 1) * inflation
    return quad_mesh(inflated, quads, uvs, material, {bone: bone_of == bone for bone in box.bones})


def skin(slim: bool = False, dressed: bool = False) -> Texture:
    """A plain mannequin on the base layer. If it is `dressed`, its hair and clothes are on the outer layer too."""
    letters, shades = np.full((SKIN_SIZE, SKIN_SIZE), " "), np.ones((SKIN_SIZE, SKIN_SIZE, 3))
    letters[8:16, :32] = _letters(_HEAD)
    letters[20:22, 20:28] = _letters(_NECKLINE)
    for limb, box in skin_boxes(slim).items():
        (width, depth, height), (left, top) = box.size, box.uv
        rows = _ROWS[limb.removeprefix("left").removeprefix("right")]
        place = np.s_[top : top + depth + height, left : left + 2 * (width + depth)]
        own = letters[place]
        own[depth:] = np.where(own[depth:] == " ", np.array(list(rows))[:, None], own[depth:])
        own[:depth, depth : depth + 2 * width] = np.repeat([rows[0], rows[-1]], width)
        bare = np.isin(own, _BARE)
        shades[place][~bare] = _SHADES.get(limb, 1)
        if dressed:
            left, top = OUTER_UV_OFFSETS[limb]
            outer = np.s_[top : top + own.shape[0], left : left + own.shape[1]]
            clear = bare & (limb != "body")  # the jacket is whole, neckline and all
            letters[outer], shades[outer] = np.where(clear, " ", own), shades[place]
    letters[8 + _CAP : 16, 32:] = " "
    pixels = np.zeros((SKIN_SIZE, SKIN_SIZE, 4))
    for letter, colour in _COLOURS.items():
        pixels[letters == letter] = (*colour, 255)
    down, across = np.indices(letters.shape)
    pixels[..., :3] = (
        np.rint(pixels[..., :3] * shades) + (2 * (noise(down, across) % 3 - 1) * (letters != " "))[..., None]
    )
    return Texture(pixels.astype(np.uint8))


def _letters(lines: tuple[str, ...]) -> Array:
    return np.array([list(line.replace(" ", "")) for line in lines])
