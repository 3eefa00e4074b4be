"""Tools for a hand-made mesh: binding and textures. Paint and tints are for parts too."""

import bpy
import numpy as np
from bpy.types import Context, Object

from ..model.kinds import MODELS
from ..model.lengths import pixels
from ..scene.data import attachment
from ..scene.data.access import image_paint, mesh_of, present, view_layer
from ..scene.data.assets import SceneAsset
from ..scene.data.part_settings import is_part
from ..scene.data.records import record_of, source_of
from ..scene.data.saved import material_settings
from ..scene.edit.materials import brushes, tint
from ..scene.read.meshes.geometry import array
from ..surfaces.table import Surface
from . import sprites
from .base import AssetPanel, Layout, button, faint_label


class TIEDUP_PT_model(AssetPanel):
    bl_label = "Your Mesh"
    bl_parent_id = "TIEDUP_PT_parts"
    bl_options = set()
    kinds = MODELS
    needs_settings = False

    @classmethod
    def poll(cls, context: Context) -> bool:
        obj = active_mesh()
        return obj is not None and not is_part(obj) and super().poll(context)

    def draw_asset(self, layout: Layout, context: Context, asset: SceneAsset) -> None:
        obj = present(active_mesh())
        faint_label(layout, f"{obj.name}: {_size(obj)}", alignment="CENTER")
        column = layout.column(align=True)
        row = column.row(align=True)
        row.scale_y = 1.3
        button(row, "attach", icon="LINKED", depress=attachment.rig_of(obj) is None)
        if asset.traits.is_worn:
            row = column.row(align=True)
            button(row, "attach", {"mode": "RIGID"}, text="Rigid")
            button(row, "attach", {"mode": "FLEXIBLE"}, text="Flexible")
            button(row, "attach", {"mode": "FLEXIBLE", "in_pose": True}, text="Fit in Pose")
        else:
            draw_moving_parts(column)
        if source_of(obj) or record_of(obj).result:
            row = column.row(align=True)
            button(row, "edit_source", icon="OUTLINER_DATA_CURVE")
            button(row, "update_parts", icon="FILE_REFRESH")
        column = layout.column(align=True)
        row = column.row(align=True)
        row.menu("TIEDUP_MT_fill", icon="MATERIAL")
        button(row, "pixel_unwrap", icon="UV")
        draw_paint(column, context, asset)


class TIEDUP_MT_fill(bpy.types.Menu):
    """Paint the selected meshes with a ready-made surface"""

    bl_label = "Fill"

    def draw(self, _context: Context) -> None:
        for surface in Surface:
            button(
                present(self.layout),
                "fill_surface",
                {"surface": surface.name},
                text=surface.value.label,
                icon_value=sprites.surface_icon(surface),
            )


def draw_moving_parts(layout: Layout) -> Layout:
    """Returns the row, for further buttons."""
    row = layout.row(align=True)
    button(row, "make_moving_part", {"kind": "HINGE"}, text="Hinge")
    button(row, "make_moving_part", {"kind": "SLIDE"}, text="Slide")
    return row


def draw_paint(layout: Layout, context: Context, asset: SceneAsset) -> None:
    row = layout.row(align=True)
    button(row, "paint", icon="BRUSH_DATA")
    button(row, "make_tintable", icon="COLOR")
    if context.mode == "PAINT_TEXTURE":
        _draw_brushes(layout.box())
    draw_tints(layout, asset)


def draw_tints(layout: Layout, asset: SceneAsset) -> None:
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
    return obj if obj and attachment.is_geometry(obj) and not attachment.is_reference(obj) else None


def _size(obj: Object) -> str:
    """The object's size at rest, as text.

    Blender's Dimensions are those of the posed mesh, so they change with the pose."""
    sides = obj.dimensions[:]
    if obj.type == "MESH" and obj.mode != "EDIT" and obj.modifiers[:] == attachment.deformers(obj) and any(sides):
        sides = (
            np.ptp(array(mesh_of(obj).vertices, "co", np.float32, 3), axis=0) * obj.matrix_world.to_scale()
        ).tolist()
    return " × ".join(pixels(round(abs(side), 5)) for side in sides) + " px"
