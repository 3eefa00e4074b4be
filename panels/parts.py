"""Parts: Add, the list of all that the asset is made of, and the chosen part's settings."""

import bpy
from bpy.types import Context, Object

from ..model.kinds import MODELS
from ..parts.kinds.block import Block
from ..scene.data import attachment
from ..scene.data.access import present, scene_of
from ..scene.data.assets import SceneAsset, active_asset
from ..scene.data.links import is_linked
from ..scene.data.part_settings import is_part, part_of, property_name
from ..scene.data.saved import object_settings
from ..scene.edit.parts.removing import listed_meshes
from ..scene.read.parts.state import Outcome, as_transformed, is_edited
from ..surfaces.table import Surface
from . import sprites
from .base import Layout, MakingPanel, button, faint_label, labelled_row, paragraph
from .model import active_mesh, draw_moving_parts, draw_paint, draw_tints
from .state import panel_state


class TIEDUP_UL_parts(bpy.types.UIList):
    def filter_items(self, context: Context, data: object, name: str) -> tuple[list[int], list[int]]:  # type: ignore[override]
        asset = active_asset(context)
        shown = set(listed_meshes(asset) if asset else ())
        return [self.bitflag_filter_item * (obj in shown) for obj in getattr(data, name)], []

    def draw_filter(self, _context: Context, layout: Layout) -> None:
        faint_label(layout, "All that is exported")

    def draw_item(  # type: ignore[override]
        self, _context: Context, layout: Layout, _data: object, obj: Object, _icon: int, _owner: object, _name: str
    ) -> None:
        settings = object_settings(obj).part
        if is_part(obj):
            icon, note = sprites.surface_icon(Surface.__members__.get(settings.surface, Surface.LEATHER)), ""
        else:
            icon, note = layout.icon(obj.data), "" if attachment.rig_of(obj) else "Not attached"
        layout.prop(obj, "name", text="", emboss=False, icon_value=icon)
        if note or settings.problem:
            faint_label(layout, note, alignment="RIGHT", icon="ERROR" if settings.problem else "NONE")


class TIEDUP_MT_part_tools(bpy.types.Menu):
    """Rebuild parts, or show the figure at rest"""

    bl_label = "More Tools for Parts"

    def draw(self, context: Context) -> None:
        layout, asset = present(self.layout), active_asset(context)
        layout.operator_context = "INVOKE_DEFAULT"
        button(layout, "update_parts", icon="FILE_REFRESH")
        button(layout, "rebuild_part")
        button(layout, "keep_as_mesh", icon="MESH_DATA")
        button(layout, "edit_source", icon="OUTLINER_DATA_CURVE")
        if asset and asset.traits.is_worn:
            button(layout, "make_slim", icon="MOD_SHRINKWRAP")
        if asset and asset.rig:
            layout.separator()
            for position, text in (("POSE", "Posed"), ("REST", "At Rest")):
                layout.prop_enum(asset.rig.data, "pose_position", position, text=text)


class TIEDUP_PT_parts(MakingPanel):
    bl_label = "Parts"
    kinds = MODELS
    needs_settings = False

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        row = layout.row()
        row.scale_y = 1.2
        row.menu("TIEDUP_MT_add_part", icon="ADD")
        obj = active_mesh()
        if asset.is_blank and not obj:
            paragraph(layout, context, "Or model your own: select any mesh, and its tools appear here.", faint=True)
            return
        row, count = layout.row(), len(listed_meshes(asset))
        rows = min(max(count, 2), 4)
        row.template_list(
            "TIEDUP_UL_parts", "", scene_of(context), "objects", panel_state(context), "part", rows=rows, maxrows=rows
        )
        tools = row.column(align=True)
        button(tools, "remove_part", text="", icon="REMOVE")
        tools.menu("TIEDUP_MT_part_tools", text="", icon="DOWNARROW_HLT")
        if obj and is_part(obj) and obj in asset.members:
            _draw_settings(layout, context, asset, obj)
            draw_paint(layout, context, asset)
        elif not obj:
            faint_label(layout, "Click a part to change it", alignment="CENTER")
            draw_tints(layout, asset)


def _draw_settings(layout: Layout, context: Context, asset: SceneAsset, obj: Object) -> None:
    settings, part = object_settings(obj).part, part_of(obj)
    column = layout.column(align=True)
    column.enabled = not is_linked(obj)
    column.prop(settings, property_name(type(part), "form"))
    row = labelled_row(column, "Surface")
    row.prop(settings, "surface", text="")
    if settings.use_colour:
        row.prop(settings, "colour", text="")
    row.prop(settings, "use_colour", text="", icon="COLOR")
    for name in part.settings_in_use(Outcome.of(obj).ends):
        if isinstance(value := getattr(part, name), tuple):
            row = labelled_row(column, type(part).declared()[name][1].label)
            for index in range(len(value)):
                row.prop(settings, name, index=index, text="")
        elif isinstance(value, frozenset):
            column.row(align=True).prop(settings, name)
        elif name != "follows" or asset.traits.is_worn:
            column.prop(settings, name)
    if asset.traits.has_seats:
        grid = draw_moving_parts(layout)
        if isinstance(part, Block) and part.can_be_cut and not part.cut:
            button(grid, "cut_holes")
        if part.halves():
            button(grid, "split_part")
    if settings.problem:
        alert = layout.column()
        alert.alert = True
        paragraph(alert, context, settings.problem)
    elif obj.mode != "EDIT" and is_edited(obj) and not as_transformed(obj):
        paragraph(layout, context, "You have edited its mesh, so its settings wait until you rebuild it.")
        row = layout.row(align=True)
        button(row, "rebuild_part", icon="FILE_REFRESH")
        button(row, "keep_as_mesh", icon="MESH_DATA")
