"""The entries in Blender's Add, Import and Export menus."""

import bpy
from bpy.types import Context

from ..model.kinds import Kind
from ..scene.data.access import present
from ..scene.data.assets import active_asset
from .base import button, icon_of


class TIEDUP_MT_new(bpy.types.Menu):
    """Add an item, a piece of furniture, or clips alone"""

    bl_label = "TiedUp"

    def draw(self, context: Context) -> None:
        layout = present(self.layout)
        layout.operator_context = "INVOKE_DEFAULT"
        layout.operator_enum("tiedup.new_item", "starter")
        layout.separator()
        layout.operator_menu_enum("tiedup.new_furniture", "starter", text="Furniture", icon=icon_of(Kind.FURNITURE))
        layout.operator_menu_enum("tiedup.new_context", "context_name", text="Context", icon=icon_of(Kind.CONTEXT))
        button(layout, "new_clip_library", text="Clip Library", icon=icon_of(Kind.LIBRARY))
        for players, text in ((1, "Synced Action for One"), (2, "Synced Action for Two")):
            button(layout, "new_synced_action", {"players": players}, text=text, icon=icon_of(Kind.ACTION))
        layout.separator()
        button(layout, "import_file", text="Import…", icon="IMPORT")


def _add(menu: bpy.types.Menu, context: Context) -> None:
    present(menu.layout).menu("TIEDUP_MT_new", icon=icon_of(Kind.ITEM))
    if (asset := active_asset(context)) and asset.traits.has_mesh:
        present(menu.layout).menu("TIEDUP_MT_parts", icon="MESH_TORUS")


def _import(menu: bpy.types.Menu, _context: Context) -> None:
    button(present(menu.layout), "import_file", text="TiedUp (pack, glTF, .bbmodel, .json)")


def _export(menu: bpy.types.Menu, _context: Context) -> None:
    button(present(menu.layout), "export", {"browse": True, "everything": True}, text="TiedUp Pack")
    button(present(menu.layout), "export_bedrock", text="Bedrock Geometry (.geo.json)")


ENTRIES = [
    (bpy.types.VIEW3D_MT_add, _add),
    (bpy.types.TOPBAR_MT_file_import, _import),
    (bpy.types.TOPBAR_MT_file_export, _export),
]
