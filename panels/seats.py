"""The furniture's frame and seats."""

from bpy.types import Context

from ..model.game.clip_names import FURNITURE_SITUATIONS
from ..model.game.fields import SEAT_FIELDS
from ..model.kinds import WITH_SEATS
from ..scene.data.access import Icon
from ..scene.data.assets import SceneAsset, active_rig
from ..scene.data.saved import object_settings
from .base import AssetPanel, Layout, button, draw_fields


class TIEDUP_PT_seats(AssetPanel):
    bl_label = "Seats"
    bl_options = set()
    kinds = WITH_SEATS

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        active = active_rig(context, asset)
        row = layout.row()
        rigs = row.box().column(align=True)
        for rig in asset.rigs:
            text = "Frame" if rig == asset.rig else object_settings(rig).seat_id
            icon: Icon = "HOME" if rig == asset.rig else "USER"
            button(rigs, "select_rig", {"name": rig.name}, text=text, icon=icon, depress=rig == active, translate=False)
        tools = row.column(align=True)
        button(tools, "add_seat", text="", icon="ADD")
        button(tools, "remove_seat", text="", icon="REMOVE")
        button(tools, "duplicate_seat", text="", icon="DUPLICATE")
        button(tools, "duplicate_seat", {"mirror": True}, text="", icon="MOD_MIRROR")
        row = layout.row(align=True)
        row.operator_menu_enum("tiedup.rest_on", "posture", text="Rest On", icon="TRIA_DOWN_BAR")
        row.menu("TIEDUP_MT_add_hold", icon="PINNED")
        if active in asset.seats:
            settings = object_settings(active)
            layout.prop(settings, "seat_id")
            column = layout.column(align=True)
            column.label(text="Blocked Regions")
            draw_fields(column, settings.seat, SEAT_FIELDS, "blocked_regions")
            draw_fields(layout, settings.seat, SEAT_FIELDS, "lock", "item")
            layout.prop(settings, "other_fields")
        layout.label(text="Play Together")
        grid = layout.grid_flow(row_major=True, columns=3, even_columns=True, align=True)
        for situation in FURNITURE_SITUATIONS:
            button(grid, "play_situation", {"situation": situation}, text=situation)
