"""The furniture's frame and seats."""

import bpy
from bpy.types import Context

from ..model.game.clip_names import FURNITURE_SITUATIONS
from ..model.game.fields import SEAT_FIELDS
from ..model.kinds import WITH_SEATS
from ..scene.data.access import Icon, present
from ..scene.data.assets import SceneAsset, active_asset, active_rig
from ..scene.data.saved import object_settings
from .base import AssetPanel, Layout, MakingPanel, button, draw_fields


class TIEDUP_PT_seats(MakingPanel):
    bl_label = "Seats"
    kinds = WITH_SEATS

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        active = active_rig(context, asset)
        column = layout.column(align=True)
        rigs = column.grid_flow(row_major=True, columns=min(len(asset.rigs), 3), even_columns=True, align=True)
        for rig in asset.rigs:
            text = "Frame" if rig == asset.rig else object_settings(rig).seat_id
            icon: Icon = "HOME" if rig == asset.rig else "USER"
            button(rigs, "select_rig", {"name": rig.name}, text=text, icon=icon, depress=rig == active, translate=False)
        tools = column.row(align=True)
        tools.operator_menu_enum("tiedup.rest_on", "posture", text="Rest On")
        tools.menu("TIEDUP_MT_add_hold")
        button(tools, "add_seat", text="", icon="ADD")
        button(tools, "remove_seat", text="", icon="REMOVE")
        button(tools, "duplicate_seat", text="", icon="DUPLICATE")
        button(tools, "duplicate_seat", {"mirror": True}, text="", icon="MOD_MIRROR")
        column.menu("TIEDUP_MT_situations", icon="PLAY")


class TIEDUP_MT_situations(bpy.types.Menu):
    """Play the frame's clip and every seat's together, as the game does"""

    bl_label = "Play Together"

    def draw(self, _context: Context) -> None:
        for situation in FURNITURE_SITUATIONS:
            button(present(self.layout), "play_situation", {"situation": situation}, text=situation)


class TIEDUP_PT_seat(AssetPanel):
    bl_label = "Its Id, Regions and Lock"
    bl_parent_id = "TIEDUP_PT_seats"
    kinds = WITH_SEATS

    @classmethod
    def poll(cls, context: Context) -> bool:
        asset = active_asset(context)
        return asset is not None and super().poll(context) and active_rig(context, asset) in asset.seats

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        settings = object_settings(present(active_rig(context, asset)))
        layout.prop(settings, "seat_id")
        column = layout.column(align=True)
        column.label(text="Blocked Regions")
        draw_fields(column, settings.seat, SEAT_FIELDS, "blocked_regions")
        draw_fields(layout, settings.seat, SEAT_FIELDS, "lock", "item")
        layout.prop(settings, "other_fields")
