"""The motion of an object that the artist has keyed as a whole."""

from collections import defaultdict

import numpy as np
from bpy.types import FCurve, Object

from ....model import limits
from ....model.transforms import Array, compose
from ...data import compat
from ...data.cliplist import AT_REST, rotation_property
from .sampling import quaternions


def own_curves(obj: Object) -> dict[str, list[FCurve]]:
    """Those that move it, by their property."""
    found = defaultdict(list)
    if obj.animation_data and obj.animation_data.action:
        for curve in compat.curves(*next(compat.assignments(obj)), obj):
            if curve.data_path in AT_REST and curve.keyframe_points and not compat.is_silent(curve):
                found[curve.data_path].append(curve)
    return dict(found)


def keyed_places(obj: Object) -> Array:
    """(frames, 4, 4): its own matrix on each frame from its first key to its last."""
    curves = own_curves(obj)
    spans = np.array([curve.range()[:] for own in curves.values() for curve in own]).round().astype(int)
    frames = range(spans.min(), spans.max() + 1)
    limits.FRAMES.enforce(len(frames), obj.name)

    def values(name: str) -> Array:
        result = np.tile(getattr(obj, name)[:], (len(frames), 1))
        for curve in curves.get(name, ()):
            result[:, curve.array_index] = list(map(curve.evaluate, frames))
        return result

    rotations = quaternions(values(rotation_property(obj.rotation_mode)), obj.rotation_mode)
    return compose(values("location"), rotations, values("scale"))
