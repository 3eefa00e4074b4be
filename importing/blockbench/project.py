"""A Blockbench project as an asset."""

from dataclasses import replace
from functools import partial
from pathlib import Path, PureWindowsPath

import numpy as np

from ...formats import png
from ...formats.bedrock.geometry import distinct_names
from ...formats.blocks.project import Project
from ...formats.blocks.project_clips import animations_of
from ...formats.cursor import Cursor
from ...formats.glb.document import decoded
from ...model.asset import Asset
from ...model.errors import TiedUpError
from ...model.material import Material, Texture
from ..model_folder import ModelFolder
from ..request import Request
from .assets import GroupedModel, asset_of
from .neighbour_files import existing
from .textures import placeholder


def import_project(request: Request, top: Cursor) -> tuple[Asset, list[str]]:
    notes: list[str] = []
    project = Project(top, notes)
    names = distinct_names([*(Path(entry["name"].text()).stem for entry in project.textures), "texture"])
    stand_in, surface = placeholder(), partial(project.shapes.surface, offset=project.offset)
    used = np.unique(surface(project.geometry).materials).tolist()
    folder, sources = ModelFolder(request.path.parent, notes), {}
    for number in (number for number in used if number < len(project.textures)):
        with folder.noting_faults(names[number]):
            sources[names[number]] = _source(project, project.textures[number], request.path.absolute())
    found = folder.textures(sources, request.decode_image)
    textures = {number: _first_frame(project, number, found.get(names[number]), notes) for number in used}
    if given := request.given_texture():
        textures = {number: texture if texture and len(used) > 1 else given for number, texture in textures.items()}
    if not all(textures.values()):
        notes.append("Some faces have no texture, so they were given a placeholder.")
    materials = [Material(name, textures.get(number) or stand_in) for number, name in enumerate(names)]
    model = GroupedModel(project.geometry, materials, surface, animations_of(project, notes))
    return asset_of(model, request, notes), notes


def _source(project: Project, entry: Cursor, file: Path) -> Path | bytes:
    """The picture that is embedded, or else the path of its file."""
    if entry["source"].text().startswith("data:"):
        return decoded(entry["source"])
    if path := _beside(project, entry, file):
        return path
    raise TiedUpError("It is neither in the project nor beside it.")


def _first_frame(project: Project, number: int, texture: Texture | None, notes: list[str]) -> Texture | None:
    if texture is None:
        return None
    name = project.textures[number]["name"].text()
    pixels, (wide, high) = png.pixels_of(texture), project.uv_size(number)
    frame = pixels.shape[1] * high / wide
    if 1 <= frame < len(pixels) and len(pixels) % frame == 0 and _may_be_animated(project):
        notes.append(f"{name} is a strip of animation frames, and only the first was kept.")
        return replace(texture, pixels=pixels[: int(frame)], png=None)
    return texture


def _may_be_animated(project: Project) -> bool:
    return project.format in ("java_block", "bedrock_block", "free")


def _beside(project: Project, entry: Cursor, file: Path) -> Path | None:
    """Before version 4.10, the relative path starts from the project's file and not its folder."""
    relative = PureWindowsPath(entry["relative_path"].text())
    parts = relative.parts[1:] if project.version < (4, 10) and relative.parts[:1] == ("..",) else relative.parts
    name = PureWindowsPath(entry["name"].text()).name
    places = [file.parent.joinpath(*parts)] if not relative.anchor else []
    return existing([*places, file.parent / name, file.parent / f"{name}.png"])
