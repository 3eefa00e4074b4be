"""The line that a curve object draws."""

import bpy
import numpy as np
from bpy.types import Curve, Object

from ....model.errors import TiedUpError
from ....model.transforms import Array, apply
from ...data.assets import SceneAsset
from ..armature import place_at_rest
from .geometry import array


def path_of(asset: SceneAsset, obj: Object) -> Array:
    """(points, 3) along its one spline, in the rig's space. A bevel makes no difference."""
    if not isinstance(obj.data, Curve):
        raise TiedUpError(f"{obj.name} is no curve.")
    if len(obj.data.splines) != 1:
        raise TiedUpError(f"{obj.name} has {len(obj.data.splines)} splines, and a strap follows one. Separate them.")
    line = obj.data.copy()
    line.dimensions, line.bevel_mode, line.bevel_depth, line.extrude = "3D", "ROUND", 0, 0
    holder = bpy.data.objects.new(obj.name, line)
    try:
        points = array(holder.to_mesh().vertices, "co", np.float32, 3).astype(float)
    finally:
        bpy.data.batch_remove([holder, line])
    if len(points) < 2 or not np.isfinite(points).all():
        raise TiedUpError(f"{obj.name} draws no line. Give it at least two points.")
    closed = np.vstack([points, points[:1]]) if obj.data.splines[0].use_cyclic_u else points
    return apply(place_at_rest(obj, asset.require_rig()), closed)
