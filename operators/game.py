"""Choosing the game and the world to install into."""

from bpy.props import StringProperty
from bpy.types import Context

from ..scene.data.options import resolved
from ..scene.jobs import game_choice
from .base import Action


class TIEDUP_OT_choose_game(Action):
    """Install into this game, and learn from the mod's jar in it"""

    bl_idname = "tiedup.choose_game"
    bl_label = "Choose Game"
    bl_options = {"INTERNAL"}

    folder: StringProperty(
        name="Folder", description="The game's. Empty: the only one found with the mod", options={"SKIP_SAVE"}
    )

    @classmethod
    def description(cls, context: Context, properties: "TIEDUP_OT_choose_game") -> str:  # type: ignore[override]
        return f"Install into {properties.folder}" if properties.folder else ""

    def perform(self, context: Context) -> str:
        return f"Packs now install into {game_choice.choose_game(resolved(self.folder) if self.folder else None)}"


class TIEDUP_OT_choose_world(Action):
    """Install furniture and recipes into this world"""

    bl_idname = "tiedup.choose_world"
    bl_label = "Choose World"
    bl_options = {"INTERNAL"}

    folder: StringProperty(name="Folder", description="The world's. Empty: no world", options={"SKIP_SAVE"})

    def perform(self, context: Context) -> str:
        world = resolved(self.folder) if self.folder else None
        game_choice.choose_world(world)
        return f"Furniture and recipes now install into {world.name if world else 'no world'}"
