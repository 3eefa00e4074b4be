"""Make Slim Variant: editable copies of the meshes that lie on the arms."""

from typing import Any

import numpy as np
from bpy.types import Object

from ...model import transforms
from ...model.errors import TiedUpError
from ...model.transforms import Array
from ...rigging.slim import slim_name, slim_positions
from ..data.assets import SceneAsset
from ..data.saved import object_settings
from ..read.armature import place_at_rest
from ..read.geometry import array
from . import copies
from .weights import read_skin


def slim_meshes(asset: SceneAsset) -> list[Object]:
    return [obj for obj in asset.meshes if object_settings(obj).fit == "SLIM"]


def make_slim_variant(asset: SceneAsset) -> int:
    """Returns how many copies were made. Their originals are marked wide, and other meshes serve both.

    They replace any earlier slim meshes. One that differs from every new copy stays as a hidden backup."""
    earlier = slim_meshes(asset)
    sources = [obj for obj in asset.meshes if obj.type == "MESH" and obj not in earlier]
    shifts = {obj: shift for obj in sources if np.abs(shift := _shift(asset, obj)).max(initial=0) > 1e-6}
    if not shifts:
        advice = " Delete the slim meshes that it still has." if earlier else ""
        raise TiedUpError(f"No mesh follows the arms, so the item fits slim players as it is.{advice}")
    made = {obj: _shifted_copy(obj, shift) for obj, shift in shifts.items()}
    unchanged = [old for old in earlier if any(_is_same(asset, old, copy) for copy in made.values())]
    for old in (old for old in earlier if old not in unchanged):
        old.name, old.hide_viewport, old.hide_render = f"Backup of {old.name}", True, True
        object_settings(old).role, object_settings(old).fit = "HELPER", "BOTH"
    copies.delete(unchanged)
    shown = asset.settings.arms if asset.collection else "WIDE"
    for obj, copy in made.items():
        copy.name = slim_name(obj.name)
        object_settings(obj).fit, obj.hide_viewport = "WIDE", shown != "WIDE"
        object_settings(copy).fit, copy.hide_viewport = "SLIM", shown != "SLIM"
    return len(made)


def _shift(asset: SceneAsset, obj: Object) -> Array:
    """(vertices, 3) in the object's own space: from the wide shape to the slim one."""
    skin = read_skin(asset, obj)
    to_own = transforms.invert(place_at_rest(obj, asset.require_rig()))[:3, :3]
    return (slim_positions(skin.mesh, skin.rig) - skin.mesh.positions) @ to_own.T


def _shifted_copy(obj: Object, shift: Array) -> Object:
    copy: Any = obj.copy()
    copy.data = copy.data.copy()
    keys = copy.data.shape_keys
    for points in (copy.data.vertices, *(block.data for block in (keys.key_blocks if keys else ()))):
        points.foreach_set("co", (array(points, "co", np.float32, 3) + shift).astype(np.float32).ravel())
    copy.data.update()
    obj.users_collection[0].objects.link(copy)
    return copy


def _is_same(asset: SceneAsset, old: Object, new: Object) -> bool:
    """Whether nothing would be lost with the old object: not a shape, a weight, a UV, a material or a modifier."""

    def contents(obj: Any) -> tuple[object, list[Array]]:
        mesh = read_skin(asset, obj).mesh
        # A quad may have come in as two triangles, so corners and faces are not compared one for one.
        uvs = [np.unique(array(layer.uv, "vector", np.float32, 2), axis=0) for layer in obj.data.uv_layers]
        slots, corners = (array(obj.data.polygons, name, np.int32) for name in ("material_index", "loop_total"))
        settings = (list(obj.data.materials), obj.modifiers.keys(), bool(obj.data.shape_keys), len(uvs))
        return settings, [mesh.positions, mesh.joints, mesh.weights, np.bincount(slots, corners - 2), *uvs]

    if old.type != "MESH":
        return False
    (old_settings, old_arrays), (new_settings, new_arrays) = contents(old), contents(new)
    pairs = zip(old_arrays, new_arrays, strict=False)
    return old_settings == new_settings and all(a.shape == b.shape and transforms.near(a, b) for a, b in pairs)
