"""An item's definition."""

from bpy.types import Context

from ..model.game.fields import COMPONENTS, ITEM_FIELDS, PRIORITY_BANDS
from ..model.kinds import WORN
from ..scene.data.assets import SceneAsset
from .base import AssetPanel, Layout, button, draw_fields, toggles


class TIEDUP_PT_item(AssetPanel):
    bl_label = "Item"
    kinds = WORN

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        item = asset.settings.item
        draw_fields(layout, item, ITEM_FIELDS, "display_name")
        layout.prop(asset.settings, "asset_id", placeholder=asset.id)
        row = layout.row()
        row.label(text="Regions")
        button(row, "suggest_regions", text="Suggest", icon="LIGHT")
        draw_fields(layout, item, ITEM_FIELDS, "regions", "blocked_regions", "pose_priority")
        band = layout.row()
        band.alignment, band.active, band.scale_y = "RIGHT", False, 0.7
        band.label(text=next((text for top, text in PRIORITY_BANDS.items() if item.pose_priority <= top), "Total"))
        draw_fields(layout, item, ITEM_FIELDS, "escape_difficulty", "lockable", "creator")


class _UnderItem(AssetPanel):
    bl_parent_id = "TIEDUP_PT_item"
    kinds = WORN


class TIEDUP_PT_movement(_UnderItem):
    bl_label = "Movement"

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        draw_fields(layout, asset.stated, ITEM_FIELDS, "movement")


class TIEDUP_PT_components(_UnderItem):
    bl_label = "Components"

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        toggles(layout, asset.settings, "components", columns=2)
        chosen = [f"components.{name}." for name in COMPONENTS if name in asset.settings.components]
        draw_fields(layout, asset.stated, ITEM_FIELDS, *chosen)


class TIEDUP_PT_item_advanced(_UnderItem):
    bl_label = "Advanced"

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        layout.prop(asset.settings, "namespace", placeholder=asset.namespace)
        draw_fields(layout, asset.stated, ITEM_FIELDS, "model", "texture", "translation_key")
        layout.prop(asset.settings, "other_fields")
