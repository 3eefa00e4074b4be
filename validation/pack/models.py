"""Checks on the JSON models that show an item in the inventory, after Minecraft 1.20.1's and Forge's loaders."""

import json
import re
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ...formats.blocks.java import BLOCKS, SHAPELESS
from ...formats.numbers import is_number
from ...model.game import layout, vanilla_models
from ...model.game.fields import Json, lookup
from ...model.game.locations import BUILT_IN_NAMESPACES, Location
from ...model.names import listed
from ...model.problems import Problem
from ..framework import WARNING
from .sprites import NO_TEXTURE, children_of, sprites_of

_LOCATION = re.compile(r"(?:[a-z0-9_.-]*:)?[a-z0-9_./-]*")
_FLAT = ("item/generated", "item/handheld", "item/handheld_rod", "builtin/generated")
"""Minecraft's parents that make a flat item of `layer0` and the layers after it."""
_CUBES = ("block/cube", "block/orientable")
"""How the names of Minecraft's parents start in which each side has a texture variable of its own name too."""
_DECIMAL = re.compile(r"\s*[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?[fFdD]?\s*")
_FORGE_LOADERS = ("empty", "elements", "obj", "fluid_container", "composite", "item_layers", "separate_transforms")
_SIDES = ("down", "up", "north", "south", "west", "east")
_VIEWS = (
    *("thirdperson_righthand", "thirdperson_lefthand", "firstperson_righthand", "firstperson_lefthand"),
    *("head", "gui", "ground", "fixed"),
)


@dataclass(frozen=True)
class _Shape:
    """What the loader takes at one place in a model. It passes over the keys that it does not know."""

    wanted: str
    is_right: Callable[[object], object]
    keys: Mapping[str, "_Shape"] = field(default_factory=dict)
    required: tuple[str, ...] = ()
    each: "_Shape | None" = None
    """The shape of every member of a list or an object."""
    then: "Callable[[object], _Shape | None] | None" = None
    """Gives a further shape for a value that is right so far."""

    def faults(self, value: object, place: str) -> Iterator[str]:
        if not self.is_right(value):
            yield f"{place} is {json.dumps(value, ensure_ascii=False)[:60]}, but must be {self.wanted}"
            return
        if isinstance(value, dict):
            yield from (f"{place or 'it'} has no {key}" for key in self.required if key not in value)
            for key, inner in value.items():
                if shape := self.keys.get(key, self.each):
                    yield from shape.faults(inner, f"{place}.{key}".lstrip("."))
        elif isinstance(value, list) and self.each:
            for index, inner in enumerate(value):
                yield from self.each.faults(inner, f"{place}[{index}]")
        if self.then and (further := self.then(value)):
            yield from further.faults(value, place)


def _object(*required: str, each: _Shape | None = None, **keys: _Shape) -> _Shape:
    return _Shape("an object", lambda value: isinstance(value, dict), keys, required, each)


def _list(each: _Shape) -> _Shape:
    return _Shape("a list", lambda value: isinstance(value, list), each=each)


def _numbers(count: int, each: _Shape) -> _Shape:
    return _Shape(
        f"a list of {count} numbers", lambda value: isinstance(value, list) and len(value) == count, each=each
    )


def _one_of(*choices: str | float) -> _Shape:
    return _Shape(f"one of {', '.join(map(str, choices))}", lambda value: type(value) is not bool and value in choices)


def _is_plain(value: object) -> bool:
    """Gson turns any of these into text, or into true or false."""
    return isinstance(value, str | int | float)


def _is_id(value: object) -> bool:
    return _is_plain(value) and bool(_LOCATION.fullmatch(value if isinstance(value, str) else json.dumps(value)))


def _is_loader(value: object) -> bool:
    loader = Location.parse(str(value))
    is_forges = loader.namespace == "forge" and loader.path in _FORGE_LOADERS
    return _is_id(value) and (is_forges or loader.namespace not in ("minecraft", "forge"))


