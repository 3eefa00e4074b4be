"""The space that an asset of the scene is exported in."""

import numpy as np

from ...model.transforms import IDENTITY, Array, compose, invert
from ...rigging import spaces
from ..data.assets import SceneAsset
from ..data.cliplist import AT_REST, clips_of, rotation_property
from .armature import read_rig, world_at_rest
from .clips.sampling import quaternions


def world_of_rig(source: SceneAsset) -> Array:
    """The armature's matrix. If the object itself is keyed, its first keys count, whatever the frame."""
    rig = source.require_rig()
    keyed = [(clip, curve) for clip in clips_of(source, rig) for curve in clip.object_curves()]
    if not keyed:
        return world_at_rest(rig)
    now = {name: np.array([getattr(rig, name)]) for name in AT_REST}
    first = {name: values.copy() for name, values in now.items()}
    for clip, curve in reversed(keyed):
        if curve.data_path in first:
            first[curve.data_path][0, curve.array_index] = curve.evaluate(clip.frame_range()[0])

    def matrix(values: dict[str, Array]) -> Array:
        rotation = quaternions(values[rotation_property(rig.rotation_mode)], rig.rotation_mode)
        return compose(values["location"], rotation, values["scale"])[0]

    return world_at_rest(rig) @ invert(matrix(now)) @ matrix(first)


def export_space(source: SceneAsset) -> Array:
    """From the armature's own space. Furniture keeps the size and tilt that it is shown with; a player is upright."""
    return space_in(source, world_of_rig(source)) if source.rig else IDENTITY


def space_in(source: SceneAsset, world: Array) -> Array:
    """`export_space`, given `world_of_rig`."""
    shown = spaces.as_shown(world)
    is_kept = source.traits.has_seats or shown is IDENTITY
    return shown if is_kept else spaces.upright(read_rig(source.require_rig()), world)


def world_of_export(source: SceneAsset) -> Array:
    """From the space of the export to Blender's world."""
    return world_at_rest(source.require_rig()) @ invert(export_space(source))
