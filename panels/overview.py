"""The top of the tab: which asset, and the one button."""

import bpy
from bpy.types import Context

from ..model.kinds import KINDS, Kind
from ..scene.data.access import present, scene_of
from ..scene.data.assets import active_asset, assets_of
from ..scene.jobs.session import SESSION
from . import sprites
from .base import Layout, Sidebar, button, paragraph


class TIEDUP_MT_assets(bpy.types.Menu):
    """Choose the asset to work on"""

    bl_label = "Assets"

    def draw(self, context: Context) -> None:
        for index, asset in enumerate(assets_of(scene_of(context))):
            button(present(self.layout), "activate_asset", {"index": index}, text=asset.title, icon=asset.traits.icon)


class TIEDUP_PT_overview(Sidebar):
    bl_label = "TiedUp"

    def draw(self, context: Context) -> None:
        layout: Layout = self.layout
        asset = active_asset(context)
        if asset is None:
            self._draw_start(layout)
            return
        row = layout.row(align=True)
        row.menu("TIEDUP_MT_assets", text=asset.title, icon=asset.traits.icon, translate=False)
        row.menu("TIEDUP_MT_new", text="", icon="ADD")
        button(row, "duplicate_asset", text="", icon="DUPLICATE")
        button(row, "remove_asset", text="", icon="TRASH")
        if not asset.collection:
            paragraph(layout, context, "Made by hand. It exports as it is; adopt it to edit its definition.")
            button(layout, "adopt", icon="CHECKMARK")
        row = layout.row(align=True)
        row.scale_y = 1.6
        button(row, "export", icon="EXPORT")
        if len(assets_of(scene_of(context))) > 1:
            narrow = row.row(align=True)
            narrow.ui_units_x = 2.2
            button(narrow, "export", {"everything": True}, text="All")
        if SESSION.outcome:
            box = layout.box()
            paragraph(box, context, SESSION.outcome)
            row = box.row()
            if sprite := SESSION.output and SESSION.sprites.get(asset.anchor.session_uid):
                row.template_icon(sprites.icon_id(sprite), scale=2.5)
            if SESSION.output:
                folder = SESSION.output if SESSION.output.suffix.lower() != ".zip" else SESSION.output.parent
                column = row.column()
                column.separator(factor=1.5)
                column.operator("wm.path_open", text="Open Folder", icon="FILE_FOLDER").filepath = str(folder)

    @staticmethod
    def _draw_start(layout: Layout) -> None:
        row = layout.row(align=True)
        row.scale_y = 1.6
        button(row, "new_item", icon="ADD")
        row.menu("TIEDUP_MT_new", text="", icon="DOWNARROW_HLT")
        column = layout.column(align=True)
        column.operator_menu_enum("tiedup.new_furniture", "starter", icon=KINDS[Kind.FURNITURE].icon)
        column.operator_menu_enum("tiedup.new_context", "context_name", icon=KINDS[Kind.CONTEXT].icon)
        column = layout.column(align=True)
        button(column, "import_file", text="Import…", icon="IMPORT")
        button(column, "blockbench_template", text="Blockbench Template…", icon="MESH_CUBE")
