"""The inventory sprite of an item or a piece of furniture."""

import numpy as np

from ..model.asset import Asset
from ..model.transforms import Array
from .camera import THREE_QUARTER, Camera
from .posing import frame_of, posed
from .raster import drawable_points, render

SIDE = 16


def draw_icon(asset: Asset) -> Array:
    """(16, 16, 4) bytes, top row first."""
    mesh = posed(asset.mesh, asset.rig.skeleton, frame_of(asset.rig.clip("Idle")))
    camera = Camera.framing(drawable_points(mesh), THREE_QUARTER, (SIDE * 4, SIDE * 4))
    fine = render(mesh, asset.value("tint_channels", dict) or {}, camera).colours
    sums = fine.reshape(SIDE, 4, SIDE, 4, 4).sum((1, 3), dtype=int)
    return (sums * 255 // np.maximum(sums[..., 3:], 1)).astype(np.uint8)
