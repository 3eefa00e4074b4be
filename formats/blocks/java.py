"""Java block and item models."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from ...model import limits
from ...model.errors import FormatError
from ...model.names import listed
from ...model.transforms import IDENTITY, Array
from ..bedrock.space import FACES
from ..cursor import Cursor, Source, Vector
from ..unread import Harmless, note_unread
from .forge import root_transform
from .shapes import Shapes, box_paint, box_shape, turn_about

CENTRED = (-8, 0, -8)
"""Moves a block so that it stands on the origin."""

_HARMLESS = Harmless(
    "name color groups texture_size display gui_light ambientocclusion overrides cullface shade item_render_order",
    usual={
        "tintindex": (-1,),
        "light_emission": (0,),
        "render_type": tuple(
            f"{home}{kind}" for home in ("", "minecraft:") for kind in ("solid", "cutout", "cutout_mipped")
        ),
    },
)
_FORGES = ("forge", "neoforge", "porting_lib")
_MOST_CHILDREN = 1000
_SIZE = (16, 16)
_VANILLA = Source("Minecraft's own model", 16)
_LONGEST_CHAIN = 64
_SPRITES = ("item/generated", "item/handheld", "item/handheld_rod", "builtin/generated")
SHAPELESS = ("block/block", "block/thin_block")
_ENDS = dict.fromkeys(FACES, "side") | {"up": "top", "down": "bottom"}
_WHOLE, _LOWER = [0, 0, 0, 16, 16, 16], [0, 0, 0, 16, 8, 16]
BLOCKS = {
    "block/cube": ({side: side for side in FACES}, [_WHOLE]),
    "block/cube_all": (dict.fromkeys(FACES, "all"), [_WHOLE]),
    "block/leaves": (dict.fromkeys(FACES, "all"), [_WHOLE]),
    "block/cube_column": (_ENDS | {"up": "end", "down": "end"}, [_WHOLE]),
    "block/cube_top": (_ENDS | {"down": "side"}, [_WHOLE]),
    "block/cube_bottom_top": (_ENDS, [_WHOLE]),
    "block/orientable": (_ENDS | {"north": "front", "down": "top"}, [_WHOLE]),
    "block/orientable_with_bottom": (_ENDS | {"north": "front"}, [_WHOLE]),
    "block/slab": (_ENDS, [_LOWER]),
    "block/slab_top": (_ENDS, [[0, 8, 0, 16, 16, 16]]),
    "block/stairs": (_ENDS, [_LOWER, [8, 8, 0, 16, 16, 16]]),
    "block/carpet": (dict.fromkeys(FACES, "wool"), [[0, 0, 0, 16, 1, 16]]),
}
"""Minecraft's plainest blocks, which no pack holds: the texture variable of each face, and each box's two corners."""


@dataclass(frozen=True, eq=False)
class Sprite:
    """One picture of a flat item, whose shape is that of its texels."""

    material: int
    layer: int
    matrix: Array


@dataclass
class JavaModel:
    shapes: Shapes = field(default_factory=Shapes)
    sprites: list[Sprite] = field(default_factory=list)
    materials: dict[str, int] = field(default_factory=dict)
    """The number for each texture's id; or for the variable, with its `#`, that leads to none."""


def read_java(top: Cursor, find: Callable[[str], Cursor | None], notes: list[str]) -> JavaModel:
    """`find` gives the model with an id, if the pack has it."""
    reader = _Reader(top, find, notes)
    reader.add(top, IDENTITY, {})
    reader.model.shapes.hide_outlines(notes)
    reader.model.shapes.note_parted(notes)
    for file in reader.files:
        note_unread(file, _HARMLESS, notes)
    return reader.model


