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
_COLOURS = {
    "-": (255, 224, 190),  # skin, from light to dark
    ".": (255, 213, 174),
    ":": (245, 195, 156),
    "m": (205, 134, 112),  # mouth
    "w": (255, 255, 255),  # eyes
    "e": (52, 92, 132),
    "1": (146, 100, 64),  # hair
    "2": (124, 82, 55),
    "3": (103, 66, 48),
    "S": (146, 200, 134),  # shirt
    "s": (130, 187, 124),
    "z": (113, 169, 114),
    "c": (92, 146, 102),
    "T": (112, 121, 150),  # trousers
    "t": (102, 110, 139),
    "u": (89, 95, 123),
    "B": (84, 70, 68),  # shoes
    "b": (60, 52, 54),
}
_BARE = ("-", ".", ":")
"""What no clothes cover."""

# Each drawing has a limb's right side, front, left side, back, top and bottom. The left limbs mirror the right ones.
# Where limbs overlap in one plane, at the armpits, the hips and between the legs, both have the same tone, so that
# there is nothing to flicker.
_HEAD = """
22112221 12211122 22211222 22111222 22221122 33333333
21122222 21122212 22222112 21122112 21122112 3::::::3
22222232 2233:.23 33222222 22222222 11222222 ::::::::
223223:. 3:.--.:3 .:322322 22322232 22211122 ::::::::
3233:3.. .we--ew. ..3:3323 32332233 22111222 ::::::::
333:.:.. ..:--:.. ..:.:333 33333333 12222211 ::::::::
33:..... ...mm... .....:33 33333333 22112222 ::::::::
:::::... :......: ...::::: ::3333:: 21111222 ::::::::
"""
_BODY = """
ssss ssc::css ssss ssccccss ssccccss tttttttt
ssss sssccsss ssss ssssssss ssc::css tttttttt
ssss ssSSssss ssss ssSSSsss ssc::css tttttttt
ssss ssSSszzs ssss sSSSSSss ssc::css tttttttt
ssss ssSsszzs ssss sssSSsss
zssz ssssssss zssz ssssssss
zzsz zsssssss zszz zssssssz
zzzz zssSSssz zzzz zsssSSsz
zzzz zzsssssz zzzz zzsssszz
zzzz zzzsszzz zzzz zzzzszzz
cccc cccccccc cccc cccccccc
tttt tttttttt tttt tttttttt
"""
_ARM = """
sSSs SSss ssss ssSS SSss ::::
SSSs Ssss ssss sssS SSss :..:
sSss ssss ssss ssss SSss :..:
zssz zsss ssss sssz Ssss ::::
zzzz zzzs ssss szzz
:::: :::: :::: ::::
.... ...: :::: :...
.--. .-.. :..: ....
.--. --.. :..: ..-.
..-. .-.. :..: ..-.
.... .... :..: ....
:..: :..: :::: :..:
"""
_LEG = """
tttt tttt tttt tttt tttt bbbb
tttt tttt tttt tttt tttt bbbb
tTTt tTtu uuuu uttt tttt bbbb
tTtt TTtu uuuu utTt tttt bbbb
tttt tTtu uuuu utTt
tttu tttu uuuu uttt
uttt tTTu uuuu uuut
tttt ttTu uuuu uttt
uttu tttu uuuu uttt
uuuu uuuu uuuu uuuu
bBBB BBBB BBBb bbbb
bbbb bbbb bbbb bbbb
"""
_DRAWINGS = {"head": _HEAD, "body": _BODY, "Arm": _ARM, "Leg": _LEG}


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
    """The default skin, on the base layer. If it is `dressed`, its clothes are on the outer layer too."""
    letters = np.full((SKIN_SIZE, SKIN_SIZE), " ")
    for limb, box in skin_boxes(slim).items():
        width, depth, _ = box.size
        across = (0, depth, depth + width, 2 * depth + width, depth, depth + width)
        down = (depth, depth, depth, depth, 0, 0)
        for face, x, y in zip(_faces(limb, width), across, down, strict=True):
            _paint(letters, face, box.uv[0] + x, box.uv[1] + y)
            if dressed and limb != "head":
                left, top = OUTER_UV_OFFSETS[limb]
                clear = np.isin(face, _BARE) & (limb != "body")  # the jacket is whole, neckline and all
                _paint(letters, np.where(clear, " ", face), left + x, top + y)
    pixels = np.zeros((SKIN_SIZE, SKIN_SIZE, 4), np.uint8)
    for letter, colour in _COLOURS.items():
        pixels[letters == letter] = (*colour, 255)
    return Texture(pixels)


def _faces(limb: str, width: int) -> list[Array]:
    """The letters of a limb's six faces, in the order of a drawing."""
    lines = [line.split() for line in _DRAWINGS[limb.removeprefix("left").removeprefix("right")].splitlines()]
    right, front, left, back, top, bottom = (
        np.array([list(line[face]) for line in lines if face < len(line)]) for face in range(6)
    )
    # A slim arm loses its outermost column.
    front, back, top, bottom = front[:, -width:], back[:, :width], top[:, -width:], bottom[:, -width:]
    if limb.startswith("left"):
        return [face[:, ::-1] for face in (left, front, right, back, top, bottom)]
    return [right, front, left, back, top, bottom]


def _paint(letters: Array, face: Array, left: int, top: int) -> None:
    letters[top : top + face.shape[0], left : left + face.shape[1]] = face
