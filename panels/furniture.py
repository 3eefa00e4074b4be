"""Furniture: its seats, and its definition."""

from bpy.types import Context

from ..model.game.clip_names import FURNITURE_SITUATIONS
from ..model.game.fields import FURNITURE_FIELDS, SEAT_FIELDS
from ..model.kinds import WITH_SEATS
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
            text, icon = ("Frame", "HOME") if rig == asset.rig else (object_settings(rig).seat_id, "USER")
            button(rigs, "select_rig", {"name": rig.name}, text=text, icon=icon, depress=rig == active, translate=False)
        tools = row.column(align=True)
        button(tools, "add_seat", text="", icon="ADD")
        button(tools, "remove_seat", text="", icon="REMOVE")
        button(tools, "duplicate_seat", text="", icon="DUPLICATE")
        button(tools, "duplicate_seat", {"mirror": True}, text="", icon="MOD_MIRROR")
        if active in asset.seats:
            settings = object_settings(active)
            layout.prop(settings, "seat_id")
            layout.label(text="Blocked Regions")
            draw_fields(layout, settings.seat, SEAT_FIELDS, "")
            layout.prop(settings, "other_fields")
        layout.label(text="Play Together")
        grid = layout.grid_flow(row_major=True, columns=3, even_columns=True, align=True)
        for situation in FURNITURE_SITUATIONS:
            button(grid, "play_situation", {"situation": situation}, text=situation)


class TIEDUP_PT_furniture(AssetPanel):
    bl_label = "Furniture"
    kinds = WITH_SEATS

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        draw_fields(layout, asset.stated, FURNITURE_FIELDS, "display_name")
        layout.prop(asset.settings, "asset_id", placeholder=asset.id)
        column = layout.column(align=True)
        draw_fields(column, asset.stated, FURNITURE_FIELDS, "hitbox")
        button(column, "fit_hitbox", icon="SHADING_BBOX")
        draw_fields(layout, asset.stated, FURNITURE_FIELDS, "placement", "lockable", "drop", "break", "category")


class TIEDUP_PT_furniture_sounds(AssetPanel):
    bl_label = "Sounds"
    bl_parent_id = "TIEDUP_PT_furniture"

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        draw_fields(layout, asset.settings.furniture, FURNITURE_FIELDS, "feedback")


class TIEDUP_PT_furniture_advanced(AssetPanel):
    bl_label = "Advanced"
    bl_parent_id = "TIEDUP_PT_furniture"

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        layout.prop(asset.settings, "namespace", placeholder=asset.namespace)
        draw_fields(layout, asset.settings.furniture, FURNITURE_FIELDS, "model", "translation_key")
        layout.prop(asset.settings, "other_fields")
