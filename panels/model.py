"""The mesh: binding, textures and tints."""

import numpy as np
from bpy.types import Context, Object

from ..model.kinds import MODELS
from ..model.lengths import pixels
from ..scene.data import attachment
from ..scene.data.access import image_paint, mesh_of, view_layer
from ..scene.data.assets import SceneAsset
from ..scene.data.saved import material_settings
from ..scene.edit.materials import brushes, tint
from ..scene.read.meshes.geometry import array
from .base import AssetPanel, Layout, button, faint_label
from .parts import surface_buttons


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
        else:
            row = column.row(align=True)
            button(row, "make_moving_part", {"kind": "HINGE"}, text="Hinge", icon="CON_ROTLIMIT")
            button(row, "make_moving_part", {"kind": "SLIDE"}, text="Slide", icon="CON_LOCLIMIT")
        row = column.row(align=True)
        button(row, "edit_source", icon="OUTLINER_DATA_CURVE")
        button(row, "update_parts", icon="FILE_REFRESH")
        obj = active_mesh()
        faint_label(column, f"{obj.name}: {_size(obj)}" if obj else "No mesh is selected", alignment="CENTER")

        row = layout.row(align=True)
        button(row, "pixel_unwrap", icon="UV")
        button(row, "make_tintable", icon="COLOR")
        column = layout.column(align=True)
        row = column.row(align=True)
        row.operator_menu_enum("tiedup.fill_surface", "surface", text="Fill")
        button(row, "paint", icon="BRUSH_DATA")
        surface_buttons(column, "fill_surface")
        if context.mode == "PAINT_TEXTURE":
            _draw_brushes(layout.box())
        for material in tint.channels(asset).values():
            row, number = layout.row(align=True), tint.channel_number(material)
            row.prop(material_settings(material), "tint", text=f"Tint {number}")
            button(row, "make_tintable", {"channel": number}, text="", icon="ADD")


def _draw_brushes(layout: Layout) -> None:
    settings, row = image_paint(), layout.row(align=True)
    for tip in brushes.Tip:
        button(row, "paint", {"tip": tip.name}, text=tip.value.label, depress=tip is brushes.tip_in_use())
    row.operator("paint.texture_paint_toggle", text="Done")
    if brushes.tip_in_use() is not brushes.Tip.ERASER:
        layout.template_palette(settings, "palette")


def active_mesh() -> Object | None:
    obj = view_layer().objects.active
    return obj if obj and attachment.is_geometry(obj) else None


def _size(obj: Object) -> str:
    """The object's size at rest, as text.

    Blender's Dimensions are those of the posed mesh, so they change with the pose."""
    sides = obj.dimensions[:]
    if obj.type == "MESH" and obj.mode != "EDIT" and obj.modifiers[:] == attachment.deformers(obj) and any(sides):
        sides = (
            np.ptp(array(mesh_of(obj).vertices, "co", np.float32, 3), axis=0) * obj.matrix_world.to_scale()
        ).tolist()
    return " × ".join(pixels(round(abs(side), 5)) for side in sides) + " px"
