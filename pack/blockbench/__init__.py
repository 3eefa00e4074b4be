"""Blockbench's models in and out: Bedrock geometry as an asset, an asset as Bedrock geometry, and a template."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from ...formats import png
from ...formats.bedrock import document, shapes, template, wearable
from ...formats.bedrock.atlas import atlas_of
from ...formats.bedrock.geometry import Geometry, distinct_names, read_geometry
from ...formats.bedrock.surface import Surface
from ...formats.bedrock.writer import write_geometry
from ...model import limits
from ...model.asset import FIELDS, Asset, Kind
from ...model.body import fitted_hitbox, suggest_regions
from ...model.clip_names import IDLE
from ...model.errors import FormatError, TiedUpError
from ...model.fields import defaults
from ...model.locations import as_id, slug
from ...model.material import Material, Texture
from ...model.names import counted, listed
from ...model.rig import Clip, Rig
from ...model.skeleton import Bone, Skeleton
from ...model.standards import CLASSIC, FURNITURE_ARMATURE, PLAYER_ARMATURE
from ...model.transforms import IDENTITY
from ...templates.reference import reference_body, skin_boxes
from ...templates.starters import new_seat
from .. import disk
from .surroundings import Surroundings, model_name, read_file

ImageLoader = Callable[[Path], Texture]

_PLACEHOLDER_SIDE = 64
"""Also the size that UVs are counted in when neither the file nor an image gives one."""
_ALIKE = 0.9


def load_png(path: Path) -> Texture:
    data = read_file(path, limits.GLB_SIZE)
    try:
        return Texture(png.decode(data), data)
    except TiedUpError as error:
        raise type(error)(f"{path.name}: {error}") from error


def import_geometry(
    path: Path, kind: Kind, texture: Path | None = None, geometry: str = "", load_image: ImageLoader = load_png
) -> tuple[Asset, list[str]]:
    """A model as an item or a piece of furniture, and sentences on what was inferred, changed or left out."""
    if kind is Kind.CONTEXT:
        raise TiedUpError("Bedrock geometry can become an item or furniture; a context has no model.")
    notes: list[str] = []
    around = Surroundings(path.parent.resolve() / path.name)
    model = template.without_reference(_read(path, kind, geometry, around, notes), notes)
    if kind is Kind.ITEM:
        model = wearable.at_rest(model, notes)
    name = model_name(path)
    textures = _textures(model, texture, around, cache(load_image), notes)
    materials = list(map(Material, distinct_names(("texture", *model.materials[1:])), textures))
    surface = shapes.surface_of(model, textures)
    if not len(surface.faces):
        notes.append("The model has no faces, so it cannot be exported until it is given some.")
    if inside_out := sum(cube.inside_out for group in model.groups for cube in group.cubes):
        notes.append(f"{counted(inside_out, 'cube is', 'cubes are')} inside out, and may hide what lies within.")
    words = " ".join(word[0].upper() + word[1:] for word in name.replace("_", " ").split())
    display_name = "".join(filter(str.isprintable, words)) or "Unnamed"
    asset = Asset(kind, slug(name), defaults(FIELDS[kind]) | {"display_name": display_name})
    if kind is Kind.FURNITURE:
        return _as_furniture(asset, model, surface, materials), notes
    return _as_item(asset, model, surface, materials, notes), notes


def export_geometry(asset: Asset) -> tuple[bytes, bytes]:
    """An asset at rest, as a `.geo.json` file and its PNG."""
    mesh = asset.mesh
    if not mesh:
        raise TiedUpError(f"{asset.display_name} has no faces to export.")
    if not all(np.isfinite(values).all() for values in (mesh.positions, mesh.uvs, mesh.normals, mesh.weights)):
        raise TiedUpError(f"{asset.display_name} has a position, UV or weight that is not a number.")
    full = asset.rig.skeleton
    skeleton = asset.game_rig.skeleton or Skeleton((Bone("root", None, IDENTITY),))
    onto = {bone: bone if bone in skeleton else full.nearest_among(bone, skeleton.names) for bone in full.names}
    locators = [replace(each, bone=onto.get(each.bone) or skeleton.names[0]) for each in asset.locators]
    return write_geometry(as_id(asset.id), skeleton, mesh.reweighted(onto, skeleton.names), locators)


def player_template() -> tuple[bytes, bytes]:
    """The player to model against, as a `.geo.json` file and its PNG."""
    image, _ = atlas_of(reference_body())
    box_uvs = {limb: box.uv for limb, box in skin_boxes().items()}
    return template.write_template(box_uvs, png.size_of(image)), image


def _read(path: Path, kind: Kind, wanted: str, around: Surroundings, notes: list[str]) -> Geometry:
    entries = document.read_entries(read_file(path, limits.JSON_SIZE), path.name)
    line = document.lineage(document.choose(entries, wanted, notes), entries, around.defining)
    model = read_geometry(line, notes, becomes_rig=kind is Kind.FURNITURE)
    if line[0].parent:
        lack = f"{line[0].identifier!r} extends {line[0].parent!r}, which is not in {path.name} or the files beside it"
        advice = "Copy the file that defines it into the same folder"
        if not any(group.cubes or group.poly_mesh or group.texture_meshes for group in model.groups):
            raise FormatError(f"{lack}, and has no cubes of its own. {advice}.")
        notes.append(f"{lack}, so what it inherits is missing. {advice}, and import again.")
    return model


def _textures(
    model: Geometry, given: Path | None, around: Surroundings, load: ImageLoader, notes: list[str]
) -> list[Texture]:
    """One for each of the model's materials."""

    def found(path: Path | None) -> Texture | None:
        if path is None:
            return None
        try:
            texture = load(path)
        except TiedUpError as error:
            notes.append(f"A texture was found but cannot be used. {error}")
            return None
        notes.append(f"Used the texture {path}.")
        return texture

    others = model.materials[1:]
    own = {name: found(path) for name, path in around.material_textures(model.identifier, others).items()}
    main = load(given) if given else found(around.texture(model.identifier))
    lacking = [name for name in others if not own.get(name)]
    if main is None:
        main = _placeholder()
        notes.append(
            "The model has no texture, so it was given a placeholder. Import it again with one to replace that."
        )
    elif lacking:
        notes.append(f"No image was found for {listed(map(repr, lacking))}, so the model's texture is used there too.")
    textures = [main, *(own.get(name) or main for name in others)]
    stills = {texture: _first_frame(texture, model.texture_size) for texture in textures}
    if any(still is not texture for texture, still in stills.items()):
        notes.append("The texture is a strip of animation frames, and only the first was kept.")
    return [stills[texture] for texture in textures]


