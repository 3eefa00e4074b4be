"""The preferences: settings of the artist's machine, which are not saved in a `.blend`."""

from pathlib import Path
from typing import Any, Literal

import bpy
from bpy.props import StringProperty

from ... import __name__ as ADDON  # noqa: N812  (bl_ext.<repository>.tiedup_blender in Blender)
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

    def draw(self, _context: bpy.types.Context) -> None:
        layout = present(self.layout)
        layout.use_property_split = True
        for name in ("game_folder", "world", "mod"):
            layout.prop(self, name)


def preferences() -> PreferencesSettings | None:
    """None when the package was registered by a script rather than enabled as an extension."""
    addon: Any = present(bpy.context.preferences).addons.get(ADDON)
    return addon.preferences if addon else None


def preferred_path(name: Literal["game_folder", "world", "mod"]) -> Path | None:
    text = getattr(preferences(), name, "").strip()
    return Path(bpy.path.abspath(text)).expanduser() if text else None
