"""How an asset shows in the inventory: its icon, its names and its recipe."""

from collections import Counter

from bpy.types import Context

from ..model.game import ingredients, recipes
from ..model.kinds import MODELS, WORN
from ..model.transforms import Array
from ..scene.data.access import Icon
from ..scene.data.assets import SceneAsset, active_asset
from ..scene.data.saved_types import AssetSettings, FurnitureSettings, ItemSettings, RecipeSettings, VariantSettings
from ..scene.jobs.session import SESSION
from . import sprites
from .base import AssetPanel, Layout, button, entries, paragraph
from .state import panel_state

_ICON_SCALE = 5


class TIEDUP_PT_inventory(AssetPanel):
    bl_label = "Icon, Names and Recipe"
    kinds = MODELS

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        draw_icon(layout, context, asset.settings, asset.stated, SESSION.icon(asset))
        draw_names(layout, asset.settings, "translations", asset.title)
        if asset.traits.is_worn:
            draw_recipe(layout, context, asset.settings.recipe)
            if asset.settings.recipe.enabled:
                _draw_more_recipes(layout, context, asset)


def _draw_more_recipes(layout: Layout, context: Context, asset: SceneAsset) -> None:
    for index, recipe in enumerate(asset.settings.more_recipes):
        box = layout.box()
        row = box.row(align=True)
        row.prop(recipe, "file_name", placeholder=f"{asset.id}_{index + 2}")
        button(row, "remove_row", {"rows": "more_recipes", "index": index}, text="", icon="REMOVE")
        cells = box.column()
        cells.use_property_split = False
        _draw_cells(cells, context, recipe)
        for name in ("count", "conditions"):
            box.prop(recipe, name)
    button(layout, "add_row", {"rows": "more_recipes"}, text="Add Recipe", icon="ADD")


def draw_names(layout: Layout, settings: AssetSettings | VariantSettings, rows: str, name: str) -> None:
    layout.separator()
    for row, entry in entries(layout, settings.translations, rows):
        code = row.row(align=True)
        code.ui_units_x = 3
        code.prop(entry, "name", text="")
        row.prop(entry, "text", text="", placeholder=name)
    button(layout, "add_row", {"rows": rows}, text="Add Language", icon="ADD")


def draw_recipe(layout: Layout, context: Context, recipe: RecipeSettings) -> None:
    layout.separator()
    column = layout.column()
    column.use_property_split = False
    column.prop(recipe, "enabled", text="Crafting Recipe")
    if recipe.enabled:
        _draw_cells(column, context, recipe)
        layout.prop(recipe, "count")


def draw_icon(
    layout: Layout,
    context: Context,
    settings: AssetSettings | VariantSettings,
    stated: ItemSettings | FurnitureSettings | VariantSettings,
    drawn: Array | None,
) -> None:
    """Draw the icon's settings. `stated` is the property group that has the `icon` field."""
    modes = layout.row()
    modes.use_property_split = False
    modes.prop(settings, "icon_mode", expand=True)
    if settings.icon_mode == "DRAWN":
        box = layout.box()
        if drawn is None:
            paragraph(box, context, "The icon shows here once Validate finds no error.", faint=True)
        else:
            box.template_icon(sprites.icon_id(drawn), scale=_ICON_SCALE)
        button(box, "validate", text="Validate and Redraw", icon="FILE_REFRESH")
        button(box, "touch_up_icon", {"variant": stated is settings}, icon="BRUSH_DATA")
    elif settings.icon_mode == "IMAGE":
        if settings.icon_image:
            layout.box().template_icon(layout.icon(settings.icon_image), scale=_ICON_SCALE)
        layout.template_ID(settings, "icon_image", new="image.new", open="image.open")
    if settings.icon_mode == "MODEL" or (stated.icon and stated is not settings):
        layout.prop(stated, "icon", placeholder="minecraft:item/chain")


def _draw_cells(layout: Layout, context: Context, recipe: RecipeSettings) -> None:
    """Draw the crafting grid. A cell is too narrow to search in, so the chosen one is edited beneath it."""
    state, column = panel_state(context), layout.column(align=True)
    cells = {f"cell_{index}": getattr(recipe, f"cell_{index}").strip() for index in range(recipes.SIDE**2)}
    grid = column.grid_flow(row_major=True, columns=recipes.SIDE, even_columns=True, align=True)
    grid.scale_y = 1.5
    for name, text in cells.items():
        icon: Icon = "ERROR" if text and ingredients.is_unknown(text) else "NONE"
        grid.prop_enum(state, "cell", name, text=ingredients.in_words(text) or " ", icon=icon, translate=False)
    column.prop(recipe, state.cell, text="", icon="VIEWZOOM", placeholder="Search for this cell's item")
    summary = layout.column(align=True)
    for text, count in Counter(filter(None, cells.values())).items():
        words = f"{text}, which Minecraft lacks" if ingredients.is_unknown(text) else ingredients.in_words(text)
        paragraph(summary, context, f"{count} × {words}")


class TIEDUP_PT_recipe_options(AssetPanel):
    bl_label = "Recipe Options"
    bl_parent_id = "TIEDUP_PT_inventory"
    kinds = WORN

    @classmethod
    def poll(cls, context: Context) -> bool:
        asset = active_asset(context)
        return asset is not None and super().poll(context) and asset.settings.recipe.enabled

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        draw_recipe_options(layout, asset.settings.recipe, asset.id)


def draw_recipe_options(layout: Layout, recipe: RecipeSettings, item_id: str) -> None:
    layout.prop(recipe, "file_name", placeholder=item_id)
    layout.prop(recipe, "group")
    layout.prop(recipe, "category")
    layout.prop(recipe, "conditions", placeholder="Always")
    layout.prop(recipe, "nbt")
    layout.prop(recipe, "other_fields")
