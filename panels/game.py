"""The lists of games and worlds to install into. The disk is searched only when one is opened."""

import bpy
from bpy.types import Context

from ..exporting.games import games_with_the_mod, worlds_of
from ..scene.data.access import Icon, present
from ..scene.data.preferences import preferred_path
from .base import button


def _mark(is_chosen: bool) -> Icon:
    return "RADIOBUT_ON" if is_chosen else "RADIOBUT_OFF"


class TIEDUP_MT_games(bpy.types.Menu):
    """The launchers' instances that hold the mod"""

    bl_label = "Choose Game"

    def draw(self, context: Context) -> None:
        layout = present(self.layout)
        games, chosen = games_with_the_mod(), preferred_path("game_folder")
        for game in games:
            icon = _mark(game.folder == chosen)
            button(layout, "choose_game", {"folder": str(game.folder)}, text=game.name, icon=icon, translate=False)
        if not games:
            layout.label(text="No game with the mod was found. Browse for its folder.", icon="INFO")


class TIEDUP_MT_worlds(bpy.types.Menu):
    """The worlds of the chosen game, the one played last first"""

    bl_label = "Choose World"

    def draw(self, context: Context) -> None:
        layout = present(self.layout)
        game, chosen = preferred_path("game_folder"), preferred_path("world")
        for world in worlds_of(game) if game else []:
            icon = _mark(world == chosen)
            button(layout, "choose_world", {"folder": str(world)}, text=world.name, icon=icon, translate=False)
        button(layout, "choose_world", text="No World", icon=_mark(chosen is None))
