"""The list of variants."""

from bpy.props import EnumProperty, IntProperty, StringProperty
from bpy.types import Context

from ..model.kinds import MODELS
from ..model.options import enum_items
from ..scene.data import modes
from ..scene.data.assets import SceneAsset
from ..scene.data.links import is_linked
from ..scene.edit import variants
from ..scene.edit.materials import shown_variant
from ..surfaces.table import Surface
from .base import AssetEdit


class TIEDUP_OT_add_variant(AssetEdit):
    """Add another item or piece of furniture that shares this one's meshes, clips and settings"""

    bl_idname = "tiedup.add_variant"
    bl_label = "Add Variant"
    kinds = MODELS

    name: StringProperty(name="Name", description="Empty: made from the asset's", options={"SKIP_SAVE"})
    surface: EnumProperty(
        name="Surface",
        description="A metal takes the place of the asset's metals, and any other surface that of the rest",
        items=[("SAME", "Same", "As the asset has them"), *enum_items(Surface)],
        options={"SKIP_SAVE"},
    )

    @classmethod
    def description(cls, context: Context, properties: "TIEDUP_OT_add_variant") -> str:  # type: ignore[override]
        surface = Surface.__members__.get(properties.surface)
        return f"Add a variant in {surface.name.lower()}" if surface else cls.__doc__ or ""

    def run(self, context: Context, asset: SceneAsset) -> str:
        return f"Added {variants.add_variant(asset, self.name, self.surface.replace('SAME', '')).name}"


class TIEDUP_OT_show_variant(AssetEdit):
    """Show a variant's surfaces and tints in the viewport, or the asset's own again. It changes no export"""

    bl_idname = "tiedup.show_variant"
    bl_label = "Show Variant"
    bl_options = {"UNDO"}
    kinds = MODELS
    adopts = changes_rigs = changes_any_mesh = False

    index: IntProperty(name="Variant", description="From 0. -1 is the asset itself", default=-1, options={"SKIP_SAVE"})

    def run(self, context: Context, asset: SceneAsset) -> str:
        shown_variant.show(asset, self.index)
        if self.index < 0:
            return f"Showing {asset.title}"
        modes.show_materials()
        self.warn([f"{obj.name} is linked, so it keeps its own look." for obj in asset.meshes if is_linked(obj)])
        return f"Showing the variant {asset.variant_names[self.index]}"


class _OnVariant(AssetEdit):
    kinds = MODELS

    @classmethod
    def why_disabled(cls, context: Context, asset: SceneAsset) -> str:
        is_chosen = asset.collection and variants.active_variant(asset)
        return super().why_disabled(context, asset) or ("" if is_chosen else "Choose a variant first")


class TIEDUP_OT_remove_variant(_OnVariant):
    """Remove this variant. Its files leave the pack at the next export"""

    bl_idname = "tiedup.remove_variant"
    bl_label = "Remove Variant"

    def run(self, context: Context, asset: SceneAsset) -> str:
        name = asset.variant_names[asset.settings.variant_index]
        variants.remove_variant(asset)
        return f"Removed {name}"


class TIEDUP_OT_toggle_variant_tint(_OnVariant):
    """Give this variant a default colour of its own for the channel, or let it follow the asset's again"""

    bl_idname = "tiedup.toggle_variant_tint"
    bl_label = "Own Tint"
    bl_options = {"UNDO", "INTERNAL"}

    channel: StringProperty(name="Channel", description="Such as tintable_1", default="tintable_1")

    def run(self, context: Context, asset: SceneAsset) -> str:
        variants.toggle_tint(asset, self.channel)
        return ""
