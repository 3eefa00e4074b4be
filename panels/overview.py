"""The top of the tab: which asset, its name and regions, and Export."""

import bpy
from bpy.types import Context

from ..model.game.fields import ITEM_FIELDS
from ..model.kinds import Kind
from ..pack.update.output import is_zip
from ..scene.data.access import present, scene_of
from ..scene.data.assets import SceneAsset, active_asset, assets_of
from ..scene.jobs.session import SESSION
from .base import Layout, Looks, Sidebar, button, draw_fields, faint_label, icon_of, paragraph


class TIEDUP_MT_assets(bpy.types.Menu):
    """Choose the asset to work on"""

    bl_label = "Assets"

    def draw(self, context: Context) -> None:
        for index, asset in enumerate(assets_of(scene_of(context))):
            looks: Looks = {"text": asset.title, "icon": icon_of(asset.kind), "translate": False}
            button(present(self.layout), "activate_asset", {"index": index}, **looks)


class TIEDUP_PT_overview(Sidebar):
    bl_label = "TiedUp"

    def draw(self, context: Context) -> None:
        layout = present(self.layout)
        asset = active_asset(context)
        if asset is None:
            _draw_start(layout)
            return
        _draw_name(layout.row(align=True), asset)
        if not asset.collection:
            paragraph(layout, context, "Made by hand. It exports as it is; adopt it to edit its definition.")
            button(layout, "adopt", icon="CHECKMARK")
        elif asset.traits.is_worn:
            _draw_regions(layout.column(align=True), asset)
        _draw_export(layout.column(align=True), context, asset)


def _draw_start(layout: Layout) -> None:
    row = layout.row(align=True)
    row.scale_y = 1.6
    button(row, "new_item", icon="ADD")
    row.menu("TIEDUP_MT_new", text="", icon="DOWNARROW_HLT")
    column = layout.column(align=True)
    button(column, "new_item", {"starter": "blank"}, text="Blank Item", icon=icon_of(Kind.ITEM))
    column.operator_menu_enum("tiedup.new_furniture", "starter", icon=icon_of(Kind.FURNITURE))
    column.operator_menu_enum("tiedup.new_context", "context_name", icon=icon_of(Kind.CONTEXT))
    column = layout.column(align=True)
    button(column, "import_file", text="Import…", icon="IMPORT")
    button(column, "blockbench_template", text="Blockbench Template…", icon="MESH_CUBE")


def _draw_name(row: Layout, asset: SceneAsset) -> None:
    """As Blender shows a datablock: a menu of them all, the name to edit, and buttons."""
    if asset.collection and asset.traits.definition and not asset.is_newer:
        menu = row.row(align=True)
        menu.ui_units_x = 1.7
        menu.menu("TIEDUP_MT_assets", text=" ", icon=icon_of(asset.kind))
        row.prop(asset.stated, "display_name", text="", placeholder=asset.title)
    else:
        row.menu("TIEDUP_MT_assets", text=asset.title, icon=icon_of(asset.kind), translate=False)
    row.menu("TIEDUP_MT_new", text="", icon="ADD")
    button(row, "duplicate_asset", text="", icon="DUPLICATE")
    button(row, "remove_asset", text="", icon="TRASH")


def _draw_regions(column: Layout, asset: SceneAsset) -> None:
    column.enabled = not asset.is_newer
    heading = column.split(factor=0.4, align=True)
    heading.label(text="Regions")
    button(heading, "suggest_regions", icon="LIGHT")
    draw_fields(column, asset.stated, ITEM_FIELDS, "regions")


def _draw_export(column: Layout, context: Context, asset: SceneAsset) -> None:
    """The line beneath the button is always there, so that an export moves nothing."""
    row = column.row(align=True)
    row.scale_y = 1.5
    button(row, "export", icon="EXPORT")
    if len(assets_of(scene_of(context))) > 1:
        narrow = row.row(align=True)
        narrow.ui_units_x = 2.2
        button(narrow, "export", {"everything": True}, text="All")
    row, last = column.row(align=True), SESSION.last_export(asset)
    if last is None:
        faint_label(row, "No export since this file was opened")
    elif not last.is_written:
        row.alert = True
        row.label(text=last.message, icon="CANCEL", translate=False)
    else:
        row.label(text=last.message, icon="CHECKMARK", translate=False)
        folder = last.output.parent if is_zip(last.output) else last.output
        row.operator("wm.path_open", text="", icon="FILE_FOLDER", emboss=False).filepath = str(folder)
