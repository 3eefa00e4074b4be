"""Keeps the chosen game and world in the preferences."""

from pathlib import Path

import bpy

from ...exporting.games import only_game, require_game, require_world
from ...model.errors import TiedUpError
from ..data.access import present
from ..data.preferences import preferences, preferred_path
from ..data.saved_types import PreferencesSettings


def choose_game(folder: Path | None) -> Path:
    """Choose the game to install into. A world of another game is forgotten, or half of each pack would go there."""
    game = (folder or only_game("Set the Game Folder")).absolute()
    require_game(game)
    settings, world = _changed_preferences(), preferred_path("world")
    settings.game_folder = str(game)
    if world and not world.is_relative_to(game):
        settings.world = ""
    return game


def choose_world(folder: Path | None) -> None:
    if folder:
        require_world(folder)
    _changed_preferences().world = str(folder.absolute() if folder else "")


def _changed_preferences() -> PreferencesSettings:
    settings = preferences()
    if settings is None:
        raise TiedUpError("The add-on has no preferences here. Enable it as an extension.")
    present(bpy.context.preferences).is_dirty = True  # Blender notices only what is changed by hand
    return settings
