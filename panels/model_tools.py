"""The weights and the fit of a hand-made mesh."""

import bpy
from bpy.types import Context, Object

from ..model.game.standards import standard_of
from ..model.kinds import MODELS
from ..scene.data import attachment
from ..scene.data.access import pose_bones, present, view_layer
from ..scene.data.assets import SceneAsset, active_asset
from ..scene.data.part_settings import is_part
from ..scene.data.saved import object_settings
from .base import AssetPanel, Layout, button


def _active_geometry() -> Object | None:
    obj = view_layer().objects.active
    return obj if obj and attachment.is_geometry(obj) else None


class TIEDUP_MT_bones(bpy.types.Menu):
    """Give the selected vertices wholly to one bone"""

    bl_label = "Assign Selection to Bone"

    def draw(self, context: Context) -> None:
        layout = present(self.layout)
        asset = active_asset(context)
        bones = dict(pose_bones(asset.rig).items()) if asset and asset.rig else {}
        known = standard_of(bones.keys()).skeleton.names if asset and asset.traits.is_worn else bones.keys()
        layout.operator_context = "INVOKE_DEFAULT"
        for name in (name for name in known if name in bones and bones[name].bone.use_deform):
            button(layout, "assign_to_bone", {"bone": name}, text=name, icon="BONE_DATA", translate=False)


class TIEDUP_PT_weights(AssetPanel):
    bl_label = "Weights and Fit"
    bl_parent_id = "TIEDUP_PT_parts"
    kinds = MODELS
    needs_settings = False

    @classmethod
    def poll(cls, context: Context) -> bool:
        """A reference body counts, so that its role can be changed back."""
        obj = _active_geometry()
        return obj is not None and (not is_part(obj) or obj.mode != "OBJECT") and super().poll(context)

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        column = layout.column(align=True)
        column.menu("TIEDUP_MT_bones", icon="BONE_DATA")
        button(column, "normalize_weights", icon="MOD_VERTEX_WEIGHT")
        if asset.traits.is_worn:
            button(column, "make_slim", icon="MOD_SHRINKWRAP")
        if obj := _active_geometry():
            box = layout.box()
            box.label(text=obj.name, icon="OBJECT_DATA", translate=False)
            box.prop(object_settings(obj), "role")
            if asset.traits.is_worn:
                box.row().prop(object_settings(obj), "fit", expand=True)
