"""A Java block or item model as an asset, with the parents and textures that its pack holds."""

from functools import partial
from pathlib import Path

import numpy as np

from ...formats import png
from ...formats.bedrock.document import read_top
from ...formats.bedrock.geometry import Geometry, Group, distinct_names
from ...formats.bedrock.space import FACES, RECTANGLE
from ...formats.bedrock.texture_mesh import opaque_runs
from ...formats.blocks.java import CENTRED, read_java
from ...formats.blocks.shapes import Paint, Shapes
from ...formats.cursor import Cursor
from ...model import limits
from ...model.asset import Asset
from ...model.game.locations import is_path
from ...model.material import Material, Texture
from ...model.names import listed
from ...model.transforms import IDENTITY
from ...pack.io.files import read_file
from ..model_folder import ModelFolder
from ..request import Request
from .assets import GroupedModel, asset_of
from .neighbour_files import existing
from .textures import placeholder


def import_java(request: Request, top: Cursor) -> tuple[Asset, list[str]]:
    notes: list[str] = []
    model_file = request.path.absolute()
    folder = ModelFolder(_home_of(model_file), notes)

    def parent(model_id: str) -> Cursor | None:
        path = _file_of(model_id, "models", ".json", model_file)
        return read_top(folder.data(path, limits.JSON_SIZE), path.name) if path else None

    model = read_java(top, parent, notes)
    ids = model.textures or model.layers
    paths = {name: path for name in ids if (path := _file_of(name, "textures", ".png", model_file))}
    found = {}
    for name, texture in folder.textures(paths, request.decode_image).items():
        with folder.noting_faults(name):
            found[name] = _first_frame(paths[name], texture, notes)
    given = request.given_texture()
    stand_in = given or placeholder()
    if (missing := [name for name in dict.fromkeys(ids) if name not in found]) and not given:
        notes.append(f"No image was found for {listed(missing)}, so a placeholder is used there.")
    textures = [stand_in if given and len(ids) == 1 else found.get(name, stand_in) for name in ids]
    for number, texture in enumerate(textures if model.layers else ()):
        _add_sprite(model.shapes, texture, number)
    names = distinct_names(name.rpartition("/")[2].rpartition(":")[2].removeprefix("#") for name in ids)
    geometry, materials = Geometry("", (0, 0), (Group("root"),)), list(map(Material, names, textures))
    return asset_of(
        GroupedModel(geometry, materials, partial(model.shapes.surface, offset=CENTRED)), request, notes
    ), notes


def _home_of(model: Path) -> Path:
    """The folder that counts as the model's own: its pack's `assets`, or else `models`, or else the one it is in."""
    namespaces = [above.parent for above in model.parents if above.name == "models"]
    in_a_pack = (namespace.parent for namespace in namespaces if namespace.parent.name == "assets")
    return next(in_a_pack, None) or (namespaces[0] / "models" if namespaces else model.parent)


def _file_of(location: str, folder: str, suffix: str, model: Path) -> Path | None:
    """The file of an id in the model's pack. For a model outside any pack, the one of that name beside it."""
    namespace, _, path = location.rpartition(":")
    if not is_path(f"{namespace or 'minecraft'}/{path}".lower()):
        return None
    homes = [above.parent for above in model.parents if above.name == "models"]
    places = [home.parent / (namespace or "minecraft") / folder / (path + suffix) for home in homes]
    places += [home / folder / (path + suffix) for home in homes if not namespace]
    places += [] if homes else [model.with_name(path.rpartition("/")[2] + suffix)]
    return existing(place for place in places if place != model or homes)


def _first_frame(path: Path, texture: Texture, notes: list[str]) -> Texture:
    """The texture itself, unless the `.mcmeta` file beside it says that it is animated."""
    settings = existing([path.with_name(f"{path.name}.mcmeta")])
    if not (animation := settings and read_top(read_file(settings), settings.name)["animation"]):
        return texture
    pixels = png.pixels_of(texture)
    width, height = (animation[name].integer(min(pixels.shape[:2]), low=1) for name in ("width", "height"))
    notes.append(f"{path.name} is a strip of animation frames, and only the first was kept.")
    return Texture(pixels[:height, :width])


def _add_sprite(shapes: Shapes, texture: Texture, layer: int) -> None:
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
            side: Paint(layer, (u0, top) + RECTANGLE * (u1 - u0, bottom - top)) for side, (u0, u1) in spans.items()
        }
        start, end = np.array([[16 * left, 16 - 16 * bottom, 7.5], [16 * right, 16 - 16 * top, 8.5]])
        shapes.add_box(0, start - 0.01 * layer, end + 0.01 * layer, IDENTITY, paints)
