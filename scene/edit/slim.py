"""Make Slim Variant: editable copies of the meshes that lie on the arms."""

from typing import Any

import numpy as np

from ...model import transforms
from ...model.errors import TiedUpError
from ...rigging.slim import slim_positions
from ..data.assets import SceneAsset
from ..data.saved import object_settings
from ..read.armature import place_at_rest
from ..read.geometry import array
from .weights import read_skin


def make_slim_variant(asset: SceneAsset) -> int:
    """Returns how many copies were made. Their originals are marked wide, and other meshes serve both."""
    if any(object_settings(obj).fit == "SLIM" for obj in asset.meshes):
        raise TiedUpError("There is a slim variant already. Delete its meshes to make it afresh.")
    shown = asset.settings.arms if asset.collection else "WIDE"
    made = 0
    for obj in (obj for obj in asset.meshes if obj.type == "MESH"):
        skin = read_skin(asset, obj)
        to_own = transforms.invert(place_at_rest(obj, asset.require_rig()))[:3, :3]
        shift = (slim_positions(skin.mesh, skin.rig) - skin.mesh.positions) @ to_own.T
        if np.abs(shift).max(initial=0) > 1e-6:
            copy: Any = obj.copy()
            copy.data, copy.name = copy.data.copy(), f"{obj.name} Slim"
            keys = copy.data.shape_keys
            for points in (copy.data.vertices, *(block.data for block in (keys.key_blocks if keys else ()))):
                points.foreach_set("co", (array(points, "co", np.float32, 3) + shift).astype(np.float32).ravel())
            copy.data.update()
            obj.users_collection[0].objects.link(copy)
            object_settings(obj).fit, obj.hide_viewport = "WIDE", shown != "WIDE"
            object_settings(copy).fit, copy.hide_viewport = "SLIM", shown != "SLIM"
            made += 1
    if not made:
        raise TiedUpError("No mesh follows the arms, so the item fits slim players as it is.")
    return made
