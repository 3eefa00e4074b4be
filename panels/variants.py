"""The asset's variants."""

from typing import Any

import bpy
from bpy.types import Context

from ..model.game.fields import ITEM_FIELDS, SEAT_FIELDS
from ..model.kinds import MODELS
from ..scene.data.access import Icon, present
from ..scene.data.assets import SceneAsset, active_asset
from ..scene.data.project import project_fields
from ..scene.data.saved_types import VariantSettings
from ..scene.edit import variants
from ..scene.edit.materials import shown_variant, tint
from ..scene.jobs.session import SESSION
from ..scene.read.variants import colour_settings, surface_setting
from ..surfaces.table import Surface
from . import inventory, sprites
from .base import AssetPanel, Layout, MakingPanel, button, draw_overruled, faint_label, labelled_row


class TIEDUP_UL_variants(bpy.types.UIList):
    def draw_item(  # type: ignore[override]
        self, context: Context, layout: Layout, _data: Any, item: Any, _icon: int, _owner: Any, _name: str, index: int
    ) -> None:
        asset = active_asset(context)
        pixels = SESSION.icon(asset, asset.variant_ids[index]) if asset else None
        row = layout.row(align=True)
        row.prop(item, "name", text="", emboss=False, icon_value=0 if pixels is None else sprites.icon_id(pixels))
        eye: Icon = "HIDE_OFF" if item.is_shown else "HIDE_ON"
        button(row, "show_variant", {"index": -1 if item.is_shown else index}, text="", icon=eye, emboss=False)


class TIEDUP_PT_variants(MakingPanel):
    bl_label = "Variants"
    kinds = MODELS

    def draw_header_preset(self, _context: Context) -> None:
        faint_label(present(self.layout), "Add one in a surface  ")

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        settings = asset.settings
        row = layout.grid_flow(row_major=True, columns=len(Surface) + 1, even_columns=True, align=True)
        for surface in Surface:
            button(row, "add_variant", {"surface": surface.name}, text="", icon_value=sprites.surface_icon(surface))
        button(row, "add_variant", text="", icon="ADD")
        if not settings.variants:
            return
        row = layout.row()
        row.template_list("TIEDUP_UL_variants", "", settings, "variants", settings, "variant_index", rows=1)
        button(row.column(), "remove_variant", text="", icon="REMOVE")
        if shown_variant.shown_index(asset) >= 0:
            button(layout, "show_variant", {"index": -1}, text=f"Back to {asset.title}", icon="LOOP_BACK")
        if variant := variants.active_variant(asset):
            _draw_looks(layout.column(align=True), asset, variant)


def _draw_looks(layout: Layout, asset: SceneAsset, variant: VariantSettings) -> None:
    for surface in variants.surfaces_of(asset):
        row = labelled_row(layout, Surface[surface].value.label if surface else "Other Paint")
        row.prop(variant, surface_setting(surface), text="")
        if surface or variant.for_others != "SAME":
            switch, colour = colour_settings(surface)
            if getattr(variant, switch):
                row.prop(variant, colour, text="")
            row.prop(variant, switch, text="", icon="COLOR")
    for channel, material in tint.channels(asset).items():
        row = labelled_row(layout, f"Tint {tint.channel_number(material)}")
        if channel in variant.tints:
            row.prop(variant.tints[channel], "colour", text="")
            button(row, "toggle_variant_tint", {"channel": channel}, text="", icon="LOOP_BACK")
        else:
            button(row, "toggle_variant_tint", {"channel": channel}, text="Same", icon="GREASEPENCIL")


def _draw_difficulty(layout: Layout, asset: SceneAsset, variant: VariantSettings) -> None:
    fields = SEAT_FIELDS if asset.traits.has_seats else ITEM_FIELDS
    field = next(field for field in fields if field.path.endswith("_difficulty"))
    overruled = project_fields(asset.kind, asset.namespace, asset.variant_ids[asset.settings.variant_index])
    if (value := overruled.get("seats", overruled).get(field.path)) is not None:
        draw_overruled(layout, field, value)
        return
    row = labelled_row(layout, field.label)
    if variant.use_difficulty:
        row.prop(variant, "difficulty", text="")
        row.prop(variant, "use_difficulty", text="", icon="LOOP_BACK", toggle=True, invert_checkbox=True)
    else:
        row.prop(variant, "use_difficulty", text="Same", icon="GREASEPENCIL", toggle=True)


class TIEDUP_PT_variant_inventory(AssetPanel):
    bl_label = "Its Difficulty, Id, Icon and Recipe"
    bl_parent_id = "TIEDUP_PT_variants"
    kinds = MODELS

    @classmethod
    def poll(cls, context: Context) -> bool:
        asset = active_asset(context)
        return asset is not None and super().poll(context) and bool(variants.active_variant(asset))

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        variant, own_id = variants.require_variant(asset), asset.variant_ids[asset.settings.variant_index]
        _draw_difficulty(layout, asset, variant)
        layout.prop(variant, "asset_id", placeholder=own_id)
        inventory.draw_icon(layout, context, variant, variant, SESSION.icon(asset, own_id))
        inventory.draw_names(layout, variant, "variant_translations", variant.name)
        if asset.traits.is_worn:
            inventory.draw_recipe(layout, context, variant.recipe)
        if variant.recipe.enabled:
            inventory.draw_recipe_options(layout, variant.recipe, own_id)
            layout.separator()
        layout.prop(variant, "other_fields")