_NUMBER, _TEXT = _Shape("a number", is_number), _Shape("text", _is_plain)
_FLAG = _Shape("true or false", _is_plain)
_ID = _Shape("an id in lower-case letters, digits, _, -, . and /", _is_id)
_VECTOR = _numbers(3, _NUMBER)
_CORNER = _numbers(3, _Shape("from -16 to 32", lambda value: is_number(value) and -16 <= value <= 32))
_FACE = _object(
    "texture",
    texture=_Shape("the name of one of the textures, such as #all", lambda value: _is_plain(value) and value != ""),
    uv=_numbers(4, _NUMBER),
    rotation=_one_of(0, 90, 180, 270),
    tintindex=_NUMBER,
    cullface=_TEXT,
)
_ELEMENT = _object(
    *("from", "to", "faces"),
    each=None,
    **{"from": _CORNER, "to": _CORNER},
    rotation=_object(
        *("origin", "axis", "angle"),
        origin=_VECTOR,
        axis=_one_of(*"xyzXYZ"),
        angle=_one_of(-45, -22.5, 0, 22.5, 45),
        rescale=_FLAG,
    ),
    faces=_Shape(
        f"an object with one or more of {', '.join(_SIDES)}",
        lambda value: isinstance(value, dict) and value and set(value) <= set(_SIDES),
        each=_FACE,
    ),
    shade=_Shape("true or false", lambda value: isinstance(value, bool)),
)


def _by_value(choose: Callable[[object], _Shape | None]) -> _Shape:
    return _Shape("anything", lambda _: True, then=choose)


def _rotation_shape(value: object) -> _Shape:
    if not isinstance(value, list):
        return _TURN
    if value and isinstance(value[0], dict):
        return _list(_TURN)
    return _Shape("three angles or a quaternion", lambda _: len(value) in (3, 4), each=_FORGE_NUMBER)


def _transform_shape(value: object) -> _Shape | None:
    if value in (None, "identity"):
        return None
    if isinstance(value, list):
        return _MATRIX
    if not isinstance(value, dict):
        return _Shape("an object, a matrix or identity", lambda _: False)
    rotation = _by_value(_rotation_shape)
    keys = {
        "translation": _POINT,
        "rotation" if "rotation" in value else "left_rotation": rotation,
        "scale": _by_value(lambda scale: _POINT if isinstance(scale, list) else _FORGE_NUMBER),
        "post-rotation" if "post-rotation" in value and "right_rotation" not in value else "right_rotation": rotation,
        "origin": _by_value(lambda origin: _POINT if isinstance(origin, list) else _ORIGIN),
    }
    wanted = "left out: Forge takes matrix alone, or translation, rotation, scale, right_rotation and origin"
    keys = {"matrix": _MATRIX} if "matrix" in value else keys
    return replace(_object(each=_Shape(wanted, lambda _: False)), keys=keys)


def _loader_shape(model: object) -> _Shape | None:
    """What Forge's loaders ask of a model that holds others."""
    loader, children = lookup(model, "loader"), lookup(model, "children")
    if loader == "forge:separate_transforms":
        views = _object(each=None, **dict.fromkeys(_VIEWS, _MODEL))
        return _object("base", "perspectives", base=_MODEL, perspectives=views)
    if loader != "forge:composite":
        return None
    names = children if isinstance(children, dict) else {}
    return _object(
        "children",
        children=_Shape("an object with one or more models", lambda _: names, each=_MODEL),
        item_render_order=_list(_Shape("the name of a child", lambda name: str(name) in names)),
    )


