"""A Java block or item model as an asset, with the parents and textures that its pack holds."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from ...formats import png
from ...formats.bedrock.document import read_top
from ...formats.bedrock.geometry import Geometry, Group, distinct_names
from ...formats.bedrock.space import FACES, RECTANGLE
from ...formats.bedrock.texture_mesh import opaque_runs
from ...formats.blocks.java import CENTRED, Sprite, read_java
from ...formats.blocks.shapes import Paint, Shape, box_shape, faces_of
from ...formats.cursor import Cursor
from ...formats.unread import Harmless, note_unread
from ...model import limits
from ...model.asset import Asset
from ...model.game.locations import is_path
from ...model.material import Material, Texture
from ...model.names import listed
from ...pack.io.files import read_file
from ..model_folder import ModelFolder
from ..request import Request
from .assets import GroupedModel, asset_of
from .neighbour_files import existing
from .stand_ins import stand_ins
from .textures import placeholder

_SOURCE_SETS = ("main/resources", "generated/resources", "main/generated/resources", "main/generated")
"""The folders under a mod's `src` that are built into one pack."""
_HARMLESS_SETTINGS = Harmless("frametime interpolate time", usual={"blur": (False,), "clamp": (False,)})


def import_java(request: Request, top: Cursor) -> tuple[Asset, list[str]]:
    notes: list[str] = []
    model_file = request.path.absolute()
    folder = ModelFolder(_mod_source(model_file) or _home_of(model_file), notes)

    def parent(model_id: str) -> Cursor | None:
        path = _file_of(model_id, "models", ".json", model_file)
        return read_top(folder.data(path, limits.JSON_SIZE), path.name) if path else None

    model = read_java(top, parent, notes)
    ids = list(model.materials)
    paths = {name: path for name in ids if (path := _file_of(name, "textures", ".png", model_file))}
    found = {}
    for name, texture in folder.textures(paths, request.decode_image).items():
        with folder.noting_faults(name):
            found[name] = _first_frame(paths[name], texture, notes)
    given = request.given_texture()
    if not given and not model.sprites:
        found |= stand_ins([name for name in ids if name not in found], notes)
    if (missing := [name for name in ids if name not in found]) and not given:
        notes.append(f"No image was found for {listed(missing)}, so a placeholder is used there.")
    spare, shapes = given or placeholder(), model.shapes
    textures = [spare if given and len(ids) == 1 else found.get(name, spare) for name in ids]
    shapes.shown += [box for sprite in model.sprites for box in _boxes_of(sprite, textures[sprite.material])]
    names = distinct_names(name.rpartition("/")[2].rpartition(":")[2].removeprefix("#") for name in ids)
    geometry, materials = Geometry("", (0, 0), (Group("root"),)), list(map(Material, names, textures))
    shown, hidden = (partial(faces_of, own, offset=CENTRED) for own in (shapes.shown, shapes.hidden))
    return asset_of(GroupedModel(geometry, materials, shown, hidden=hidden), request, notes), notes


def _home_of(model: Path) -> Path:
    """The folder that counts as the model's own: its pack's `assets`, or else `models`, or else the one it is in."""
    namespaces = [above.parent for above in model.parents if above.name == "models"]
    in_a_pack = (namespace.parent for namespace in namespaces if namespace.parent.name == "assets")
    return next(in_a_pack, None) or (namespaces[0] / "models" if namespaces else model.parent)


def _mod_source(model: Path) -> Path | None:
    """The `src` folder, if the model is in a mod's source code."""
    sources = (above for above in model.parents if above.name == "src")
    return next((src for src in sources for own in _SOURCE_SETS if src / own / "assets" == _home_of(model)), None)


def _file_of(location: str, folder: str, suffix: str, model: Path) -> Path | None:
    """The file of an id in the model's pack. For a model outside any pack, the one of that name beside it.

    An id with no namespace is Minecraft's, so a mod's own folder is not searched for it."""
    namespace, _, path = location.rpartition(":")
    if not is_path(f"{namespace or 'minecraft'}/{path}".lower()):
        return None
    homes = [above.parent for above in model.parents if above.name == "models"]
    packs = [home.parent for home in homes]
    packs += [src / own / "assets" for own in _SOURCE_SETS] if (src := _mod_source(model)) else []
    places = [pack / (namespace or "minecraft") / folder / (path + suffix) for pack in packs]
    places += [home / folder / (path + suffix) for home in homes if not namespace and home.parent.name != "assets"]
    places += [] if homes else [model.with_name(path.rpartition("/")[2] + suffix)]
    return existing(place for place in places if place != model or homes)


def _first_frame(path: Path, texture: Texture, notes: list[str]) -> Texture:
    """The texture itself, unless the `.mcmeta` file beside it says that it is animated."""
    settings = existing([path.with_name(f"{path.name}.mcmeta")])
    if not settings:
        return texture
    top = read_top(read_file(settings), settings.name)
    if animation := top["animation"]:
        pixels = png.pixels_of(texture)
        high, wide = pixels.shape[:2]
        whole = (wide, high) if "width" in animation or "height" in animation else (min(wide, high),) * 2
        width, height = (
            min(animation[key].integer(side, low=1), most)
            for key, side, most in zip(("width", "height"), whole, (wide, high), strict=True)
        )
        first = next(iter(animation["frames"].entries()), None)
        number = 0 if first is None else (first["index"] if isinstance(first.value, dict) else first).integer()
        row, column = divmod(number % ((wide // width) * (high // height)), wide // width)
        animation["frames"].pass_over()
        notes.append(f"{path.name} is a strip of animation frames, and only the first was kept.")
        texture = Texture(pixels[row * height :, column * width :][:height, :width])
    note_unread(top, _HARMLESS_SETTINGS, notes)
    return texture


def _boxes_of(sprite: Sprite, texture: Texture) -> Iterator[Shape]:
    """A picture stood upright, one pixel thick, as the game makes an item of it. Each layer encloses the one before."""
    pixels = png.pixels_of(texture)
    size = np.array(pixels.shape[1::-1], float)
    runs = opaque_runs(pixels, size)
    limits.IMPORT_TRIANGLES.spend(12 * len(runs), "The model")
    inset = 0.5 / size[0]  # the rim reads the middle of its texel, since the edge may round to a clear one
    for left, top, wide, high in runs / np.tile(size, 2):
        right, bottom = left + wide, top + high
        spans = dict.fromkeys(FACES, (left, right))
        spans |= {"north": (right, left), "east": (right - inset,) * 2, "west": (left + inset,) * 2}
        paints = {
            side: Paint(sprite.material, (u0, top) + RECTANGLE * (u1 - u0, bottom - top))
            for side, (u0, u1) in spans.items()
        }
        start, end = np.array([[16 * left, 16 - 16 * bottom, 7.5], [16 * right, 16 - 16 * top, 8.5]])
        yield box_shape(0, start - 0.01 * sprite.layer, end + 0.01 * sprite.layer, sprite.matrix, paints)
