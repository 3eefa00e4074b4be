"""The rest of the furniture's definition. Its name is at the top of the tab."""

from bpy.types import Context

from ..model.game.fields import FURNITURE_FIELDS
from ..model.kinds import WITH_SEATS
from ..scene.data.assets import SceneAsset
from .base import AssetPanel, Layout, button, draw_fields


class TIEDUP_PT_furniture(AssetPanel):
    bl_label = "Gameplay"
    kinds = WITH_SEATS

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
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
    bl_label = "Id and Files"
    bl_parent_id = "TIEDUP_PT_furniture"

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        layout.prop(asset.settings, "asset_id", placeholder=asset.id)
        layout.prop(asset.settings, "namespace", placeholder=asset.namespace)
        draw_fields(layout, asset.settings.furniture, FURNITURE_FIELDS, "model", "translation_key")
        layout.prop(asset.settings, "other_fields")