_FORGE_NUMBER = _Shape(
    "a number", lambda value: is_number(value) or (isinstance(value, str) and _DECIMAL.fullmatch(value))
)
_POINT, _ORIGIN = _numbers(3, _FORGE_NUMBER), _one_of("center", "corner", "opposing-corner")
_MATRIX = replace(_numbers(3, _numbers(4, _FORGE_NUMBER)), wanted="three rows of four numbers")
_TURN = _Shape(
    'a turn about one axis, such as {"y": 90}',
    lambda value: isinstance(value, dict) and list(value) in (["x"], ["y"], ["z"]),
    each=_FORGE_NUMBER,
)
_ANY_MODEL = _object(
    parent=_ID,
    textures=_object(
        each=_Shape(f"a #name or {_ID.wanted}", lambda value: str(value)[:1] == "#" or (value != "" and _is_id(value)))
    ),
    elements=_list(_ELEMENT),
    display=_object(each=None, **dict.fromkeys(_VIEWS, _object(rotation=_VECTOR, translation=_VECTOR, scale=_VECTOR))),
    overrides=_list(_object("model", "predicate", model=_ID, predicate=_object(each=_NUMBER))),
    gui_light=_one_of("front", "side"),
    ambientocclusion=_FLAG,
    loader=_Shape(f"another mod's loader, or forge: with one of {', '.join(_FORGE_LOADERS)}", _is_loader),
    render_type=_ID,
    visibility=_object(each=_FLAG),
    transform=_by_value(_transform_shape),
)
_MODEL: _Shape = replace(_ANY_MODEL, then=_loader_shape)


def refusal_problems(model: Json, path: str) -> Iterator[Problem]:
    """The first thing for which the game refuses a model's file."""
    if fault := next(_MODEL.faults(model, ""), None):
        hint = "Correct it. In Blockbench, a Java model for 1.20.1 keeps to these limits."
        yield Problem(f"Minecraft 1.20.1 refuses {path}: {fault}.", hint)


def lineage(start: Location, read: Callable[[str], Json | None]) -> tuple[dict[str, Json], Location | None]:
    """A model and those of its parents that the pack has, by path; and the parent that they end at, if any."""
    models: dict[str, Json] = {}
    wanted: Location | None = start
    while wanted and (path := layout.ITEM_MODEL.path(wanted)) not in models and (model := read(path)) is not None:
        models[path] = model
        wanted = Location.parse(parent) if isinstance(parent := model.get("parent"), str) and parent else None
    return models, wanted


def vanilla_model_problems(subject: str, model: Location, namespace: str, files: Container[str]) -> Iterator[Problem]:
    """Check a model of Minecraft's that the pack does not hold. It is a warning, since another pack may supply it."""
    if model.namespace == "minecraft" and (meant := vanilla_models.model_meant(model.path)):
        own = Location(namespace, model.path)
        hint = f"Did you mean {own if layout.ITEM_MODEL.path(own) in files else f'minecraft:{meant}'}?"
        message = f"{subject} is {model}, a model that Minecraft 1.20.1 does not have, so {NO_TEXTURE}."
        yield Problem(message, f"{hint} An id with no namespace is Minecraft's.", severity=WARNING)


def dead_ends(models: Mapping[str, Json], parent: Location | None, files: Container[str]) -> Iterator[Problem]:
    """Find what keeps an icon's `lineage` from showing anything. A refused or broken file is reported by itself."""
    (path, *_), chain = models, list(models.values())
    if any(any(refusal_problems(model, path)) for model in chain):
        return
    loaded = next((model for model in chain if "loader" in model), None)
    if loaded and not any(children_of(loaded)):
        return
    if parent and layout.ITEM_MODEL.path(parent) in models:
        yield Problem(f"The parents of {path} lead in a circle, so {NO_TEXTURE}.", "End them at item/generated.")
        return
    if loaded:
        yield from _child_problems(path, path.split("/")[1], chain, loaded, files)
    elif not any(model.get("elements") for model in chain) and _vanilla_name(parent, files) in ("", *SHAPELESS):
        lack = f"no elements, and its parent {parent} has none" if parent else "no parent and no elements"
        yield Problem(f"{path} has {lack}, so it shows nothing.", "Make item/generated its parent.")
    else:
        yield from _unset_textures(path, chain, parent, files)
    for key, sprite in (pair for model in chain for pair in sprites_of(model)):
        is_minecrafts = sprite.namespace == "minecraft" and layout.TEXTURE.path(sprite) not in files
        own = Location(path.split("/")[1], sprite.path)
        if is_minecrafts and (
            meant := own if layout.TEXTURE.path(own) in files else vanilla_models.misspelt_from(sprite.path)
        ):
            message = f"{key} of {path} is {sprite}. Unless Minecraft has that texture, {NO_TEXTURE}."
            yield Problem(message, f"Did you mean {meant}?", severity=WARNING)


