"""The entries in Blender's Add, Import and Export menus, and in the 3D view's header."""

import bpy
from bpy.types import Context

from ..model.kinds import Kind
from ..scene.data.access import present
from ..scene.data.assets import active_asset, is_asset
from .base import Layout, button, icon_of


class TIEDUP_MT_new(bpy.types.Menu):
    """Add an item, a piece of furniture, or clips alone"""

    bl_label = "TiedUp"

    def draw(self, context: Context) -> None:
        layout = present(self.layout)
        layout.operator_context = "INVOKE_DEFAULT"
        layout.operator_enum("tiedup.new_item", "starter")
        layout.separator()
        layout.operator_menu_enum("tiedup.new_furniture", "starter", text="Furniture", icon=icon_of(Kind.FURNITURE))
        _draw_more(layout)


class TIEDUP_MT_more_assets(bpy.types.Menu):
    """Add clips alone, or start from a file"""

    bl_label = "More"

    def draw(self, _context: Context) -> None:
        _draw_more(present(self.layout))
        button(present(self.layout), "blockbench_template", text="Blockbench Template…", icon="MESH_CUBE")


def _draw_more(layout: Layout) -> None:
    layout.operator_context = "INVOKE_DEFAULT"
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


def _header(header: bpy.types.Header, context: Context) -> None:
    """Export, for when the sidebar is scrolled down or closed."""
    if context.collection and is_asset(context.collection):
        button(present(header.layout), "export", text="Export", icon="EXPORT")


ENTRIES = [
    (bpy.types.VIEW3D_HT_header, _header),
    (bpy.types.VIEW3D_MT_add, _add),
    (bpy.types.TOPBAR_MT_file_import, _import),
    (bpy.types.TOPBAR_MT_file_export, _export),
]
