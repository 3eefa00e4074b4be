"""The space that an asset of the scene is exported in."""

from ...model.transforms import IDENTITY, Array, invert
from ...rigging import spaces
from ..data.assets import SceneAsset
from .armature import read_rig, world_at_rest


def export_space(source: SceneAsset) -> Array:
    """From the armature's own space. Furniture keeps the size and tilt that it is shown with; a player is upright."""
    if not source.rig:
        return IDENTITY
    world = world_at_rest(source.rig)
    shown = spaces.as_shown(world)
    return shown if source.traits.has_seats or shown is IDENTITY else spaces.upright(read_rig(source.rig), world)


def world_of_export(source: SceneAsset) -> Array:
    """From the space of the export to Blender's world."""
    return world_at_rest(source.require_rig()) @ invert(export_space(source))
