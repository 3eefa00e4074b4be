"""The preferences: settings of the artist's machine, which are not saved in a `.blend`."""

from pathlib import Path
from typing import Literal, cast

import bpy
from bpy.props import StringProperty

from ... import __name__ as ADDON  # noqa: N812  (bl_ext.<repository>.tiedup_blender in Blender)
from ...pack.io.typed_paths import expanded
from .access import present
from .saved_types import PreferencesSettings


class TIEDUP_AP_preferences(bpy.types.AddonPreferences):
    bl_idname = ADDON

    game_folder: StringProperty(
        name="Game Folder",
        description="The folder that holds mods, config and resourcepacks, often called .minecraft",
        subtype="DIR_PATH",
    )
    world: StringProperty(
        name="World",
        description="A world's folder under saves. The classic mod reads furniture and recipes from its datapacks",
        subtype="DIR_PATH",
    )
    mod: StringProperty(
        name="Mod",
        description="The mod's jar, or a folder, GLB or clip of it. Empty: the jar in the game folder's mods",
        subtype="FILE_PATH",
    )
    skin: StringProperty(
        name="Your Skin",
        description="A Minecraft skin for the figure to wear in every file, unless a project or an asset has its own",
        subtype="FILE_PATH",
        update=lambda _self, context: _tag_scene(context),
    )

    def draw(self, _context: bpy.types.Context) -> None:
        layout = present(self.layout)
        layout.use_property_split = True
        draw_game_folders(layout)
        layout.prop(self, "mod")
        layout.prop(self, "skin")


def _tag_scene(context: bpy.types.Context) -> None:
    """Blender then reports an edit, after which the figure's skin is brought up to date."""
    if context.scene:
        context.scene.update_tag()


def draw_game_folders(layout: bpy.types.UILayout) -> None:
    """Beside each is a menu of those that were found on this machine."""
    for name, menu in (("game_folder", "TIEDUP_MT_games"), ("world", "TIEDUP_MT_worlds")):
        row = layout.row(align=True)
        row.prop(preferences(), name)
        row.menu(menu, text="", icon="DOWNARROW_HLT")


def preferences() -> PreferencesSettings | None:
    """The add-on's preferences; None if a script registered it and it is not enabled as an extension."""
    addon = present(bpy.context.preferences).addons.get(ADDON)
    return cast(PreferencesSettings, addon.preferences) if addon else None


def preferred_path(name: Literal["game_folder", "world", "mod", "skin"]) -> Path | None:
    text = getattr(preferences(), name, "").strip()
    return Path(bpy.path.abspath(expanded(text))) if text else None
