"""Text in the viewport: which variant it shows, and the name of each handle."""

import blf
import bpy
from bpy_extras.view3d_utils import location_3d_to_region_2d
from mathutils import Vector

from ..scene.data.access import present
from ..scene.data.assets import active_asset
from ..scene.edit.materials.shown_variant import shown_index

_NOTICE, _NAME = (1, 0.8, 0.2, 1), (1, 1, 1, 1)

of_handles: list[tuple[str, Vector]] = []
"""Names and places in the world. The handles fill this just before each view's captions are drawn."""


def draw() -> None:
    context = bpy.context
    region, scale = present(context.region), present(context.preferences).system.ui_scale
    blf.enable(0, blf.SHADOW)
    blf.shadow(0, 5, 0, 0, 0, 1)
    _write(_notice(), region.width / 2, 24 * scale, 15 * scale, _NOTICE)
    while of_handles:
        name, place = of_handles.pop()
        if spot := location_3d_to_region_2d(region, present(context.region_data), place):
            _write(name, spot.x, spot.y + 9 * scale, 11 * scale, _NAME)
    blf.disable(0, blf.SHADOW)


def _notice() -> str:
    asset = active_asset(bpy.context)
    if not asset or (index := shown_index(asset)) < 0 or not any(obj.visible_get() for obj in asset.meshes):
        return ""
    if bpy.context.mode == "PAINT_TEXTURE":
        return f"Painting {asset.title} itself. The paint shows on its variants too"
    return f"Showing {asset.variant_names[index]}, a variant of {asset.title}"


def _write(text: str, middle: float, bottom: float, size: float, colour: tuple[float, float, float, float]) -> None:
    blf.size(0, size)
    blf.color(0, *colour)
    blf.position(0, middle - blf.dimensions(0, text)[0] / 2, bottom, 0)
    blf.draw(0, text)
