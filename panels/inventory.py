"""How an asset shows in the inventory: its icon, its names and its recipe."""

from bpy.types import Context

from ..model.game import recipes
from ..model.kinds import MODELS, WORN
from ..scene.data.assets import SceneAsset, active_asset
from .base import AssetPanel, Layout, button, entries


class TIEDUP_PT_inventory(AssetPanel):
    bl_label = "Icon, Names and Recipe"
    kinds = MODELS

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        settings = asset.settings
        layout.prop(settings, "icon_mode")
        if settings.icon_mode == "IMAGE":
            layout.template_ID(settings, "icon_image", new="image.new", open="image.open")
        if settings.icon_mode == "MODEL" or asset.stated.icon:
            layout.prop(asset.stated, "icon", placeholder="minecraft:item/chain")

        for row, entry in entries(layout, asset, "translations"):
            code = row.row(align=True)
            code.ui_units_x = 3
            code.prop(entry, "name", text="")
            row.prop(entry, "text", text="", placeholder=asset.title)
        button(layout, "add_row", {"rows": "translations"}, text="Add Language", icon="ADD")

        if asset.traits.is_worn:
            layout.prop(settings.recipe, "enabled")
            if settings.recipe.enabled:
                grid = layout.grid_flow(row_major=True, columns=recipes.SIDE, even_columns=True, align=True)
                grid.use_property_split, grid.scale_y = False, 1.5
                for index in range(recipes.SIDE**2):
                    grid.prop(settings.recipe, f"cell_{index}", text="")
                layout.prop(settings.recipe, "count")


class TIEDUP_PT_recipe_options(AssetPanel):
    bl_label = "Recipe Options"
    bl_parent_id = "TIEDUP_PT_inventory"
    kinds = WORN

    @classmethod
    def poll(cls, context: Context) -> bool:
        asset = active_asset(context)
        return asset is not None and super().poll(context) and asset.settings.recipe.enabled

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        recipe = asset.settings.recipe
        layout.prop(recipe, "file_name", placeholder=asset.id)
        layout.prop(recipe, "group")
        layout.prop(recipe, "category")
        layout.prop(recipe, "conditions", placeholder="Always")
        layout.prop(recipe, "nbt")
        layout.prop(recipe, "other_fields")
