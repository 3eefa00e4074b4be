"""The mesh: binding, weights, textures and tints."""

from typing import Any

import bpy
from bpy.types import Context

from ..model.game.standards import standard_of
from ..model.kinds import MODELS
from ..scene.data import attachment
from ..scene.data.access import pose_bones, present, view_layer
from ..scene.data.assets import SceneAsset, active_asset
from ..scene.data.saved import material_settings, object_settings
from ..scene.edit import tint
from .base import AssetPanel, Layout, button


class TIEDUP_MT_bones(bpy.types.Menu):
    """Give the selected vertices wholly to one bone"""

    bl_label = "Assign Selection to Bone"

    def draw(self, context: Context) -> None:
        layout = present(self.layout)
        asset = active_asset(context)
        bones: Any = pose_bones(asset.rig) if asset and asset.rig else {}
        known = standard_of(bones.keys()).skeleton.names if asset and asset.traits.is_worn else bones.keys()
        layout.operator_context = "INVOKE_DEFAULT"
        for name in (name for name in known if name in bones and bones[name].bone.use_deform):
            button(layout, "assign_to_bone", {"bone": name}, text=name, icon="BONE_DATA", translate=False)


class TIEDUP_PT_model(AssetPanel):
    bl_label = "Model"
    bl_options = set()
    kinds = MODELS
    needs_settings = False

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        is_item = asset.traits.is_worn
        if asset.collection:
            layout.row().prop(asset.settings, "arms", expand=True)
            layout.template_ID(asset.settings, "skin", open="image.open", text="Skin")
        if asset.rig:
            row = layout.row(align=True)
            row.use_property_split = False
            for position, text in (("POSE", "Posed"), ("REST", "At Rest")):
                row.prop_enum(asset.rig.data, "pose_position", position, text=text)

        column = layout.column(align=True)
        if is_item:
            column.label(text="Attach to Body")
            row = column.row(align=True)
            button(row, "attach", {"mode": "RIGID"}, text="Rigid", icon="MESH_CUBE")
            button(row, "attach", {"mode": "FLEXIBLE"}, text="Flexible", icon="CURVE_DATA")
            button(column, "attach", {"mode": "FLEXIBLE", "in_pose": True}, text="Fit in Pose", icon="POSE_HLT")
        else:
            button(column, "attach", text="Attach to Frame", icon="LINKED")
        row = column.row(align=True)
        button(row, "edit_source", icon="OUTLINER_DATA_CURVE")
        button(row, "update_parts", icon="FILE_REFRESH")
        column = layout.column(align=True)
        column.menu("TIEDUP_MT_bones", icon="BONE_DATA")
        button(column, "normalize_weights", icon="MOD_VERTEX_WEIGHT")
        button(column, "pixel_unwrap", icon="UV")
        if is_item:
            button(column, "make_slim", icon="MOD_SHRINKWRAP")

        button(layout, "make_tintable", icon="COLOR")
        for name, material in tint.channels(asset).items():
            row = layout.row(align=True)
            row.prop(material_settings(material), "tint", text=name)
            button(row, "make_tintable", {"channel": tint.channel_number(material)}, text="", icon="ADD")

        obj = view_layer().objects.active
        if obj and attachment.is_geometry(obj):
            box = layout.box()
            box.label(text=obj.name, icon="OBJECT_DATA", translate=False)
            box.prop(object_settings(obj), "role")
            if is_item:
                box.row().prop(object_settings(obj), "fit", expand=True)
