"""Bedrock geometry as an asset."""

from functools import partial

from ...formats.bedrock import document, shapes, template
from ...formats.bedrock.geometry import Geometry, distinct_names, read_geometry
from ...formats.cursor import Cursor
from ...formats.unread import note_unread
from ...model.asset import Asset
from ...model.errors import FormatError
from ...model.kinds import KINDS
from ...model.material import Material
from ...model.names import counted
from ..request import Request
from .assets import GroupedModel, asset_of, kind_for
from .neighbour_files import NeighbourFiles
from .textures import textures_of


def import_geometry(request: Request, top: Cursor) -> tuple[Asset, list[str]]:
    """A model as an item or a piece of furniture, and sentences on what was inferred, changed or left out."""
    notes: list[str] = []
    neighbours = NeighbourFiles.of(request.path, notes)
    model = template.without_reference(_read(request, top, neighbours, notes), notes)
    textures = textures_of(model, request, neighbours, notes)
    materials = list(map(Material, distinct_names(("texture", *model.materials[1:])), textures))
    if inside_out := sum(cube.inside_out for group in model.groups for cube in group.cubes):
        notes.append(f"{counted(inside_out, 'cube is', 'cubes are')} inside out, and may hide what lies within.")
    return asset_of(GroupedModel(model, materials, partial(shapes.faces_of, textures=textures)), request, notes), notes


def _read(request: Request, top: Cursor, neighbours: NeighbourFiles, notes: list[str]) -> Geometry:
    entries, file = document.entries_in(top), request.path.name
    line = document.lineage(document.choose(entries, request.geometry, notes), entries, neighbours.defining)
    model = read_geometry(line, notes, becomes_rig=KINDS[kind_for(request)].has_seats)
    used = {id(entry.whole.value) for entry in line}
    for own_file in dict.fromkeys(entry.whole.top for entry in line):
        for entry in document.entries_in(own_file):
            if id(entry.whole.value) not in used:
                entry.whole.pass_over()
        note_unread(own_file, document.HARMLESS, notes)
    if line[0].parent:
        lack = f"{line[0].identifier!r} extends {line[0].parent!r}, which is not in {file} or the files beside it"
        advice = "Copy the file that defines it into the same folder"
        if not any(group.cubes or group.poly_mesh or group.texture_meshes for group in model.groups):
            raise FormatError(f"{lack}, and has no cubes of its own. {advice}.")
        notes.append(f"{lack}, so what it inherits is missing. {advice}, and import again.")
    return model
