"""The rest of an item's definition. Its name and regions are at the top of the tab."""

from bpy.types import Context

from ..model.game.fields import COMPONENTS, ITEM_FIELDS, PRIORITY_BANDS
from ..model.kinds import WORN
from ..model.names import listed
from ..scene.data.assets import SceneAsset
from ..scene.data.project import project_fields
from .base import AssetPanel, Layout, draw_fields, enum_items, faint_label, paragraph, toggles


class TIEDUP_PT_item(AssetPanel):
    bl_label = "Gameplay"
    kinds = WORN

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        item = asset.settings.item
        draw_fields(layout, item, ITEM_FIELDS, "escape_difficulty", "lockable")
        column = layout.column(align=True)
        draw_fields(column, item, ITEM_FIELDS, "pose_priority")
        priority = project_fields(asset.kind, asset.namespace, asset.id).get("pose_priority", item.pose_priority)
        band = next((text for top, text in PRIORITY_BANDS.items() if priority <= top), "Total")
        faint_label(column, band, alignment="RIGHT")
        draw_fields(layout, item, ITEM_FIELDS, "blocked_regions")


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
        settings = asset.settings
        toggles(layout, settings, "components", columns=2)
        added = project_fields(asset.kind, asset.namespace, asset.id).get("components", {})
        if added:
            names = listed(enum_items(settings, "components")[name].name for name in added)
            paragraph(layout, context, f"The project adds {names}.", faint=True)
        for name in (name for name in COMPONENTS if name in settings.components or name in added):
            prefix = f"components.{name}."
            if any(field.path.startswith(prefix) for field in ITEM_FIELDS):
                box = layout.box()
                box.label(text=enum_items(settings, "components")[name].name)
                draw_fields(box, asset.stated, ITEM_FIELDS, prefix)
                if name == "lockable" and not settings.item.lockable:
                    paragraph(box, context, "Takes a Padlock is off, under Gameplay.", faint=True)


class TIEDUP_PT_item_advanced(_UnderItem):
    bl_label = "Id and Files"

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        layout.prop(asset.settings, "asset_id", placeholder=asset.id)
        layout.prop(asset.settings, "namespace", placeholder=asset.namespace)
        draw_fields(layout, asset.stated, ITEM_FIELDS, "creator", "model", "texture", "translation_key")
        layout.template_ID(asset.settings, "texture_image", open="image.open", text="Texture Image")
        layout.prop(asset.settings, "other_fields")
