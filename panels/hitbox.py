"""The furniture's hitbox, drawn in the viewport."""

import bpy
import gpu
from gpu_extras.batch import batch_for_shader

from ..model.boxes import BOX_EDGES, box_corners
from ..model.transforms import apply
from ..scene.data.access import present, view_of
from ..scene.data.assets import active_asset
from ..scene.read.space import world_of_export

_COLOUR = (0.3, 0.8, 1, 1)


def draw() -> None:
    context = bpy.context
    region, view = present(context.region), view_of(present(context.area))
    asset = active_asset(context) if present(view.overlay).show_overlays else None
    if not (asset and asset.traits.has_seats and asset.collection and asset.rig and asset.rig.visible_get()):
        return
    width, height = asset.settings.furniture.hitbox_width, asset.settings.furniture.hitbox_height
    corners = box_corners((-width / 2, -width / 2, 0), (width / 2, width / 2, height))
    points = apply(world_of_export(asset), corners).tolist()
    shader = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
    shader.uniform_float("viewportSize", (region.width, region.height))
    shader.uniform_float("lineWidth", 1.5 * present(context.preferences).system.ui_scale)
    shader.uniform_float("color", _COLOUR)
    batch_for_shader(shader, "LINES", {"pos": points}, indices=BOX_EDGES.tolist()).draw(shader)