def _vanilla_name(parent: Location | None, files: Container[str]) -> str | None:
    """The path of one of Minecraft's models that the pack does not replace, empty for no parent, or else None."""
    if parent is None:
        return ""
    return parent.path if parent.namespace == "minecraft" and layout.ITEM_MODEL.path(parent) not in files else None


def _unset_textures(
    subject: str, chain: Sequence[Json], parent: Location | None, files: Container[str]
) -> Iterator[Problem]:
    """A parent that is not known may set any texture, so it is given the benefit of the doubt."""
    vanilla = _vanilla_name(parent, files)
    elements: list[Json] = next((model["elements"] for model in chain if model.get("elements")), [])
    used: list[str] = []
    if vanilla in _FLAT:
        used = ["layer0"]
    elif vanilla in ("", *SHAPELESS):
        used = [str(face["texture"]) for box in elements for face in box["faces"].values()]
    elif vanilla in BLOCKS and not elements:
        sides, is_cube = BLOCKS[vanilla][0], vanilla.startswith(_CUBES)
        used = [name for side, name in sides.items() if not (is_cube and _has_texture(side, chain))]
    if unset := [name for name in dict.fromkeys(used) if not _has_texture(name, chain)]:
        effect = "it shows nothing" if vanilla in _FLAT else NO_TEXTURE
        yield Problem(f"In {subject}, {listed(unset)} leads to no texture, so {effect}.", "Name one under textures.")


def _child_problems(
    subject: str, namespace: str, chain: Sequence[Json], loaded: Json, files: Container[str]
) -> Iterator[Problem]:
    """A child has only its own textures and its parents', and none of the model that holds it."""
    visible = {name: shows for model in reversed(chain) for name, shows in model.get("visibility", {}).items()}
    if loaded["loader"] == "forge:composite":
        drawn = map(str, loaded["item_render_order" if "item_render_order" in loaded else "children"])
        if hidden := [name for name in drawn if visible.get(name) is False]:
            message = f"{subject} hides {listed(hidden)}, which Forge still looks for, so {NO_TEXTURE}."
            yield Problem(message, "List only the visible children under item_render_order.")
    for place, child in children_of(loaded):
        if visible.get(place.removeprefix("children.")) is False or any(_MODEL.faults(child, "")):
            continue
        inner, parent = f"{place} of {subject}", Location.parse(str(child["parent"])) if child.get("parent") else None
        if parent and (file := layout.ITEM_MODEL.path(parent)) not in files:
            yield from vanilla_model_problems(f"parent of {inner}", parent, namespace, files)
            if parent.namespace == namespace and namespace not in BUILT_IN_NAMESPACES:
                message = f"parent of {inner} is {parent}, but the pack has no {file}, so {NO_TEXTURE}."
                yield Problem(message, "Correct the parent, or add the file.")
        if "loader" in child:
            yield from _child_problems(inner, namespace, [child], child, files)
        else:
            yield from _unset_textures(inner, [child], parent, files)


def _has_texture(name: str, chain: Sequence[Json]) -> bool:
    seen = set()
    while (key := name.removeprefix("#")) not in seen:
        seen.add(key)
        stated = (textures[key] for model in chain if key in (textures := lookup(model, "textures") or {}))
        if not (name := str(next(stated, ""))).startswith("#"):
            return bool(name)
    return False
