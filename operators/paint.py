"""Painting texel by texel."""

from collections.abc import Callable

import bpy
from bpy.props import EnumProperty
from bpy.types import Context, Event
from bpy_extras import view3d_utils
from mathutils import Vector

from ..model.errors import TiedUpError
from ..model.options import enum_items
from ..scene.data import compat, modes
from ..scene.data.access import Status, image_paint, present, view_layer, window_manager
from ..scene.data.assets import SceneAsset
from ..scene.edit.materials import brushes
from ..scene.edit.materials.strokes import Stroke
from .base import OnSelection, selected_meshes


class TIEDUP_OT_paint(OnSelection):
    """Paint the selected mesh texel by texel, with its own colours as the palette. It is unwrapped if need be"""

    bl_idname = "tiedup.paint"
    bl_label = "Paint"
    bl_options = {"UNDO"}
    adopts = False
    changes_rigs = False

    tip: EnumProperty(
        name="Brush", description="What a stroke does", items=enum_items(brushes.Tip), options={"SKIP_SAVE"}
    )

    def run(self, context: Context, asset: SceneAsset) -> str:
        meshes, active = [obj for obj in selected_meshes() if obj.type == "MESH"], view_layer().objects.active
        if not meshes:
            raise TiedUpError("Only a mesh can be painted. Attach makes one of a curve.")
        chosen = active if active in meshes else meshes[0]
        modes.select_only([brushes.make_paintable(asset, chosen, brushes.Tip[self.tip])])
        return ""

    def perform(self, context: Context) -> str:
        """An edit ends in the mode in which it began, so Texture Paint is opened after it."""
        super().perform(context)
        brushes.start_painting(present(view_layer().objects.active), brushes.Tip[self.tip])
        return ""


class TIEDUP_OT_paint_texels(bpy.types.Operator):
    """Paint or erase the texels under the pointer"""

    bl_idname = "tiedup.paint_texels"
    bl_label = "Paint Texels"
    bl_options = {"INTERNAL", "BLOCKING"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        """With any other brush or tool, the click goes on to Blender."""
        cls.poll_message_set("Press Paint, and then click on the mesh in the 3D view")
        return context.mode == "PAINT_TEXTURE" and bool(context.region_data and brushes.tip_in_use())

    def invoke(self, context: Context, event: Event) -> Status:
        brush = present(image_paint().brush)
        colour = compat.srgb_of(compat.colour_holder(brush))
        self.stroke = Stroke(present(context.object), None if brush.blend == "ERASE_ALPHA" else colour)
        self.pointer = Vector((event.mouse_region_x, event.mouse_region_y))
        window_manager().modal_handler_add(self)
        return self._drag_to(context, self.pointer)

    def modal(self, context: Context, event: Event) -> Status:
        if event.type == "LEFTMOUSE" and event.value == "RELEASE":
            self.stroke.finish()
            return {"FINISHED"}
        if event.type in ("ESC", "RIGHTMOUSE"):
            self.stroke.cancel()
            modes.redraw()
            return {"CANCELLED"}
        if event.type in ("MOUSEMOVE", "INBETWEEN_MOUSEMOVE"):
            return self._drag_to(context, Vector((event.mouse_region_x, event.mouse_region_y)))
        return {"RUNNING_MODAL"}

    def _drag_to(self, context: Context, pointer: Vector) -> Status:
        """Through every pixel of the screen on the way, so that a quick stroke has no gaps."""
        steps = int((pointer - self.pointer).length) + 1
        view = present(context.region), present(context.region_data)
        places = [self.pointer.lerp(pointer, (step + 1) / steps)[:] for step in range(steps)]
        self.stroke.paint(
            [
                (view3d_utils.region_2d_to_origin_3d(*view, place), view3d_utils.region_2d_to_vector_3d(*view, place))
                for place in places
            ]
        )
        self.pointer = pointer
        modes.redraw()
        return {"RUNNING_MODAL"}


def take_clicks() -> Callable[[], None]:
    """Have a click in Texture Paint try `paint_texels` first. Returns the way to end that."""
    keys = window_manager().keyconfigs.addon
    if not keys:  # there is no window
        return lambda: None
    items = keys.keymaps.new(name="Image Paint").keymap_items
    item = items.new(TIEDUP_OT_paint_texels.bl_idname, "LEFTMOUSE", "PRESS")
    return lambda: items.remove(item)