def _first_frame(texture: Texture, declared: tuple[float, float]) -> Texture:
    """A tall picture may also be one that the UVs stretch over; frames are told by sharing their clear texels."""
    pixels = png.pixels_of(texture)
    height, width, _ = pixels.shape
    frame = width * declared[1] / declared[0] if all(declared) else height
    if frame >= height or frame % 1 or height % frame:
        return texture
    clear = (pixels[..., 3] == 0).reshape(-1, int(frame), width)
    return Texture(pixels[: int(frame)]) if (clear[1:] == clear[0]).mean() > _ALIKE else texture


def _placeholder() -> Texture:
    """A grey chequer, which shows how the UVs lie."""
    dark = (np.indices((_PLACEHOLDER_SIDE, _PLACEHOLDER_SIDE)) // 2).sum(0) % 2
    return Texture(np.array([(190, 190, 190, 255), (150, 150, 150, 255)], np.uint8)[dark])


def _as_furniture(asset: Asset, model: Geometry, surface: Surface, materials: list[Material]) -> Asset:
    skeleton, mesh, seat = shapes.skeleton_of(model), shapes.rigid_mesh(model, surface, materials), new_seat("main")
    idle = Clip(IDLE, tracks={skeleton.names[0]: IDENTITY[None]})
    stated = {"hitbox": fitted_hitbox(mesh), "seats": [{"id": seat.seat_id, "armature": seat.name}]}
    return replace(
        asset,
        definition=asset.definition | stated,
        rig=Rig(FURNITURE_ARMATURE, skeleton, (idle,)),
        mesh=mesh,
        seats=(seat,),
        locators=shapes.locators_of(model),
    )


def _as_item(asset: Asset, model: Geometry, surface: Surface, materials: list[Material], notes: list[str]) -> Asset:
    rig = Rig(PLAYER_ARMATURE, CLASSIC.skeleton, (Clip(IDLE),))
    mesh = wearable.worn_mesh(model, surface, materials, notes)
    regions = suggest_regions(mesh, rig)
    if regions:
        notes.append(f"The regions proposed are {listed(regions, len(regions))}.")
    definition = asset.definition | {"regions": regions}
    return replace(asset, definition=definition, rig=rig, mesh=mesh, locators=wearable.worn_locators(model))


def save_geometry(path: Path, geometry: bytes, image: bytes) -> tuple[Path, Path]:
    """Write a model, and its texture beside it. A picture by that name may be the artist's source, so it is kept."""
    texture = path.with_name(f"{model_name(path)}.png")
    disk.save_with_backup(texture, image)
    disk.save(path, geometry)
    return path, texture
