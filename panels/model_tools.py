"""The closed panels under Model: weights, the fit, and the figure."""

import bpy
from bpy.types import Context

from ..model.game.standards import standard_of
from ..model.kinds import MODELS
from ..scene.data.access import pose_bones, present
from ..scene.data.assets import SceneAsset, active_asset
from ..scene.data.saved import object_settings
from .base import AssetPanel, Layout, button
from .model import active_mesh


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


class _UnderModel(AssetPanel):
    bl_parent_id = "TIEDUP_PT_model"
    kinds = MODELS
    needs_settings = False


class TIEDUP_PT_weights(_UnderModel):
    bl_label = "Weights and Fit"

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        column = layout.column(align=True)
        column.menu("TIEDUP_MT_bones", icon="BONE_DATA")
        button(column, "normalize_weights", icon="MOD_VERTEX_WEIGHT")
        if asset.traits.is_worn:
            button(column, "make_slim", icon="MOD_SHRINKWRAP")
        if obj := active_mesh():
            box = layout.box()
            box.label(text=obj.name, icon="OBJECT_DATA", translate=False)
            box.prop(object_settings(obj), "role")
            if asset.traits.is_worn:
                box.row().prop(object_settings(obj), "fit", expand=True)
