"""The furniture's hitbox, drawn in the viewport."""

from itertools import combinations, product
from typing import Any

import bpy
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader

from ..model.transforms import apply
from ..scene.data.assets import active_asset
from ..scene.read.space import world_of_export

_CORNERS = list(product((-0.5, 0.5), (-0.5, 0.5), (0, 1)))
_EDGES = [(a, b) for a, b in combinations(range(8), 2) if (a ^ b).bit_count() == 1]
_COLOUR = (0.3, 0.8, 1, 1)


def draw() -> None:
    context: Any = bpy.context
    asset = active_asset(context) if context.space_data.overlay.show_overlays else None
    if not (asset and asset.traits.has_seats and asset.collection and asset.rig and asset.rig.visible_get()):
        return
    width, height = asset.settings.furniture.hitbox_width, asset.settings.furniture.hitbox_height
    points = apply(world_of_export(asset), np.multiply(_CORNERS, (width, width, height))).tolist()
    shader = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
    shader.uniform_float("viewportSize", (context.region.width, context.region.height))
    shader.uniform_float("lineWidth", 1.5 * context.preferences.system.ui_scale)
    shader.uniform_float("color", _COLOUR)
    batch_for_shader(shader, "LINES", {"pos": points}, indices=_EDGES).draw(shader)
