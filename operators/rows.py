"""The + and − of the small lists in an asset's settings."""

from bpy.props import EnumProperty, IntProperty, StringProperty
from bpy.types import Context

from ..scene.data.assets import SceneAsset
from ..scene.edit import fields
from .base import AssetEdit

_LISTS = [
    (name, name, "")
    for name in ("animation_bones", "aliases", "bindings", "translations", fields.OF_VARIANT, "more_recipes")
]


class TIEDUP_OT_add_row(AssetEdit):
    """Add an entry"""

    bl_idname = "tiedup.add_row"
    bl_label = "Add"
    bl_options = {"UNDO", "INTERNAL"}

    rows: EnumProperty(name="List", description="Which of the asset's lists", items=_LISTS)
    name: StringProperty(name="Name", description="The new entry's", options={"SKIP_SAVE"})

    def run(self, context: Context, asset: SceneAsset) -> str:
        fields.add_entry(asset, self.rows, self.name)
        return ""


class TIEDUP_OT_remove_row(AssetEdit):
    """Remove this entry"""

    bl_idname = "tiedup.remove_row"
    bl_label = "Remove"
    bl_options = {"UNDO", "INTERNAL"}

    rows: EnumProperty(name="List", description="Which of the asset's lists", items=_LISTS)
    index: IntProperty(name="Entry", description="Its place in the list", min=0)

    def run(self, context: Context, asset: SceneAsset) -> str:
        fields.rows_named(asset, self.rows).remove(self.index)
        return ""
