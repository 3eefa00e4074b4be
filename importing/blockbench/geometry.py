"""Bedrock geometry as an asset."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from ...formats.bedrock import document, shapes, template, wearable
from ...formats.bedrock.document import model_name
from ...formats.bedrock.geometry import Geometry, distinct_names, read_geometry
from ...formats.bedrock.surface import Surface
from ...model import limits
from ...model.asset import Asset
from ...model.errors import FormatError, TiedUpError
from ...model.game.clip_names import IDLE
from ...model.game.locations import slug
from ...model.game.standards import CLASSIC, FURNITURE_ARMATURE, PLAYER_ARMATURE
from ...model.kinds import KINDS, Kind
from ...model.material import Material
from ...model.names import counted, listed
from ...model.rig import Clip, Rig
from ...model.transforms import IDENTITY
from ...pack.files import read_file
from ...rigging.body import fitted_hitbox, suggest_regions
from ..defaults import first_definition, with_main_seat
from .neighbour_files import NeighbourFiles
from .textures import ImageLoader, load_png, textures_of


def import_geometry(
    path: Path, kind: Kind, texture: Path | None = None, geometry: str = "", load_image: ImageLoader = load_png
) -> tuple[Asset, list[str]]:
    """A model as an item or a piece of furniture, and sentences on what was inferred, changed or left out."""
    if not KINDS[kind].has_mesh:
        raise TiedUpError(f"Bedrock geometry can become an item or furniture; {KINDS[kind].noun} has no model.")
    notes: list[str] = []
    neighbours = NeighbourFiles(path.parent.resolve() / path.name)
    model = template.without_reference(_read(path, kind, geometry, neighbours, notes), notes)
    if KINDS[kind].is_worn:
        model = wearable.at_rest(model, notes)
    name = model_name(path)
    textures = textures_of(model, texture, neighbours, cache(load_image), notes)
    materials = list(map(Material, distinct_names(("texture", *model.materials[1:])), textures))
    surface = shapes.surface_of(model, textures)
    if not len(surface.faces):
        notes.append("The model has no faces, so it cannot be exported until it is given some.")
    if inside_out := sum(cube.inside_out for group in model.groups for cube in group.cubes):
        notes.append(f"{counted(inside_out, 'cube is', 'cubes are')} inside out, and may hide what lies within.")
    asset = Asset(kind, slug(name), first_definition(kind, name))
    if KINDS[kind].has_seats:
        return _as_furniture(asset, model, surface, materials), notes
    return _as_item(asset, model, surface, materials, notes), notes


def _read(path: Path, kind: Kind, wanted: str, neighbours: NeighbourFiles, notes: list[str]) -> Geometry:
    entries = document.read_entries(read_file(path, limits.JSON_SIZE), path.name)
    line = document.lineage(document.choose(entries, wanted, notes), entries, neighbours.defining)
    model = read_geometry(line, notes, becomes_rig=KINDS[kind].has_seats)
    if line[0].parent:
        lack = f"{line[0].identifier!r} extends {line[0].parent!r}, which is not in {path.name} or the files beside it"
        advice = "Copy the file that defines it into the same folder"
        if not any(group.cubes or group.poly_mesh or group.texture_meshes for group in model.groups):
            raise FormatError(f"{lack}, and has no cubes of its own. {advice}.")
        notes.append(f"{lack}, so what it inherits is missing. {advice}, and import again.")
    return model


def _as_furniture(asset: Asset, model: Geometry, surface: Surface, materials: list[Material]) -> Asset:
    skeleton, mesh = shapes.skeleton_of(model), shapes.rigid_mesh(model, surface, materials)
    idle = Clip(IDLE, tracks={skeleton.names[0]: IDENTITY[None]})
    rig, definition = Rig(FURNITURE_ARMATURE, skeleton, (idle,)), asset.definition | {"hitbox": fitted_hitbox(mesh)}
    return with_main_seat(replace(asset, definition=definition, rig=rig, mesh=mesh, locators=shapes.locators_of(model)))


def _as_item(asset: Asset, model: Geometry, surface: Surface, materials: list[Material], notes: list[str]) -> Asset:
    rig = Rig(PLAYER_ARMATURE, CLASSIC.skeleton, (Clip(IDLE),))
    mesh = wearable.worn_mesh(model, surface, materials, notes)
    regions = suggest_regions(mesh, rig)
    if regions:
        notes.append(f"The regions proposed are {listed(regions, len(regions))}.")
    definition = asset.definition | {"regions": regions}
    return replace(asset, definition=definition, rig=rig, mesh=mesh, locators=wearable.worn_locators(model))
