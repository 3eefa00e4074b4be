"""A Blockbench project as an asset."""

from dataclasses import replace
from functools import partial
from pathlib import Path, PureWindowsPath

from ...formats import png
from ...formats.bedrock.geometry import distinct_names
from ...formats.blocks.project import HARMLESS, Project
from ...formats.blocks.project_clips import animations_of
from ...formats.blocks.shapes import faces_of
from ...formats.cursor import Cursor
from ...formats.glb.document import decoded
from ...formats.unread import note_unread
from ...model import limits
from ...model.asset import Asset
from ...model.material import Material, Texture
from ...model.names import listed
from ...pack.io.files import read_file
from ..model_folder import ModelFolder
from ..request import Request
from .assets import GroupedModel, asset_of
from .neighbour_files import existing
from .stand_ins import stand_ins
from .textures import placeholder, stacked

_NEVER_ANIMATED = ("figura", "modded_entity", "optifine_entity", "optifine_part", "skin")
"""The formats in which a tall picture is only stretched over the UVs."""


def import_project(request: Request, top: Cursor) -> tuple[Asset, list[str]]:
    notes: list[str] = []
    project = Project(top, notes)
    names = distinct_names([*(Path(entry["name"].text()).stem for entry in project.textures), "texture"])
    shapes = project.shapes
    used = sorted({paint.material for shape in (*shapes.shown, *shapes.hidden) for _, paint in shape.faces})
    needed = sorted({*used, *project.layers})
    entries = {names[number]: entry for number, entry in enumerate(project.textures) if number in needed}
    for entry in set(project.textures).difference(entries.values()):
        entry.pass_over()
        if project.format == "figura" and Path(entry["name"].text()).stem.endswith("_e"):
            notes.append(f"The texture {entry['name'].text()} glows, which the game cannot show.")
    found = _pictures(project, entries, request, notes)
    textures = {number: _first_frame(project, number, found.get(names[number]), notes) for number in needed}
    if layers := {names[number]: layer for number in project.layers if (layer := textures[number])}:
        textures[project.layers[0]] = stacked(list(layers.values()))
        if len(layers) > 1:
            notes.append(f"The layered textures {listed(layers)} were merged into one.")
    if given := request.given_texture():
        textures = {number: texture if texture and len(used) > 1 else given for number, texture in textures.items()}
    if not all(textures[paint.material] for shape in shapes.shown for _, paint in shape.faces):
        notes.append("Some faces have no texture, so they were given a placeholder.")
    spare = placeholder()
    materials = [Material(name, textures.get(number) or spare) for number, name in enumerate(names)]
    shown, hidden = (partial(faces_of, own, offset=project.offset) for own in (shapes.shown, shapes.hidden))
    model = GroupedModel(project.geometry, materials, shown, animations_of(project, notes), hidden)
    note_unread(top, HARMLESS, notes)
    return asset_of(model, request, notes), notes


def _pictures(project: Project, entries: dict[str, Cursor], request: Request, notes: list[str]) -> dict[str, Texture]:
    """As in Blockbench, the file that a texture links to comes before its embedded copy, which may be stale."""
    folder, file = ModelFolder(request.path.parent, notes), request.path.absolute()
    copies = {name: entry["source"] for name, entry in entries.items() if entry["source"].text().startswith("data:")}
    paths = {name: path for name, entry in entries.items() if (path := _file_of(project, entry, file, name in copies))}
    embedded = {}
    for name, source in copies.items():
        with folder.noting_faults(name):
            embedded[name] = decoded(source)
            if name in paths and read_file(paths[name], limits.GLB_SIZE) == embedded[name]:
                del paths[name]
    found = folder.textures(paths, request.decode_image)
    absent = {name: _id_of(entry) for name, entry in entries.items() if name not in paths and name not in copies}
    ours = stand_ins(absent.values(), notes)
    for name, own_id in absent.items():
        if own_id in ours:
            found[name] = ours[own_id]
        else:
            notes.append(f"The texture {name} cannot be used. It is neither in the project nor beside it.")
    return found | folder.textures(
        {name: data for name, data in embedded.items() if name not in found}, request.decode_image
    )


def _id_of(entry: Cursor) -> str:
    return f"{entry['namespace'].text()}:{entry['folder'].text()}/{Path(entry['name'].text()).stem}"


def _first_frame(project: Project, number: int, texture: Texture | None, notes: list[str]) -> Texture | None:
    if texture is None:
        return None
    name = project.textures[number]["name"].text()
    pixels, (wide, high) = png.pixels_of(texture), project.uv_size(number)
    frame = pixels.shape[1] * high / wide
    if 1 <= frame < len(pixels) and len(pixels) % frame == 0 and project.format not in _NEVER_ANIMATED:
        notes.append(f"{name} is a strip of animation frames, and only the first was kept.")
        return replace(texture, pixels=pixels[: int(frame)], png=None)
    return texture


def _file_of(project: Project, entry: Cursor, file: Path, has_copy: bool) -> Path | None:
    """Before version 4.10, the relative path starts from the project's file and not its folder."""
    relative = PureWindowsPath(entry["relative_path"].text())
    parts = relative.parts[1:] if project.version < (4, 10) and relative.parts[:1] == ("..",) else relative.parts
    name = PureWindowsPath(entry["name"].text()).name
    places = [file.parent.joinpath(*parts)] if not relative.anchor else []
    return existing(places if has_copy else [*places, file.parent / name, file.parent / f"{name}.png"])
