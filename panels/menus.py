"""The entries in Blender's Add, Import and Export menus."""

from typing import Any

import bpy
from bpy.types import Context

from ..model.kinds import KINDS, Kind
from ..scene.data.assets import active_asset
from .base import Layout, button


class TIEDUP_MT_new(bpy.types.Menu):
    """Add an item, a piece of furniture, or clips alone"""

    bl_label = "TiedUp"

    def draw(self, context: Context) -> None:
        layout: Layout = self.layout
        layout.operator_context = "INVOKE_DEFAULT"
        layout.operator_enum("tiedup.new_item", "starter")
        layout.separator()
        layout.operator_menu_enum("tiedup.new_furniture", "starter", text="Furniture", icon=KINDS[Kind.FURNITURE].icon)
        layout.operator_menu_enum("tiedup.new_context", "context_name", text="Context", icon=KINDS[Kind.CONTEXT].icon)
        button(layout, "new_clip_library", text="Clip Library", icon=KINDS[Kind.LIBRARY].icon)
        for players, text in ((1, "Synced Action for One"), (2, "Synced Action for Two")):
            button(layout, "new_synced_action", {"players": players}, text=text, icon=KINDS[Kind.ACTION].icon)
        layout.separator()
        button(layout, "import_file", text="Import…", icon="IMPORT")


def _add(menu: Any, context: Context) -> None:
    menu.layout.menu("TIEDUP_MT_new", icon=KINDS[Kind.ITEM].icon)
    if (asset := active_asset(context)) and asset.traits.is_worn:
        menu.layout.menu("TIEDUP_MT_parts", icon="MESH_TORUS")


def _import(menu: Any, _context: Context) -> None:
    button(menu.layout, "import_file", text="TiedUp (pack, glTF, .bbmodel, .json)")


def _export(menu: Any, _context: Context) -> None:
    button(menu.layout, "export", {"browse": True, "everything": True}, text="TiedUp Pack")
    button(menu.layout, "export_bedrock", text="Bedrock Geometry (.geo.json)")


ENTRIES = [
    (bpy.types.VIEW3D_MT_add, _add),
    (bpy.types.TOPBAR_MT_file_import, _import),
    (bpy.types.TOPBAR_MT_file_export, _export),
]
