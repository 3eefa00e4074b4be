"""Java block and item models."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ...model import limits
from ...model.errors import FormatError
from ...model.names import listed
from ...model.transforms import Array
from ..bedrock.space import FACES
from ..cursor import Cursor, Source, Vector
from .shapes import Shapes, box_paint, turn_about

CENTRED = (-8, 0, -8)
"""Moves a block so that it stands on the origin."""

_SIZE = (16, 16)
_VANILLA = Source("Minecraft's own model", 16)
_LONGEST_CHAIN = 64
_SPRITES = ("item/generated", "item/handheld", "item/handheld_rod", "builtin/generated")
_SHAPELESS = ("block/block", "block/thin_block")
_CUBES = {
    "block/cube": {side: side for side in FACES},
    "block/cube_all": dict.fromkeys(FACES, "all"),
    "block/cube_column": dict.fromkeys(FACES, "side") | {"up": "end", "down": "end"},
    "block/cube_top": dict.fromkeys(FACES, "side") | {"up": "top"},
    "block/cube_bottom_top": dict.fromkeys(FACES, "side") | {"up": "top", "down": "bottom"},
    "block/orientable": dict.fromkeys(FACES, "side") | {"north": "front", "up": "top", "down": "top"},
}
"""Minecraft's whole blocks, which no pack holds, with the texture variable of each face."""


@dataclass(frozen=True)
class JavaModel:
    shapes: Shapes
    textures: list[str]
    """For each material, the id of its texture; or the variable, with its `#`, that leads to none."""
    layers: list[str]
    """If the model is a flat item that is made of its pictures, their ids."""


def read_java(top: Cursor, find: Callable[[str], Cursor | None], notes: list[str]) -> JavaModel:
    """`find` gives the model with an id, if the pack has it."""
    chain, missing = _chain(top, find)
    variables = {name: node for model in reversed(chain) for name, node in model["textures"].members().items()}
    elements = next((model["elements"] for model in chain if model["elements"].count()), None)
    if elements is None and missing in _SPRITES:
        layers = [_texture_id(name, variables) for name in sorted(variables) if name.startswith("layer")]
        return JavaModel(Shapes(), [], layers[:5])
    if elements is None and missing in _CUBES:
        faces = {side: {"texture": variable} for side, variable in _CUBES[missing].items()}
        elements = Cursor([{"from": [0, 0, 0], "to": [16, 16, 16], "faces": faces}], _VANILLA)
    if elements is None:
        cause = f"its parent {missing} is not in the pack" if missing not in ("", *_SHAPELESS) else "no parent has any"
        raise FormatError(
            f"{top.source.name} has no elements, and {cause}. Put the parent under assets/<namespace>/models, "
            "or open the model in Blockbench and save it as a project."
        )
    if missing and missing not in (*_SHAPELESS, *_SPRITES, *_CUBES):
        notes.append(f"The parent {missing} is not in the pack, so any texture that it names is missing.")
    limits.TRIANGLES.enforce(12 * elements.count(), top.source.name)
    shapes, materials, ids = Shapes(), dict[str, int](), dict[str, str]()

    def material(face: Cursor) -> int:
        if (name := face["texture"].text().removeprefix("#")) not in ids:
            ids[name] = _texture_id(name, variables)
        return materials.setdefault(ids[name], len(materials))

    for element in elements.objects():
        low, high = (np.array(element[key].numbers(3), float) for key in ("from", "to"))
        paints = {
            side: box_paint(face, material(face), _default_uv(side, low, high), _SIZE)
            for side in FACES
            if (face := element["faces"][side])
        }
        shapes.add_box(0, low, high, _turn(element["rotation"]), paints)
    return JavaModel(shapes, list(materials), [])


def _chain(top: Cursor, find: Callable[[str], Cursor | None]) -> tuple[list[Cursor], str]:
    """The model and its ancestors, and the id of the first one that was not found."""
    chain, ids = [top], list[str]()
    while parent := chain[-1]["parent"].text().strip().removeprefix("minecraft:"):
        if parent in ids or len(ids) > _LONGEST_CHAIN:
            raise FormatError(f"{top.source.name}: its parents go round in a circle, through {listed(ids)}.")
        ids.append(parent)
        if (found := find(parent)) is None:
            return chain, parent
        chain.append(found)
    return chain, ""


def _texture_id(variable: str, variables: Mapping[str, Cursor]) -> str:
    name = variable
    for _ in range(_LONGEST_CHAIN):
        if name not in variables:
            return name if "/" in name or ":" in name else f"#{variable}"
        node = variables[name]
        value = (node["sprite"] if isinstance(node.value, dict) else node).text()
        if not value.startswith("#"):
            return value
        name = value[1:]
    return f"#{variable}"


def _default_uv(side: str, low: Array, high: Array) -> Vector:
    (x0, y0, z0), (x1, y1, z1) = low.tolist(), high.tolist()
    across: Sequence[float] = {"north": (16 - x1, 16 - x0), "east": (16 - z1, 16 - z0), "west": (z0, z1)}.get(
        side, (x0, x1)
    )
    down = {"up": (z0, z1), "down": (16 - z1, 16 - z0)}.get(side, (16 - y1, 16 - y0))
    return across[0], down[0], across[1], down[1]


def _turn(rotation: Cursor) -> Array:
    degrees = [rotation[axis].number() for axis in "xyz"]
    if "axis" in rotation:
        axis = rotation["axis"].text().lower()
        if axis not in ("x", "y", "z"):
            raise rotation["axis"].wrong("x, y or z")
        degrees = [rotation["angle"].number() * (axis == other) for other in "xyz"]
    return turn_about(rotation["origin"].vector((8, 8, 8)), degrees, rotation["rescale"].flag())
