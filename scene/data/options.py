"""An export's target and paths: from the command line, or else from the file and the preferences."""

import contextlib
from pathlib import Path

import bpy
from bpy.types import Scene

from ...exporting.mod import find_jar
from ...exporting.mod.facts import ModFacts
from ...exporting.options import Options
from ...exporting.targets import target_for
from ...exporting.targets.base import Target
from ...model.errors import TiedUpError
from ...pack.io.typed_paths import expanded
from .preferences import preferred_path
from .project import project
from .saved import pack_settings


def mod_path() -> str:
    game = preferred_path("game_folder")
    if (shared := project()).mod:
        return str(shared.path(shared.mod))
    return str(preferred_path("mod") or (game and find_jar(game)) or "")


def target_of(scene: Scene, options: Options) -> Target:
    settings, shared = pack_settings(scene), project()
    chosen = "" if settings.target == "AUTO" else settings.target
    return target_for(
        options.target or shared.target or chosen, options.mod or mod_path(), shared.constructor or settings.constructor
    )


def facts(scene: Scene) -> ModFacts:
    """What is known of the mod. If its jar cannot be found or read, only the assumptions."""
    with contextlib.suppress(TiedUpError):
        return target_of(scene, Options()).facts
    return ModFacts()


def resolved(path: str) -> Path:
    """A path as Blender's fields have it. Until the file is saved, `//` is a folder in the artist's home."""
    path = expanded(path.strip())
    if path.startswith("//") and not bpy.data.filepath:
        return Path.home() / "TiedUp" / path[2:]
    return Path(bpy.path.abspath(path.replace("\\", "/") if path.startswith("//") else path))


def output_of(scene: Scene) -> Path:
    shared, settings = project(), pack_settings(scene)
    if shared.output or (shared and not settings.is_property_set("output")):
        return shared.path(shared.output or "out")
    return resolved(settings.output or "//out")
