"""The mesh: binding, weights, textures and tints."""

from typing import Any

import bpy
import numpy as np
from bpy.types import Context, Object

from ..model.game.standards import standard_of
from ..model.kinds import MODELS
from ..model.lengths import pixels
from ..scene.data import attachment
from ..scene.data.access import pose_bones, present, view_layer
from ..scene.data.assets import SceneAsset, active_asset
from ..scene.data.saved import material_settings, object_settings
from ..scene.edit import tint
from ..scene.read.geometry import array
from .base import AssetPanel, Layout, button, faint_label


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
        if asset.rig:
            row = layout.row(align=True)
            row.use_property_split = False
            for position, text in (("POSE", "Posed"), ("REST", "At Rest")):
                row.prop_enum(asset.rig.data, "pose_position", position, text=text)
        column = layout.column(align=True)
        row = column.row(align=True)
        row.scale_y = 1.3
        button(row, "attach", icon="LINKED")
        if is_item:
            row = column.row(align=True)
            button(row, "attach", {"mode": "RIGID"}, text="Rigid")
            button(row, "attach", {"mode": "FLEXIBLE"}, text="Flexible")
            button(row, "attach", {"mode": "FLEXIBLE", "in_pose": True}, text="Fit in Pose")
        row = column.row(align=True)
        button(row, "edit_source", icon="OUTLINER_DATA_CURVE")
        button(row, "update_parts", icon="FILE_REFRESH")
        obj = _active_mesh()
        faint_label(column, f"{obj.name}: {_size(obj)}" if obj else "No mesh is selected", alignment="CENTER")

        row = layout.row(align=True)
        button(row, "pixel_unwrap", icon="UV")
        button(row, "make_tintable", icon="COLOR")
        for material in tint.channels(asset).values():
            row, number = layout.row(align=True), tint.channel_number(material)
            row.prop(material_settings(material), "tint", text=f"Tint {number}")
            button(row, "make_tintable", {"channel": number}, text="", icon="ADD")


def _active_mesh() -> Object | None:
    obj = view_layer().objects.active
    return obj if obj and attachment.is_geometry(obj) else None


def _size(obj: Any) -> str:
    """Blender's own Dimensions are those of the posed mesh, so they would change with every turn of its limb."""
    sides = obj.dimensions[:]
    if obj.type == "MESH" and obj.mode != "EDIT" and obj.modifiers[:] == attachment.deformers(obj) and any(sides):
        sides = (np.ptp(array(obj.data.vertices, "co", np.float32, 3), axis=0) * obj.matrix_world.to_scale()).tolist()
    return " × ".join(pixels(round(abs(side), 5)) for side in sides) + " px"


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
        if obj := _active_mesh():
            box = layout.box()
            box.label(text=obj.name, icon="OBJECT_DATA", translate=False)
            box.prop(object_settings(obj), "role")
            if asset.traits.is_worn:
                box.row().prop(object_settings(obj), "fit", expand=True)


class TIEDUP_PT_figure(_UnderModel):
    bl_label = "Figure"
    needs_settings = True

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        layout.row().prop(asset.settings, "arms", expand=True)
        layout.template_ID(asset.settings, "skin", open="image.open", text="Skin")