class _Reader:
    def __init__(self, top: Cursor, find: Callable[[str], Cursor | None], notes: list[str]) -> None:
        self.name, self.find, self.notes = top.source.name, cache(find), notes
        self.model, self.files = JavaModel(), dict[Cursor, None]()
        self.children = self.boxes = self.depth = 0

    def add(self, top: Cursor, matrix: Array, outer: Mapping[str, Cursor]) -> None:
        """Add a model, or a child of a composite one, which has that one's matrix and texture variables."""
        chain, missing = _chain(top, self.find)
        self.files |= dict.fromkeys(model.top for model in chain)
        variables = {**outer, **_merged(chain, "textures")}
        matrix = matrix @ root_transform(_nearest(chain, "transform")["transform"])
        if not np.abs(matrix).max() < top.source.largest:
            raise FormatError(f"{self.name} has a transform that makes it impossibly large.")
        loaded = _nearest(chain, "loader")
        stated = loaded["loader"]["id"] if isinstance(loaded["loader"].value, dict) else loaded["loader"]
        home, _, loader = stated.text().partition(":")
        loader = loader if home in _FORGES else stated.text()
        elements = _nearest(chain, "elements")["elements"]
        is_flat = loader == "item_layers" or (missing in _SPRITES and not loader)
        layers = [name for name in sorted(variables) if name.startswith("layer")][:5]
        if loader in ("composite", "separate_transforms"):
            elements.pass_over()
            self._add_children(loaded, _merged(chain, "visibility"), matrix, variables)
        elif is_flat and (layers or not elements.count()):
            for layer, name in enumerate(layers):
                self.model.sprites.append(Sprite(self._material(name, variables), layer, matrix))
            if elements.count():
                elements.pass_over()
                self.notes.append("Minecraft makes a flat item of the model's layers, so its elements were left out.")
        elif elements.count() or missing in BLOCKS:
            self._add_elements(elements if elements.count() else _block(missing), matrix, variables)
            if is_flat:
                self.notes.append(
                    "Minecraft shows nothing for this model, a flat item with no layer0. Its elements were used."
                )
            elif loader not in ("", "elements"):
                self.notes.append(
                    f"Only the mod knows what its loader {stated.text()[:80]} does, so that was left out."
                )
            if missing and missing not in (*SHAPELESS, *_SPRITES, *BLOCKS):
                self.notes.append(f"The parent {missing} is not in the pack, so any texture that it names is missing.")
        elif not (self.depth and loader == "empty"):
            raise FormatError(self._why_shapeless(stated.text() if loader != "elements" else "", missing))

    def _why_shapeless(self, loader: str, missing: str) -> str:
        if loader:
            advice = "Bring its .obj file in with Blender's own importer, and press Attach"
            advice = advice if loader.endswith(":obj") else "Import a model that has elements"
            return f"{self.name} gets its shape from the loader {loader[:80]}, which only the game can run. {advice}."
        cause = f"its parent {missing} is not in the pack" if missing not in ("", *SHAPELESS) else "no parent has any"
        return (
            f"{self.name} has no elements, and {cause}. Put the parent under assets/<namespace>/models, "
            "or open the model in Blockbench and save it as a project."
        )

    def _add_children(
        self, model: Cursor, visible: Mapping[str, Cursor], matrix: Array, variables: Mapping[str, Cursor]
    ) -> None:
        model["perspectives"].pass_over()  # how it looks in the hand or in a menu
        children = {"base": model["base"]} if "base" in model else model["children"].members()
        self.children, self.depth = self.children + len(children), self.depth + 1
        if self.children > _MOST_CHILDREN or self.depth > _LONGEST_CHAIN:
            raise FormatError(f"{self.name} has over {_MOST_CHILDREN:,} children, or one that holds itself.")
        for name, child in children.items():
            if name not in visible or visible[name].flag(True):
                self.add(child, matrix, variables)
            else:
                child.pass_over()
        self.depth -= 1

    def _material(self, variable: str, variables: Mapping[str, Cursor]) -> int:
        materials = self.model.materials
        return materials.setdefault(_texture_id(variable.removeprefix("#"), variables), len(materials))

    def _add_elements(self, elements: Cursor, matrix: Array, variables: Mapping[str, Cursor]) -> None:
        self.boxes += elements.count()
        limits.TRIANGLES.enforce(12 * self.boxes, self.name)
        material = cache(lambda variable: self._material(variable, variables))
        for element in elements.objects():
            low, high = (np.array(element[key].numbers(3), float) for key in ("from", "to"))
            paints = {
                side: box_paint(face, material(face["texture"].text()), _default_uv(side, low, high), _SIZE)
                for side in FACES
                if (face := element["faces"][side])
            }
            self.model.shapes.shown.append(box_shape(0, low, high, matrix @ _turn(element["rotation"]), paints))


def _nearest(chain: Sequence[Cursor], key: str) -> Cursor:
    """The first model of the chain that has this key. It overrides the others'."""
    first, *others = [model for model in chain if model[key].value not in (None, [])] or chain[:1]
    for model in others:
        model[key].pass_over()
    return first


def _merged(chain: Sequence[Cursor], key: str) -> dict[str, Cursor]:
    """The members of each model's object, where the child's win. One that nothing refers to changes nothing."""
    for model in chain:
        model[key].pass_over()
    return {name: node for model in reversed(chain) for name, node in model[key].members().items()}


def _block(name: str) -> Cursor:
    variables, boxes = BLOCKS[name]
    faces = {side: {"texture": variable} for side, variable in variables.items()}
    return Cursor([{"from": box[:3], "to": box[3:], "faces": faces} for box in boxes], _VANILLA)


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
