"""The top of the tab: which asset, its name and regions, and Export."""

import bpy
from bpy.types import Context

from ..model.game.fields import ITEM_FIELDS
from ..model.game.regions import in_order
from ..pack.update.output import is_zip
from ..scene.data.access import present, scene_of
from ..scene.data.assets import SceneAsset, active_asset, assets_of
from ..scene.data.fields import label_of
from ..scene.data.project import project_fields
from ..scene.jobs.session import SESSION
from . import starters
from .base import Layout, Looks, Popover, Sidebar, button, draw_fields, faint_label, icon_of, labelled_row, paragraph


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
        starters.prepare()
        if asset is None:
            starters.draw_starters(layout, context)
            return
        _draw_name(layout.row(align=True), asset)
        if not asset.collection:
            paragraph(layout, context, "Made by hand. It exports as it is; adopt it to edit its definition.")
            button(layout, "adopt", icon="CHECKMARK")
        elif asset.traits.is_worn:
            labelled_row(layout, "Regions", share=0.25).popover(
                "TIEDUP_PT_regions", text=_regions_of(asset), translate=False
            )
        _draw_export(layout.column(align=True), context, asset)


def _draw_name(row: Layout, asset: SceneAsset) -> None:
    """As Blender shows a datablock: a menu of them all, the name to edit, and buttons."""
    if asset.collection and asset.traits.definition and not asset.is_newer:
        menu = row.row(align=True)
        menu.ui_units_x = 1.7
        menu.menu("TIEDUP_MT_assets", text=" ", icon=icon_of(asset.kind))
        row.prop(asset.stated, "display_name", text="", placeholder=asset.title)
    else:
        row.menu("TIEDUP_MT_assets", text=asset.title, icon=icon_of(asset.kind), translate=False)
    starters_button = row.operator("wm.call_panel", text="", icon="ADD")
    starters_button.name, starters_button.keep_open = "TIEDUP_PT_starters", False  # a popover would stay after a pick
    button(row, "duplicate_asset", text="", icon="DUPLICATE")
    button(row, "remove_asset", text="", icon="TRASH")


def _regions_of(asset: SceneAsset) -> str:
    regions = project_fields(asset.kind, asset.namespace, asset.id).get("regions", asset.settings.item.regions)
    return ", ".join(map(label_of, in_order(regions))) or ("From its first part" if asset.is_blank else "None")


class TIEDUP_PT_regions(Popover):
    """The body regions that the item is worn on. Each part adds its own"""

    bl_label = "Regions"
    needs_settings = True

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        draw_fields(layout, asset.stated, ITEM_FIELDS, "regions")
        button(layout, "suggest_regions", icon="LIGHT")


def _draw_export(column: Layout, context: Context, asset: SceneAsset) -> None:
    """The line beneath the button is always there, so that an export moves nothing."""
    row = column.row(align=True)
    row.scale_y = 1.5
    has_others = len(assets_of(scene_of(context))) > 1
    split = row.split(factor=0.71, align=True)
    exports = split.split(factor=0.8, align=True) if has_others else split.row(align=True)
    button(exports, "export", icon="NONE" if has_others else "EXPORT")  # there is no room for both
    if has_others:
        button(exports, "export", {"everything": True}, text="All")
    split.popover("TIEDUP_PT_install", text="Game")
    row, last = column.row(align=True), SESSION.last_export(asset)
    if last is None:
        faint_label(row, "Not exported since the file was opened")
    elif not last.is_written:
        row.alert = True
        row.label(text=last.message, icon="CANCEL", translate=False)
    else:
        row.label(text=last.message, icon="CHECKMARK", translate=False)
        folder = last.output.parent if is_zip(last.output) else last.output
        row.operator("wm.path_open", text="", icon="FILE_FOLDER", emboss=False).filepath = str(folder)
